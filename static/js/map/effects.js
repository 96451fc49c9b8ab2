// Plays the log's new lines on the map, in order, and leaves the latest action drawn. It never holds up input.

import { delay } from "../core/once.js";
import { $, $$, isPressed, on, press } from "../core/page.js";
import { drawEffects, unitSize } from "./effect-drawing.js";
import { distance, readPoints } from "./grid.js";
import { GROUND } from "./levels.js";
import { isStill, middleAt, placeOf } from "./tokens.js";

const BEAT_MS = 650;
// However many are waiting, they take no longer than this.
const BACKLOG_MS = 3000;
const MOST_WAITING = 24;
const RESTING_MS = 2500;

const [layer, soundToggle] = [$("#effects"), $("#effect-sounds")];
const tokenOf = (unit) => $(`#units [data-unit="${unit}"]`);
const revisionOf = (line) => Number(line?.id.split("-")[1] ?? 0);
const logged = () => $$("#log > .line[tabindex]:not(.struck)").reverse();

let latest = revisionOf($("#log > .line"));
let waiting = [];
let playing = null;
let pace = BEAT_MS;
let drawnSize;
let restTimer;

export function effectOf(line) {
  const { effect = "{}", trail, mover, level } = line.dataset;
  const told = JSON.parse(effect);
  const stood = Object.entries(told.units ?? {}).map(([unit, place]) => [unit, middleAt(tokenOf(unit), place)]);
  const units = Object.fromEntries(stood);
  const places = trail ? readPoints(trail).map((point) => middleAt(tokenOf(mover), point)) : Object.values(units);
  return { ...told, units, trail, level: level ?? GROUND, revision: revisionOf(line), places };
}

const hasMoved = ([unit, place]) => tokenOf(unit) && distance(placeOf(tokenOf(unit)), place) > 0.01;

// The latest attack or call that has been played, with what came of it. One whose units have moved on is left out,
// and so is one from before the exploring began.
function latestAction() {
  let action = [];
  const since = revisionOf($("#log > .exploring:not(.struck)"));
  const played = logged().filter((line) => revisionOf(line) >= since && !waiting.includes(line.id));
  for (const effect of played.map(effectOf).filter(({ arrows, over }) => arrows || over)) {
    const isResult = !effect.arrows && action.some(({ units }) => effect.over.some((unit) => unit in units));
    action = isResult || effect.revision === action.at(-1)?.revision ? [...action, effect] : [effect];
  }
  return action.filter(({ units }) => !Object.entries(units).some(hasMoved));
}

export const latestPlaces = () => latestAction().flatMap(({ places }) => places);

function draw() {
  drawnSize = unitSize();
  return drawEffects(layer, latestAction());
}

function animate({ shape, arrows = [], units }, parts, duration) {
  for (const part of parts) {
    const first = part.matches("text") ? { translate: "0 18px", opacity: 0 } : { scale: "0.3 1", opacity: 0 };
    part.animate([{ ...first, offset: 0 }], { duration: duration / 2, easing: "ease-out" });
  }
  for (const [from, to] of ["blow", "clash"].includes(shape) ? arrows : []) {
    const translate = units[to].map((n, axis) => `${(n - units[from][axis]) * 0.4}px`).join(" ");
    tokenOf(from)?.animate([{ translate, offset: 0.35 }], { duration: duration * 0.7, easing: "ease-out" });
  }
}

const sound = async (name) => isPressed(soundToggle) && (await import("./effect-sounds.js")).sound(name);

// Returns how long it takes.
function play(line) {
  const effect = effectOf(line);
  const shape = effect.shape ?? (effect.over ? "result" : effect.trail ? "move" : "");
  const ms = shape || line.querySelector(".roll") ? pace : 0;
  if (effect.arrows || effect.over) {
    const parts = draw();
    if (!isStill()) animate(effect, parts, BEAT_MS);
    sound(effect.shape ?? effect.tone);
    layer.classList.remove("resting");
    clearTimeout(restTimer);
    restTimer = setTimeout(() => layer.classList.add("resting"), RESTING_MS);
  }
  const { places, level } = effect;
  line.dispatchEvent(new CustomEvent("effect", { bubbles: true, detail: { places, level, shape, ms } }));
  return ms;
}

async function playAll() {
  while (waiting.length) {
    const line = $(`#${waiting.shift()}:not(.struck)`);
    if (line) await delay(play(line));
  }
}

// Resolves when nothing is left to play.
export const played = () => playing;

// What has been skipped over is not played.
on("cut", () => (latest = Infinity));
on("changed", () => {
  const now = revisionOf($("#log > .line"));
  const fresh = logged().filter((line) => revisionOf(line) > latest);
  waiting = now < latest ? [] : [...waiting, ...fresh.map(({ id }) => id)].slice(-MOST_WAITING);
  latest = now;
  if (fresh.length) pace = Math.min(BEAT_MS, BACKLOG_MS / waiting.length);
  draw();
  if (waiting.length) playing ??= playAll().finally(() => (playing = null));
});
on("camera", () => unitSize() !== drawnSize && draw());
draw();

press(soundToggle, localStorage.getItem("sounds") === "true");
soundToggle.addEventListener("click", () => {
  press(soundToggle);
  localStorage.setItem("sounds", String(isPressed(soundToggle)));
  sound("call");
});
