// Keeps the viewer's place in the panel: the keyboard's when a push takes its control away, and what is unfolded in view.

import { showWhole } from "../core/once.js";
import { $, $$, intercept, isShown, on, onClick } from "../core/page.js";

const CONTROL = ":is(button:enabled, input:not([type=hidden]), select, summary)";
const DUE = [".question", "#prompts details[open] > form"];
const ACTIONS = [
  "#refusal",
  ...DUE,
  "#area-panel",
  "#several .offers",
  "#card .target[open] :is(.offers, .others)",
  "#prompts .offer:has(> .primary)",
  "#card > div > .offers",
  "#turn",
  "#prompts",
  "#panel",
  "#card",
  "#queue",
];

let held = null;
let isByKeys = false;
// Left on the map for want of anything better, and not used there since.
let isParked = false;

const isUsable = (element) => element.isConnected && !element.disabled && isShown(element);
const firstControl = (places) => places.flatMap((place) => $$(`${place} ${CONTROL}`)).find(isUsable);

export const goToActions = () => firstControl(ACTIONS)?.focus();

// A question takes the focus itself and not its first answer, which a key still held down would choose.
function restore() {
  const isLost = held && !isUsable(held) && [held, document.body].includes(document.activeElement);
  if (!isByKeys || !(isLost || isParked)) return;
  const next = $(".question") ?? firstControl(DUE) ?? $("#map");
  next.focus();
  isParked = next === $("#map");
}

on("focusin", ({ target }) => ([held, isParked] = [target, false]));
intercept("keydown", () => ([isByKeys, isParked] = [true, false]));
// A screen reader's click comes with no key and no pointer.
intercept("click", ({ detail }) => (isByKeys ||= detail === 0));
intercept("pointerdown", () => (isByKeys = false));
on("htmx:finally:swap", () => setTimeout(restore));
on("done", () => setTimeout(restore));

onClick("aside details:not([open], .target) > summary", ({ parentElement }) =>
  requestAnimationFrame(() => showWhole(parentElement)),
);

// In a field every letter is text, so Escape is the way back to the map.
intercept("keydown", (event) => {
  if (event.key !== "Escape" || !event.target.matches("aside :is(input, select)")) return;
  event.stopPropagation();
  $("#map").focus();
});
