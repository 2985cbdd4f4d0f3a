// A recording's entities, as far as they are unfolded or as a search finds them.

import { h, quiet } from "./dom.js";
import { bytes, count, short, whole } from "./format.js";

const isWithin = (path, above) => above === "/" || path.startsWith(`${above}/`);

/** The paths above an entity. A backslash escapes the character after it. */
export const ancestors = (path) => [...path.matchAll(/\/(?:\\.|[^\\/])+/g)].slice(1).map(({ index }) => path.slice(0, index));

/** Scrolls the tree, and not the page, to an entity that has just been chosen. */
function reveal(button) {
  queueMicrotask(() => {
    const list = button?.closest("#tree");
    const offset = list && button.getBoundingClientRect().top - list.getBoundingClientRect().top;
    if (list && (offset < 0 || offset > list.clientHeight - button.offsetHeight)) list.scrollTop += offset - list.clientHeight / 2;
  });
}

/** The rows come in order, each after its parent. */
export function tree(rows, { open, selected, searching, limit, toggle, select, more }) {
  if (!rows.length) return quiet(searching ? "No entity has that in its path." : "This recording has no rows yet.");
  const items = [];
  const above = [];
  const largest = Math.max(1, ...rows.map((row) => row.bytes));
  const item = (key, depth, share, ...content) => h("li", { key, style: { "--depth": depth, "--share": `${Math.round(100 * share)}%` } }, ...content);
  const further = (key, depth, text) => item(`more ${key}`, depth, 0, h("button.more", { onClick: more || undefined, disabled: !more }, more ? text : `${text}: search to find them`));
  function close() {
    const { row, shown } = above.pop();
    if (open.has(row.entity) && shown < row.children) items.push(further(row.entity, above.length + 1, `${whole(row.children - shown)} more`));
  }
  for (const row of rows) {
    while (above.length && !isWithin(row.entity, above.at(-1).row.entity)) close();
    const parent = above.at(-1);
    if (parent) parent.shown++;
    const unfolded = open.has(row.entity);
    const name = parent ? row.entity.slice(parent.row.entity.length).replace(/^\//, "") : row.entity;
    items.push(item(row.entity, above.length, row.bytes / largest,
      !searching && h("button.fold", {
        name: `fold ${row.entity}`, disabled: !row.children, "aria-expanded": String(unfolded), "aria-label": `Unfold ${name}`, onClick: () => toggle(row.entity),
      }),
      h("button.entity", { name: row.entity, title: `${row.entity}: ${count(row.rows, "row")}`, "aria-current": String(row.entity === selected), ref: row.entity === selected ? reveal : undefined, onClick: () => select(row.entity) },
        h("span.name", {}, name), h("span.size", {}, short(row.rows)), h("span.size", {}, bytes(row.bytes)))));
    if (!searching) above.push({ row, shown: 0 });
  }
  while (above.length) close();
  if (searching && rows.length >= limit) items.push(further("", 0, "More"));
  return h("ul.tree", {}, items);
}
