// The page works without this. It saves drafts as they are typed, and shows how each would be read.
"use strict";

const PAUSE_MS = 700, RETRY_MS = 5000;
const form = document.querySelector("form[data-drafts]");

for (const button of document.querySelectorAll("[data-copies]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copies).value);
    button.textContent = button.dataset.done;
  });
}

if (form) {
  // What the server has not confirmed is kept in the tab, so that a reload or a lost connection loses nothing.
  const KEY = `unsaved ${form.dataset.drafts} ${form.elements.sheet.value}`;
  const unsaved = new Map(JSON.parse(sessionStorage.getItem(KEY) ?? "[]"));
  const remember = () => sessionStorage.setItem(KEY, JSON.stringify([...unsaved]));
  const readingOf = (label) => document.getElementById(`reading-${label}`);
  let timer, isSaving = false;

  const saveIn = (pause) => {
    clearTimeout(timer);
    timer = setTimeout(save, pause);
  };

  const body = () => new URLSearchParams([
    ["sheet", form.elements.sheet.value],
    ...[...unsaved].flatMap(([label, values]) => values.map((value) => [label, value])),
  ]);

  async function save() {
    if (isSaving) return saveIn(PAUSE_MS);
    if (!unsaved.size) return;
    const sent = new Map(unsaved);
    isSaving = true;
    try {
      const response = await fetch(form.dataset.drafts, { method: "POST", body: body() });
      const { refusal, ...readings } = await response.json();
      for (const label of refusal ? sent.keys() : []) readingOf(label).textContent = refusal;
      for (const [label, html] of Object.entries(readings)) {
        if (unsaved.get(label) !== sent.get(label)) continue;
        unsaved.delete(label);
        readingOf(label).innerHTML = html;
      }
      remember();
    } catch {
      for (const label of sent.keys()) readingOf(label).textContent = form.dataset.unsaved;
      saveIn(RETRY_MS);
    }
    isSaving = false;
  }

  for (const [label, values] of unsaved) {
    if (!readingOf(label)) unsaved.delete(label);
    for (const field of form.querySelectorAll(`[name="${label}"]:not([type=hidden])`)) {
      if (field.matches("[type=radio], [type=checkbox]")) field.checked = values.includes(field.value);
      else field.value = values[0];
    }
  }
  save();

  form.addEventListener("input", ({ target }) => {
    if (target.type === "file") {
      const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
      target.setCustomValidity(size > target.dataset.limit ? target.dataset.tooLarge : "");
      target.reportValidity();
    } else if (readingOf(target.name)) {
      form.elements[`was-${target.name}`].value = ""; // it counts as touched, even if the old text is typed again
      unsaved.set(target.name, new FormData(form).getAll(target.name));
      remember();
      saveIn(PAUSE_MS);
    }
  });
  addEventListener("pagehide", () => unsaved.size && navigator.sendBeacon(form.dataset.drafts, body()));
}
