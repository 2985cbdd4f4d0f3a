// uPlot, in the page's colours and as wide as its place.

import uPlot from "./uplot/uPlot.esm.js";
import { h } from "./dom.js";

const FONT = "11px system-ui, sans-serif";
const dark = matchMedia("(prefers-color-scheme: dark)");

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export const lineColour = (index) => `line-${index % 6}`;

/** The narrowest range around a time in which doubles still have room for ticks. */
export const finest = (time) => Math.abs(time) * 1e-13;

const labelWidth = (label) => 6.5 * String(label).length;

export const steps = uPlot.paths.stepped({ align: 1 });

/**
 * A plot has `lines`, each with a `colour` and perhaps a `fill` or a `dash`. Its axes are labelled by
 * `x(value, step)` and `y(value, step)`. `hover(index)` hears of the cursor, `zoom(from, to)` of a drag
 * or, with nothing, of a double click, and `marks()` gives labelled times.
 */
export function plot({ height, lines, bands, x, y, xSteps, ySteps, fromZero, group, hover, zoom, marks }, signal) {
  const element = h("div.plot");
  const axis = { font: FONT, stroke: () => colour("quiet"), grid: { stroke: () => colour("grid"), width: 1 }, ticks: { show: false } };
  let range = [0, 1];
  const chart = new uPlot({
    width: 300,
    height,
    padding: [8, 22, 0, 0],
    legend: { show: false },
    cursor: { y: false, sync: { key: group, setSeries: false }, points: { show: false }, drag: { x: !!zoom, y: false, setScale: false, dist: 4 }, bind: { dblclick: () => () => zoom?.() } },
    scales: {
      x: { time: false, range: () => range },
      y: fromZero ? { range: (_, min, max) => [0, max > 0 ? 1.1 * max : fromZero] } : {},
    },
    axes: [
      { ...axis, size: 24, gap: 6, space: () => Math.max(96, labelWidth(x(range[1], (range[1] - range[0]) / 10)) + 24), ...(xSteps && { incrs: xSteps }), grid: { show: false }, values: (_, ticks, __, ___, step) => ticks.map((tick) => x(tick, step)) },
      { ...axis, size: (_, labels) => Math.max(64, ...(labels ?? []).map((label) => labelWidth(label) + 12)), space: 28, ...(ySteps && { incrs: ySteps }), values: (_, ticks, __, ___, step) => ticks.map((tick) => y(tick, step)) },
    ],
    series: [{}, ...lines.map((line) => ({
      width: 1.5,
      points: { show: false },
      ...line,
      stroke: () => colour(line.colour),
      fill: line.fill && (() => colour(line.colour) + line.fill),
    }))],
    bands: bands?.map((band) => ({ series: band.series, fill: () => `${colour(band.colour)}55` })),
    hooks: {
      setCursor: [(self) => hover?.(self.cursor.idx)],
      setSelect: [(self) => {
        const { left, width } = self.select;
        self.setSelect({ width: 0, height: 0 }, false);
        if (width > 0 && self.cursor.event) zoom(self.posToVal(left, "x"), self.posToVal(left + width, "x"));
      }],
      draw: [(self) => drawMarks(self, marks?.() ?? [])],
    },
  }, [[], ...lines.map(() => [])], element);

  const sizes = new ResizeObserver(() => element.clientWidth && chart.setSize({ width: element.clientWidth, height }));
  sizes.observe(element);
  dark.addEventListener("change", () => chart.redraw(false, true), { signal });
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    chart.destroy();
  });
  return {
    element,
    show(data, from, to) {
      const margin = Math.max(0, finest(from) - (to - from)) / 2;
      range = [from - margin, to + margin];
      chart.setData(data);
    },
  };
}

function drawMarks(chart, marks) {
  const { ctx, bbox } = chart;
  const scale = uPlot.pxRatio;
  let free = Infinity;
  ctx.save();
  Object.assign(ctx, { font: `${10 * scale}px system-ui, sans-serif`, textAlign: "right", textBaseline: "top", lineWidth: scale });
  ctx.strokeStyle = ctx.fillStyle = colour("mark");
  ctx.setLineDash([3 * scale, 3 * scale]);
  for (const mark of marks.toReversed()) {
    const left = Math.round(chart.valToPos(mark.time, "x", true)) + 0.5;
    if (left < bbox.left) break;
    ctx.beginPath();
    ctx.moveTo(left, 0);
    ctx.lineTo(left, bbox.top + bbox.height);
    ctx.stroke();
    const end = left - 4 * scale;
    const start = end - ctx.measureText(mark.label).width;
    if (left < free && start > bbox.left) {
      ctx.fillText(mark.label, end, 0);
      free = start;
    }
  }
  ctx.restore();
}
