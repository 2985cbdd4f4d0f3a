// One recording: its entities, when it has rows, its scalars and its log. All of them come from one answer.

import { address, get, poll } from "./api.js";
import { badge, card, fill, h, quiet, snippet, table } from "./dom.js";
import { clock, count } from "./format.js";
import { density, extent, scalars } from "./series.js";
import { tree } from "./tree.js";
import { hubUrl, webViewerUrl, welcome } from "./welcome.js";

const MAX_PLOTS = 8;
const MAX_CHILDREN = 1600;
const TONES = new Map(Object.entries({ CRITICAL: "bad", ERROR: "bad", WARN: "warn", WARNING: "warn", INFO: "good" }));

/** Waiting this many times as long as the hub took keeps the page under 3% of one core. */
const PATIENCE = 35;

function options(select, values, chosen, label = (value) => value) {
  if (document.activeElement !== select || select.value !== chosen) fill(select, values.map((value) => h("option", { value }, label(value))));
  select.value = chosen;
}

function logLines(lines) {
  if (!lines.length) return quiet("No text was logged here.");
  return table([["Logged", "time"], "Level", "Entity", ["Text", "text"]], lines.map((line) =>
    [clock(line.logged / 1e9, 3), line.level && badge(line.level, TONES.get(line.level) ?? "plain"), line.entity, line.text]));
}

export function recordings(main, query, signal) {
  const asked = Object.fromEntries(["recording", "entity", "index", "from", "to"].map((key) => [key, query.get(key)]));
  const extra = { search: "", filter: "", limit: 100 };
  const open = new Set(["/"]);
  let live, type, typing, plots = new Map();

  function ask(changes) {
    Object.assign(asked, changes);
    history.replaceState(null, "", `#recordings?${address("", asked).split("?")[1]}`);
    refresh();
  }
  function adjust(changes) {
    Object.assign(extra, changes);
    refresh();
  }
  /** In a large recording, a reading for each key would only delay the one for the last. */
  function typed() {
    clearTimeout(typing);
    typing = setTimeout(() => adjust({ search: search.value.trim(), limit: 100 }), 120);
  }
  function zoom(from, to) {
    const text = (value, round) => (value == null ? null : type === "sequence" ? String(BigInt(round(value))) : `${value.toFixed(9)}s`);
    ask({ index: timeline.value, from: text(from, Math.floor), to: text(to, Math.ceil) });
  }

  const picker = h("select", { ariaLabel: "Recording", id: "recording", onchange: () => ask({ recording: picker.value, entity: null, from: null, to: null }) });
  const filter = h("input", { type: "search", placeholder: "Filter recordings", ariaLabel: "Filter recordings", hidden: true, oninput: () => adjust({ filter: filter.value }) });
  const timeline = h("select", { ariaLabel: "Timeline", onchange: () => ask({ index: timeline.value, from: null, to: null }) });
  const search = h("input", { type: "search", id: "search", placeholder: "Search entities", ariaLabel: "Search entities", oninput: typed });
  const download = h("a.button", { id: "download", download: "" }, "Download .rrd");
  const whole = h("button", { id: "whole", onclick: () => zoom() }, "Show all");
  const [facts, title, readout, hint] = [h("span.quiet", { id: "facts" }), h("span.name"), h("span.readout"), h("span.quiet")];
  const [entities, strip, charts, log] = [h("div.scroll", { id: "tree" }), h("div", { id: "density" }), h("div.charts", { id: "scalars" }), h("div.scroll", { id: "log" })];
  const [other, viewer, note] = [h("div", { hidden: true }), h("div.pair"), h("div", { id: "scalars-note" })];
  const damage = h("p.notice.bad", { id: "damage", hidden: true });
  const page = h("div.stack", { hidden: true },
    h("div.bar", {}, picker, filter, facts, download),
    damage,
    h("div.split", {},
      card("Entities", search, entities),
      h("div.stack", {},
        card([title, readout], strip, h("div.bar", {}, timeline, hint, whole)),
        charts, note,
        card("Text logs", log),
        card("Images and 3D are in Rerun's viewer", viewer))));
  main.append(other, page);
  signal.addEventListener("abort", () => plots.forEach((one) => one.end.abort()));

  function showPlots(histogram, stats) {
    const groups = Map.groupBy(stats, (row) => row.entity);
    const range = asked.from && asked.to ? [parseFloat(asked.from), parseFloat(asked.to)] : extent(histogram ? [histogram] : [], "counts") ?? extent(stats, "mins") ?? [0, 1];
    const before = plots;
    plots = new Map();
    function keep(key, make, rows) {
      const end = new AbortController();
      const one = before.get(key) ?? { ...make(end.signal), end };
      before.delete(key);
      plots.set(key, one);
      one.show(rows, range);
      return one.element;
    }
    function place(parent, elements) {
      if (elements.length !== parent.children.length || elements.some((element, i) => element !== parent.children[i])) parent.replaceChildren(...elements);
    }
    fill(readout);
    place(strip, [histogram ? keep(type, (end) => density(type, zoom, readout, end), histogram) : quiet("It has static data only.")]);
    place(charts, [...groups].slice(0, MAX_PLOTS).map(([entity, rows]) =>
      keep([type, rows.length, entity].join(), (end) => scalars(entity, rows.length, type, zoom, end), rows)));
    before.forEach((one) => one.end.abort());
    fill(note, groups.size > MAX_PLOTS && quiet(`These are the first ${MAX_PLOTS} plots. Pick an entity to see others.`));
    [charts.hidden, note.hidden] = [!groups.size, !note.hasChildNodes()];
  }

  function show({ recordings, recording, name, index, problem, views }) {
    if (name !== asked.recording && asked.recording) return ask({ recording: null, entity: null, from: null, to: null });
    if (index !== asked.index && asked.from) return ask({ index, from: null, to: null });
    asked.recording = name;
    type = recording.timelines[index];
    options(picker, [...new Set([name, ...recordings])], name);
    options(timeline, Object.keys(recording.timelines), index, (one) => `${one} (${recording.timelines[one] === "timestamp" ? "UTC" : recording.timelines[one]})`);
    [filter.hidden, timeline.hidden, whole.hidden] = [recordings.length < 20 && !extra.filter, !index, !asked.from];
    download.href = address("export", { recording: name });
    damage.hidden = !problem;
    fill(damage, problem && `Some rows are missing, because the journal is damaged: ${problem}`);
    fill(facts, `${count(recording.entities, "entity", "entities")}, ${count(recording.rows, "row")}`);
    fill(title, `Rows of ${asked.entity ?? "/"} over time`);
    fill(hint, index && (recording.deleted[index] ? `Rows up to ${recording.deleted[index]} were deleted to make room.` : "Drag across a plot to zoom in."));
    fill(entities, tree(views.tree, {
      open, selected: asked.entity ?? "/", searching: !!extra.search, limit: extra.limit,
      select: (entity) => ask({ entity }),
      more: extra.limit < MAX_CHILDREN && (() => adjust({ limit: 4 * extra.limit })),
      toggle(entity) {
        if (!open.delete(entity)) open.add(entity);
        refresh();
      },
    }));
    showPlots(views.density, views.scalars);
    fill(log, logLines(views.log));
  }

  const refresh = poll(async (isStale) => {
    let answer;
    try {
      answer = await get("recording", { ...asked, ...extra, open: [...open].join("\n") || "/" });
    } catch (problem) {
      other.hidden = !problem.status || problem.status === 503;
      return fill(other, h("p.notice.bad", {}, problem.message));
    }
    if (isStale()) return;
    [page.hidden, other.hidden] = [!answer.recording, !!answer.recording];
    if (answer.recording) show(answer);
    else fill(other, live && welcome(live));
    return Math.max(1000, PATIENCE * answer.millis);
  }, signal);

  return (fresh) => {
    live = fresh;
    if (viewer.hasChildNodes()) return;
    fill(viewer,
      h("div", {}, h("h3", {}, "On the desktop"), snippet(`rerun --connect ${hubUrl(live)}`)),
      h("div", {}, h("h3", {}, "As the web viewer's source"), snippet(webViewerUrl())));
  };
}
