// The period and epoch fields. Each edit is announced as an "ephemeris" event, which the plots follow.
// Its detail is null once the fields are back at what the server folded on.

const field = (name) => document.querySelector(`[data-ephemeris] [name=${name}]`);
const number = (input) => (input?.value.trim() ? Number(input.value.trim().replace(",", ".")) : NaN);

export const isEdited = () => [field("period"), field("epoch")].some((input) => input && input.value !== input.defaultValue);

/** Enters a period as if it had been typed and confirmed. */
export function choosePeriod(period) {
  const input = field("period");
  if (!input || !(period > 0)) return;
  input.value = +period.toPrecision(10);
  for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
}

document.addEventListener("input", ({ target }) => {
  if (!target.closest("[data-ephemeris]")) return;
  const detail = isEdited() ? { period: number(field("period")), epoch: number(field("epoch")) } : null;
  document.dispatchEvent(new CustomEvent("ephemeris", { detail }));
});

document.addEventListener("reset", ({ target }) => {
  if (target.querySelector("[data-ephemeris]")) document.dispatchEvent(new CustomEvent("ephemeris"));
});

document.addEventListener("click", ({ target }) => {
  const { times, period } = target.closest("[data-ephemeris] button")?.dataset ?? {};
  if (times || period) choosePeriod(times ? times * number(field("period")) : Number(period));
});
