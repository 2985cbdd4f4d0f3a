// One recording: its entities, when it has rows, its scalars, values and log. All of them come from one answer.

import { changed, go } from "./address.js";
import { Polled, address, call } from "./api.js";
import { Component, Fragment, badge, card, choice, h, notice, quiet, searchBox, snippet, table } from "./dom.js";
import { age, bytes, count } from "./format.js";
import { log } from "./log.js";
import { pageOf } from "./pager.js";
import { properties } from "./runs.js";
import { Density, Series } from "./series.js";
import { TimeAxis, exactTime } from "./time.js";
import { ancestors, tree } from "./tree.js";
import { viewerLink, webViewerUrl } from "./welcome.js";

const MAX_CHILDREN = 1600;
const FORMATS = [["rrd", ".rrd"], ["csv", "CSV"], ["parquet", "Parquet"]];
const UNZOOMED = { from: null, to: null, page: null };

/** A link cannot carry the token, so the download gets a single-use ticket instead. */
async function download(event) {
  event.preventDefault();
  const { href } = event.currentTarget;
  const { ticket } = await call("ticket").catch(() => ({}));
  Object.assign(document.createElement("a"), { href: `${href}&ticket=${ticket}`, download: "" }).click();
}

function summary({ run, index, plotted }, query, live) {
  const { recording, entity, from, to } = query;
  const facts = [run.start && `Started ${run.start} UTC`, run.seconds != null && age(run.seconds), count(run.entities, "entity", "entities"), count(run.rows, "row"), bytes(run.bytes)];
  return h("section.card", { id: "recording" },
    h("div.bar", {},
      h("span", {}, h("h1.name", {}, run.name ?? run.id, " ", run.live && badge("live", "good")), run.name && h("small", {}, run.id)),
      live && h("a.button", { id: "open", href: viewerLink(live, run, from && plotted?.when) }, "Open in Rerun")),
    h("p.quiet", { id: "facts" }, facts.filter(Boolean).join(" · ")),
    h("p", {}, properties(run)),
    h("p.bar", {}, `Download ${entity && entity !== "/" ? entity : "everything"}${from ? " in the range in view" : ""} as`,
      FORMATS.map(([format, label]) => h("a", { id: `download-${format}`, href: address("export", { recording, entity, index, from, to, format }), onClick: download }, label))));
}

/** Why there is no plot, and where the rows are. */
function absence({ exists, has_rows_on: timelines, index, values }, entity) {
  if (!exists) return quiet(entity === "/" ? "This recording has no rows yet." : `No such entity: ${entity}.`);
  if (!timelines.length) return quiet(`${entity} has only static data, which holds at all times. `, values.length ? "Its values are below." : "Choose an entity beneath it to see the values.");
  return h("p.bar", {}, `${entity} has no rows on the timeline ${index}. Show it on`, timelines.map((name) => h("a", { href: changed({ index: name, ...UNZOOMED }) }, name)));
}

function plots(answer, query) {
  const { index, timelines, plotted, deleted } = answer;
  const entity = query.entity ?? "/";
  const axis = plotted && new TimeAxis(timelines[index], plotted.from, plotted.to, (range) => go({ index, page: null, ...range }));
  const controls = index && h("div.bar", {},
    choice("Timeline", "timeline", index, Object.entries(timelines).map(([name, type]) => [name, `${name} (${type === "timestamp" ? "UTC" : type})`]), (name) => go({ index: name, ...UNZOOMED })),
    h("span.quiet", {}, deleted[index] ? `Rows up to ${deleted[index]} were deleted to make room.` : plotted && "Drag across a plot to zoom in."),
    query.from && h("button", { id: "whole", onClick: () => go(UNZOOMED) }, "Show all"));
  if (!plotted) return h("section.card", { id: "density" }, absence(answer, entity), controls);
  const others = plotted.scalar_entities - plotted.scalars.length;
  return h(Fragment, {},
    h(Density, { title: `Rows of ${entity} over time`, density: plotted.density, axis }, controls),
    plotted.scalars.length > 0 && h("div.charts", { id: "scalars" }, plotted.scalars.map((plot) => h(Series, { key: plot.entity, title: plot.entity, lines: plot.lines, lineCount: plot.line_count, axis }))),
    others > 0 && quiet(`Scalars of ${count(others, "more entity", "more entities")} are not plotted here. Choose one in the tree.`));
}

function values({ values: all, timelines, index }, entity) {
  return all.length > 0 && card(`Values of ${entity}`, h("div.scroll", { id: "values" }, table(["Component", ["Logged at", "time"], ["Value", "text"]],
    all.map(({ component, time, text }) => [component, time == null ? "static" : exactTime(timelines[index], time), text]))));
}

/** The tree's folds and search are not kept in the address. The chosen entity's ancestors are unfolded, unless the user folded them. */
class Page extends Component {
  state = { folds: new Map(), search: "", limit: 100 };

  render({ query, live }, { folds, search, limit }) {
    const { recording, entity = "/", index, from, to, level, text } = query;
    const open = new Set(["/", ...ancestors(entity), ...folds.keys()].filter((path) => folds.get(path) ?? true));
    const asked = { recording, entity, index, from, to, level, text, page: pageOf(query), search: search.trim(), limit, open: [...open].join("\n") || "\n" };
    const controls = {
      open, selected: entity, searching: !!search.trim(), limit,
      select: (path) => go({ entity: path, page: null }),
      more: limit < MAX_CHILDREN && (() => this.setState({ limit: 4 * limit })),
      toggle: (path) => this.setState({ folds: new Map(folds).set(path, !open.has(path)) }),
    };
    return h(Polled, { route: "recording", values: asked }, ({ answer, problem }) => {
      if (!answer) return problem?.status && notice("bad", "problem", `${problem.message}. `, h("a", { href: "#recordings" }, "All runs"));
      return h(Fragment, {},
        summary(answer, query, live),
        answer.problem && notice("bad", "damage", `Some rows are missing, because the journal is damaged: ${answer.problem}`),
        h("div.split", {},
          card("Entities", searchBox("Search entities", "search", search, (typed) => this.setState({ search: typed, limit: 100 })), h("div.scroll", { id: "tree" }, tree(answer.tree, controls))),
          h("div.stack", {},
            plots(answer, query), values(answer, entity), log(answer, query),
            live && card("Images and 3D are in Rerun's viewer", h("div.pair", {},
              h("div", {}, h("h3", {}, "On the desktop"), snippet(`rerun '${viewerLink(live, answer.run)}'`)),
              h("div", {}, h("h3", {}, "In the web viewer, open this URL"), snippet(webViewerUrl(answer.run))))))));
    });
  }
}

export const Recording = (properties) => h(Page, { key: properties.query.recording, ...properties });
