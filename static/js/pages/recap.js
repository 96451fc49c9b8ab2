// The recap: cuts from one of a battle's main moments to the next. One that a TV was sent to goes back to the TV view.

import { delay } from "../core/once.js";
import { $, emit, isPressed, on, page, press, url } from "../core/page.js";
import { fit, glideTo } from "../map/camera.js";
import { played } from "../map/effects.js";
import { followLevel } from "../map/levels.js";
import "../map/names.js";
import "../map/status.js";

const WHOLE_MS = 56000;
const LONGEST_MOMENT_MS = 5000;
const CUT_MS = 500;
const OPENING_MS = 2000;
const CLOSING_MS = 6000;

const moments = page.moments.trim().split(" ");
const momentMs = Math.min(LONGEST_MOMENT_MS, WHOLE_MS / moments.length);
const [playButton, bar] = [$("#play"), $("#moment")];
let shown = page.revision;
let isRunning = false;

async function show(at, { isCut = false } = {}) {
  if (at === shown) return;
  const reply = await fetch(url("replay/step/", { at, from: shown, view: page.view }));
  if (!reply.ok) return location.reload();
  await htmx.swap({ sourceElement: document.body, target: document.body, swap: "none", text: await reply.text() });
  shown = at;
  if (isCut) emit("cut");
  emit("changed");
}

async function playMoment(moment) {
  const [since, until] = moment.split(",");
  const lasting = delay(momentMs);
  await show(since, { isCut: true });
  if (since === until) return;
  await delay(CUT_MS);
  await show(until);
  await Promise.all([played(), lasting]);
}

async function playOn() {
  if (isRunning) return;
  isRunning = true;
  if (bar.value === bar.max) bar.value = 0;
  try {
    while (isPressed(playButton) && bar.value < bar.max) {
      await playMoment(moments[bar.value]);
      bar.value += 1;
    }
  } finally {
    isRunning = false;
    press(playButton, false);
  }
  if (bar.value < bar.max) return;
  fit();
  if (location.hash === "#tv") setTimeout(() => isRunning || location.replace(`${$("#back").href}#tv`), CLOSING_MS);
}

on("effect", ({ detail: { places, level } }) => {
  if (!places.length) return;
  followLevel(level);
  const top = $(".bar").getBoundingClientRect().bottom;
  glideTo(places, new DOMRect(0, top, innerWidth, 0.9 * innerHeight - top));
});
playButton.addEventListener("click", () => {
  press(playButton);
  if (isPressed(playButton)) playOn();
});
fit();
setTimeout(playOn, OPENING_MS);
