// Looks up a route and its cost in what came with a unit's card. skirmish/web/presenters/ways.py gives the format.

import { $ } from "../core/page.js";
import { centre, distance, lengthText } from "../map/grid.js";
import { placeOf } from "../map/tokens.js";

const keyOf = ({ col, row, level }) => `${col},${row},${level}`;
const inWords = (millimetres) => lengthText(millimetres / 1000).replaceAll(" ", "\u00a0");
let last = null;

function unpack(text) {
  const { words, left, steps, runs } = JSON.parse(text);
  const cells = new Map();
  for (const [first, row, level, ...pairs] of runs) {
    for (let index = 0; index < pairs.length; index += 2) {
      cells.set(keyOf({ col: first + index / 2, row, level }), { cost: pairs[index], step: steps[pairs[index + 1]] });
    }
  }
  return { text, words, left, cells };
}

function pointsTo(goal, cells) {
  const points = [centre(goal)];
  for (let cell = goal; cells.get(keyOf(cell)).step; ) {
    const [cols, rows, level, ...via] = cells.get(keyOf(cell)).step;
    cell = { col: cell.col + cols, row: cell.row + rows, level };
    points.unshift(centre(cell), ...(via.length ? [via] : []));
  }
  return points;
}

// The route's `points` and its cost in `words`, or null where only the server can say.
export function wayTo(token, goal) {
  const text = token && $(`#card-${token.dataset.unit}`)?.dataset.ways;
  if (!text) return null;
  if (text !== last?.text) last = unpack(text);
  const { cost, step } = last.cells.get(keyOf(goal)) ?? {};
  if (!step || cost < 0) return null;
  const points = pointsTo(goal, last.cells);
  // A card follows a moment behind the push that moves its unit.
  if (distance(points[0], placeOf(token)) > 0.01) return null;
  const [length, left] = [cost, Math.max(0, last.left - cost)].map(inWords);
  return { points, words: last.words.replace("{length}", length).replace("{left}", left) };
}
