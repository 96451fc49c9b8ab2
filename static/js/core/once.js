// Keeps the second click of a double click from becoming a second act.
// The server's half is skirmish/web/middleware/once.py.

import { intercept, on } from "./page.js";

export const DOUBLE_CLICK_MS = 450;
// The time it takes to notice that the page has changed.
const SETTLING_MS = 250;

// The button whose click, by a pointer, is being handled just now.
let clicked = null;
let replacement = null;

// `crypto.randomUUID` is missing on plain HTTP, which is how phones reach a LAN server.
export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("-");
}

// The `once` field of what a script sends with no form, such as a dropped file.
export let pageKey = newKey();

export const delay = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function cover({ left, top, width, height }, parent, until) {
  const shield = document.createElement("div");
  shield.style.cssText = `position: fixed; z-index: 99; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
  for (const name of ["pointerdown", "mousedown", "click"]) {
    shield.addEventListener(name, (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
  }
  parent.append(shield);
  await until;
  shield.remove();
}

// Scrolls an element into view. The place that its top has left is covered, since something else is now there.
export function showWhole(element) {
  const place = element.firstElementChild.getBoundingClientRect();
  element.scrollIntoView({ block: "nearest" });
  if (element.firstElementChild.getBoundingClientRect().top !== place.top)
    cover(place, document.body, delay(SETTLING_MS));
}

// Covers the place of the button being clicked until just after `answer`, and again just after a push replaces it.
export function shieldClick(answer) {
  if (!clicked) return;
  const [button, place] = [clicked, clicked.getBoundingClientRect()];
  const parent = button.closest("dialog") ?? document.body;
  const settled = Promise.allSettled([answer]).then(() => delay(SETTLING_MS));
  cover(place, parent, Promise.all([settled, delay(DOUBLE_CLICK_MS)]));
  replacement?.disconnect();
  replacement = new MutationObserver(() => {
    if (button.isConnected) return;
    replacement.disconnect();
    cover(place, parent, delay(SETTLING_MS));
  });
  replacement.observe(parent, { childList: true, subtree: true });
}

intercept("click", ({ target, detail }) => {
  clicked = detail ? target.closest("button") : null;
  setTimeout(() => (clicked = null));
});

// A held key would press a button again and again.
intercept("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.closest("button, form")) event.preventDefault();
});

// The page that a form leads to may have another Delete in the same place, so that page is shielded.
on("submit", ({ target: form }) => {
  if (!clicked || form.getAttribute("method") !== "post" || !form.elements.once) return;
  sessionStorage.setItem("shield", JSON.stringify([clicked.getBoundingClientRect(), Date.now()]));
});
const [lastPlace, clickedAt] = JSON.parse(sessionStorage.getItem("shield")) ?? [];
sessionStorage.removeItem("shield");
if (lastPlace) cover(lastPlace, document.body, delay(Math.max(SETTLING_MS, clickedAt + DOUBLE_CLICK_MS - Date.now())));

// Back may bring a page out of the browser's memory, with keys that are spent.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  pageKey = newKey();
  for (const field of document.getElementsByName("once")) field.value = newKey();
});
