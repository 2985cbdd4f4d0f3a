// The same series of several runs, laid over each other from each run's start.

import { go } from "./address.js";
import { Polled } from "./api.js";
import { Fragment, choice, h, notice } from "./dom.js";
import { Series } from "./series.js";
import { TimeAxis } from "./time.js";

function relativeLines({ id, name, start, lines }, runs) {
  const label = name && runs.filter((other) => other.name === name).length === 1 ? name : id;
  return lines.map((line) => ({ ...line, name: `${label} ${line.name}`.trim(), times: line.times.map((time) => BigInt(time) - BigInt(start)) }));
}

export function Comparison({ query }) {
  const { run, entity, index, from, to } = query;
  return h(Polled, { route: "comparison", values: { run, entity, index, from, to } }, ({ answer, problem }) => {
    if (!answer) return problem?.status && notice("bad", "problem", `${problem.message}. `, h("a", { href: "#recordings" }, "All runs"));
    const lines = answer.runs.flatMap((one) => relativeLines(one, answer.runs));
    const ends = lines.flatMap(({ times }) => [times[0], times.at(-1)]).sort((a, b) => Number(a - b));
    const axis = new TimeAxis(answer.type, from ? ends[0] ?? 0 : 0, ends.at(-1) ?? 0, (range) => go({ entity: answer.entity, index: answer.index, ...range }));
    return h(Fragment, {},
      h("div.bar", {},
        choice("Series", "series", answer.entity, [...new Set([answer.entity, ...answer.entities])], (chosen) => go({ entity: chosen })),
        choice("Timeline", "timeline", answer.index, answer.timelines, (chosen) => go({ index: chosen, from: null, to: null })),
        h("span.quiet", {}, "Times count from the start of each run. Drag across the plot to zoom in."),
        from && h("button", { id: "whole", onClick: () => go({ from: null, to: null }) }, "Show all")),
      answer.runs.filter((one) => one.problem).map((one) => h("p.notice.warn", { key: one.id }, `${one.id}: ${one.problem}.`)),
      h("div", { id: "scalars" }, h(Series, { title: answer.entity, lines, lineCount: lines.length, axis, height: 420 })));
  });
}
