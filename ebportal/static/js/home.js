// Dropping, choosing or pasting a light curve anywhere on the home page is all it takes.

const form = document.getElementById("classify");
const { file: chooser, pasted } = form.elements;
const spinner = form.querySelector(".spinner");
const refusal = form.querySelector("[data-refusal]");
const zone = form.querySelector(".dropzone");

function send(files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  chooser.files = transfer.files;
  if (files.length) form.requestSubmit();
}

form.addEventListener("submit", (event) => {
  const limit = Number(form.dataset.maxBytes);
  const size = [...chooser.files].reduce((sum, file) => sum + file.size, 0);
  refusal.hidden = size <= limit;
  refusal.textContent = `The files are larger than the limit of ${Math.floor(limit / 1e6)} MB.`;
  spinner.hidden = size > limit;
  if (size > limit) event.preventDefault();
});

chooser.addEventListener("change", () => chooser.files.length && form.requestSubmit());

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.add("dragging");
});
document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || zone.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  zone.classList.remove("dragging");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  send([...event.dataTransfer.files]);
});

// Cells copied from a spreadsheet come both as text and as a picture of themselves, so text goes first.
document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  const whole = event.target !== pasted || !pasted.value.trim();
  const files = text.trim().split(/[\r\n]+/, 5).length === 5 ? [new File([text], "pasted.txt")] : [...event.clipboardData.files];
  if (!files.length || !whole) return;
  event.preventDefault();
  send(files);
});

// Coming back with the browser's button must not send the last files again.
addEventListener("pageshow", () => {
  spinner.hidden = true;
  chooser.value = zone.querySelector("output").value = "";
});
