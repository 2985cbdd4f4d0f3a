// The plots of a recording: its rows over time, and its scalars.

import { fill, h } from "./dom.js";
import { count, number, short, time } from "./format.js";
import { finest, lineColour, plot, steps } from "./plot.js";

const MAX_LINES = 12;
const WHOLE = Array.from({ length: 19 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();
const CLOCK = [...WHOLE.slice(0, 18).map((step) => step / 1e6), 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 43200, ...WHOLE.slice(0, 15).map((days) => 86400 * days)];

const timeAxis = (type, zoom) => ({
  group: "recording", zoom,
  x: (value, step) => time(type, value, step),
  xSteps: { sequence: WHOLE, timestamp: CLOCK }[type],
});

/** The times that some rows of buckets cover. */
export function extent(rows, list) {
  const filled = rows.filter((row) => row.start != null);
  return filled.length ? [Math.min(...filled.map((row) => row.start)), Math.max(...filled.map((row) => row.start + row.step * row[list].length))] : null;
}

export function density(type, zoom, readout, signal) {
  let shown = null;
  function read(index) {
    const rows = shown?.counts[index];
    fill(readout, shown && (rows == null
      ? count(shown.rows, "row") + (shown.exact ? "" : ", spread by estimate")
      : `${count(rows, "row")} from ${time(type, shown.start + index * shown.step, shown.step)}`));
  }
  const drawn = plot({
    ...timeAxis(type, zoom), height: 96, y: short, ySteps: WHOLE, fromZero: 1, hover: read,
    lines: [{ colour: lineColour(0), fill: "66", width: 1, paths: steps }],
  }, signal);
  return {
    element: drawn.element,
    show(row, range) {
      shown = row;
      const counts = row?.counts.length ? [...row.counts, row.counts.at(-1)] : [];
      const step = row && Math.max(row.step, finest(row.start) / 8 / counts.length);
      drawn.show([counts.map((_, i) => row.start + i * step), counts], ...range);
      read(null);
    },
  };
}

/** One entity's lines, each as the band between the least and the greatest value in each bucket. */
export function scalars(entity, lineCount, type, zoom, signal) {
  const lines = Array.from({ length: Math.min(lineCount, MAX_LINES) }, (_, i) => lineColour(i));
  const readout = h("span.readout");
  let rows = [], data = [[]];
  function read(index) {
    const band = (low, high) => (low == null ? "–" : low === high ? number(low, (rows[0].max - rows[0].min) / 100) : `${number(low, high - low)} to ${number(high, high - low)}`);
    fill(readout, index != null && index < data[0].length
      ? lines.slice(0, 3).map((colour, i) => h("span", {}, lines.length > 1 && h(`small.key.${colour}`), band(data[2 * i + 2][index], data[2 * i + 1][index])))
      : rows.length > 1 ? `${lineCount > MAX_LINES ? `${MAX_LINES} of ` : ""}${lineCount} lines`
      : rows.map((row) => `${count(row.count, "value")}, ${band(row.min, row.max)}`));
  }
  const line = (colour) => ({ colour, width: 1.25, spanGaps: true, points: { show: () => data[0].length < 50, size: 4 } });
  const drawn = plot({
    ...timeAxis(type, zoom), height: 150, y: (value, step) => (Math.abs(value) >= 1e5 && Math.abs(value) < Math.min(1e12, 100 * step) ? short(value) : number(value, step)), hover: read,
    lines: lines.flatMap((colour) => [line(colour), line(colour)]),
    bands: lines.map((colour, i) => ({ colour, series: [2 * i + 1, 2 * i + 2] })),
  }, signal);
  return {
    element: h("section.card.series", {}, h("h2", {}, h("span.name", { title: entity }, entity), readout), drawn.element),
    show(fresh, range) {
      rows = fresh.slice(0, MAX_LINES);
      const middle = (row, i) => row.start + i * row.step + (row.step === 1 && type === "sequence" ? 0 : row.step / 2);
      const points = rows.map((row) => new Map(row.mins.flatMap((min, i) => (min == null ? [] : [[middle(row, i), [row.maxs[i], min]]]))));
      const times = [...new Set(points.flatMap((one) => [...one.keys()]))].sort((a, b) => a - b);
      const column = (one, side) => times.map((at) => (Number.isFinite(one.get(at)?.[side]) ? one.get(at)[side] : null));
      data = [times, ...points.flatMap((one) => [column(one, 0), column(one, 1)])];
      drawn.show(data, ...range);
      read(null);
    },
  };
}
