// Asks the server for the autopilot's next step, at a pace the table can follow, for as long as it is switched on.

import { send } from "../core/commands.js";
import { $, bus, latestOnly, page, press, swapIn } from "../core/page.js";
import { pickedUnit } from "./picking.js";

const PACE_MS = 900;

const [panel, hint] = [$("#autopilot"), $("#autopilot-hint")];
// What it plays: `sides`, and if `turn` is set the turn of one `unit` besides. Null while it is off.
let duty = null;
let timer;

function show(status, words) {
  panel.dataset.status = status;
  hint.textContent = words ?? "";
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

// Changes what it plays, and keeps the rest.
function assign(changes) {
  const { sides = [], turn = false, unit = "" } = { ...duty, ...changes };
  stop();
  if (!sides.length && !turn) return;
  duty = { sides, turn, unit, picked: pickedUnit(), since: page.revision, hasNews: false };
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
  const { sides, turn, unit, picked, since } = mine;
  const fields = { sides: sides.join(" "), turn, unit, picked, since, hinted: Boolean(hint.textContent) };
  const answer = await send(fields, { path: "autopilot/step/", near: panel, quietly: true });
  if (duty !== mine) return;
  if (!answer || answer.status === "done") return stop();
  Object.assign(mine, { unit: answer.unit, turn: Boolean(answer.unit) });
  show(answer.status === "played" ? "playing" : "waiting", answer.hint);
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
  assign({ sides: [...sides] });
});
$("#autopilot-turn").addEventListener("click", () => duty?.turn || assign({ turn: true }));
$("#autopilot-stop").addEventListener("click", stop);
