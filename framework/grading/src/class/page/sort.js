"use strict";

const byWords = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;

// A cell with no value, or with a word among figures, has the key null.
function keyOf(cell, isFigure) {
  const text = cell.textContent.trim();
  if (text === "") return null;
  if (!isFigure) return text;
  return Number.isNaN(Number(text)) ? null : Number(text);
}

// Rows that tie keep their order, and those with no key come last in both directions.
function sort(table, header) {
  const isDescending = header.getAttribute("aria-sort") === "ascending";
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", isDescending ? "descending" : "ascending");

  const body = table.tBodies[0];
  const isNumber = row => Number.isFinite(Number(row.cells[header.cellIndex].textContent));
  const isFigure = !header.classList.contains("words") || [...body.rows].every(isNumber);
  const compare = isFigure ? (a, b) => a - b : byWords;
  const rows = [...body.rows].map(row => ({ row, key: keyOf(row.cells[header.cellIndex], isFigure) }));
  rows.sort((a, b) => {
    if (a.key === null || b.key === null) return (a.key === null) - (b.key === null);
    return isDescending ? compare(b.key, a.key) : compare(a.key, b.key);
  });
  body.append(...rows.map(({ row }) => row));
}

for (const table of document.querySelectorAll("table.sortable")) {
  for (const header of table.tHead.rows[0].cells) {
    // A button gives the header its place in the tab order, and takes Enter and Space.
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => {
      button.focus();
      sort(table, header);
    });
  }
}
