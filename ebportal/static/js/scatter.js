// A zoomable plot of points with error bars, or of a line. uPlot draws the axes and tracks the mouse.

import { chart, colour } from "./charts.js";

const PANS = { ArrowLeft: -0.2, ArrowRight: 0.2 };
const ZOOMS = { "+": 0.6, "=": 0.6, "-": 1 / 0.6 };

function padded(low, high, share) {
  if (!(low <= high)) return [0, 1];
  const margin = (high - low) * share || Math.abs(low) * 0.01 || 1;
  return [low - margin, high + margin];
}

function ticks(plot, values) {
  const step = Math.abs(values[1] - values[0]) || 1;
  const decimals = Math.max(0, Math.ceil(-Math.log10(step) - 1e-6) + (/^2\.5/.test(step.toExponential(2)) ? 1 : 0));
  return values.map((value) => (decimals > 7 || Math.abs(value) >= 1e8 ? value.toExponential(3) : value.toFixed(decimals)));
}

/** Round numbers for a logarithmic axis, however far it is zoomed. */
function logSplits(low, high) {
  const decades = Math.log10(high / low);
  const step = 10 ** Math.floor(Math.log10((high - low) / 2));
  const values = [];
  if (decades < 0.7) {
    const stride = step * Math.ceil((high - low) / step / 5);
    for (let n = 0; n <= 5; n++) values.push((Math.ceil(low / stride) + n) * stride);
  } else {
    const leads = decades > 3 ? [1] : [1, 2, 5];
    for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) values.push(...leads.map((lead) => lead * 10 ** power));
  }
  return values.map((value) => +value.toPrecision(10)).filter((value) => value >= low && value <= high);
}

export class Scatter {
  /** Each is { name, colour, x, y, error?, hidden?, stray?, line? }. Strays are crosses, and set no limits. */
  layers = [];
  errorBars = true;
  marker = null;

  constructor(element, { xLabel, yLabel, xLimits, xSteps, invert = false, log = false, onPick }) {
    Object.assign(this, { element, xLimits, log, view: { x: log ? [1, 10] : [0, 1], y: [0, 1] } });
    this.readout = Object.assign(document.createElement("span"), { className: "readout" });
    const logTicks = { splits: (plot, axis, low, high) => logSplits(low, high), filter: (plot, values) => values, values: (plot, values) => values };
    const width = (plot, labels) => 14 + 7.5 * Math.max(3, ...(labels ?? []).map((label) => label.length));
    const options = () => ({
      padding: [8, 16, 0, 0],
      scales: {
        x: { time: false, distr: log ? 3 : 1, range: () => this.view.x },
        y: { dir: invert ? -1 : 1, range: () => this.view.y },
      },
      axes: [{ label: xLabel, size: 26, space: 64, values: ticks, ...(xSteps && { incrs: xSteps }), ...(log && logTicks) }, { label: yLabel, size: width, values: ticks }],
      series: [{}, { paths: () => null, points: { show: false } }],
      cursor: { points: { show: false }, drag: { x: true, y: true, uni: 25, dist: 5, setScale: false } },
      hooks: {
        draw: [(plot) => this.#draw(plot)],
        setCursor: [(plot) => this.#describe(plot)],
        setSelect: [(plot) => this.#zoomToSelection(plot)],
        ready: [(plot) => plot.over.addEventListener("click", () => onPick?.(plot.posToVal(plot.cursor.left, "x")))],
      },
    });
    this.chart = chart(element, options, [[1, 2], [0, 1]]);
    element.append(this.readout);
    element.addEventListener("dblclick", () => this.fit());
    element.addEventListener("keydown", (event) => this.#steer(event));
  }

  /** Shows `x` from limit to limit, or all of it, and as much of y as the points there need. */
  fit(x = this.xLimits) {
    const [xs, ys] = [[Infinity, -Infinity], [Infinity, -Infinity]];
    const widen = (range, value) => ((range[0] = Math.min(range[0], value)), (range[1] = Math.max(range[1], value)));
    for (const layer of this.layers.filter((each) => !each.hidden && !each.stray)) {
      layer.x.forEach((at, i) => {
        if (x && !(at >= x[0] && at <= x[1])) return;
        widen(xs, at);
        widen(ys, layer.y[i]);
      });
    }
    this.#show({ x: x ?? (this.log ? xs : padded(...xs, 0.02)), y: padded(...ys, 0.07) });
  }

  #show(view = this.view) {
    this.view = view;
    this.chart.plot.setData(this.chart.plot.data); // which asks both scales for their range again
  }

  redraw() {
    this.#show();
  }

  #steer(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "0") this.fit();
    else if (event.key in PANS || event.key in ZOOMS) {
      const [low, high] = this.log ? this.view.x.map(Math.log) : this.view.x;
      const middle = (low + high) / 2 + (PANS[event.key] ?? 0) * (high - low);
      const half = ((ZOOMS[event.key] ?? 1) * (high - low)) / 2;
      const x = [middle - half, middle + half];
      if (half < 1e-7 || half > (this.log ? 15 : 1e7)) return;
      this.#show({ ...this.view, x: this.log ? x.map(Math.exp) : x });
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #zoomToSelection(plot) {
    const { left, top, width, height } = plot.select;
    if (!width || !height) return;
    const between = (scale, ...places) => places.map((place) => plot.posToVal(place, scale)).sort((a, b) => a - b);
    plot.setSelect({ width: 0, height: 0 }, false);
    this.#show({ x: between("x", left, left + width), y: between("y", top, top + height) });
  }

  #describe(plot) {
    let [nearest, text] = [24, ""]; // pixels
    for (const layer of plot.cursor.left >= 0 ? this.layers.filter((each) => !each.hidden) : []) {
      layer.x.forEach((x, i) => {
        const across = plot.valToPos(x, "x") - plot.cursor.left;
        const distance = Math.abs(across) < nearest && Math.hypot(across, plot.valToPos(layer.y[i], "y") - plot.cursor.top);
        if (distance === false || !(distance < nearest)) return;
        const error = layer.error ? ` ± ${+layer.error[i]?.toPrecision(2)}` : "";
        [nearest, text] = [distance, `${layer.name} ${+x.toFixed(5)}, ${+layer.y[i].toPrecision(5)}${error}`];
      });
    }
    this.readout.textContent = text;
  }

  #draw(plot) {
    const { ctx, bbox } = plot;
    const shown = this.layers.filter((layer) => !layer.hidden);
    const count = shown.reduce((sum, layer) => sum + layer.x.length, 0);
    const radius = uPlot.pxRatio * (count > 3000 ? 1.2 : bbox.width > 500 * uPlot.pxRatio ? 2.1 : 1.5);
    const [toX, toY] = ["x", "y"].map((scale) => (value) => plot.valToPos(value, scale, true));
    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    ctx.clip();
    ctx.lineWidth = uPlot.pxRatio;
    for (const { x, y, error, stray, line, colour: variable } of shown) {
      ctx.fillStyle = ctx.strokeStyle = colour(variable);
      if (line) {
        ctx.beginPath();
        x.forEach((at, i) => ctx.lineTo(toX(at), toY(y[i])));
        ctx.stroke();
        continue;
      }
      const visible = x.map((_, i) => i).filter((i) => x[i] >= this.view.x[0] && x[i] <= this.view.x[1]);
      if (error && this.errorBars) {
        ctx.globalAlpha = visible.length > 3000 ? 0.12 : 0.3;
        for (const i of visible) {
          const top = toY(y[i] + error[i]);
          ctx.fillRect(toX(x[i]) - ctx.lineWidth / 2, top, ctx.lineWidth, toY(y[i] - error[i]) - top);
        }
      }
      ctx.globalAlpha = 0.8;
      for (const i of visible) (stray ? cross : dot)(ctx, toX(x[i]), toY(y[i]), radius);
    }
    if (this.marker) {
      ctx.fillStyle = colour("--series-1");
      ctx.fillRect(toX(this.marker) - ctx.lineWidth, bbox.top, 2 * ctx.lineWidth, bbox.height);
    }
    ctx.restore();
  }
}

function dot(ctx, x, y, radius) {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  ctx.fill();
}

function cross(ctx, x, y, radius) {
  ctx.beginPath();
  for (const slope of [1, -1]) {
    ctx.moveTo(x - 1.5 * radius, y - 1.5 * radius * slope);
    ctx.lineTo(x + 1.5 * radius, y + 1.5 * radius * slope);
  }
  ctx.stroke();
}
