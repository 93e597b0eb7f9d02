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
