// Kept tables and subscribers' tables, a page at a time.

import { get, poll } from "./api.js";
import { card, fill, h, quiet, table } from "./dom.js";
import { count, whole } from "./format.js";

export function tables(main, query, signal) {
  let name = query.get("name"), reading = null, requests = 0, known = false;
  const [list, title, pager, body] = [h("div.scroll.choices", { id: "names" }), h("span.name"), h("div.bar", { id: "pager" }), h("div.scroll", { id: "rows" })];
  const options = h("input", { id: "options", placeholder: "Options, such as contents=/arm/**", ariaLabel: "Options", onchange: () => again() });
  main.append(h("div.split", {},
    card("Tables", list),
    card(title, h("div.bar", {}, options, h("button", { onclick: again }, "Read again")), body, pager)));

  function again() {
    reading = null;
    load(0);
  }

  async function load(page) {
    const request = ++requests;
    known = true;
    fill(title, name);
    try {
      const answer = await get("table", { name, page, reading, options: options.value });
      if (request === requests) show(answer);
    } catch (problem) {
      if (request !== requests) return;
      known = problem.status === 400;
      fill(body, h("p.notice.warn", {}, known ? problem.message : "The hub did not answer."));
      fill(pager);
    }
  }

  function show(answer) {
    const { columns, rows, first_row: first, row_count: total, page_rows: size } = answer;
    const [page, last] = [first / size, Math.max(0, Math.ceil(total / size) - 1)];
    const turn = (label, to) => h("button", { name: label, disabled: to === page || to < 0 || to > last, onclick: () => load(to) }, label);
    reading = answer.reading;
    body.replaceChildren(table(
      columns.map((column) => [h("span", { title: column.type }, column.name), column.numeric ? "number" : "cell"]),
      rows.map((row) => row.map((text) => (text == null ? h("span.quiet", {}, "null") : h("span", { title: text.length > 40 ? text : "" }, text))))));
    pager.replaceChildren(
      h("span.quiet", {}, total ? `Rows ${whole(first + 1)} to ${whole(first + rows.length)} of ${whole(total)}` : "No rows",
        columns.length < answer.column_count && `; the first ${columns.length} of ${count(answer.column_count, "column")}`),
      turn("First", 0), turn("Previous", page - 1), turn("Next", page + 1), turn("Last", last));
  }

  function choose(chosen) {
    name = chosen;
    options.value = "";
    history.replaceState(null, "", `#tables?${new URLSearchParams({ name })}`);
    again();
    refresh();
  }

  const refresh = poll(async () => {
    const entries = await get("tables").catch(() => null);
    if (!entries) return;
    name ??= entries[0]?.name ?? "catalog";
    options.hidden = !entries.some((entry) => entry.name === name && entry.kind === "subscriber");
    const choice = (entry) => h("button.entity", { name: entry.name, ariaCurrent: String(entry.name === name), onclick: () => choose(entry.name) }, h("span.name", {}, entry.name));
    const group = (heading, kind, none) => {
      const members = entries.filter((entry) => entry.kind === kind);
      return [h("h3", {}, heading), members.length ? members.map(choice) : quiet(none)];
    };
    fill(list, group("Kept", "table", "None has been sent."), group("From subscribers", "subscriber", "None is running."), h("h3", {}, "The hub's own"), choice({ name: "catalog" }));
    if (!known) again();
    return 5000;
  }, signal);
}
