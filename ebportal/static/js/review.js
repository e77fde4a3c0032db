// The desk and the grid: decisions that need a note, arrow keys, and keeping a hold while the curator is there.

import { isEdited } from "./ephemeris.js";

const RENEW_MS = 60_000;
let pending = null; // the button that waits for its note
let usualPrompt = "";
let renewed = Date.now();

// A fold that was only tried out is not the one that would be published.
document.addEventListener("click", (event) => {
  if (!event.target.closest("[data-accepts]") || !isEdited()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const notice = document.querySelector("[data-unkept]");
  notice.hidden = false;
  notice.closest("form").querySelector("[data-key=k]").focus();
}, { capture: true });

document.addEventListener("ephemeris", ({ detail }) => {
  document.querySelector("[data-unkept]").hidden = true;
  document.querySelector(".refold [data-key=k]").classList.toggle("primary", Boolean(detail));
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-needs-note]");
  const note = button?.form.elements.comment;
  if (!note || note.value.trim()) return;
  event.preventDefault();
  usualPrompt ||= note.placeholder;
  pending = button;
  note.placeholder = `${button.dataset.needsNote} Enter sends it, Escape cancels.`;
  note.focus();
}, { capture: true });

function finishTyping(event) {
  const field = event.target;
  const isNote = field.name === "comment";
  if (event.key === "Escape") {
    if (pending?.isConnected) pending.form.elements.comment.placeholder = usualPrompt;
    pending = null;
    field.blur();
  } else if (isNote && event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    field.blur();
    if (pending?.isConnected) pending.click();
  }
}

function moveAmongTiles(event) {
  const tiles = [...document.querySelectorAll(".picks label.tile")];
  const across = tiles.filter((tile) => tile.parentNode.offsetTop === tiles[0].parentNode.offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
  if (!step || !tiles.length || event.altKey || event.metaKey) return;
  event.preventDefault();
  const at = tiles.indexOf(event.target.closest(".tile"));
  tiles[at < 0 ? 0 : at + step]?.control.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.name !== "comment") document.querySelector(".refold")?.reset();
  if (event.target.matches("#desk :is(textarea, input, select)")) finishTyping(event);
  else moveAmongTiles(event);
});

// htmx gives the focus back to a field after a swap, and the next decision's key would then be typed into it.
document.addEventListener("htmx:beforeSwap", () => document.activeElement.blur());

document.addEventListener("change", ({ target }) => {
  if (target.name === "submission") target.form.querySelector("[data-count]").textContent = new FormData(target.form).getAll("submission").length;
});

for (const type of ["keydown", "pointermove", "scroll"]) {
  document.addEventListener(type, () => {
    const address = document.querySelector("[data-renew]")?.dataset.renew;
    if (!address || Date.now() - renewed < RENEW_MS) return;
    renewed = Date.now();
    const headers = JSON.parse(document.body.getAttribute("hx-headers"));
    // If this is lost, the hold only ends a little sooner.
    fetch(address, { method: "PUT", headers }).catch(() => {});
  });
}
