/* global document, window, fetch, FormData, URLSearchParams, HTMLElement, HTMLFormElement, HTMLInputElement */
"use strict";
{
  // A number has no letters, so the keys work from its field too.
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLElement && event.target.matches("textarea, select, input:not([data-most], [type=checkbox])");
    if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const controls = Array.from(document.querySelectorAll("[data-key]"));
    const control = controls.find((found) => found.getAttribute("data-key") === event.key.toLowerCase());
    if (control instanceof HTMLElement) {
      event.preventDefault();
      control.click();
    }
  });

  // A second press before the next page arrives must not decide twice.
  let isLeaving = false;
  window.addEventListener("pageshow", () => (isLeaving = false));
  document.addEventListener("submit", (event) => {
    if (isLeaving) event.preventDefault();
    isLeaving ||= !event.defaultPrevented;
  });

  const decision = document.getElementById("decision");
  if (decision instanceof HTMLFormElement) {
    const numbers = Array.from(decision.querySelectorAll("input")).filter((field) => field.dataset.most);
    const score = numbers.find((field) => field.name === "score");
    const nextEmpty = () => (score?.value ? undefined : numbers.find((field) => "needed" in field.dataset && !field.value));
    for (const field of numbers) {
      field.addEventListener("input", () => {
        const written = field.value.trim().replace(",", ".");
        const isValid = /^\d*\.?\d*$/.test(written) && Number(written) <= Number(field.dataset.most);
        field.setCustomValidity(isValid ? "" : `${decision.dataset.invalid} ${field.dataset.most}`);
      });
      field.addEventListener("keydown", (event) => {
        const next = nextEmpty();
        if (event.key === "Enter" && field.value && next) {
          event.preventDefault();
          next.focus();
        }
      });
    }
    (score?.autofocus ? score : (nextEmpty() ?? score))?.focus({ preventScroll: true });
    decision.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) decision.requestSubmit();
    });

    const entered = () => JSON.stringify(Array.from(new FormData(decision)));
    let saved = entered();
    decision.addEventListener("submit", () => (saved = entered()));
    window.addEventListener("beforeunload", (event) => {
      if (entered() !== saved) event.preventDefault();
    });
  }

  const [start, typing, screen] = ["start", "typing", "screen"].map((id) => document.getElementById(id));
  const line = typing?.querySelector("input");
  if (start instanceof HTMLFormElement && typing && screen && line instanceof HTMLInputElement) {
    let run = "";
    /** @param {Record<string, string>} fields */
    const send = async (fields) => {
      line.readOnly = true;
      const failed = { text: `\n${start.dataset.failed}`, is_waiting: false, run: "" };
      const request = fetch(start.action, { method: "POST", body: new URLSearchParams(fields) });
      const reply = await request.then((response) => response.json()).catch(() => failed);
      screen.textContent = ("file" in fields ? "" : screen.textContent) + reply.text;
      screen.scrollTop = screen.scrollHeight;
      [run, typing.hidden, line.readOnly, line.value] = [reply.run, !reply.is_waiting, false, ""];
      line.focus();
    };
    start.addEventListener("submit", (event) => {
      event.preventDefault();
      [screen.hidden, screen.textContent] = [false, "…"];
      send({ file: String(new FormData(start).get("file")) });
    });
    typing.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!line.readOnly) send({ run, line: line.value });
    });
  }
}
