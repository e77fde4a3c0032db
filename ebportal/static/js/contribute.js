// The contributor's form: files add up and get a band each, and a known star fills in its name and place.

const form = document.getElementById("contribution");
const { maxBytes, maxFiles, room } = form.dataset;
const send = form.querySelector("button.primary");
const size = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

/** What the portal would refuse only after the whole upload. */
function refusal(files) {
  const large = files.find((file) => file.size > maxBytes);
  if (large) return `${large.name} is larger than the limit of ${Math.floor(maxBytes / 2 ** 20)} MB.`;
  if (files.length > maxFiles) return `One submission takes at most ${maxFiles} files.`;
  const total = files.reduce((sum, file) => sum + file.size, 0);
  return total && total > room ? "These files would take your account past its quota. Ask an admin for more room." : "";
}

for (const chooser of form.querySelectorAll("[data-chooser]")) {
  const input = chooser.querySelector("input[type=file]");
  const chosen = new Map(); // each file by its row, in the order of the rows' band fields

  function update() {
    const transfer = new DataTransfer();
    for (const file of chosen.values()) transfer.items.add(file);
    input.files = transfer.files;
    input.setCustomValidity(refusal([...chosen.values()]));
  }

  function add(file) {
    const row = document.getElementById("chosen-file").content.firstElementChild.cloneNode(true);
    const remove = row.querySelector("button");
    row.querySelector("strong").textContent = file.name;
    row.querySelector(".muted").textContent = size(file.size);
    row.querySelector("input").ariaLabel = `Band of ${file.name}`;
    if (input.name === "solution") row.querySelector(".band").remove();
    remove.ariaLabel = `Remove ${file.name}`;
    remove.addEventListener("click", () => {
      chosen.delete(row);
      row.remove();
      update();
      input.focus();
    });
    chosen.set(row, file);
    chooser.querySelector("[data-chosen]").append(row);
  }

  function addChosen() {
    const same = (one, other) => ["name", "size", "lastModified"].every((key) => one[key] === other[key]);
    for (const file of input.files) if (![...chosen.values()].some((other) => same(file, other))) add(file);
    update();
  }

  input.addEventListener("change", addChosen);
  addEventListener("pageshow", addChosen); // the browser's back button restores the choice without a change
}

document.getElementById("known-stars").addEventListener("click", ({ target, currentTarget }) => {
  const star = target.closest("button")?.dataset;
  if (!star) return;
  for (const name of ["name", "ra", "dec"]) form.elements[name].value = star[name] ?? form.elements[name].value;
  form.elements.period.value ||= star.period ?? "";
  currentTarget.replaceChildren();
  form.elements.period.focus();
});

function setSending(sending) {
  send.disabled = sending;
  send.querySelector(".spinner").hidden = !sending;
}
form.addEventListener("submit", () => setSending(true));
for (const [target, type] of [[window, "pageshow"], [form, "input"]]) target.addEventListener(type, () => setSending(false));
