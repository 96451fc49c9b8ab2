// Turns pointers and keys into taps, drags and hovers for the tool in hand. What no tool wants pans the map.
//
// A tool may have: hover(at), tap(at), grab(at) returning { move(at), drop(at) } to claim a drag,
// key(event) returning whether it was used, start() giving the cell that the keyboard's cursor sets out from, leave()
// and reset(). `at` has point, screen, target, touch, shift, alt and isCursor.

import { hideTip } from "../core/notices.js";
import { $, isTyping, on } from "../core/page.js";
import { panBy, toMap, zoomBy } from "./camera.js";
import { cursorAt, dropCursor, putCursor, stepCursor } from "./cursor.js";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE = 5;

const map = $("#map");
const pointers = new Map();
let tool = {};
let gesture = null;

export function useTool(name, next) {
  tool.reset?.();
  gesture = null;
  tool = next;
  map.dataset.tool = name;
}

function describe(event) {
  const screen = { x: event.clientX, y: event.clientY };
  const touch = event.pointerType === "touch";
  return { screen, point: toMap(screen), target: event.target, touch, shift: event.shiftKey, alt: event.altKey };
}

function pinch(before, after, other) {
  const span = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
  panBy((after.x - before.x) / 2, (after.y - before.y) / 2);
  zoomBy(span(after) / span(before), { x: (after.x + other.x) / 2, y: (after.y + other.y) / 2 });
}

function abandon() {
  if (gesture?.drag) tool.reset?.();
  gesture = { isPanning: true };
}

map.addEventListener("pointerdown", (event) => {
  const at = describe(event);
  dropCursor();
  pointers.set(event.pointerId, at.screen);
  map.setPointerCapture(event.pointerId);
  if (pointers.size > 1 || event.button !== 0) abandon();
  else gesture = { start: at };
});

map.addEventListener("pointermove", (event) => {
  const at = describe(event);
  const before = pointers.get(event.pointerId);
  dropCursor();
  if (!before) return tool.hover?.(at);
  if (gesture?.start && !gesture.drag && !gesture.isPanning) {
    const { x, y } = gesture.start.screen;
    if (Math.hypot(at.screen.x - x, at.screen.y - y) < (at.touch ? 10 : 5)) return;
    gesture.drag = tool.grab?.(gesture.start);
    gesture.isPanning = !gesture.drag;
  }
  pointers.set(event.pointerId, at.screen);
  const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
  if (other) pinch(before, at.screen, other);
  else if (gesture?.drag) gesture.drag.move(at);
  else if (gesture?.isPanning) panBy(at.screen.x - before.x, at.screen.y - before.y);
  if (!gesture?.drag) hideTip();
});

map.addEventListener("pointerup", (event) => {
  if (!pointers.delete(event.pointerId) || pointers.size) return;
  const finished = gesture;
  gesture = null;
  if (finished?.drag) finished.drag.drop(describe(event));
  else if (finished && !finished.isPanning) tool.tap?.(finished.start);
});

map.addEventListener("pointercancel", (event) => {
  pointers.delete(event.pointerId);
  abandon();
});

map.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && tool.leave?.());
map.addEventListener("contextmenu", (event) => event.preventDefault());

// Puts the cursor on a cell, and hovers there or taps the token given.
export function pointAt(cell, token) {
  putCursor(cell);
  if (token) tool.tap?.({ ...cursorAt(), target: token });
  else tool.hover?.(cursorAt());
}

function steer({ key, shiftKey, target }) {
  if (key in ARROWS && !target.matches("#log")) {
    const steps = ARROWS[key].map((step) => step * (shiftKey ? STRIDE : 1));
    stepCursor(steps, tool.start?.());
    tool.hover?.(cursorAt());
  } else if ((key === "Enter" || key === " ") && target === map && cursorAt()) tool.tap?.(cursorAt(shiftKey));
  else return false;
  return true;
}

on("keydown", (event) => {
  if (isTyping() || (event.key === "Enter" && event.target.matches("button, a, summary"))) return;
  if (event.key === "Escape" && gesture?.drag) abandon();
  else if (tool.key?.(event) || steer(event)) event.preventDefault();
  else if (event.ctrlKey || event.metaKey) return;
  else if (event.key === "+" || event.key === "=") zoomBy(1.4);
  else if (event.key === "-") zoomBy(1 / 1.4);
});
