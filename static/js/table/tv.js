// The view for a TV or a stream: the map alone, following the action. It is on while the address ends in #tv.

import { $, $$, mark, on, url } from "../core/page.js";
import { fit, glideTo } from "../map/camera.js";
import { latestPlaces } from "../map/effects.js";
import { cellSize, distance } from "../map/grid.js";
import { followLevel } from "../map/levels.js";
import { placeOf } from "../map/tokens.js";

// How long an event is dwelt on before the camera turns to whoever acts next.
const DWELL_MS = 2500;
// The last attack stays in the picture if it is this close to whoever acts next.
const NEAR_CELLS = 22;
const STIRRED_MS = 2500;

const isOn = () => location.hash === "#tv";
let framed = [];
// The ids of the dice on show: those of the latest action, and those of what came of it.
let throws = [$("#throws > *")?.id];
let dwelling;
let stillness;

// The part of the screen that the header, the panel and the dice leave free.
function clearing() {
  const [top, panel] = [$(".bar").getBoundingClientRect().bottom, $("aside").getBoundingClientRect()];
  const width = innerWidth > innerHeight && panel.height ? panel.left : innerWidth;
  const dice = $("#throws").getBoundingClientRect();
  return new DOMRect(0, top, width, Math.max(dice.top, innerHeight / 2) - top);
}

function frame(places) {
  framed = places;
  if (isOn() && places.length) glideTo(places, clearing());
}

function followTurn() {
  dwelling = null;
  const [acting, attack] = [$$(".token.acting").map(placeOf), latestPlaces()];
  const isNear = attack.every((end) => acting.every((place) => distance(end, place) < NEAR_CELLS * cellSize()));
  const places = isNear ? [...acting, ...attack] : acting;
  if (isOn()) followLevel($(".token.acting")?.dataset.level);
  frame(places.length ? places : $$("#units .token").map(placeOf));
}

const showThrows = () => mark("data-shown", "#throws > *", ({ id }) => throws.includes(id));

function show() {
  document.body.classList.toggle("tv", isOn());
  fit();
  showThrows();
  followTurn();
}

on("effect", ({ target: line, detail: { places, level, shape } }) => {
  const [id, isResult] = [line.id.replace("line", "throw"), shape === "result"];
  if ($(`#${id}`)) throws = isResult ? [throws[0], id] : [id];
  else if (shape && !isResult) throws = [];
  showThrows();
  if (!places.length) return;
  if (isOn()) followLevel(level);
  frame(isResult && dwelling ? [...framed, ...places] : places);
  clearTimeout(dwelling);
  dwelling = setTimeout(followTurn, DWELL_MS);
});
on("changed", () => {
  const calls = $$("#pings [data-recap]");
  for (const call of calls) call.remove();
  if (calls.length && isOn()) location.assign(`${url("recap/")}#tv`);
  showThrows();
  if (!dwelling) followTurn();
});

// A browser grants the full screen only to a click, and may refuse even then.
$('a[href="#tv"]').addEventListener("click", () => document.documentElement.requestFullscreen?.().catch(() => {}));
$("#leave-tv").addEventListener("click", () => document.fullscreenElement && document.exitFullscreen());
addEventListener("hashchange", show);
addEventListener("resize", () => frame(framed));
for (const stir of ["pointermove", "pointerdown"]) {
  addEventListener(stir, () => {
    document.body.classList.add("stirred");
    clearTimeout(stillness);
    stillness = setTimeout(() => document.body.classList.remove("stirred"), STIRRED_MS);
  });
}
if (isOn()) show();
