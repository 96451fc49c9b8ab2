// Keeps what matters in view when the panel is too short for everything, as on a phone.

import { $, bus } from "./page.js";

const SHOWN_MS = 7000;
const MOST_LINES = 3;

const ids = (selector) => [...document.querySelectorAll(selector)].map(({ id }) => id);
const toTop = () => ($('[data-pane="play"]').scrollTop = 0);
let known = new Set(ids("#log > *, .question"));
let isAwaitingResult = false;
let timer;

// The newest lines of the log are repeated over the map. The stylesheet shows them only on a small screen.
function repeat(lines) {
  const copies = lines.slice(0, MOST_LINES).reverse().map((line) => {
    const copy = document.createElement("p");
    copy.append(...(line.querySelector("summary") ?? line).cloneNode(true).childNodes);
    return copy;
  });
  $("#latest").replaceChildren(...copies);
  clearTimeout(timer);
  timer = setTimeout(() => $("#latest").replaceChildren(), SHOWN_MS);
}

bus.addEventListener("changed", () => {
  const fresh = (selector) => [...document.querySelectorAll(selector)].filter(({ id }) => !known.has(id));
  if (fresh(".question").length || isAwaitingResult) toTop();
  isAwaitingResult = false;
  if (fresh("#log > :not(.turn-ended)").length) repeat(fresh("#log > :not(.turn-ended)"));
  known = new Set(ids("#log > *, .question"));
});
bus.addEventListener("picked", () => document.activeElement.closest("#chat") || toTop());
document.addEventListener("submit", ({ target }) => (isAwaitingResult = Boolean(target.closest(".target"))));

// The next unit's End turn appears under the pointer, where the second half of a double click would press it.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest('[data-command="end-turn"]')) event.preventDefault();
});
