// Looks up a route and its cost in what came with a unit's card. skirmish/web/presenters/ways.py gives the format.

import { $ } from "../core/page.js";
import { centre, distance, lengthText, writePoints } from "../map/grid.js";
import { GROUND, isStorey } from "../map/levels.js";
import { element } from "../map/sketch.js";
import { middleAt, placeOf } from "../map/tokens.js";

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

function turnsTo(goal, cells) {
  const turns = [{ point: centre(goal), level: goal.level }];
  for (let cell = goal; cells.get(keyOf(cell)).step; ) {
    const [cols, rows, level, ...via] = cells.get(keyOf(cell)).step;
    cell = { col: cell.col + cols, row: cell.row + rows, level };
    turns.unshift(...[centre(cell), ...(via.length ? [via] : [])].map((point) => ({ point, level })));
  }
  return turns;
}

// A line for each stretch on one level, as map/route.html has. The ground and the roofs show together, and count as one.
function legsOf(turns) {
  const legs = [];
  for (const { point, level } of turns) {
    const shownOn = isStorey(level) ? level : GROUND;
    legs.at(-1)?.points.push(point);
    if (legs.at(-1)?.level !== shownOn) legs.push({ level: shownOn, points: [point] });
  }
  return legs.map(({ level, points }) =>
    element("polyline", { class: "route", points: writePoints(points), "data-level": level }),
  );
}

// The route's `points`, its drawing in `legs` and its cost in `words`, or null where only the server can say.
export function wayTo(token, goal) {
  const text = token && $(`#card-${token.dataset.unit}`)?.dataset.ways;
  if (!text) return null;
  if (text !== last?.text) last = unpack(text);
  const { cost, step } = last.cells.get(keyOf(goal)) ?? {};
  if (!step || cost < 0) return null;
  const turns = turnsTo(goal, last.cells).map(({ point, level }) => ({ point: middleAt(token, point), level }));
  const points = turns.map(({ point }) => point);
  // A card follows a moment behind the push that moves its unit.
  if (distance(points[0], placeOf(token)) > 0.01) return null;
  const [length, left] = [cost, Math.max(0, last.left - cost)].map(inWords);
  return { points, legs: legsOf(turns), words: last.words.replace("{length}", length).replace("{left}", left) };
}
