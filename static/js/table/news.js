// Brings news to the viewer's notice: aloud, and in view when the screen is too small for everything.

import { $, $$, isShown, isTyping, on, onClick, page } from "../core/page.js";
import { announce, wordsOf } from "../core/speech.js";
import { showToken } from "../map/tokens.js";
import { listed, tokenOf } from "./picking.js";

const SHOWN_MS = 7000;
const MAX_LINES = 3;

const ids = (selector) => $$(selector).map(({ id }) => id);
const gist = (line) => line.querySelector("summary") ?? line;
const toTop = () => $$('[data-pane="play"], #doings').map((each) => each.scrollTo(0, 0));
let known = new Set(ids("#log > *, .question"));
let lastCall = wordsOf($("#call"));
let isAwaitingResult = false;
let timer;

// The newest lines of the log are repeated over the map. The stylesheet shows them only on a small screen.
function repeat(lines) {
  const copies = lines.slice(0, MAX_LINES).map((line) => {
    const copy = document.createElement("p");
    copy.append(...gist(line).cloneNode(true).childNodes);
    return copy;
  });
  $("#latest").replaceChildren(...copies.reverse());
  clearTimeout(timer);
  timer = setTimeout(() => $("#latest").replaceChildren(), SHOWN_MS);
}

// A small screen shows little of the map, so it follows other people's moves.
function watchMover(lines) {
  const mover = tokenOf(lines.find(({ dataset }) => dataset.mover)?.dataset.mover);
  if (isShown($("#handle")) && !listed("toAct").length) showToken(mover);
}

on("changed", () => {
  const fresh = (selector) => $$(selector).filter(({ id }) => !known.has(id));
  const [lines, questions, call] = [fresh("#log > :not(.turn-ended)"), fresh(".question"), wordsOf($("#call"))];
  const isPeeking = page.sheet !== "full" && isShown($("#handle")) && !isTyping();
  if (questions.length || isAwaitingResult || (call !== lastCall && isPeeking)) toTop();
  isAwaitingResult = false;
  if (lines.length) repeat(lines);
  watchMover(lines);
  const wanted = [call !== lastCall && call, questions[0] && wordsOf(questions[0].querySelector("p"))];
  announce(lines.map((line) => wordsOf(gist(line))).reverse(), wanted.filter(Boolean).join(". "));
  lastCall = call;
  known = new Set(ids("#log > *, .question"));
});
on("picked", () => document.activeElement.closest("#chat") || toTop());
on("submit", ({ target }) => (isAwaitingResult = Boolean(target.closest(".target"))));

// The next unit's End turn appears under the pointer, where the second half of a double click would press it.
onClick("#turn form", (_form, event) => event.detail > 1 && event.preventDefault());
