/* global document, window, history */
"use strict";
{
  const table = /** @type {HTMLTableElement} */ (document.getElementById("students"));
  const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const verdict = /** @type {HTMLSelectElement} */ (document.getElementById("verdict"));
  const mistake = /** @type {HTMLSelectElement} */ (document.getElementById("mistake"));
  const scroller = /** @type {HTMLElement} */ (table.parentElement);
  const shown = /** @type {HTMLOutputElement} */ (document.getElementById("shown"));
  const headers = Array.from(table.rows[0].cells);
  const body = table.tBodies[0];
  const rows = Array.from(body.rows);
  // The names are Spanish in either language, so Ñ follows N.
  const collator = new Intl.Collator("es", { numeric: true });
  let order = { column: -1, direction: 1 };

  /** @param {string} text */
  const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

  /** @param {HTMLTableCellElement} cell */
  const textOf = (cell) => cell.textContent ?? "";

  // Marks are left out, so that a search for an id does not match them.
  const searchable = rows.map((row) =>
    folded(Array.from(row.cells).filter((cell) => !cell.dataset.value).map(textOf).join(" ")),
  );

  /**
   * @param {string | undefined} values
   * @param {HTMLSelectElement} field
   */
  const has = (values, field) => field.value === "" || (values ?? "").split(" ").includes(field.value);

  const filter = () => {
    const words = folded(search.value).split(/\s+/);
    rows.forEach((row, index) => {
      const isChosen = has(row.dataset.verdict, verdict) && has(row.dataset.mistakes, mistake);
      row.hidden = !isChosen || !words.every((word) => searchable[index].includes(word));
    });
    shown.value = String(rows.filter((row) => !row.hidden).length);
  };

  /**
   * @param {HTMLTableCellElement} a
   * @param {HTMLTableCellElement} b
   */
  const compare = (a, b) =>
    a.dataset.value ? Number(a.dataset.value) - Number(b.dataset.value) : collator.compare(textOf(a), textOf(b));

  const sort = () => {
    const { column, direction } = order;
    if (column < 0) return;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    headers[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    // Emptied at once, since taking thousands of rows out one by one is slow.
    body.replaceChildren();
    body.append(...rows.slice().sort((a, b) => direction * compare(a.cells[column], b.cells[column])));
  };

  const fields = [search, verdict, mistake];
  const remember = () => {
    const place = [window.scrollY, scroller.scrollTop];
    history.replaceState({ order, values: fields.map((field) => field.value), place }, "");
  };

  headers.forEach((header, column) =>
    header.addEventListener("click", () => {
      order = { column, direction: order.column === column ? -order.direction : 1 };
      sort();
    }),
  );
  fields.forEach((field) => ["input", "change"].forEach((type) => field.addEventListener(type, filter)));
  document.querySelectorAll("a[data-mistake]").forEach((bar) =>
    bar.addEventListener("click", (event) => {
      event.preventDefault();
      [search.value, verdict.value, mistake.value] = ["", "", bar.getAttribute("data-mistake") ?? ""];
      filter();
      document.getElementById("class")?.scrollIntoView();
    }),
  );
  // Following a link is a click, whether by mouse or by key.
  document.addEventListener("click", remember);
  window.addEventListener("pageshow", () => {
    const { state } = history;
    if (state) {
      order = state.order;
      fields.forEach((field, index) => (field.value = state.values[index]));
      sort();
    }
    filter();
    if (state) {
      window.scrollTo(0, state.place[0]);
      scroller.scrollTop = state.place[1];
    }
  });
}
