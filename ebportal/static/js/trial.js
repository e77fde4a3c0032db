// A new result replaces the old one in place, without disturbing whoever is working on it.

const result = document.getElementById("result");
let typing = false;
let opened = [];

result.addEventListener("input", () => (typing = true));
for (const type of ["change", "focusout", "htmx:beforeRequest"]) {
  result.addEventListener(type, ({ target }) => (typing &&= target.id === "progress"));
}

result.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== result) return;
  if (typing) detail.shouldSwap = false; // the page asks again in a moment
  opened = [...result.querySelectorAll("details[open]")].map(({ id }) => id);
});

result.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target !== result) return;
  for (const details of result.querySelectorAll("details")) details.open ||= opened.includes(details.id);
  document.getElementById("spoken").textContent = result.querySelector("[data-outcome], .prediction h2")?.textContent ?? "";
});
