// The keyboard's pointer: a cell that the arrow keys move, and that the tool in hand takes for a hover or a tap.

import { bringIntoView, toMap, toScreen } from "./camera.js";
import { cellAt, centre, corners, paper } from "./grid.js";
import { $, bus } from "./page.js";
import { area } from "./sketch.js";
import { describeCell } from "./speech.js";

const map = $("#map");
let cell = null;

const within = (value, count) => Math.max(0, Math.min(value, count - 1));

function middleOfView() {
  const { left, top, width, height } = map.getBoundingClientRect();
  return cellAt(toMap({ x: left + width / 2, y: top + height / 2 }));
}

// What is drawn in the cursor's cell, topmost first. Of two units there, the one on the level aimed at comes first.
function contents({ x, y }) {
  const found = document.elementsFromPoint(x, y).map((each) => each.closest("[data-unit], [data-marker], [data-thing]"));
  const isAimedAt = ({ dataset }) => Number(dataset.level === map.dataset.level);
  return [...new Set(found.filter(Boolean))].sort((a, b) => isAimedAt(b) - isAimedAt(a));
}

// As a pointer's place is described to a tool, or null while there is no cursor.
export function cursorAt(shift = false) {
  if (!cell) return null;
  const screen = toScreen(centre(cell));
  return { screen, point: centre(cell), target: contents(screen)[0] ?? map, shift, isCursor: true };
}

export function putCursor({ col, row }) {
  cell = { col: within(col, paper().cols), row: within(row, paper().rows) };
  map.focus({ preventScroll: true });
  bringIntoView(centre(cell));
  $("#cursor").replaceChildren(area(corners(cell)), area(corners(cell)));
  const names = contents(toScreen(centre(cell))).map((each) => each.querySelector("title, text")?.textContent);
  describeCell(cell, names.filter(Boolean));
}

// A new cursor sets out from `start`.
export function stepCursor([cols, rows], start) {
  const { col, row } = cell ?? start ?? middleOfView();
  putCursor({ col: col + cols, row: row + rows });
}

export function dropCursor() {
  cell = null;
  $("#cursor").replaceChildren();
}

bus.addEventListener("picked", dropCursor);
