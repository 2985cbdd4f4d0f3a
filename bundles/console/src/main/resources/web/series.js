// The plots of a recording: its rows over time, and its scalars.

import { Component, h } from "./dom.js";
import { count, number, short } from "./format.js";
import { Plot, lineColour } from "./plot.js";
import { WHOLE, exactTime } from "./time.js";

const onAxis = (axis) => ({ group: "recording", range: axis.range, x: (place, previous) => axis.label(place, previous), xSteps: axis.steps, zoom: axis.zoom });

export class Density extends Component {
  render({ title, density, axis, children }, { hovered }) {
    const counts = density.counts.length ? [...density.counts, density.counts.at(-1)] : [];
    const places = counts.map((_, i) => axis.place(density.start) + (i * density.step) / axis.scale);
    const bucket = hovered?.[0] ?? density.counts.length;
    return h("section.card", { id: "density" },
      h("h2", {}, h("span.name", {}, title), h("span.readout", {}, bucket < density.counts.length
        ? `${count(counts[bucket], "row")} from ${exactTime(axis.type, BigInt(density.start) + BigInt(bucket) * BigInt(density.step))}`
        : count(density.rows, "row") + (density.exact ? "" : "; their spread over time is estimated"))),
      h(Plot, {
        ...onAxis(axis), height: 112, y: short, ySteps: WHOLE, fromZero: 1, version: density, hover: (at) => this.setState({ hovered: at }),
        lines: [{ xs: places, ys: counts, colour: lineColour(0), fill: "66", stepped: true }],
      }),
      children);
  }
}

const tick = (value, step) => (Math.abs(value) >= 1e5 && Math.abs(value) < Math.min(1e12, 100 * step) ? short(value) : number(value, step));

/** Values are read out in full, as the hub has them. */
function describe(line, point, type) {
  if (line.times[point] != null) return `${line.values[point]} at ${exactTime(type, line.times[point])}`;
  return [count(line.count, "value"), line.count && (line.min === line.max ? String(line.min) : `${line.min} to ${line.max}`), line.gaps && `${line.gaps} NaN`].filter(Boolean).join(", ");
}

/** The lines of one plot, each with its name and with its values in the range or under the cursor. */
export class Series extends Component {
  #placed;

  render({ title, lines, lineCount, axis, height = 170 }, { hovered }) {
    if (this.#placed?.of !== lines) {
      this.#placed = { of: lines, lines: lines.map((line, i) => ({ xs: line.times.map((time) => axis.place(time)), ys: line.values.map(Number), colour: lineColour(i), dash: [[], [5, 3], [2, 2]][Math.floor(i / 6) % 3] })) };
    }
    return h("section.card.series", {},
      h("h2", {}, h("span.name", { title }, title), lineCount > lines.length && h("span.quiet", {}, `the first ${lines.length} of ${lineCount} series`)),
      h(Plot, { ...onAxis(axis), height, y: tick, version: lines, lines: this.#placed.lines, hover: (at) => this.setState({ hovered: at }) }),
      h("ul.legend", {}, !lines.length ? h("li.quiet", {}, "No values in this range.") : lines.map((line, i) =>
        h("li", {}, h(`span.key.name.${lineColour(i)}`, { title: line.name }, line.name), h("span.value", {}, describe(line, hovered?.[i], axis.type))))));
  }
}
