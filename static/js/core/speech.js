// What a screen reader is told. Both live regions wait for a lull, so that a burst of changes is said once.

import { $ } from "./page.js";

const LULL_MS = 250;
const NEWS_GAP_MS = 2000;
const MAX_RESULTS = 4;

let place = "";
let guiding;
let news = { results: [], wanted: "" };
let isResting = false;

export const wordsOf = (element) => element.textContent.replace(/\s+/g, " ").trim();

// New elements, as the same text set twice is said only once.
function say(region, sentences) {
  const lines = sentences
    .filter(Boolean)
    .map((text) => Object.assign(document.createElement("p"), { textContent: text }));
  region?.replaceChildren(...lines);
}

// Says what would come of the viewer's next act, such as the cost of a move.
export function guide(text) {
  clearTimeout(guiding);
  guiding = setTimeout(() => {
    say($("#guidance"), [text, place]);
    place = "";
  }, LULL_MS);
}

export function describeCell({ col, row }, names) {
  const pattern = $("#guidance")?.dataset.cell ?? "";
  place = [...names, pattern.replace("#", col + 1).replace("#", row + 1)].join(", ");
  guide("");
}

function tellNews() {
  const { results, wanted } = news;
  isResting = Boolean(results.length || wanted);
  if (!isResting) return;
  say($("#news"), [results.length > MAX_RESULTS && $("#news").dataset.more, ...results.slice(-MAX_RESULTS), wanted]);
  news = { results: [], wanted: "" };
  setTimeout(tellNews, NEWS_GAP_MS);
}

// Results come oldest first. What is wanted now replaces whatever was wanted before.
export function announce(results, wanted) {
  news = { results: [...news.results, ...results], wanted: wanted || news.wanted };
  if (!isResting) tellNews();
}
