// Draws effects: arrows between units, and captions over them. `presenters/effects.py` says what an effect holds.

import { $ } from "../core/page.js";
import { metres } from "./camera.js";
import { cellSize, distance, writePoints } from "./grid.js";
import { element } from "./sketch.js";

const LINE_HEIGHT = 26;
const LETTER_WIDTH = 13;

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

// The nearest spot beside a unit where a caption covers nothing that is `taken`. It is then taken too.
function freeSpot(place, width, radius, taken) {
  const [x, y] = place;
  const [up, across] = [radius + LINE_HEIGHT / 2 + 2, radius + width / 2 + 4];
  const offsets = [
    [0, -up],
    [across, 0],
    [-across, 0],
    [0, up],
    [0, -up - LINE_HEIGHT],
    [0, up + LINE_HEIGHT],
  ];
  const spots = offsets.map(([dx, dy]) => [x + dx, y + dy]);
  const isClearOf = (at, [other, wide, high]) =>
    Math.abs(at[0] - other[0]) >= (wide + width) / 2 || Math.abs(at[1] - other[1]) >= (high + LINE_HEIGHT) / 2 - 8;
  const spot = spots.find((each) => taken.every((box) => isClearOf(each, box))) ?? spots[0];
  taken.push([spot, width, LINE_HEIGHT + 10]);
  return spot;
}

// Fills a layer. `isRinged` also marks where each unit stood. Returns the elements that show the last effect.
export function drawEffects(layer, effects, isRinged = false) {
  const [size, drawn, newest] = [unitSize(), [], []];
  const [radius, scaled] = [cellSize() / 2 / size, (point) => point.map((n) => n / size)];
  const add = (effect, made) => drawn.push(made) && effect === effects.at(-1) && newest.push(made.firstChild);
  const taken = [];
  for (const effect of effects) {
    const at = (unit) => scaled(effect.units[unit]);
    const places = effect.places.map(scaled);
    if (effect.trail) add(effect, group("effect", "", ...edged("polyline", { points: writePoints(places) })));
    for (const place of effect.trail ? places.slice(-1) : places) {
      if (isRinged) drawn.push(group("effect", "", ...ring(place, radius + 3)));
      taken.push([place, 2 * radius, 2 * radius]);
    }
    for (const [from, to, rank] of effect.arrows ?? [])
      add(effect, arrow(effect.shape, at(from), at(to), rank, radius));
  }
  for (const [unit, told] of captionsOf(effects)) {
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
