// Single keys for what is done every turn. templates/table/dialogs/keys.html lists them.

import { $, $$, intercept, isTyping, letterOf, on, page } from "../core/page.js";
import { guide } from "../core/speech.js";
import { fit } from "../map/camera.js";
import { endTurn } from "./end-turn.js";
import { goToActions } from "./focus.js";
import { cardShown, listed, pickAndShow, pickedUnit, tokenOf } from "./picking.js";
import { aimAt, aimedUnit } from "./targets.js";

const values = (selector, name) => $$(selector).map(({ dataset }) => dataset[name]);
const click = (selector) => () => $(selector)?.click();

function after(current, all, backwards) {
  const ring = backwards ? [...all].reverse() : all;
  return ring[(ring.indexOf(current) + 1) % ring.length];
}

// Among those whose turn it is. Failing them, among those that may move, or else all of the viewer's own.
function nextUnit({ shiftKey }) {
  const { side } = $("#call-text").dataset;
  const own = values(side ? `[data-unit][data-side="${side}"]` : "[data-unit]", "unit");
  const id = after(pickedUnit(), [listed("toAct"), listed("movable")].find((ids) => ids.length) ?? own, shiftKey);
  if (!tokenOf(id)) return;
  pickAndShow(id);
  $("#map").focus();
  guide(tokenOf(id).querySelector("title").textContent);
}

async function nextTarget({ shiftKey }) {
  await cardShown;
  const id = after(aimedUnit(), values("#card .target", "target"), shiftKey);
  if (aimAt(id)) $(`#card [data-target="${id}"] > summary`).focus();
}

const KEYS = {
  A: () => Promise.resolve(cardShown).then(goToActions),
  B: click("#area"),
  C: () => $("#chat input")?.focus(),
  D: click("#danger"),
  E: ({ shiftKey, repeat }) => shiftKey && !repeat && endTurn($("#call")),
  F: fit,
  G: click("#pick-several"),
  L: click("#list"),
  M: () => $("#map").focus(),
  N: nextUnit,
  O: click("#level"),
  P: click("#ping"),
  R: click("#ruler"),
  T: nextTarget,
};

const isSingleKey = (event) =>
  /^\S$/.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey && !isTyping();

on("keydown", (event) => {
  if (!isSingleKey(event)) return;
  // In the Draw tab the letters belong to the tools.
  const act = event.key === "?" ? click("#show-keys") : page.tab !== "draw" && KEYS[letterOf(event)];
  if (!act) return;
  event.preventDefault();
  act(event);
});

// Someone who dictates would set off single keys by accident.
const allowed = $("#letter-keys");
allowed.checked = localStorage.getItem("letter-keys") !== "false";
allowed.addEventListener("change", () => localStorage.setItem("letter-keys", String(allowed.checked)));
intercept("keydown", (event) => !allowed.checked && isSingleKey(event) && event.stopPropagation());

$("#show-keys").addEventListener("click", () => $("#keys").showModal());
