// Which unit this browser has picked, with its card and its reach.

import { follow, unfollow } from "../core/fragments.js";
import { $, $$, emit, isPressed, mark, on, onClick, page, press } from "../core/page.js";
import { showToken } from "../map/tokens.js";

let picked = "";
let pickedLevel = null;
let wasToAct = [];
// The picked unit has had a turn since it was picked, though questions or other turns may have come between.
let hadTurn = false;
// Resolves when the card of the unit picked last is on the page.
export let cardShown = null;
let onCardShown;

export const pickedUnit = () => picked;
export const tokenOf = (id) => $(`[data-unit="${id}"]`);
export const listed = (name) => $("#call-text").dataset[name].split(" ").filter(Boolean);
export const level = () => Number(isPressed($("#level")));

export function setLevel(onTop) {
  press($("#level"), onTop);
  $("#map").dataset.level = String(level());
  emit("aim");
}

function markPicked() {
  mark("data-picked", "[data-unit], #queue [data-pick]", ({ dataset }) => (dataset.unit ?? dataset.pick) === picked);
}

function showCard() {
  cardShown ??= new Promise((resolve) => (onCardShown = resolve));
  if (picked) return follow("card/", { unit: picked }, readCard);
  for (const part of $$("#card, #turn, #reach, #roof-reach")) part.replaceChildren();
  readCard();
}

function readCard() {
  const card = $("#card > div");
  if (!card) {
    picked = "";
    unfollow("card/");
  }
  page.canMove = String(Boolean(card?.matches("[data-can-move]")));
  // The choice of level follows the unit up and down ladders, and is otherwise the viewer's.
  const unitLevel = card?.dataset.level ?? "0";
  if (unitLevel !== pickedLevel) setLevel(unitLevel === "1");
  pickedLevel = unitLevel;
  markPicked();
  cardShown = null;
  onCardShown();
  emit("card");
}

export function pick(id) {
  if (id !== picked) [pickedLevel, hadTurn] = [null, false];
  picked = id;
  markPicked();
  emit("picked");
  showCard();
}

export function pickAndShow(id) {
  pick(id);
  showToken(tokenOf(id));
}

// A new turn picks up its unit, unless the viewer is busy with another.
export function followTurn() {
  const toAct = listed("toAct");
  hadTurn ||= wasToAct.includes(picked);
  const isFree = !picked || (hadTurn && !document.activeElement.matches("#card :is(input, select)"));
  const isOwn =
    tokenOf(picked)?.dataset.side === $("#call-text").dataset.side && !$("#card details[open]:not(.target, .target *)");
  const isNew = toAct.length && toAct.join() !== wasToAct.join();
  if (isNew && (isFree || isOwn)) pickAndShow(toAct.includes(picked) ? picked : toAct[0]);
  wasToAct = toAct;
  markPicked();

  const row = $("#queue .acting");
  const queue = $("#queue");
  if (row && !queue.matches(":hover")) queue.scrollTop = row.offsetTop - queue.clientHeight / 3;
}

on("changed", followTurn);
onClick("[data-pick]", (button, event) => {
  pickAndShow(button.dataset.pick);
  if (event.detail === 0) $("#map").focus(); // Picked by keyboard, so the arrow keys come next.
});
$("#level").addEventListener("click", () => setLevel(!level()));
setLevel(false);
