// The replay: a scrubber and a play button over the same layers as the live table.

import { send } from "../core/commands.js";
import { fit } from "../map/camera.js";
import { played } from "../map/effects.js";
import "../map/gestures.js";
import { followLevel } from "../map/levels.js";
import "../map/recall.js";
import "../map/names.js";
import "../map/status.js";
import { $, $$, emit, intercept, isPressed, on, press, url } from "../core/page.js";
import { busy } from "../core/progress.js";
import { showToken } from "../map/tokens.js";

const STEP_MS = 1100;
// Safari throws if the address changes too often, as it would while scrubbing.
const ADDRESS_MS = 400;

const [scrubber, view, playButton] = [$("#scrubber"), $("#view"), $("#play")];
let shown = { at: scrubber.value, view: view.value };
/** @type {Promise<boolean | void>} */
let loading = Promise.resolve();
let timer;
let addressTimer;

// So that a reload, or a change of language, comes back to the same step.
const noteInAddress = () => history.replaceState(null, "", url("replay/", shown));

const followActing = () => followLevel($(".token.acting")?.dataset.level);

// Resolves to whether anything changed: a step that this viewpoint did not see changes nothing.
async function catchUp() {
  const wanted = { at: scrubber.value, view: view.value };
  if (wanted.at === shown.at && wanted.view === shown.view) return false;
  const reply = await fetch(url("replay/step/", wanted.view === shown.view ? { ...wanted, from: shown.at } : wanted));
  if (!reply.ok) return location.reload();
  const text = await reply.text();
  await htmx.swap({ sourceElement: document.body, target: document.body, swap: "none", text });
  shown = wanted;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(noteInAddress, ADDRESS_MS);
  emit("changed");
  $("#step").value = shown.at;
  for (const field of $$("[data-step]")) field.value = shown.at;
  showToken($(".token.acting"));
  if (!played()) followActing();
  return text !== "";
}

const show = () => (loading = busy(loading.then(catchUp)).catch(() => setPlaying(false)));

async function playOn() {
  if (scrubber.value === scrubber.max) return setPlaying(false);
  scrubber.stepUp();
  const changed = await show();
  const started = Date.now();
  await played();
  clearTimeout(timer);
  if (isPressed(playButton))
    timer = setTimeout(playOn, changed ? Math.max(STEP_MS / 2, started + STEP_MS - Date.now()) : 0);
}

function setPlaying(isOn) {
  press(playButton, isOn);
  clearTimeout(timer);
  if (!isOn) return;
  if (scrubber.value === scrubber.max) scrubber.value = scrubber.min;
  playOn();
}

on("effect", ({ detail }) => detail.places.length && followLevel(detail.level));
intercept("submit", noteInAddress);
playButton.addEventListener("click", () => setPlaying(!isPressed(playButton)));
scrubber.addEventListener("input", show);
view.addEventListener("change", show);
$("#rewind")?.addEventListener("click", async () => {
  if (await send({ command: "rewind", to: scrubber.value }, { near: $("#rewind") })) $("#back").click();
});
fit();
followActing();
