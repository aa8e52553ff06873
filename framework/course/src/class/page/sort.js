"use strict";

const byWords = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;

/**
 * A cell with no value, or with a word among figures, is blank and has no place in the order.
 * @param {string} text
 * @param {boolean} isFigure
 * @returns {boolean}
 */
function isBlank(text, isFigure) {
  return text === "" || (isFigure && Number.isNaN(Number(text)));
}

/**
 * Rows that tie keep their order, and blank ones come last in both directions.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} header
 * @returns {void}
 */
function sort(table, header) {
  const isDescending = header.getAttribute("aria-sort") === "ascending";
  for (const other of table.rows[0].cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", isDescending ? "descending" : "ascending");

  const body = table.tBodies[0];
  const rows = [...body.rows].map(row => ({ row, text: row.cells[header.cellIndex].textContent.trim() }));
  const isFigure = !header.classList.contains("words") || rows.every(({ text }) => Number.isFinite(Number(text)));
  /** @type {(a: string, b: string) => number} */
  const compare = isFigure ? (a, b) => Number(a) - Number(b) : byWords;
  const blanks = rows.filter(({ text }) => isBlank(text, isFigure));
  const filled = rows.filter(({ text }) => !isBlank(text, isFigure));
  filled.sort((a, b) => (isDescending ? compare(b.text, a.text) : compare(a.text, b.text)));
  body.append(...[...filled, ...blanks].map(({ row }) => row));
}

for (const table of document.getElementsByTagName("table")) {
  if (!table.classList.contains("sortable")) continue;
  for (const header of table.rows[0].cells) {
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
