// Asks the server for the autopilot's next step, at a pace the table can follow, for as long as it is switched on.

import { send } from "./commands.js";
import { $, bus, latestOnly, page, press, swapIn } from "./page.js";
import { pickedUnit } from "./picking.js";

const PACE_MS = 900;

const panel = $("#autopilot");
// What it plays: `sides`, or with none the turn of one `unit`. Null while it is off.
let duty = null;
let timer;

function show(status) {
  panel.dataset.status = status;
  showSides();
}

function showSides() {
  for (const button of panel.querySelectorAll("[data-pilots]")) {
    press(button, Boolean(duty?.sides.includes(button.dataset.pilots)));
  }
}

function stop() {
  duty = null;
  clearTimeout(timer);
  show("off");
}

function start(sides) {
  stop();
  duty = { sides, unit: "", picked: pickedUnit(), since: page.revision, hasNews: false };
  show("playing");
  step();
}

function stepSoon() {
  clearTimeout(timer);
  timer = setTimeout(step, PACE_MS);
}

async function step() {
  const mine = duty;
  mine.hasNews = false;
  const fields = { sides: mine.sides.join(" "), unit: mine.unit, picked: mine.picked, since: mine.since };
  const answer = await send(fields, { path: "autopilot/step/", near: panel, quietly: true });
  if (duty !== mine) return;
  if (!answer || answer.status === "done") return stop();
  mine.unit = answer.unit;
  show(answer.status === "played" ? "playing" : "waiting");
  if (answer.status === "played" || mine.hasNews) stepSoon();
}

bus.addEventListener("changed", () => {
  if (!duty) return;
  duty.hasNews = true;
  if (panel.dataset.status === "waiting") stepSoon();
});

const loadSides = latestOnly(async (text) => {
  await swapIn(text);
  showSides();
});
const loadSidesIfShown = () => panel.querySelector("[open]") && loadSides("autopilot/");
panel.addEventListener("toggle", loadSidesIfShown, { capture: true });
addEventListener("hashchange", loadSidesIfShown); // Sides are edited in another tab.

panel.addEventListener("click", ({ target }) => {
  const side = target.closest("[data-pilots]")?.dataset.pilots;
  if (!side) return;
  const sides = new Set(duty?.sides);
  if (!sides.delete(side)) sides.add(side);
  if (sides.size) start([...sides]);
  else stop();
});
$("#autopilot-turn").addEventListener("click", () => start([]));
$("#autopilot-stop").addEventListener("click", stop);
