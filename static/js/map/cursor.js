// The keyboard's pointer: a cell that the arrow keys move, and that the tool in hand takes for a hover or a tap.

import { $, $$, on } from "../core/page.js";
import { describeCell } from "../core/speech.js";
import { bringIntoView, toMap, toScreen } from "./camera.js";
import { cellAt, centre, clamp, corners, encloses, paper } from "./grid.js";
import { asShown, hasFloors, levelName, levelOf } from "./levels.js";
import { lightAt } from "./light.js";
import { area } from "./sketch.js";
import { anchorAt, outlineAt } from "./tokens.js";

const map = $("#map");
let cell = null;

const within = (value, count) => clamp(value, 0, count - 1);

function middleOfView() {
  const { left, top, width, height } = map.getBoundingClientRect();
  return cellAt(toMap({ x: left + width / 2, y: top + height / 2 }));
}

const covers = (token, point) => encloses(outlineAt(token, anchorAt(token)), point);

// What is in the cursor's cell: units, those on the level aimed at first, and then whatever else is drawn there.
function contents() {
  const { x, y } = toScreen(centre(cell));
  const isAimedAt = (token) => Number(levelOf(token) === asShown(cell).level);
  const tokens = $$("#units > *").filter((token) => covers(token, centre(cell)));
  const things = document.elementsFromPoint(x, y).map((each) => each.closest("[data-marker], [data-thing]"));
  const isOnLevel = (thing) =>
    thing && (!hasFloors() || !thing.dataset.level || thing.dataset.marker || isAimedAt(thing));
  return [...tokens.sort((a, b) => isAimedAt(b) - isAimedAt(a)), ...new Set(things.filter(isOnLevel))];
}

// As a pointer's place is described to a tool, or null while there is no cursor.
export function cursorAt(shift = false) {
  if (!cell) return null;
  return { screen: toScreen(centre(cell)), point: centre(cell), target: contents()[0] ?? map, shift, isCursor: true };
}

function nameOf(element) {
  const name = element.querySelector("title, text")?.textContent;
  return element.dataset.away ? `${name} (${levelName(levelOf(element))})` : name;
}

// The word for unexplored ground, unless the point lies in one of the holes in its black sheet.
/** @param {number[]} point */
function unexploredAt([x, y], level) {
  const word = $("#unexplored > *")?.dataset.says;
  if (!word) return "";
  const canvas = document.createElement("canvas").getContext("2d");
  const holds = (hole) => canvas.isPointInPath(new Path2D(hole.getAttribute("d")), x, y, "evenodd");
  return $$(`:is(#explored, #storey_explored) > [data-level="${level}"]`).some(holds) ? "" : word;
}

export function putCursor({ col, row }) {
  cell = { col: within(col, paper().cols), row: within(row, paper().rows) };
  map.focus({ preventScroll: true });
  bringIntoView(centre(cell));
  $("#cursor").replaceChildren(area(corners(cell)), area(corners(cell)));
  const { level } = asShown(cell);
  const light = lightAt(centre(cell), asShown(cell).level);
  describeCell(
    cell,
    [...contents().map(nameOf), unexploredAt(centre(cell), level), levelName(level), light].filter(Boolean),
  );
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

on("picked", dropCursor);
