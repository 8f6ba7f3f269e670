/* global document, getComputedStyle, Event */
"use strict";
// Uses a page as a teacher would, then replaces it with a report of what was seen.
{
  const names = () =>
    Array.from(document.querySelectorAll("#students tbody a"))
      .filter((link) => link.checkVisibility())
      .map((link) => link.textContent);

  /** @param {number} column */
  const afterClicking = (column) => {
    document.querySelectorAll("button")[column].click();
    return names();
  };

  /**
   * @param {string} id
   * @param {string} value
   */
  const afterEntering = (id, value) => {
    const field = /** @type {HTMLInputElement} */ (document.getElementById(id));
    field.value = value;
    ["input", "change"].forEach((type) => field.dispatchEvent(new Event(type)));
    return names();
  };

  const page = {
    images: document.images.length,
    showsMarkup: document.body.innerText.includes("</pre><img src=x"),
    isStyled: getComputedStyle(document.body).maxWidth !== "none",
  };
  const table = document.getElementById("students") && {
    initial: names(),
    byMark: afterClicking(1),
    byMarkDescending: afterClicking(1),
    byName: afterClicking(0),
    searchingAlfa: afterEntering("search", "ALFA"),
    searchingRebota: afterEntering("search", "rebota"),
    passing: afterEntering("search", "") && afterEntering("verdict", "pass"),
    count: document.getElementById("shown")?.textContent,
  };
  document.body.textContent = JSON.stringify({ page, table });
}
