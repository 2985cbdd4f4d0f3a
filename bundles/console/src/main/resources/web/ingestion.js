// Whether data arrives, and what holds it up.

import { badge, card, fill, h, quiet, table } from "./dom.js";
import { bytes, clock, count, percent, seconds, short, whole } from "./format.js";
import { lineColour, plot } from "./plot.js";
import { isEmpty, welcome } from "./welcome.js";

// Each has a title, a format, the top of an empty axis, and its lines: a sample's field and a label.
const CHARTS = [
  ["Messages a second", short, 10, { messages: "" }],
  ["Rows a second", short, 10, { rows: "" }],
  ["Bytes a second", bytes, 1000, { bytes: "" }],
  ["Latency to queryable", seconds, 0.001, { latency_p50: "median", latency_p99: "99th" }],
  ["Queue", bytes, 1000, { queued_bytes: "" }],
  ["Sources stalled", percent, 1, { stalled: "" }],
  ["Memory", bytes, 1e6, { used_bytes: "used", limit_bytes: "limit" }],
  ["Rows collected a second", short, 10, { collected: "" }],
  ["Journal", bytes, 1e6, { journal_bytes: "" }],
];

function chart([title, format, top, fields], swaps, signal) {
  const keys = Object.keys(fields);
  const colours = keys.map((key, i) => (key === "limit_bytes" ? "quiet" : lineColour(i)));
  const readout = h("span.readout");
  let samples = [], hovered = null;
  function read(index) {
    hovered = index;
    const sample = samples[index] ?? samples.at(-1);
    fill(readout, sample && keys.map((key, i) =>
      h("span", {}, fields[key] && h(`small.key.${colours[i]}`, {}, fields[key]), format(sample[key]))));
  }
  const drawn = plot({
    height: 132, x: (time) => clock(time), y: format, fromZero: top, group: "live", hover: read, marks: swaps,
    xSteps: [5, 10, 15, 30, 60, 120, 300, 600],
    lines: keys.map((key, i) => ({ colour: colours[i], fill: i === 0 && "22", dash: key === "limit_bytes" ? [4, 4] : [] })),
  }, signal);
  return {
    element: h("section.card", { id: `chart-${keys[0]}` }, h("h2", {}, title, readout), drawn.element),
    show(fresh) {
      samples = fresh;
      const end = samples.at(-1)?.time ?? Date.now() / 1000;
      drawn.show(["time", ...keys].map((key) => samples.map((sample) => sample[key])), Math.min(samples[0]?.time ?? end, end - 60), end);
      read(hovered);
    },
  };
}

/** The one thing that most needs saying. */
function verdict({ status, samples }, subscribers) {
  const recent = samples.slice(-3);
  const mean = (key) => recent.reduce((sum, sample) => sum + sample[key], 0) / (recent.length || 1);
  if (status.journal?.waiting_for) return ["Held up", "bad", `Writers wait, since ${status.journal.waiting_for}.`];
  if (status.problem) return ["Unhealthy", "bad", `The hub is unhealthy: ${status.problem}.`];
  if (subscribers.length) return ["Held up", "warn", `Writers wait for the subscriber ${subscribers.join(" and ")}.`];
  if (mean("stalled") > 0.25) return ["At capacity", "warn", "Data arrives faster than it is stored, so writers wait. Nothing is lost."];
  if (mean("messages") > 0) return ["Receiving", "good", `${short(mean("rows"))} rows a second, through the strategy ${status.strategy}.`];
  return ["Idle", "plain", `No data is arriving. The strategy is ${status.strategy}.`];
}

function tile(title, value, note, share) {
  return h("section.card.tile", {}, h("h2", {}, title), h("strong", {}, value),
    share != null && h("progress", { value: share, ariaLabel: title }), h("small", {}, note));
}

function tiles({ ingest, memory, journal, clients }) {
  const used = memory.store_bytes + memory.queued_bytes + memory.pinned_bytes + memory.table_bytes + memory.subscriber_bytes;
  const writers = clients.filter((client) => client.role === "writer" || client.role === "upload").length;
  return [
    tile("Rows stored", whole(ingest.rows), `${count(ingest.messages, "message")}, ${whole(ingest.refused_messages)} refused`),
    tile("Memory", bytes(used), `of ${bytes(memory.limit_bytes)}; ${count(memory.collected_rows, "row")} collected`, used / memory.limit_bytes),
    journal
      ? tile("Journal", bytes(journal.bytes), `of ${bytes(journal.limit_bytes)}, in ${count(journal.segments, "segment")}`, journal.bytes / journal.limit_bytes)
      : tile("Journal", "Off", "What leaves memory is gone"),
    tile("Clients", whole(clients.length), `${whole(writers)} writing, ${whole(clients.length - writers)} reading`),
  ];
}

export function ingestion(main, query, signal) {
  let swaps = [];
  const [intro, summary, figures] = [h("div"), h("p.verdict"), h("div.tiles", { id: "figures" })];
  const [clients, problems] = [h("div.scroll", { id: "clients" }), h("div.scroll", { id: "problems" })];
  const charts = CHARTS.map((spec) => chart(spec, () => swaps, signal));
  main.append(intro, summary, figures, h("div.charts", {}, charts.map((one) => one.element)),
    h("div.pair", {}, card("Connected clients", clients), card("Recent errors", problems)));

  return (live) => {
    const { status, samples } = live;
    if (isEmpty(live) !== intro.hasChildNodes()) fill(intro, isEmpty(live) && welcome(live));
    intro.hidden = !isEmpty(live);
    swaps = live.swaps;
    const [state, tone, reason] = verdict(live, live.holding);
    const swap = swaps.at(-1);
    fill(summary, badge(state, tone), reason, swap && h("span.quiet", { id: "swap" }, `Swapped to ${swap.label} at ${clock(swap.time)}.`));
    fill(figures, tiles(status));
    charts.forEach((one) => one.show(samples));
    fill(clients, !status.clients.length ? quiet("None.") : table(
      ["Address", "Role", ["Messages", "number"], ["Refused", "number"], ["Skipped rows", "number"]],
      status.clients.map((client) => [client.address, client.role, ...[client.messages, client.refused_messages, client.skipped_rows].map(whole)])));
    fill(problems, !status.recent_problems.length ? quiet("None.")
      : h("ul.problems", {}, status.recent_problems.toReversed().map((line) => h("li", {}, line))));
  };
}
