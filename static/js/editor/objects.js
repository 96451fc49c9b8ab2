// Sizing and turning an object. Its frame is its middle, its size in cells and its turn in degrees.

import { on } from "../core/page.js";
import { metres } from "../map/camera.js";
import { cellAt, cellSize, centre, paper, shifted } from "../map/grid.js";
import { setField } from "../table/forms.js";

const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const SMALLEST = 0.25;
const TURN_STEP = 15;
// Handles stand clear of the object, so that a finger can still take a small one by its middle.
const CORNER_PIXELS = 7;
const TURN_PIXELS = 28;

/** @type {(offset: number[], degrees: number) => number[]} */
function turned([x, y], degrees) {
  const [cos, sin] = [Math.cos, Math.sin].map((each) => each((degrees * Math.PI) / 180));
  return [x * cos - y * sin, x * sin + y * cos];
}

function edgePoint({ middle, size, degrees }, signs, margin = 0) {
  const offset = signs.map((sign, axis) => sign * ((size[axis] * cellSize()) / 2 + margin));
  return shifted(middle, turned(offset, degrees));
}

export const cornersOf = (frame) => CORNERS.map((signs) => edgePoint(frame, signs));

// The frame set on whole cells: an even length has its middle on a line of the grid.
export function onCells(frame) {
  const { middle, size, degrees } = frame;
  const spans = degrees % 180 ? [size[1], size[0]] : size;
  const spare = spans.map((cells) => ((Math.max(1, Math.round(cells)) - 1) * cellSize()) / 2);
  // Rows of hexes are not a cell apart, so there the middle stays on a row.
  if (paper().kind === "hex") spare[1] = 0;
  const first = cellAt(middle.map((n, axis) => n - spare[axis]));
  return { ...frame, middle: shifted(centre(first), spare) };
}

// One corner is moved, and the opposite one stays.
function stretched(frame, signs, offset, isSnapping) {
  const along = turned(offset, -frame.degrees);
  const size = frame.size.map((cells, axis) => {
    const wanted = cells + (signs[axis] * along[axis]) / cellSize();
    return isSnapping ? Math.max(1, Math.round(wanted)) : Math.max(SMALLEST, wanted);
  });
  const growth = size.map((cells, axis) => (signs[axis] * (cells - frame.size[axis]) * cellSize()) / 2);
  return { ...frame, size, middle: shifted(frame.middle, turned(growth, frame.degrees)) };
}

function facing(frame, [x, y], isSnapping) {
  const step = isSnapping ? TURN_STEP : 1;
  const bearing = (Math.atan2(x - frame.middle[0], frame.middle[1] - y) * 180) / Math.PI;
  const next = { ...frame, degrees: Math.round(bearing / step) * step };
  return isSnapping && next.degrees % 90 === 0 && paper().kind === "square" ? onCells(next) : next;
}

// `framed` gives the frame when the handle is dragged to a point.
export function handlesOf(frame) {
  const sizing = CORNERS.map((signs) => {
    const point = edgePoint(frame, signs, metres(CORNER_PIXELS));
    const framed = ([x, y], isSnapping) => stretched(frame, signs, [x - point[0], y - point[1]], isSnapping);
    return { kind: "size", point, framed };
  });
  const point = edgePoint(frame, [0, -1], metres(TURN_PIXELS));
  return [...sizing, { kind: "turn", point, framed: (to, isSnapping) => facing(frame, to, isSnapping) }];
}

// The frame with its rightmost or lowest side moved by some cells.
export function grown(frame, direction, cells) {
  const along = turned(direction.map(Math.abs), -frame.degrees);
  const axis = Number(Math.abs(along[1]) > Math.abs(along[0]));
  const signs = along.map((n, each) => (each === axis ? Math.sign(n) : 0));
  const step = signs.map((sign) => sign * (direction[0] + direction[1]) * cells * cellSize());
  return stretched(frame, signs, turned(step, frame.degrees), cells === 1);
}

// A drawing chosen for a new object suggests its size, and whether it blocks the way.
on("change", ({ target }) => {
  if (!target.matches("[data-tool-command] .gallery input")) return;
  const [length, width] = target.dataset.size.split(",");
  setField(target.form, "length_cells", length);
  setField(target.form, "width_cells", width);
  setField(target.form, "blocks", "blocks" in target.dataset);
});
