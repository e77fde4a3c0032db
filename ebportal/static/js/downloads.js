// A long curve's file is written by a worker, and its address answers 202 until then.

document.addEventListener("click", async (event) => {
  const link = event.target.closest("[data-long-downloads] a");
  if (!link) return;
  event.preventDefault();
  if (link.querySelector(".spinner")) return;
  const spinner = link.appendChild(Object.assign(document.createElement("span"), { className: "spinner" }));
  try {
    while ((await fetch(link.href, { method: "HEAD" })).status === 202) await new Promise((go) => setTimeout(go, 1000));
    location.assign(link.href);
  } finally {
    spinner.remove();
  }
});
