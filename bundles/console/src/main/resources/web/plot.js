// A plot in the page's colours, as wide as its place. uPlot makes its axes and cursor. The lines are drawn here, since each has
// times of its own.

import uPlot from "./uplot/uPlot.esm.js";
import { Component, h } from "./dom.js";

const FONT = "11px system-ui, sans-serif";
const SNAP_PIXELS = 8;
const dark = matchMedia("(prefers-color-scheme: dark)");

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export const lineColour = (index) => `line-${index % 6}`;

const labelWidth = (label) => 6.5 * Math.max(...String(label).split("\n").map((line) => line.length));

/**
 * Its `lines` have rising `xs` and their `ys`, a `colour`, and perhaps a `fill`, a `dash` or `stepped`. A y that is not finite is a gap.
 * They are drawn again when `version` changes. `x(value, previous)` and `y(value, step)` label the axes. `hover(points)` hears of the
 * point of each line that is nearest to the cursor, and `zoom(from, to)` of a drag or, with nothing, of a double click.
 * `marks` are times with labels.
 */
export class Plot extends Component {
  #chart;
  #sizes;
  #recolour = () => this.#chart.redraw(false, true);

  componentDidMount() {
    const { height, group, fromZero, zoom } = this.props;
    const axis = { font: FONT, stroke: () => colour("quiet"), grid: { stroke: () => colour("grid"), width: 1 }, ticks: { show: false } };
    this.#chart = new uPlot({
      width: this.base.clientWidth || 300,
      height,
      padding: [8, 12, 0, 0],
      legend: { show: false },
      cursor: {
        y: false, points: { show: false }, sync: { key: group, setSeries: false },
        drag: { x: !!zoom, y: false, setScale: false, dist: 4 }, bind: { dblclick: () => () => this.props.zoom?.() },
      },
      scales: {
        x: { time: false, range: () => this.props.range },
        y: fromZero ? { range: (_, min, max) => [0, max > 0 ? 1.1 * max : fromZero] } : {},
      },
      axes: [
        { ...axis, size: 36, gap: 5, grid: { show: false }, incrs: () => this.props.xSteps, space: () => this.#tickSpace(), values: (chart, ticks) => this.#labels(chart, ticks) },
        {
          ...axis, space: 28, ...(this.props.ySteps && { incrs: this.props.ySteps }),
          size: (_, labels) => Math.max(64, ...(labels ?? []).map((label) => labelWidth(label) + 12)),
          values: (_, ticks, __, ___, step) => ticks.map((tick) => this.props.y(tick, step)),
        },
      ],
      series: [{}, { paths: () => null, points: { show: false } }],
      hooks: { setCursor: [(chart) => this.#hover(chart)], setSelect: [(chart) => this.#select(chart)], draw: [(chart) => this.#draw(chart)] },
    }, this.#extremes(), this.base);
    this.#sizes = new ResizeObserver(() => this.base.clientWidth && this.#chart.setSize({ width: this.base.clientWidth, height }));
    this.#sizes.observe(this.base);
    dark.addEventListener("change", this.#recolour);
  }

  componentDidUpdate(before) {
    if (before.version !== this.props.version) this.#chart.setData(this.#extremes());
  }

  componentWillUnmount() {
    dark.removeEventListener("change", this.#recolour);
    this.#sizes.disconnect();
    this.#chart.destroy();
  }

  render() {
    return h("div.plot");
  }

  /** All that uPlot needs of the data, to scale its axes. */
  #extremes() {
    const ys = this.props.lines.flatMap((line) => line.ys).filter(Number.isFinite);
    return [this.props.range, ys.length ? [ys.reduce((a, b) => Math.min(a, b)), ys.reduce((a, b) => Math.max(a, b))] : [0, 1]];
  }

  #tickSpace() {
    const [from, to] = this.props.range;
    const step = 10 ** Math.floor(Math.log10((to - from) / 10));
    return Math.max(100, labelWidth(this.props.x(Math.round(to / step) * step)) + 24);
  }

  /** A label that would reach past an edge is left out. */
  #labels(chart, ticks) {
    let previous;
    return ticks.map((tick) => {
      const label = this.props.x(tick, previous);
      const middle = chart.valToPos(tick, "x", true) / uPlot.pxRatio;
      if (middle + labelWidth(label) / 2 > chart.width || middle < labelWidth(label) / 2) return "";
      previous = tick;
      return label;
    });
  }

  /** Among the points within a few pixels of the cursor's time, height counts too, so that the user can point at a spike. */
  #hover(chart) {
    const { left, top } = chart.cursor;
    const nearest = ({ xs, ys, stepped }) => {
      if (stepped) return Math.max(0, xs.findLastIndex((x) => x <= chart.posToVal(left, "x")));
      let best = null, least = Infinity;
      xs.forEach((x, i) => {
        const across = Math.abs(chart.valToPos(x, "x") - left);
        const distance = across > SNAP_PIXELS ? 1e6 + across : across + (Number.isFinite(ys[i]) ? Math.abs(chart.valToPos(ys[i], "y") - top) / 4 : 0);
        if (distance < least) [best, least] = [i, distance];
      });
      return best;
    };
    this.props.hover?.(left >= 0 ? this.props.lines.map(nearest) : null);
  }

  #select(chart) {
    const { left, width } = chart.select;
    chart.setSelect({ width: 0, height: 0 }, false);
    if (width > 0 && chart.cursor.event) this.props.zoom(chart.posToVal(left, "x"), chart.posToVal(left + width, "x"));
  }

  #draw(chart) {
    const { ctx, bbox } = chart;
    const margin = 3 * uPlot.pxRatio;
    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left - margin, 0, bbox.width + 2 * margin, bbox.top + bbox.height + margin);
    ctx.clip();
    this.props.lines.forEach((line) => drawLine(chart, line));
    drawMarks(chart, this.props.marks ?? []);
    ctx.restore();
  }
}

function drawLine(chart, { xs, ys, colour: name, fill, dash = [], stepped }) {
  const { ctx, bbox } = chart;
  const scale = uPlot.pxRatio;
  const [path, dots] = [new Path2D(), new Path2D()];
  const [left, top] = [(i) => chart.valToPos(xs[i], "x", true), (i) => chart.valToPos(ys[i], "y", true)];
  ys.forEach((y, i) => {
    if (!Number.isFinite(y)) return;
    const joined = Number.isFinite(ys[i - 1]);
    if (joined && stepped) path.lineTo(left(i), top(i - 1));
    path[joined ? "lineTo" : "moveTo"](left(i), top(i));
    if (!fill && (ys.length < 50 || !(joined || Number.isFinite(ys[i + 1])))) dots.rect(left(i) - 2 * scale, top(i) - 2 * scale, 4 * scale, 4 * scale);
  });
  Object.assign(ctx, { strokeStyle: colour(name), fillStyle: colour(name), lineWidth: 1.25 * scale, lineJoin: "round" });
  ctx.setLineDash(dash.map((length) => length * scale));
  ctx.stroke(path);
  ctx.fill(dots);
  if (fill && ys.length) {
    path.lineTo(left(ys.length - 1), bbox.top + bbox.height);
    path.lineTo(left(0), bbox.top + bbox.height);
    ctx.fillStyle = colour(name) + fill;
    ctx.fill(path);
  }
}

/** A label is written only where it crosses no other mark. */
function drawMarks(chart, marks) {
  const { ctx, bbox } = chart;
  const scale = uPlot.pxRatio;
  Object.assign(ctx, { font: `${10 * scale}px system-ui, sans-serif`, textAlign: "right", textBaseline: "top", lineWidth: scale });
  ctx.strokeStyle = ctx.fillStyle = colour("mark");
  ctx.setLineDash([3 * scale, 3 * scale]);
  let free = bbox.left;
  for (const mark of marks) {
    const left = Math.round(chart.valToPos(mark.time, "x", true)) + 0.5;
    ctx.beginPath();
    ctx.moveTo(left, 0);
    ctx.lineTo(left, bbox.top + bbox.height);
    ctx.stroke();
    if (left - ctx.measureText(mark.label).width - 8 * scale > free) ctx.fillText(mark.label, left - 4 * scale, 0);
    free = Math.max(free, left);
  }
}
