// Choosing characters on the party page. The choice outlives the page's own refreshes.
const chosen = new Set();
const boxesIn = (element) => [...element.querySelectorAll("input[form=chosen]")];

function showChosen() {
  const boxes = boxesIn(document);
  const bar = document.getElementById("chosen");
  if (!bar) return;
  for (const box of boxes) box.checked = chosen.has(box.value);
  for (const all of document.querySelectorAll("[data-pick-all]")) {
    all.checked = boxesIn(all.closest("tbody")).every((box) => box.checked);
  }
  const count = boxes.filter((box) => box.checked).length;
  const label = document.getElementById("chosen-count");
  label.textContent = count ? `For the ${count} ticked:` : "For all who are active, or tick some:";
  bar.classList.toggle("some", count > 0);
  for (const button of bar.querySelectorAll("[data-needs-chosen]")) button.disabled = !count;
}

document.addEventListener("change", ({ target }) => {
  if (!target.closest(".pick")) return;
  for (const box of target.form ? [target] : boxesIn(target.closest("tbody"))) {
    if (target.checked) chosen.add(box.value); else chosen.delete(box.value);
  }
  showChosen();
});
document.addEventListener("refreshed", showChosen);
showChosen();

// Hit points are sent a moment after they are typed, so whatever leaves the page sooner must send them first.
const unsaved = () => [...document.querySelectorAll(".hp[data-typed]")];

async function save(box) {
  const request = { method: "POST", body: new FormData(box.form), headers: { "HX-Request": "true" }, keepalive: true };
  const response = await fetch(box.form.action, request).catch(() => null);
  if (response?.status === 204) delete box.dataset.typed;
}

document.addEventListener("click", async (event) => {
  const exit = event.target.closest("a[href]:not([hx-get]), form:not([hx-post]) [type=submit]");
  if (!exit || !unsaved().length || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!unsaved().every((box) => box.reportValidity())) return;
  await Promise.all(unsaved().map(save));
  const [refused] = unsaved();
  // Sent the usual way, it shows what went wrong.
  if (refused) refused.form.requestSubmit(); else exit.click();
});
addEventListener("pagehide", () => unsaved().filter((box) => box.validity.valid).forEach(save));
