// Kept tables and subscribers' tables, a page at a time.

import { go, link } from "./address.js";
import { Polled } from "./api.js";
import { Component, card, h, notice, quiet, table } from "./dom.js";
import { count } from "./format.js";
import { pageOf, pager } from "./pager.js";

/** All pages come from one reading of the table, until the user asks for another. */
class Pages extends Component {
  state = { round: 0 };
  #reading;

  again = () => {
    this.#reading = null;
    this.setState({ round: this.state.round + 1, renewed: false });
  };

  keep = (old, fresh) => {
    this.#reading = fresh.reading;
    if (fresh.renewed) this.setState({ renewed: true });
    return fresh;
  };

  render({ name, query, hasOptions }, { round, renewed }) {
    const values = { name, options: query.options, page: pageOf(query), round };
    const options = { id: "options", placeholder: "Options, such as contents=/arm/**", "aria-label": "Options", defaultValue: query.options };
    return h(Polled, { route: "table", values, more: () => ({ reading: this.#reading }), merge: this.keep, pause: 3000 }, ({ answer, problem }) =>
      card(h("span.name", {}, name),
        h("div.bar", {},
          hasOptions && h("input", { ...options, onChange: ({ target }) => go({ name, options: target.value, page: null }) }),
          h("button", { id: "again", onClick: this.again }, "Read again")),
        problem?.status && notice("warn", "problem", problem.message),
        answer?.outdated && notice("warn", "version", "This table has been replaced or dropped. You see the earlier version until you click Read again."),
        renewed && notice("warn", "renewed", "The hub no longer had the version that you were reading, so this page shows the current version."),
        answer && h("div.scroll", { id: "rows", key: answer.first_row }, table(
          answer.columns.map((column) => [h("span", { title: column.type }, column.name), column.numeric ? "number" : "cell"]),
          answer.rows.map((row) => row.map((text) => (text == null ? h("span.quiet", {}, "null") : h("span", {}, text)))))),
        answer && pager("Rows", answer, answer.row_count,
          answer.columns.length < answer.column_count && `; the first ${answer.columns.length} of ${count(answer.column_count, "column")}`)));
  }
}

export function Tables({ query }) {
  return h(Polled, { route: "tables", pause: 5000 }, ({ answer: entries }) => {
    if (!entries) return null;
    const name = query.name ?? "catalog";
    const choice = (entry) => h("button.entity", { key: entry.name, name: entry.name, "aria-current": String(entry.name === name), onClick: () => (location.hash = link("tables", { name: entry.name })) }, h("span.name", {}, entry.name));
    const group = (heading, kind, none) => {
      const members = entries.filter((entry) => entry.kind === kind);
      return h("div", {}, h("h3", {}, heading), members.length ? members.map(choice) : quiet(none));
    };
    return h("div.split", {},
      card("Tables", h("div.scroll", { id: "names" },
        group("Sent to the hub", "table", "No table has been sent."), group("From subscribers", "subscriber", "No subscriber is running."), h("div", {}, h("h3", {}, "The hub's own"), choice({ name: "catalog" })))),
      h(Pages, { key: `${name} ${query.options}`, name, query, hasOptions: entries.some((entry) => entry.name === name && entry.kind === "subscriber") }));
  });
}
