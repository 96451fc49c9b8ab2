// Pan and zoom. The camera's transform is the browser's own, and no push touches it.

import { $, emit, on } from "../core/page.js";
import { cellSize, paper, readPoints } from "./grid.js";

const map = $("#map");
const view = { x: 0, y: 0, scale: 1 };
const MAX_PIXELS_A_CELL = 160;
const FINGER_PIXELS = 26;
const GLIDE_MS = 600;
// A glide comes no closer than this many cells across the map, and leaves this many around what it shows.
const CLOSEST_CELLS = 20;
const MARGIN_CELLS = 2;
const FEWEST_CELLS = 12;
const CONTROLS_PIXELS = 62;
// Textures are too slow to draw for every frame. So a camera in motion moves the map's picture, and it is drawn when the
// camera rests. A map this heavy is treated so even for a single jump.
const HEAVY_ELEMENTS = 1500;
const REST_MS = 200;

// Until the viewer pans or zooms, the map stays fitted as its frame or size changes.
let isFitted = false;
let placedAtHeight = 0;
let gliding;
let drawn;
let resting;

function apply({ isInMotion = false } = {}) {
  isFitted = false;
  placedAtHeight = map.clientHeight;
  clearTimeout(resting);
  if (drawn && (isInMotion || map.getElementsByTagName("*").length > HEAVY_ELEMENTS)) {
    const scale = view.scale / drawn.scale;
    map.style.transform = `translate(${view.x - drawn.x * scale}px, ${view.y - drawn.y * scale}px) scale(${scale})`;
    map.dataset.moving = "";
    resting = setTimeout(draw, REST_MS);
  } else draw();
}

function draw() {
  drawn = { ...view };
  map.style.transform = "";
  delete map.dataset.moving;
  $("#camera").setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
  emit("camera");
}

// What the level picker leaves.
const freeWidth = () => map.clientWidth - ($("#levels")?.offsetWidth ?? 0);

// The corner and the size of what is worth showing: the map or, with some room round it, the part that is explored.
function extent() {
  const known = $("#unexplored > [data-extent]");
  if (!known) return [[0, 0], readPoints(paper().size)[0]];
  const [low, high] = readPoints(known.dataset.extent);
  const size = low.map((start, axis) => Math.max(high[axis] - start, FEWEST_CELLS * cellSize()) + 2 * cellSize());
  return [low.map((start, axis) => (start + high[axis] - size[axis]) / 2), size];
}

function fittingScale(inset = 0, [width, height] = extent()[1]) {
  return Math.min((freeWidth() - inset - 16) / width, (map.clientHeight - CONTROLS_PIXELS - 8) / height);
}

// The map's box as it is at rest.
function frame() {
  const [{ left, top }, shift] = [map.getBoundingClientRect(), new DOMMatrix(map.style.transform)];
  return new DOMRect(left - shift.e, top - shift.f, map.clientWidth, map.clientHeight);
}

export const metres = (pixels) => pixels / view.scale;

export function toMap({ x, y }) {
  const box = frame();
  return [(x - box.left - view.x) / view.scale, (y - box.top - view.y) / view.scale];
}

/** @param {number[]} point */
export function toScreen([x, y]) {
  const box = frame();
  return { x: box.left + view.x + x * view.scale, y: box.top + view.y + y * view.scale };
}

export function panBy(dx, dy) {
  view.x += dx;
  view.y += dy;
  apply({ isInMotion: true });
}

export function zoomBy(factor, about) {
  const box = frame();
  const [x, y] = about ? [about.x - box.left, about.y - box.top] : [box.width / 2, box.height / 2];
  const widest = Math.min(fittingScale(), fittingScale(0, readPoints(paper().size)[0])) / 2;
  const scale = Math.min(MAX_PIXELS_A_CELL / cellSize(), Math.max(widest, view.scale * factor));
  view.x = x - ((x - view.x) * scale) / view.scale;
  view.y = y - ((y - view.y) * scale) / view.scale;
  view.scale = scale;
  apply({ isInMotion: true });
}

function centreOn([x, y], inset = 0) {
  const [[left, top], [width, height]] = extent();
  // Show as little beyond the map's edge as can be helped.
  const offset = (at, size, room) =>
    size * view.scale <= room
      ? (room - size * view.scale) / 2
      : Math.min(0, Math.max(room - size * view.scale, room / 2 - at * view.scale));
  view.x = inset + offset(x - left, width, freeWidth() - inset) - left * view.scale;
  view.y = offset(y - top, height, map.clientHeight - CONTROLS_PIXELS + 8) - top * view.scale;
  apply();
}

export function fit() {
  const toolbox = $(".toolbox");
  const inset = toolbox && toolbox.offsetHeight > toolbox.offsetWidth ? toolbox.offsetWidth + 12 : 0;
  view.scale = fittingScale(inset);
  centreOn([0, 0], inset);
  isFitted = true;
}

export function isInView(point) {
  const box = frame();
  const { x, y } = toScreen(point);
  return isFitted || (x >= box.left + 20 && x <= box.right - 20 && y >= box.top + 20 && y <= box.bottom - 60);
}

export function bringIntoView(point) {
  if (!isInView(point)) centreOn(point);
}

// The closest view that has some places inside a box on the screen.
function viewOf(places, box) {
  const [[width, height]] = readPoints(paper().size);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const along = places.map((place) => place[axis]);
    return [Math.min(...along) - MARGIN_CELLS * cellSize(), Math.max(...along) + MARGIN_CELLS * cellSize()];
  });
  const closest = map.clientWidth / (CLOSEST_CELLS * cellSize());
  const scale = Math.min(closest, box.width / (right - left), box.height / (bottom - top));
  // Centred, but with no more beyond the map's edge than it takes to keep them in the box.
  const offset = (low, high, size, start, end, room) => {
    const centred = (start + end - (low + high) * scale) / 2;
    const filling = size * scale < room ? centred : Math.min(0, Math.max(room - size * scale, centred));
    return Math.min(end - high * scale, Math.max(start - low * scale, filling));
  };
  const x = offset(left, right, width, box.left, box.right, map.clientWidth);
  return { x, y: offset(top, bottom, height, box.top, box.bottom, map.clientHeight), scale };
}

// Eases the camera to that view.
export function glideTo(places, box) {
  const [from, to, start] = [{ ...view }, viewOf(places, box), performance.now()];
  const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : GLIDE_MS;
  const step = () => {
    const done = Math.min(1, (performance.now() - start) / duration);
    for (const key of Object.keys(view)) view[key] = from[key] + (to[key] - from[key]) * (1 - (1 - done) ** 3);
    apply({ isInMotion: done < 1 });
    if (done < 1) gliding = requestAnimationFrame(step);
  };
  cancelAnimationFrame(gliding);
  step();
}

// A small screen opens close enough for a finger to pick a cell.
export function openOn(point) {
  fit();
  const leastPixels = FINGER_PIXELS * (matchMedia("(pointer: coarse)").matches ? 0.75 : 0.5);
  if (!point || view.scale * cellSize() >= leastPixels) return;
  view.scale = FINGER_PIXELS / cellSize();
  centreOn(point);
}

map.addEventListener("wheel", (event) => {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
  zoomBy(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015)), event);
});
$("#zoom-in").addEventListener("click", () => zoomBy(1.4));
$("#zoom-out").addEventListener("click", () => zoomBy(1 / 1.4));
$("#zoom-fit").addEventListener("click", fit);
const refit = () => isFitted && fit();
// When the phone's sheet slides, what was in the middle of the map stays in the middle.
new ResizeObserver(() => {
  if (isFitted) return fit();
  view.y += (map.clientHeight - placedAtHeight) / 2;
  apply();
}).observe(map);
on("tool", refit);
on("changed", refit);
