// The things on the plan, as the map's elements describe them.

import { $, $$, isPressed } from "../core/page.js";
import { between, cellSize, distance, fractionAlong, nearest, paper, readPoints, snap } from "../map/grid.js";
import { GROUND, hasFloors, levelInView } from "../map/levels.js";

export const isSnapping = (at) => isPressed($("#snap")) && !at.alt;
export const snapped = (at) => (isSnapping(at) ? snap(at.point) : at.point);

// `form` is "area", "line", "span" (a door or window) or "spot". An object also has a `frame`: see objects.js.
function describe({ dataset }) {
  const points = readPoints(dataset.points);
  const frame = dataset.size && { middle: points[0], size: readPoints(dataset.size)[0], degrees: +dataset.degrees };
  const levels = [dataset.level ?? GROUND, dataset.toLevel ?? []].flat().map(Number);
  return { id: dataset.thing, form: dataset.form, points, frame, levels };
}

// Stairs are on both of the levels that they join. With no floors, the ground and the roofs show at once.
export const isInView = (thing) => !hasFloors() || thing.levels.includes(levelInView());
export const allThings = (selector = "") => $$(`[data-form]${selector}`).map(describe);
export const things = (selector = "") => allThings(selector).filter(isInView);
export const thingById = (id) => allThings(`[data-thing="${id}"]`)[0];

export function edgesOf({ form, points }) {
  const ends = form === "area" ? [...points, points[0]] : points;
  return ends.slice(1).map((point, index) => [ends[index], point]);
}

// The nearest point on any of these things' edges.
export function nearestOn(candidates, point) {
  const spots = candidates.flatMap((thing) =>
    edgesOf(thing).map(([a, b]) => {
      const on = between(a, b, fractionAlong(point, a, b));
      return { thing, a, b, on, away: distance(on, point) };
    }),
  );
  return nearest(spots, ({ away }) => away);
}

export function wallAt(at) {
  const spot = nearestOn(things("[data-edged]"), at.point);
  return spot?.away <= Math.max(1, cellSize()) ? spot : null;
}

// Where a door or window of some width would go. Snapped, it fills whole cells along its wall.
export function spanOnWall(at, width) {
  const spot = wallAt(at);
  if (!spot) return null;
  const { a, b, on } = spot;
  const length = distance(a, b);
  let start = distance(a, on) - width / 2;
  if (isSnapping(at) && paper().kind === "square") start = Math.round(start / cellSize()) * cellSize();
  start = Math.max(0, Math.min(start, length - width));
  return [between(a, b, start / length), between(a, b, Math.min(1, (start + width) / length))];
}
