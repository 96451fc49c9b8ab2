// How well lit a point is, read off the pools that the server has drawn.

import { $, $$ } from "../core/page.js";

// In words, or nothing by day.
/** @param {number[]} point */
export function lightAt([x, y], level) {
  const words = $("#dark-sheet")?.dataset;
  if (!words) return undefined;
  const holds = (shape) => shape.isPointInFill(Object.assign($("#map").createSVGPoint(), { x, y }));
  const dim = $$(`.night [data-level="${level}"] [data-light="dim"]`).filter(holds);
  const isBright = (shape) => [...shape.parentNode.querySelectorAll('[data-light="bright"]')].some(holds);
  if (dim.some(isBright)) return words.bright;
  const isOpen = level === 0 ? $("#sky [data-light]") && !$$("[data-sheltered]").some(holds) : $("#dark > .dusk");
  const isUnderSky = [0, 1].includes(level) || $$(`[data-level="${level}"][data-light]`).some(holds);
  return dim.length || (isOpen && isUnderSky) ? words.dim : words.dark;
}
