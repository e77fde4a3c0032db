// A submission's plots: folded, as observed, and the periodogram. They start wherever [data-plots] appears.

import "./downloads.js";
import { choosePeriod } from "./ephemeris.js";
import { Scatter } from "./scatter.js";

const COLOURS = 8;
// Quarters, and no tenths, so that the whole orbit has a tick at each eclipse and each quadrature.
const PHASE_STEPS = [...[6, 5, 4, 3, 2].flatMap((power) => [1, 2, 5].map((lead) => +`${lead}e-${power}`)), 0.25, 0.5, 1, 10];
const FULL_JD = 2_400_000;
const shownPhase = (cycles) => cycles - 0.25 - Math.floor(cycles - 0.25) + 0.25;
const started = new WeakMap();

/** The points that share a colour: each band, or each segment of a single band. */
function groupsOf(curves) {
  const bySegment = curves.length === 1 && curves[0].segments.length > 1;
  const groups = curves.flatMap((curve) => {
    const all = curve.time.map((_, i) => i).filter((i) => curve.flux[i] !== null && curve.value[i] !== null);
    if (!bySegment) return { curve, name: curve.band ?? "", points: all };
    return curve.segments.map((name, place) => ({ curve, name, points: all.filter((i) => curve.segment[i] === place) }));
  });
  if (bySegment) groups.sort((a, b) => a.points[0] - b.points[0]);
  return groups.map((group, place) => ({ ...group, colour: `--series-${place % COLOURS}`, hidden: false }));
}

function layer({ name, colour, hidden }, points, x, values, errors) {
  return { name, colour, hidden, x: points.map(x), y: points.map((i) => values[i]), error: errors && points.map((i) => errors[i]) };
}

class Plots {
  typed = null; // the ephemeris in the fields, once it is no longer the one that the server folded on

  constructor(card, data) {
    Object.assign(this, { card, data, groups: groupsOf(data.curves), plots: {} });
    const [first] = data.curves;
    this.asRead = data.curves.every((curve) => curve.kind === first.kind);
    this.origin = first.axis === "time" && first.time[0] > 1e5 ? Math.floor(first.time[0] / 1000) * 1000 : 0;
    this.#legend();
    this.#update();
    card.addEventListener("click", ({ target }) => {
      const { zoom, show } = target.closest("button")?.dataset ?? {};
      if (zoom) this.#zoom(zoom);
      if (show) this.#showOnly(show);
    });
    card.querySelector("[data-error-bars]").addEventListener("change", ({ target }) => {
      for (const plot of Object.values(this.plots)) Object.assign(plot, { errorBars: target.checked }).redraw();
    });
    card.dataset.ready = "";
  }

  refold(ephemeris) {
    const [{ axis, time_offset: offset, time }] = this.data.curves;
    if (axis !== "time") return;
    let { period, epoch } = ephemeris ?? {};
    if (epoch > FULL_JD && offset) epoch -= offset;
    period = period > 0 && Number.isFinite(period) ? period : this.data.period;
    this.typed = ephemeris && period ? { period, epoch: Number.isFinite(epoch) ? epoch : (this.data.epoch ?? time[0]) } : null;
    if (this.card.querySelector("[data-panel=folded]").hidden) this.#showOnly("folded");
    this.#update(["folded", "periodogram"]);
  }

  /** A plot is made when its panel first shows. */
  #update(names = ["folded", "raw", "periodogram"]) {
    const draw = { folded: this.#folded, raw: this.#raw, periodogram: this.#periodogram };
    for (const name of names) {
      const element = this.card.querySelector(`[data-panel=${name}]:not([hidden]) .plot`);
      if (element) draw[name].call(this, element);
    }
    const total = this.data.curves.reduce((sum, curve) => sum + curve.points, 0);
    const shown = this.data.curves.reduce((sum, curve) => sum + curve.time.length, 0);
    const layers = this.plots.folded?.layers ?? [];
    this.card.classList.toggle("unfolded", !layers.length);
    this.card.querySelector("[data-note]").textContent = [
      this.typed && `Folded on ${+this.typed.period.toPrecision(10)} d`,
      !layers.length && "Not folded: give a period",
      `${shown < total ? `${shown.toLocaleString("en")} of ` : ""}${total.toLocaleString("en")} points`,
      layers.some((each) => each.stray && each.x.length) && "× left out as outliers",
    ].filter(Boolean).join(" · ");
  }

  #folded(element) {
    const plot = (this.plots.folded ??= new Scatter(element, { xLabel: "Phase", yLabel: "Flux / maximum", xLimits: [0.25, 1.25], xSteps: PHASE_STEPS }));
    const { period, epoch } = this.typed ?? this.data;
    plot.layers = this.groups.flatMap((group) => {
      const { time, phase, flux, flux_error: error, axis, minima } = group.curve;
      const byEphemeris = (i) => shownPhase((time[i] - epoch) / period);
      if (this.typed) return layer(group, group.points, byEphemeris, flux, error);
      if (!minima) return [];
      const kept = group.points.filter((i) => phase[i] !== null);
      const strays = axis === "time" ? group.points.filter((i) => phase[i] === null) : [];
      return [layer(group, kept, (i) => shownPhase(phase[i]), flux, error), { ...layer(group, strays, byEphemeris, flux), stray: true }];
    });
    plot.fit();
  }

  #raw(element) {
    const [{ axis, kind, time_system: system, time_offset: offset }] = this.data.curves;
    const less = this.origin + (offset ?? 0);
    const xLabel = axis === "phase" ? "Phase in the file" : `${system ?? (offset === null ? "Time" : "JD")}${less ? ` − ${less}` : ""}`;
    const invert = this.asRead && kind === "mag";
    const yLabel = invert ? "Magnitude" : this.asRead ? "Flux" : "Flux / maximum";
    const plot = (this.plots.raw ??= new Scatter(element, { xLabel, yLabel, invert }));
    plot.layers = this.groups.map((group) => {
      const { time, value, error, flux, flux_error } = group.curve;
      return layer(group, group.points, (i) => time[i] - this.origin, ...(this.asRead ? [value, error] : [flux, flux_error]));
    });
    plot.fit();
  }

  #periodogram(element) {
    const { periods, power } = this.data.search ?? {};
    if (!periods?.length) return;
    if (!this.plots.periodogram) {
      const plot = new Scatter(element, { xLabel: "Period (days)", yLabel: "Power", log: true, onPick: (at) => this.#pick(at) });
      plot.layers = [{ name: "", colour: "--series-0", x: periods, y: power, line: true }];
      (this.plots.periodogram = plot).fit();
    }
    Object.assign(this.plots.periodogram, { marker: (this.typed ?? this.data).period }).redraw();
  }

  /** The search's own candidate near a click, which is the more exact, or else the highest peak there. */
  #pick(at) {
    const { periods, power, candidates } = this.data.search;
    const [low, high] = this.plots.periodogram.view.x;
    const near = (period) => Math.abs(Math.log(period / at)) < 0.015 * Math.log(high / low);
    const [peak] = periods.map((_, i) => i).filter((i) => near(periods[i])).sort((a, b) => power[b] - power[a]);
    choosePeriod(candidates.find(near) ?? periods[peak]);
  }

  #zoom(to) {
    if (to === "all") return Object.values(this.plots).forEach((plot) => plot.fit());
    if (this.card.querySelector("[data-panel=folded]").hidden) this.#showOnly("folded");
    const minima = (!this.typed && this.data.curves.find((curve) => curve.minima)?.minima) || [0, 0.5];
    const middle = shownPhase(minima[to]);
    this.plots.folded.fit([middle - 0.12, middle + 0.12]);
  }

  #showOnly(name) {
    for (const panel of this.card.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== name;
    for (const button of this.card.querySelectorAll("[data-show]")) button.ariaPressed = button.dataset.show === name;
    this.#update([name]);
  }

  #legend() {
    for (const group of this.groups.filter(({ name }) => name || this.groups.length > 1)) {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: group.name || "unnamed", ariaPressed: true });
      button.style.setProperty("--swatch", `var(${group.colour})`);
      button.addEventListener("click", () => {
        button.ariaPressed = group.hidden;
        group.hidden = !group.hidden;
        this.#update(["folded", "raw"]);
      });
      this.card.querySelector("[data-legend]").append(button);
    }
  }
}

async function load(card) {
  const response = await fetch(card.dataset.plots).catch(() => null);
  const data = response?.ok && (await response.json().catch(() => null));
  if (data?.curves?.length) return card.isConnected ? new Plots(card, data) : null;
  card.querySelector("[data-note]").textContent = "The points could not be loaded. Reload the page.";
  return null;
}

function start() {
  for (const card of document.querySelectorAll("[data-plots]")) if (!started.has(card)) started.set(card, load(card));
}

document.addEventListener("ephemeris", ({ detail }) => {
  for (const card of document.querySelectorAll("[data-plots]")) started.get(card)?.then((plots) => plots?.refold(detail));
});
document.addEventListener("htmx:load", start);
start();
