// The list of all runs, to search, sort and choose from.

import { amend, go, link } from "./address.js";
import { Polled } from "./api.js";
import { Fragment, badge, h, notice, searchBox, table } from "./dom.js";
import { age, bytes, count, whole } from "./format.js";
import { pageOf, pager } from "./pager.js";
import { viewerLink, welcome } from "./welcome.js";

export const properties = (run) => Object.entries(run.properties).map(([key, value]) => h("span.property", { key }, `${key}=${value}`));

export function Runs({ query, live }) {
  const sort = query.sort ?? "-start";
  function heading(title, key, firstDown = true) {
    const [up, down] = [sort === key, sort === `-${key}`];
    const next = up || (!down && firstDown) ? `-${key}` : key;
    return h("button.sort", { name: `sort ${key}`, onClick: () => go({ sort: next, page: null }) }, title, up ? " ↑" : down && " ↓");
  }
  const pick = (id) => ({ target }) => amend({ run: target.checked ? [...query.run, id] : query.run.filter((other) => other !== id) });
  const row = (run) => [
    h("input", { type: "checkbox", name: `pick ${run.id}`, "aria-label": `Compare ${run.id}`, checked: query.run.includes(run.id), onChange: pick(run.id) }),
    h("a.run", { href: link("recordings", { recording: run.id }) }, h("span.name", {}, run.name ?? run.id), run.name && h("small.name", {}, run.id)),
    run.start, run.seconds != null && age(run.seconds), whole(run.rows), bytes(run.bytes), run.live && badge("live", "good"), properties(run),
    live && h("a.viewer", { href: viewerLink(live, run) }, "Open in Rerun"),
  ];
  return h(Polled, { route: "runs", values: { search: query.search, sort, page: pageOf(query) } }, ({ answer, problem }) => {
    if (answer?.total === 0) return live && welcome(live);
    return h(Fragment, {},
      h("div.bar", {},
        searchBox("Search by name, date or property, such as robot.name=r2", "find", query.search, (search) => amend({ search, page: null })),
        query.run.length > 0 && h("a.button", { id: "compare", href: link("compare", { run: query.run }) }, `Compare ${count(query.run.length, "run")}`)),
      problem?.status && notice("bad", "problem", problem.message),
      answer && h("section.card", {},
        h("div.scroll", { id: "runs" }, table(
          ["", heading("Name", "name", false), heading("Start (UTC)", "start"), [heading("Duration", "duration"), "number"], [heading("Rows", "rows"), "number"],
            [heading("Size", "size"), "number"], heading("Live", "live"), ["Properties and tags", "text"], ""],
          answer.runs.map(row), (_, i) => answer.runs[i].id)),
        pager("Runs", answer, answer.matching, answer.matching < answer.total && `; the hub has ${whole(answer.total)}`)));
  });
}
