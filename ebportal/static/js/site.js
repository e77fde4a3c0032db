// What every page does: the theme switch, menus, one-key shortcuts, drop zones, and word of a failed request.

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const announceTheme = () => document.dispatchEvent(new Event("themechange"));
systemIsDark.addEventListener("change", announceTheme);

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches;
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
  announceTheme();
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target);
  if (target.closest("[data-switch-theme]")) switchTheme();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus(null);
  const typing = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const scope = document.querySelector("dialog[open]") ?? document;
  const control = scope.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]:not(:disabled)`);
  if (!control) return;
  event.preventDefault();
  control.focus({ preventScroll: !control.matches("input, textarea") });
  control.click();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  const chosen = target.closest(".dropzone")?.querySelector("output");
  if (chosen) chosen.value = [...target.files].map((file) => file.name).join(", ");
  if (target.closest("[data-submit-on-change]")) target.form.requestSubmit();
});

for (const type of ["dragenter", "dragleave", "drop"]) {
  document.addEventListener(type, ({ target }) => {
    target.closest?.(".dropzone")?.classList.toggle("dragging", type === "dragenter");
  });
}

const toast = document.getElementById("toast");
function tell(message) {
  toast.textContent = message;
  toast.hidden = !message;
}
document.addEventListener("htmx:sendError", () => tell("The portal did not answer. Check the connection and try again."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const cause = new DOMParser().parseFromString(xhr.responseText, "text/html").getElementById("cause");
  tell(cause?.textContent ?? `That did not work (error ${xhr.status}). Reload the page and try again.`);
});
// A session that has ended answers with the sign-in page, of which no part belongs in this one.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname !== document.body.dataset.signIn) return;
  detail.shouldSwap = false;
  location.reload();
});
document.addEventListener("htmx:afterSwap", () => tell(""));
