// Cells copied from a spreadsheet and pasted into a grid fill it rightwards and downwards, as they would there.
document.addEventListener("paste", (event) => {
  const start = event.target.closest(".entry-grid td");
  const text = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "");
  if (!start || event.target.matches("textarea") || !/[\t\n]/.test(text)) return;
  event.preventDefault();
  const lines = text.split(/\r?\n/).map((line) => line.split("\t"));
  const { form, name } = event.target;
  // With a row of headings, the server can tell which column is which.
  if (name.startsWith("levels-") && lines[0].some((cell) => /^\s*[a-z]/i.test(cell))) {
    form.elements.paste.value = text;
    return form.querySelector("#levels [name=rework]").click();
  }
  const rows = [...start.closest("tbody").rows].slice(start.parentElement.sectionRowIndex);
  const inputsOf = (row) => [...row.cells].slice(start.cellIndex).map((cell) => cell.firstElementChild);
  const last = inputsOf(rows[0]).at(-1);
  const tooWide = !last.name.endsWith("-slots") && lines.some((cells) => cells.length > inputsOf(rows[0]).length);
  if (tooWide || lines.length > rows.length) return warn("That is more than fits in the grid from this cell on.");
  lines.forEach((cells, index) => {
    const inputs = inputsOf(rows[index]);
    // A spreadsheet has a column for each level of spells, and the grid has one for all.
    const slots = cells.splice(inputs.length - 1);
    if (slots.length) cells.push(slots.some(Boolean) ? slots.map((cell) => cell || "–").join("/") : "");
    cells.forEach((cell, column) => {
      inputs[column].value = cell.trim();
      inputs[column].dispatchEvent(new Event("input", { bubbles: true }));
    });
  });
});
