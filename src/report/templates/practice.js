/* global document, fetch, FormData, TextDecoderStream */
"use strict";
{
  const form = /** @type {HTMLFormElement} */ (document.getElementById("upload"));
  const drop = /** @type {HTMLElement} */ (document.getElementById("drop"));
  const status = /** @type {HTMLOutputElement} */ (document.getElementById("status"));
  const result = /** @type {HTMLElement} */ (document.getElementById("result"));
  const chooser = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  const code = /** @type {HTMLTextAreaElement} */ (form.querySelector("textarea"));
  const button = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
  const words = form.dataset;

  /**
   * @param {string | undefined} message
   * @param {boolean} isError
   */
  const say = (message, isError = false) => {
    status.value = message ?? "";
    status.className = isError ? "bad" : "muted";
  };

  /** @param {{waiting?: number, runs?: number, html?: string, error?: string}} news */
  const show = (news) => {
    if (news.waiting !== undefined) say(`${words.waiting} ${news.waiting}`);
    if (news.runs !== undefined) say(`${words.running} ${news.runs}`);
    if (news.error !== undefined) say(news.error, true);
    if (news.html !== undefined) {
      say("");
      // The server has escaped all that came from the program.
      result.innerHTML = news.html;
      result.classList.remove("stale");
      result.scrollIntoView();
    }
    return news.html !== undefined || news.error !== undefined;
  };

  /** Returns whether the server had its last word. */
  const send = async () => {
    const headers = { Accept: "application/x-ndjson" };
    const response = await fetch(form.action, { method: "POST", headers, body: new FormData(form) });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let [rest, isDone] = ["", false];
    for (let chunk; (chunk = (await reader?.read())?.value); ) {
      const lines = (rest + chunk).split("\n");
      rest = lines.pop() ?? "";
      isDone = lines.map((line) => show(JSON.parse(line))).includes(true);
    }
    return isDone;
  };

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const files = Array.from(chooser.files ?? []);
    if (files.length === 0 && !code.value.trim()) return say(words.empty, true);
    if (files.reduce((size, file) => size + file.size, 0) > Number(words.largest)) return say(words.tooLarge, true);
    button.disabled = true;
    result.classList.add("stale");
    say(words.sending);
    if (!(await send().catch(() => false))) say(words.failed, true);
    // Browsers refuse to send a file again once it has changed, and do not notice when it is chosen anew.
    chooser.value = "";
    button.disabled = false;
  });

  code.addEventListener("input", () => (chooser.value = ""));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    drop.classList.add("over");
  });
  document.addEventListener("dragleave", () => drop.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    if (event.dataTransfer?.files.length && !button.disabled) {
      chooser.files = event.dataTransfer.files;
      form.requestSubmit();
    }
  });
}
