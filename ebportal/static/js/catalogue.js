// The catalogue's period-depth diagram and sky map. Both draw one sample of the stars that match the search.

const overview = document.querySelector("[data-sample]");
const REACH = 10; // pixels within which the pointer picks a star
const radians = (degrees) => (degrees * Math.PI) / 180;
const steps = (from, to, step) => Array.from({ length: Math.floor((to - from) / step + 1e-9) + 1 }, (_, i) => from + i * step);
const line = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join("L")}`;
const figures = (value, count) => Number(value.toPrecision(count));

const SHAPES = {
  C: (r) => `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`,
  SD: (r) => `m0,${-1.2 * r}l${1.15 * r},${2 * r}h${-2.3 * r}z`,
  D: (r) => `m${-0.85 * r},${-0.85 * r}h${1.7 * r}v${1.7 * r}h${-1.7 * r}z`,
  OTHER: (r) => `m0,${-1.2 * r}l${1.2 * r},${1.2 * r}l${-1.2 * r},${1.2 * r}l${-1.2 * r},${-1.2 * r}z`,
};

function add(svg, tag, attributes, text = "") {
  const element = svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

const label = (svg, x, y, text, anchor = "middle") => add(svg, "text", { x, y, "text-anchor": anchor }, text);

function drawDiagram(svg, stars, width, height) {
  const known = stars.filter((star) => star.period > 0 && star.depth !== null);
  const logs = known.length ? known.map((star) => Math.log10(star.period)) : [-1, 1];
  const [low, high] = [Math.min(...logs) - 0.2, Math.max(...logs) + 0.2];
  const deepest = Math.max(0.1, ...known.map((star) => star.depth)) * 1.06;
  const [left, right, top, bottom] = [52, width - 16, 8, height - 38];
  const x = (period) => left + ((Math.log10(period) - low) / (high - low)) * (right - left);
  const y = (depth) => bottom - (depth / deepest) * (bottom - top);
  const factors = high - low > 4 ? [1] : high - low > 1.5 ? [1, 3] : [1, 2, 3, 5];
  for (const period of steps(Math.floor(low), high, 1).flatMap((power) => factors.map((factor) => factor * 10 ** power))) {
    if (x(period) < left || x(period) > right) continue;
    add(svg, "path", { class: "rule", d: line([[x(period), top], [x(period), bottom]]) });
    label(svg, x(period), bottom + 15, figures(period, 1));
  }
  for (const depth of steps(0, deepest, deepest > 0.5 ? 0.2 : deepest > 0.2 ? 0.1 : 0.05)) {
    add(svg, "path", { class: "rule", d: line([[left, y(depth)], [right, y(depth)]]) });
    label(svg, left - 6, y(depth) + 4, figures(depth, 2), "end");
  }
  label(svg, (left + right) / 2, height - 4, "Period (days)");
  label(svg, -(top + bottom) / 2, 11, "Primary depth").setAttribute("transform", "rotate(-90)");
  return {
    points: known.map((star) => [x(star.period), y(star.depth), star]),
    valuesAt: ([px, py]) => ({
      period: 10 ** (low + ((px - left) / (right - left)) * (high - low)),
      depth: Math.min(Math.max(((bottom - py) / (bottom - top)) * deepest, 0), 1),
    }),
  };
}

/** Hammer's equal-area projection, with 12h in the middle and east to the left. */
function drawSky(svg, stars, width, height) {
  const radius = Math.min((width - 12) / 2, height - 12);
  const project = (ra, dec) => {
    const [longitude, latitude] = [radians(180 - ra) / 2, radians(dec)];
    const scale = radius / Math.sqrt(1 + Math.cos(latitude) * Math.cos(longitude));
    return [width / 2 + scale * Math.cos(latitude) * Math.sin(longitude), height / 2 - (scale / 2) * Math.sin(latitude)];
  };
  for (const ra of steps(0, 360, 60)) add(svg, "path", { class: "rule", d: line(steps(-90, 90, 3).map((dec) => project(ra, dec))) });
  for (const dec of steps(-60, 60, 30)) add(svg, "path", { class: "rule", d: line(steps(0, 360, 6).map((ra) => project(ra, dec))) });
  // The great circle about the north Galactic pole, which lies at RA 192.86, Dec +27.13.
  const plane = (ra) => (Math.atan(-Math.cos(radians(ra - 192.86)) / Math.tan(radians(27.13))) * 180) / Math.PI;
  add(svg, "path", { class: "plane", d: line(steps(0, 360, 2).map((ra) => project(ra, plane(ra)))) });
  for (const ra of steps(60, 300, 60)) label(svg, project(ra, 0)[0], height / 2 - 4, `${ra / 15}h`);
  for (const dec of [-60, -30, 30, 60]) label(svg, width / 2, project(180, dec)[1] + 4, `${dec > 0 ? "+" : "−"}${Math.abs(dec)}°`);
  return { points: stars.filter((star) => star.ra !== null).map((star) => [...project(star.ra, star.dec), star]) };
}

function drawStars(svg, points) {
  const size = points.length > 600 ? 1.9 : points.length > 60 ? 2.6 : 4;
  for (const [tone, shape] of Object.entries(SHAPES)) {
    const own = points.filter(([, , star]) => (star.morphology in SHAPES ? star.morphology : "OTHER") === tone);
    add(svg, "path", { class: `mark ${tone}`, d: own.map(([x, y]) => line([[x, y]]) + shape(size)).join("") });
  }
}

function filterBetween(one, other) {
  const form = document.getElementById("search");
  for (const measure of ["period", "depth"]) {
    form.elements[`${measure}_min`].value = figures(Math.min(one[measure], other[measure]), 3);
    form.elements[`${measure}_max`].value = figures(Math.max(one[measure], other[measure]), 3);
  }
  form.requestSubmit();
}

function chart(svg, draw, stars) {
  const tip = overview.querySelector("[data-tip]");
  let drawn, start, brush;
  new ResizeObserver(() => {
    svg.replaceChildren();
    drawn = draw(svg, stars, svg.clientWidth, svg.clientHeight);
    drawStars(svg, drawn.points);
  }).observe(svg);

  const placeOf = ({ clientX, clientY }, box = svg.getBoundingClientRect()) => [clientX - box.left, clientY - box.top];
  const starAt = ([x, y]) => {
    const distances = drawn.points.map(([px, py]) => Math.hypot(px - x, py - y));
    const least = Math.min(...distances);
    return least < REACH ? drawn.points[distances.indexOf(least)][2] : null;
  };
  svg.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    start = placeOf(event);
    svg.setPointerCapture(event.pointerId);
  });
  svg.addEventListener("pointermove", (event) => {
    const [x, y] = placeOf(event);
    if (start && drawn.valuesAt && (brush || Math.hypot(x - start[0], y - start[1]) > REACH)) {
      brush?.remove();
      brush = add(svg, "path", { class: "brush", d: `M${start}H${x}V${y}H${start[0]}z` });
    }
    const star = !brush && starAt([x, y]);
    svg.classList.toggle("over", Boolean(star));
    tip.hidden = !star;
    if (!star) return;
    tip.textContent = [star.name, star.morphology, star.period && `${figures(star.period, 4)} d`].filter(Boolean).join(" · ");
    const [left, top] = placeOf(event, overview.getBoundingClientRect());
    tip.style.left = `${Math.max(0, Math.min(left + 12, overview.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${top + 14}px`;
  });
  svg.addEventListener("pointerup", (event) => {
    const star = starAt(placeOf(event));
    if (brush) filterBetween(drawn.valuesAt(start), drawn.valuesAt(placeOf(event)));
    else if (start && star) location.assign(`${overview.dataset.stars}${star.id}/`);
  });
  svg.addEventListener("lostpointercapture", () => {
    brush?.remove();
    start = brush = null;
  });
  svg.addEventListener("pointerleave", () => (tip.hidden = true));
}

async function show() {
  const note = overview.querySelector("[data-note]");
  const response = await fetch(overview.dataset.sample).catch(() => null);
  if (!response?.ok) {
    note.textContent = "The charts could not be loaded. Reload the page.";
    return;
  }
  const { count, complete, results } = await response.json();
  const total = `${(count ?? results.length).toLocaleString("en")} star${count === 1 ? "" : "s"}`;
  overview.querySelector("[data-count]").textContent = complete ? total : `${count ? "About" : "Over"} ${total}`;
  const unplaced = results.filter((star) => star.ra === null).length;
  if (!complete) note.textContent = `${results.length.toLocaleString("en")} of them are drawn, ${count ? "chosen at random" : "the first by name"}.`;
  else if (unplaced) note.textContent = `${unplaced} without a position ${unplaced === 1 ? "is" : "are"} not on the map.`;
  chart(overview.querySelector("[data-diagram]"), drawDiagram, results);
  chart(overview.querySelector("[data-sky]"), drawSky, results);
}

if (overview) show();
