// Whether data arrives, what holds it up, and what is being deleted.

import { spelled } from "./api.js";
import { Component, Fragment, badge, card, h, notice, quiet, table } from "./dom.js";
import { age, bytes, clock, count, percent, seconds, short, stamp, whole } from "./format.js";
import { Plot, lineColour } from "./plot.js";
import { isEmpty, welcome } from "./welcome.js";

// Each has a title, a format, the top of an empty axis, and its lines: a sample's field and a label.
const CHARTS = [
  ["Messages a second", short, 10, { messages: "" }],
  ["Rows a second", short, 10, { rows: "" }],
  ["Bytes a second", bytes, 1000, { bytes: "" }],
  ["Delay until queryable", seconds, 0.001, { latency_p50: "median", latency_p99: "99th" }],
  ["Waiting to be stored", bytes, 1000, { queued_bytes: "" }],
  ["Time that writers wait", percent, 1, { stalled: "" }],
  ["Memory", bytes, 1e6, { used_bytes: "used", limit_bytes: "limit" }],
  ["Rows removed from memory a second", short, 10, { collected: "" }],
  ["Journal", bytes, 1e6, { journal_bytes: "" }],
];
const BACKLOG = ["Waiting to be forwarded", bytes, 1e6, { backlog_bytes: "" }];

class Chart extends Component {
  render({ spec: [title, format, top, fields], live: { samples, swaps } }, { hovered }) {
    const keys = Object.keys(fields);
    const colour = (key, i) => (key === "limit_bytes" ? "quiet" : lineColour(i));
    const sample = samples[hovered?.[0]] ?? samples.at(-1);
    const end = samples.at(-1)?.time ?? Date.now() / 1000;
    const xs = samples.map(({ time }) => time);
    return h("section.card", { id: `chart-${keys[0]}` },
      h("h2", {}, title, h("span.readout", {}, sample && keys.map((key, i) => h("span", {}, fields[key] && h(`small.key.${colour(key, i)}`, {}, fields[key]), format(sample[key]))))),
      h(Plot, {
        height: 140, group: "live", range: [Math.min(xs[0] ?? end, end - 60), end], y: format, fromZero: top, marks: swaps, version: samples,
        x: (time, previous) => (previous == null ? `${clock(time)}\nUTC` : clock(time)), xSteps: [5, 10, 15, 30, 60, 120, 300, 600],
        lines: keys.map((key, i) => ({ xs, ys: samples.map((one) => one[key]), colour: colour(key, i), fill: i ? "00" : "22", dash: key === "limit_bytes" ? [4, 4] : [] })),
        hover: (at) => this.setState({ hovered: at }),
      }));
  }
}

const mean = (samples, key) => samples.slice(-3).reduce((sum, sample, _, recent) => sum + sample[key] / recent.length, 0);

/** The hub's most urgent state, as [label, tone, explanation and remedy]. */
function verdict({ status, samples, holding }) {
  const full = status.journal?.waiting_for;
  if (full) {
    const remedy = full.includes("disk limit") ? "Delete recordings with `millrace drop`, or restart the hub with a higher --disk-limit." : "Free space on the disk, or delete recordings with `millrace drop`.";
    return ["Held up", "bad", `Writers wait, since ${full}. ${remedy}`];
  }
  if (holding.length) return ["Held up", "warn", `Writers wait for the subscriber ${holding.join(" and ")}, which is behind. You can stop it under Plug-ins.`];
  if (status.problem) return ["Unhealthy", "bad", `The hub is unhealthy: ${spelled(status.problem)}.`];
  if (mean(samples, "stalled") > 0.25) return ["At capacity", "warn", "Data arrives faster than it is stored, so writers wait their turn. Larger chunks or more cores would help."];
  if (mean(samples, "messages") > 0) return ["Receiving", "good", `${short(mean(samples, "rows"))} rows a second, using the ingestion strategy ${status.strategy}.`];
  return ["Idle", "plain", `No data is arriving. The ingestion strategy is ${status.strategy}.`];
}

/** Notices about data that is being deleted, removed from memory, or not forwarded. */
function consequences({ journal, memory, forwarding }) {
  const left = count(memory.collected_rows, "row");
  return [
    journal?.when_full === "drop-oldest" && (journal.deleted_segments > 0 || journal.bytes > 0.7 * journal.limit_bytes) && notice("warn", "deleting",
      `Above ${bytes(0.75 * journal.limit_bytes)} of journal, the hub deletes its oldest data for good. It has deleted ${count(journal.deleted_segments, "journal file")} so far, `,
      "and the list of recent problems below names the recordings that lost rows. To keep more, raise --disk-limit, or tag a recording keep=true."),
    memory.collected_rows > 0 && (journal
      ? notice("plain", "leaving", `Memory is full, so the hub removes the oldest rows from it: ${left} so far. They stay on disk, where queries and this console find them. Only live viewers and subscribers miss them.`)
      : notice("bad", "leaving", `Memory is full and there is no journal, so the oldest rows are deleted for good: ${left} so far. To keep them, run the hub without --no-journal, or raise --memory-limit.`)),
    forwarding?.problem && notice("warn", "forwarding", `Forwarding to ${forwarding.url} is held up: ${spelled(forwarding.problem)}. The data waits in the journal.`),
  ];
}

function tile(title, value, note, share) {
  return h("section.card.tile", {}, h("h2", {}, title), h("strong", {}, value), share != null && h("progress", { value: share, "aria-label": title }), h("small", {}, note));
}

function tiles({ holdings, status: { ingest, memory, journal, clients, forwarding } }) {
  const used = memory.store_bytes + memory.queued_bytes + memory.pinned_bytes + memory.table_bytes + memory.subscriber_bytes;
  const writers = clients.filter((client) => client.role === "writer" || client.role === "upload").length;
  return [
    tile("Rows stored", holdings ? whole(holdings.rows) : "…", `${holdings ? `in ${count(holdings.recordings, "recording")}; ` : ""}${count(ingest.refused_messages, "message")} refused`),
    tile("Memory", bytes(used), `of ${bytes(memory.limit_bytes)}`, used / memory.limit_bytes),
    journal
      ? tile("Journal", bytes(journal.bytes), `of ${bytes(journal.limit_bytes)}, in ${count(journal.segments, "file")}`, journal.bytes / journal.limit_bytes)
      : tile("Journal", "Off", "Rows removed from memory are lost"),
    tile("Clients", whole(clients.length), `${whole(writers)} writing, ${whole(clients.length - writers)} reading`),
    forwarding && tile("Forwarding backlog", bytes(forwarding.backlog_bytes), `the oldest data has waited ${age(forwarding.backlog_seconds)}`),
  ];
}

export function Ingestion({ live }) {
  if (!live) return null;
  const { status, problems } = live;
  const [state, tone, reason] = verdict(live);
  const swap = live.swaps.at(-1);
  return h(Fragment, {},
    isEmpty(live) && welcome(live),
    h("p.verdict", {}, badge(state, tone), reason, swap && h("span.quiet", { id: "swap" }, `Swapped to ${swap.label} at ${clock(swap.time)} UTC.`)),
    consequences(status),
    h("div.tiles", { id: "figures" }, tiles(live)),
    h("div.charts", {}, [...CHARTS, status.forwarding && BACKLOG].map((spec) => spec && h(Chart, { spec, live }))),
    h("div.pair", {},
      card("Connected clients", h("div.scroll", { id: "clients" }, !status.clients.length ? quiet("None.") : table(
        ["Address", "Role", ["Messages", "number"], ["Refused", "number"], ["Skipped rows", "number"]],
        status.clients.map((client) => [client.address, client.role, ...[client.messages, client.refused_messages, client.skipped_rows].map(whole)])))),
      card("Recent problems", h("div.scroll", { id: "problems" }, !problems.length ? quiet("None.") : h("ul.problems", {}, problems.map((one) =>
        h("li", { key: one.number }, h("time.quiet", {}, stamp(one.time)), " ", one.source && `${one.source}: `, spelled(one.text))))))));
}
