// The grid is one stop for the Tab key, and the arrow keys move within it.
const cells = (within = document) => [...within.querySelectorAll(".weeks tbody a[href]")];

function settleTabStop(chosen) {
  const all = cells();
  const stop = all.includes(chosen) ? chosen : all.find((cell) => cell.closest("td")) ?? all[0];
  for (const cell of all) cell.tabIndex = cell === stop ? 0 : -1;
}

function neighbour(cell, key) {
  let row = cell.closest("tr");
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const inRow = cells(row).filter((each) => each.offsetParent);
    return inRow[inRow.indexOf(cell) + (key === "ArrowLeft" ? -1 : 1)];
  }
  row = key === "ArrowUp" ? row.previousElementSibling : row.nextElementSibling;
  const left = cell.getBoundingClientRect().left + 4;
  const inRow = row ? cells(row).filter((each) => each.offsetParent) : [];
  return inRow.findLast((each) => each.getBoundingClientRect().left <= left) ?? inRow[0];
}

document.addEventListener("keydown", (event) => {
  if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey || !event.target.matches(".weeks tbody a")) return;
  event.preventDefault();
  const next = neighbour(event.target, event.key);
  if (!next) return;
  settleTabStop(next);
  next.focus();
});
document.addEventListener("refreshed", () => settleTabStop(document.activeElement));
settleTabStop();

// In the list of goals, the arrow keys move by one, and a letter goes to the next goal that starts with it.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.altKey || event.metaKey || !target.closest("dialog")) return;
  const goals = [...dialog.querySelectorAll("details[open] :is(a, :enabled).offer")];
  const place = goals.indexOf(target);
  const onwards = [...goals.slice(place + 1), ...goals.slice(0, place + 1)];
  const startsWithKey = (goal) => goal.textContent.trim().replace(/^Learn /, "")[0].toLowerCase() === key.toLowerCase();
  const next = key === "ArrowDown" ? onwards[0] : key === "ArrowUp" ? goals.at(Math.max(place, 0) - 1) : onwards.find(startsWithKey);
  if (!next) return;
  event.preventDefault();
  next.focus();
});

// "Keep at it" stays as it was left, for booking one character after another.
document.addEventListener("change", ({ target }) => {
  if (target.name === "persist") sessionStorage.setItem("persist", target.checked);
});
document.addEventListener("htmx:afterSwap", () => {
  const box = dialog.querySelector("[name=persist]");
  if (box) box.checked = sessionStorage.getItem("persist") === "true";
});

// Each order's chance of meeting the next deadline comes after the page. The last ones stand in until it does.
function showChancesInTime() {
  const chances = JSON.parse(document.getElementById("in-time")?.value ?? "{}");
  for (const place of document.querySelectorAll("[data-in-time]")) place.textContent = chances[place.dataset.inTime] ?? "\u00a0";
}
document.addEventListener("refreshed", showChancesInTime);
document.addEventListener("htmx:afterSwap", showChancesInTime);
