// A click on a header sorts by its column, and a second click reverses it. Cells without a value stay last.
for (const header of document.querySelectorAll("th")) {
  header.addEventListener("click", () => {
    const sheet = header.closest(".sheet");
    const numeric = header.classList.contains("number");
    const ascending = header.ariaSort ? header.ariaSort === "descending" : !numeric;
    const key = (row) => {
      const cell = row.cells[header.cellIndex];
      return (numeric ? cell.dataset.value : cell.textContent) ?? "";
    };
    const order = (a, b) => (numeric ? a - b : a.localeCompare(b)) * (ascending ? 1 : -1);
    const body = sheet.querySelector("tbody");
    const rows = [...body.rows].sort((a, b) => !key(a) - !key(b) || order(key(a), key(b)));
    body.append(...rows);
    for (const other of sheet.querySelectorAll("th")) other.ariaSort = null;
    header.ariaSort = ascending ? "ascending" : "descending";
    // An order that left rows out would mislead.
    for (const showAll of sheet.querySelectorAll("input")) showAll.checked = true;
  });
}
