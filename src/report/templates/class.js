/* global document, window */
"use strict";
{
  const table = /** @type {HTMLTableElement} */ (document.getElementById("students"));
  const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const verdict = /** @type {HTMLSelectElement} */ (document.getElementById("verdict"));
  const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
  const headers = Array.from(table.rows[0].cells);
  const body = table.tBodies[0];
  const rows = Array.from(body.rows);
  const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

  /** @param {string} text */
  const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

  /** @param {HTMLTableCellElement} cell */
  const textOf = (cell) => cell.textContent ?? "";

  // Marks are left out, so that a search for an id does not match them.
  const searchable = rows.map((row) =>
    folded(Array.from(row.cells).filter((cell) => !cell.dataset.value).map(textOf).join(" ")),
  );

  const filter = () => {
    const words = folded(search.value).split(/\s+/);
    rows.forEach((row, index) => {
      const hasVerdict = verdict.value === "" || row.dataset.verdict === verdict.value;
      row.hidden = !hasVerdict || !words.every((word) => searchable[index].includes(word));
    });
    shown.value = String(rows.filter((row) => !row.hidden).length);
  };

  /**
   * @param {HTMLTableCellElement} a
   * @param {HTMLTableCellElement} b
   */
  const compare = (a, b) =>
    a.dataset.value ? Number(a.dataset.value) - Number(b.dataset.value) : collator.compare(textOf(a), textOf(b));

  /** @param {HTMLTableCellElement} header */
  const sortBy = (header) => {
    const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const column = header.cellIndex;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    // Emptied at once, since taking thousands of rows out one by one is slow.
    body.replaceChildren();
    body.append(...rows.slice().sort((a, b) => direction * compare(a.cells[column], b.cells[column])));
  };

  headers.forEach((header) => header.addEventListener("click", () => sortBy(header)));
  search.addEventListener("input", filter);
  verdict.addEventListener("change", filter);
  // Going back from a student's page restores the fields without an event.
  window.addEventListener("pageshow", filter);
}
