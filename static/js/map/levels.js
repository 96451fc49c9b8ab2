// The level in view. Like the camera it is the browser's own: the page holds every level, and levels.css shows one.

import { $, $$, emit, isTyping, on, onClick, press } from "../core/page.js";
import { cellSize, centre, encloses, readPoints } from "./grid.js";
import { placeOf } from "./tokens.js";

export const [GROUND, ROOF] = [0, 1];

const map = $("#map");
const buttons = () => $$("#levels > button");
const buttonOf = (level) => $(`#levels > [value="${level}"]`);
// By the selector that finds them, until the next push.
const outlines = new Map();

export const hasFloors = () => $("#levels").childElementCount > 0;
export const levelInView = () => Number(map.dataset.level);
export const levelOf = (element) => Number(element.dataset.level);
export const levelName = (level) => buttonOf(level)?.querySelector("span").textContent;
export const isStorey = (level) => level !== GROUND && level !== ROOF;

function isUnder(selector, point) {
  if (!outlines.has(selector)) {
    const found = $$(selector).map((polygon) => readPoints(polygon.getAttribute("points")));
    outlines.set(selector, found);
  }
  return outlines.get(selector).some((outline) => encloses(outline, point));
}

// The level that shows at a point. Round a floor upstairs, those are the other roofs and the street.
function levelAt(point) {
  const level = levelInView();
  if (!hasFloors() || level <= GROUND) return level;
  const storey = `:is(#storey_floors, #storey_unexplored) > [data-level="${level}"]`;
  if (level !== ROOF && isUnder(`${storey} > :is(.boards, #storey_unexplored polygon)`, point)) return level;
  return isUnder(":is(#roofs, #roof_fragments) .gable", point) ? ROOF : GROUND;
}

// A cell, on the level that shows there.
export const asShown = ({ col, row }) => ({ col, row, level: levelAt(centre({ col, row })) });

// Whether a token or a mark stands on what shows. The view from the ground includes the roofs.
export function isOnShow(element) {
  if (!hasFloors() || (levelInView() === GROUND && !isStorey(levelOf(element)))) return true;
  return levelOf(element) === levelAt(placeOf(element.closest("[transform]") ?? element.querySelector("[transform]")));
}

// Those that are not become badges. Several in one cell each take a corner of it.
function markAway() {
  const taken = new Map();
  for (const element of $$(hasFloors() ? ":is(#units, #markers, #falls, #links) > *" : "[data-away]")) {
    if (isOnShow(element)) delete element.dataset.away;
    else {
      const place = element.getAttribute("transform");
      taken.set(place, (taken.get(place) ?? -1) + 1);
      element.dataset.away = String(taken.get(place) % 4);
    }
  }
}

// What stands on a roof shows from other levels too, wherever that roof does.
function markRoofThings() {
  for (const thing of $$('.storeys > [data-level="1"]:is([data-ends], [data-points])')) {
    const points = readPoints(thing.dataset.ends ?? thing.dataset.points).slice(0, thing.dataset.ends ? 1 : undefined);
    const middle = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
    const shows = levelInView() === GROUND ? isUnder("#roofs > :not(.cut) .gable", middle) : levelAt(middle) === ROOF;
    thing.toggleAttribute("data-on-roof", shows);
  }
}

function refresh() {
  map.toggleAttribute("data-floors", hasFloors());
  if (hasFloors()) map.style.setProperty("--corner", `${0.3 * cellSize()}px`);
  for (const button of buttons()) press(button, Number(button.value) === levelInView());
  markAway();
  markRoofThings();
}

export function showLevel(level) {
  if (level === levelInView()) return;
  map.dataset.level = String(level);
  refresh();
  buttonOf(level)?.scrollIntoView({ block: "nearest" });
  emit("level");
}

// Where there are only the ground and the roofs, both show at once and there is nothing to follow.
export const followLevel = (level) => buttonOf(level) && showLevel(Number(level));

on("htmx:finally:swap", () => {
  outlines.clear();
  if (isStorey(levelInView()) && !buttonOf(levelInView())) showLevel(GROUND);
  refresh();
});
onClick("#levels > button", (button) => showLevel(Number(button.value)));
on("keydown", (event) => {
  const step = { PageUp: -1, PageDown: 1 }[event.key];
  if (!step || !hasFloors() || isTyping() || event.ctrlKey || event.target.matches("#log")) return;
  event.preventDefault();
  buttons()[buttons().indexOf(buttonOf(levelInView())) + step]?.click();
});
refresh();
