// Draws effects: arrows between units, and captions over them. `presenters/effects.py` says what an effect holds.

import { $, $$ } from "../core/page.js";
import { metres } from "./camera.js";
import { cellSize, distance, nearest, shifted, writePoints } from "./grid.js";
import { element } from "./sketch.js";
import { placeOf } from "./tokens.js";

const LINE_HEIGHT = 26;
const LETTER_WIDTH = 11.5;

// The metres in one unit of a drawing. A cell is 40 units, until that would be too small to read.
export const unitSize = () => Math.max(cellSize() / 40, metres(Math.max(0.7, $("#map").clientWidth / 1700)));

function group(kind, transform, ...children) {
  const made = element("g", { class: kind, ...(transform && { transform }) });
  made.append(...children);
  return made;
}

const edged = (name, attributes) => [element(name, { ...attributes, class: "edge" }), element(name, attributes)];
/** @type {(point: number[], radius: number) => SVGElement[]} */
const ring = ([cx, cy], r) => edged("circle", { cx, cy, r });

// It points along the x axis, so that it can be made to grow from its source.
function arrow(shape, from, to, rank, radius) {
  const length = distance(from, to);
  const isClose = length < 4 * radius;
  const start = isClose ? length * 0.22 : radius;
  const tip = shape === "clash" ? length / 2 : isClose ? length * 0.78 : length - radius;
  const [shaft, head] = [3.5, Math.min(20, 0.7 * (tip - start))];
  const barb = Math.max(7, 0.62 * head);
  const d = `M${start} ${-shaft}H${tip - head}V${-barb}L${tip} 0L${tip - head} ${barb}V${shaft}H${start}z`;
  const calls = shape === "call" ? [...ring([0, 0], radius + 5), ...ring([0, 0], radius + 15)] : [];
  const body = group("arrow", "", ...calls, ...(length ? edged("path", { d }) : []));
  const degrees = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
  return group(`effect ${shape} side-${rank}`, `translate(${from}) rotate(${degrees})`, body);
}

// Each unit's latest results, such as "−7 · down".
function captionsOf(effects) {
  const told = new Map();
  for (const effect of effects) {
    for (const unit of effect.over ?? []) {
      const earlier = (told.get(unit) ?? []).filter(({ tone }) => tone !== "passing");
      told.set(unit, [...earlier.slice(-1), effect]);
    }
  }
  return told;
}

// Above a unit, or else on the side of it that is furthest from the boxes `taken`, so that it is plain whose it is.
function freeSpot(place, width, radius, taken) {
  const [up, across] = [radius + LINE_HEIGHT / 2 + 2, radius + width / 2 + 4];
  const spots = [
    shifted(place, [0, -up]),
    shifted(place, [across, 0]),
    shifted(place, [-across, 0]),
    shifted(place, [0, up]),
  ];
  const gap = (spot, { at, wide, high }) =>
    Math.max(Math.abs(spot[0] - at[0]) - (wide + width) / 2, Math.abs(spot[1] - at[1]) - (high + LINE_HEIGHT) / 2);
  const others = taken.filter(({ at }) => distance(at, place) > 1);
  const at = nearest(spots, (spot) => -Math.min(radius / 2, ...others.map((box) => gap(spot, box))));
  taken.push({ at, wide: width, high: LINE_HEIGHT });
  return at;
}

// Fills a layer. `isRinged` also marks where each unit stood. Returns the elements that show the last effect.
export function drawEffects(layer, effects, isRinged = false) {
  const [size, drawn, newest] = [unitSize(), [], []];
  const [radius, scaled] = [cellSize() / 2 / size, (point) => point.map((n) => n / size)];
  const add = (effect, made) => drawn.push(made) && effect === effects.at(-1) && newest.push(made.firstChild);
  const captions = captionsOf(effects);
  const standing = captions.size
    ? [...$$("#units > [data-unit]").map(placeOf), ...effects.flatMap(({ places }) => places)]
    : [];
  const taken = standing.map((place) => ({ at: scaled(place), wide: 2 * radius, high: 2 * radius }));
  for (const effect of effects) {
    const at = (unit) => scaled(effect.units[unit]);
    const places = effect.places.map(scaled);
    if (effect.trail) add(effect, group("effect", "", ...edged("polyline", { points: writePoints(places) })));
    const ringed = effect.trail ? places.slice(-1) : places;
    if (isRinged) drawn.push(group("effect", "", ...ringed.flatMap((place) => ring(place, radius + 3))));
    for (const [from, to, rank] of effect.arrows ?? [])
      add(effect, arrow(effect.shape, at(from), at(to), rank, radius));
  }
  for (const [unit, told] of captions) {
    const [last, words] = [told.at(-1), told.map(({ caption }) => caption).join(" · ")];
    const text = element("text", { class: told.map(({ tone }) => tone).join(" "), y: 7 });
    text.textContent = words;
    const spot = freeSpot(scaled(last.units[unit]), words.length * LETTER_WIDTH, radius, taken);
    add(last, group("effect", `translate(${spot})`, text));
  }
  layer.setAttribute("transform", `scale(${size})`);
  layer.replaceChildren(...drawn);
  return newest;
}
