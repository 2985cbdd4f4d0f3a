// A recording's entities, as far as they are unfolded or as a search finds them.

import { h, quiet } from "./dom.js";
import { bytes, count, short, whole } from "./format.js";

const isWithin = (path, above) => above === "/" || path.startsWith(`${above}/`);

/** The rows come in order, each after its parent. */
export function tree(rows, { open, selected, searching, limit, toggle, select, more }) {
  if (!rows.length) return quiet(searching ? "No entity has that in its path." : "It has no rows yet.");
  const items = [];
  const above = [];
  const largest = Math.max(1, ...rows.map((row) => row.bytes));
  const indented = (depth, ...content) => {
    const item = h("li", {}, content);
    item.style.setProperty("--depth", depth);
    return item;
  };
  const further = (depth, text) => indented(depth, h("button.more", { onclick: more, disabled: !more }, more ? text : `${text}: search to find them`));
  function close() {
    const { row, shown } = above.pop();
    if (open.has(row.entity) && shown < row.children) items.push(further(above.length + 1, `${whole(row.children - shown)} more`));
  }
  for (const row of rows) {
    while (above.length && !isWithin(row.entity, above.at(-1).row.entity)) close();
    const parent = above.at(-1);
    if (parent) parent.shown++;
    const unfolded = open.has(row.entity);
    const name = parent ? row.entity.slice(parent.row.entity.length).replace(/^\//, "") : row.entity;
    const item = indented(above.length,
      !searching && h("button.fold", {
        name: `fold ${row.entity}`, disabled: !row.children, ariaExpanded: String(unfolded), ariaLabel: `Unfold ${name}`, onclick: () => toggle(row.entity),
      }),
      h("button.entity", { name: row.entity, title: `${row.entity}: ${count(row.rows, "row")}`, ariaCurrent: String(row.entity === selected), onclick: () => select(row.entity) },
        h("span.name", {}, name), h("span.size", {}, short(row.rows)), h("span.size", {}, bytes(row.bytes))));
    item.style.setProperty("--share", `${Math.round((100 * row.bytes) / largest)}%`);
    items.push(item);
    if (!searching) above.push({ row, shown: 0 });
  }
  while (above.length) close();
  if (searching && rows.length >= limit) items.push(indented(0, h("button.more", { onclick: more, disabled: !more }, more ? "More" : "Narrow the search for more")));
  return h("ul.tree", {}, items);
}
