// Draws the charts that classifier/charts.py describes, again whenever a page in progress is refreshed.

import { chart, colour } from "./charts.js";

const COLOURS = ["--series-0", "--series-1", "--series-7"]; // as in the key, in training.css
const WHOLE_STEPS = [0, 1, 2, 3, 4, 5].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));
const HOUR = 3600;

function line({ label, joined }, place) {
  const stroke = colour(COLOURS[place]);
  const points = { show: true, size: joined ? 6 : 8, fill: stroke };
  return { label, stroke, points, width: 2, spanGaps: true, ...(!joined && { paths: () => null }) };
}

function draw(element) {
  const { x, y, series } = JSON.parse(element.dataset.chart);
  // From the data, since uPlot widens a single date to years.
  const [least, most] = [x.values[0], x.values.at(-1)];
  const overTime = () => [least - HOUR / 2 - (most - least) / 30, most + HOUR / 2 + (most - least) / 30];
  const fromZero = (_, least, most) => [0, 1.05 * most || 1];
  const belowMost = (_, least) => [Math.max(10 * Math.floor(least / 10) - 10, 0), y.most];
  const options = () => ({
    cursor: { show: false },
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "UTC"),
    scales: { x: { time: !!x.dates, range: x.dates ? overTime : fromZero }, y: { range: y.most ? belowMost : fromZero } },
    axes: [
      { label: x.label, ...(x.dates ? { space: 110, values: "{D} {MMM} {HH}:{mm}" } : { incrs: WHOLE_STEPS }), size: 30 },
      { label: y.label, ...(y.whole && { incrs: WHOLE_STEPS }) },
    ],
    series: [{}, ...series.map(line)],
  });
  chart(element, options, [x.values, ...series.map(({ values }) => values)]);
}

const drawAll = () => document.querySelectorAll(".lines:not(.plot)").forEach(draw);
drawAll();
document.addEventListener("htmx:afterSwap", drawAll);
