// Asks the server for the autopilot's next step, at a pace the table can follow, for as long as it is switched on.

import { send } from "../core/commands.js";
import { follow, unfollow } from "../core/fragments.js";
import { $, $$, on, onClick, page, press } from "../core/page.js";
import { pickedUnit } from "./picking.js";

const PACE_MS = 900;

const [panel, hint] = [$("#autopilot"), $("#autopilot-hint")];
// What it plays: `sides`, and if `turn` is set the turn of one `unit` besides. Null while it is off.
let job = null;
let timer;

function show(status, words) {
  panel.dataset.status = status;
  hint.textContent = words ?? "";
  showSides();
}

function showSides() {
  for (const button of $$("[data-pilots]")) press(button, Boolean(job?.sides.includes(button.dataset.pilots)));
}

function stop() {
  job = null;
  clearTimeout(timer);
  show("off");
}

// Changes what it plays, and keeps the rest.
function assign(changes) {
  const { sides = [], turn = false, unit = "" } = { ...job, ...changes };
  stop();
  if (!sides.length && !turn) return;
  job = { sides, turn, unit, picked: pickedUnit(), since: page.revision, hasNews: false };
  show("playing");
  step();
}

function stepSoon() {
  clearTimeout(timer);
  timer = setTimeout(step, PACE_MS);
}

async function step() {
  const mine = job;
  mine.hasNews = false;
  const { sides, turn, unit, picked, since } = mine;
  const fields = { sides: sides.join(" "), turn, unit, picked, since, hinted: Boolean(hint.textContent) };
  const answer = await send(fields, { path: "autopilot/step/", near: panel, quietly: true });
  if (job !== mine) return;
  if (!answer || answer.status === "done") return stop();
  Object.assign(mine, { unit: answer.unit, turn: Boolean(answer.unit) });
  show(answer.status === "played" ? "playing" : "waiting", answer.hint);
  if (answer.status === "played" || mine.hasNews) stepSoon();
}

on("changed", () => {
  if (!job) return;
  job.hasNews = true;
  if (panel.dataset.status === "waiting") stepSoon();
});

function followOrders() {
  if ($("#autopilot > details").open) return follow("autopilot/", { unit: pickedUnit() }, showSides);
  unfollow("autopilot/");
  for (const part of $$("#orders, #autopilot-orders")) part.replaceChildren();
}

$("#autopilot > details").addEventListener("toggle", followOrders);
on("picked", followOrders);
onClick("[data-pilots]", ({ dataset }) => {
  const sides = new Set(job?.sides);
  if (!sides.delete(dataset.pilots)) sides.add(dataset.pilots);
  assign({ sides: [...sides] });
});
$("#autopilot-turn").addEventListener("click", () => job?.turn || assign({ turn: true }));
$("#autopilot-stop").addEventListener("click", stop);
