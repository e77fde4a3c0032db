// uPlot in the site's clothes: it fills its element, and follows the theme.

const charts = new Map(); // element -> { plot, build }
const colours = new Map();

/** A CSS colour variable as a canvas needs it. */
export function colour(variable) {
  if (!colours.has(variable)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(${variable})`;
    colours.set(variable, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(variable);
}

const sizeOf = (element) => ({ width: element.clientWidth || 600, height: element.clientHeight || 280 });

const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const plot = charts.get(target)?.plot;
    if (!target.isConnected) discard(target);
    else if (target.clientWidth && (plot.width !== target.clientWidth || plot.height !== target.clientHeight)) {
      plot.setSize(sizeOf(target));
    }
  }
});

function discard(element) {
  sizes.unobserve(element);
  charts.get(element)?.plot.destroy();
  charts.delete(element);
}

function styled(axis = {}) {
  const line = { stroke: colour("--line"), width: 1 };
  const font = "12px Inter, system-ui, sans-serif";
  return { stroke: colour("--muted"), font, labelFont: font, labelSize: 18, grid: line, ticks: { ...line, size: 4 }, ...axis };
}

/** Draws in `element`, which CSS gives its height. `options` is called again when the theme changes. */
export function chart(element, options, data) {
  discard(element);
  element.classList.add("plot");
  const entry = {
    build() {
      const own = options();
      const axes = (own.axes ?? [{}, {}]).map(styled);
      entry.plot?.destroy();
      entry.plot = new uPlot({ legend: { show: false }, ...own, ...sizeOf(element), axes }, data, element);
    },
  };
  entry.build();
  charts.set(element, entry);
  sizes.observe(element);
  return entry;
}

document.addEventListener("themechange", () => {
  colours.clear();
  for (const entry of charts.values()) entry.build();
});
document.fonts.ready.then(() => charts.forEach(({ plot }) => plot.redraw(false, true)));
