// A large zip takes a while to send, so its form shows how far it has got.

document.addEventListener("htmx:xhr:progress", ({ target, detail: { loaded, total } }) => {
  if (target.matches("[data-upload]") && total) {
    Object.assign(target.querySelector("progress"), { value: loaded / total, hidden: false });
  }
});

document.addEventListener("htmx:afterRequest", ({ target }) => {
  if (target.matches("[data-upload]")) target.querySelector("progress").hidden = true;
});
