// What can be done to another unit, shown beside it on the map.
//
// The actions are a part of the picked unit's card, so opening them asks the server nothing, and pushes keep them fresh.

import { heldFragment } from "../core/fragments.js";
import { $, $$, intercept, mark, on, onClick } from "../core/page.js";
import { metres, toScreen } from "../map/camera.js";
import { placeOf, showToken, widthOf } from "../map/tokens.js";
import { listed, pickedUnit, tokenOf } from "./picking.js";

const GAP_PIXELS = 8;
const CONTROLS_PIXELS = 64;
// Where a raised panel leaves less of the map than this, they lie over the panel.
const LEAST_HEIGHT_PIXELS = 150;
// A mouse opens them by resting on the unit, and has a moment to cross the gap to them.
const REST_MS = 250;
const CROSSING_MS = 300;

// Opened by a resting mouse, and so closed again when it leaves.
let isGlance = false;
let hovered;
let timer;

const actionsAgainst = (id) => $(`#card [data-target="${id}"]`);
const opened = () => $("#card .target[open]");
export const aimedUnit = () => (isGlance ? undefined : opened()?.dataset.target);

// On the far side from the picked unit, which leaves its way there clear. Failing that, wherever there is room.
function place() {
  const token = tokenOf(opened()?.dataset.target);
  if (!token) return;
  const [stage, { style }] = [$(".stage").getBoundingClientRect(), $("#card")];
  const { x, y } = toScreen(placeOf(token));
  const away = widthOf(token) / metres(1) / 2 + GAP_PIXELS;
  const [left, right, top] = [stage.left + GAP_PIXELS, stage.right - GAP_PIXELS, stage.top + GAP_PIXELS];
  const bottom = stage.bottom - CONTROLS_PIXELS;
  const menu = opened().querySelector(".beside");
  const width = menu.offsetWidth;
  const sides = [x + away, x - away - width].filter((each) => each >= left && each + width <= right);
  const side = placeOf(tokenOf(pickedUnit()) ?? token)[0] > placeOf(token)[0] ? sides.at(-1) : sides[0];
  const [above, below] = [y - away - top, bottom - y - away];
  const room = side === undefined ? Math.min(Math.max(above, below), bottom - top) : bottom - top;
  style.setProperty("--beside-room", `${Math.max(room, LEAST_HEIGHT_PIXELS)}px`);
  const height = menu.offsetHeight;
  const wanted = side === undefined ? (below > above ? y + away : y - away - height) : y - height / 2;
  style.setProperty("--beside-x", `${Math.max(left, Math.min(side ?? x - width / 2, right - width))}px`);
  style.setProperty("--beside-y", `${Math.max(top, Math.min(wanted, bottom - height))}px`);
}

// The buttons that another unit's card has against the target, under that unit's name.
function buttonsOf(unit, target) {
  const card = document.createElement("template");
  card.innerHTML = heldFragment("card/", { unit }) ?? "";
  const buttons = `[data-target="${target}"] form.offer:not(.inline):has(> button:enabled)`;
  const forms = [...card.content.querySelectorAll(buttons)];
  if (!forms.length) return [];
  for (const form of forms) form.removeAttribute("id");
  const [group, name] = [document.createElement("fieldset"), document.createElement("legend")];
  name.textContent = card.content.querySelector("h2 .name").textContent;
  group.append(name, ...forms);
  return [group];
}

// Where the viewer may choose among several units, any of them can be sent against the target without picking it.
function offerOthers() {
  const [others, toAct] = [opened()?.querySelector(".others"), listed("toAct")];
  if (!others) return;
  const units = toAct.includes(pickedUnit()) ? toAct.filter((id) => id !== pickedUnit()) : [];
  const groups = units.flatMap((unit) => buttonsOf(unit, opened().dataset.target));
  if (groups.map(({ outerHTML }) => outerHTML).join("") !== others.innerHTML) others.replaceChildren(...groups);
}

function refresh() {
  mark("data-aimed", "[data-unit]", ({ dataset }) => dataset.unit === opened()?.dataset.target);
  offerOthers();
  place();
}

function open(actions, asGlance) {
  clearTimeout(timer);
  isGlance = asGlance;
  for (const each of $$("#card .target")) each.open = each === actions;
  refresh();
}

// Opens the picked unit's actions against another, if it has any.
export function aimAt(id) {
  if (!actionsAgainst(id)) return false;
  showToken(tokenOf(id));
  open(actionsAgainst(id), false);
  return true;
}

// Says whether there were any to close that the viewer had chosen to open.
export function stopTargeting() {
  const wasChosen = Boolean(aimedUnit());
  if (opened()) open(null, false);
  clearTimeout(timer);
  return wasChosen;
}

// The mouse is over this unit, or over none.
export function glanceAt(id) {
  if (id === hovered) return;
  hovered = id;
  clearTimeout(timer);
  const show = () => aimedUnit() || $(".beside:hover") || open(actionsAgainst(id), true);
  if (actionsAgainst(id) || opened()) timer = setTimeout(show, id ? REST_MS : CROSSING_MS);
}

on("card", refresh);
on("held", () => opened() && refresh());
on("camera", place);
on("changed", place);
on("picked", stopTargeting);
on("tool", stopTargeting);
on("htmx:finally:swap", place);
on("done", ({ target }) => target.closest(".target") && stopTargeting());
intercept("toggle", ({ target }) => target.closest(".target") && refresh());
intercept("pointerdown", ({ target }) => (isGlance &&= !target.closest(".beside")));
intercept("pointerleave", ({ target }) => {
  if (!target.matches?.(".beside")) return;
  hovered = null;
  glanceAt(undefined);
});
onClick("#card .target > summary", (summary, event) => {
  event.preventDefault();
  const { target } = summary.closest(".target").dataset;
  if (target === aimedUnit()) stopTargeting();
  else aimAt(target);
});
onClick(".beside .close", () => {
  stopTargeting();
  $("#map").focus();
});
