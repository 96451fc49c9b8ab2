// The browser's own marks on the map: what is being drawn, what is selected, the cell under the cursor.

import { $ } from "../core/page.js";
import { writePoints } from "./grid.js";

export function element(name, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, value);
  return made;
}

export const area = (points, kind = "") => element("polygon", { points: writePoints(points), class: kind });
export const line = (points, kind = "") => element("polyline", { points: writePoints(points), class: kind });
/** @type {(point: number[], radius: number, kind?: string) => SVGElement} */
export const dot = ([cx, cy], r, kind = "") => element("circle", { cx, cy, r, class: kind });
export const box = (a, b) => [a, [b[0], a[1]], b, [a[0], b[1]]];

export function sketch(...marks) {
  $("#sketch").replaceChildren(...marks);
}
