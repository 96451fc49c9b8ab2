// Redraws an import's preview as its questions are answered.

import { $ } from "../core/page.js";

const form = $("#import");
const preview = $("#preview");
const TYPING_PAUSE_MS = 400;
const FIRST_PART_M = 150;
let request = null;
let timer;

async function redraw() {
  request?.abort();
  const { signal } = (request = new AbortController());
  const answers = new URLSearchParams(new FormData(form));
  answers.delete("csrfmiddlewaretoken");
  preview.ariaBusy = "true";
  try {
    const reply = await fetch(`${preview.dataset.address}?${answers}`, { signal });
    if (!reply.ok) throw new Error(reply.statusText);
    preview.innerHTML = await reply.text();
    const overview = preview.querySelector(".overview");
    if (overview) $("#overview").replaceChildren(overview);
  } catch {
    if (signal.aborted) return;
    preview.textContent = preview.dataset.failed;
  }
  preview.ariaBusy = "false";
}

form.addEventListener("input", () => {
  preview.ariaBusy = "true";
  clearTimeout(timer);
  timer = setTimeout(redraw, TYPING_PAUSE_MS);
});

$("#overview").addEventListener("click", ({ target, clientX, clientY }) => {
  const box = target.closest("svg")?.getBoundingClientRect();
  if (!box) return;
  form.elements.part_across.value = Math.round((100 * (clientX - box.left)) / box.width);
  form.elements.part_down.value = Math.round((100 * (clientY - box.top)) / box.height);
  form.elements.part_m.value ||= FIRST_PART_M;
  redraw();
});

// A large map takes a moment, in which a second click must not make a second battle.
form.addEventListener("submit", () => ($("#import .primary").disabled = true));
addEventListener("pageshow", () => {
  $("#import .primary").disabled = false;
  redraw();
});
