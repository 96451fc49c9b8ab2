// Which unit this browser has picked, with its card and its reach.

import { follow, unfollow } from "../core/fragments.js";
import { $, $$, emit, mark, on, onClick, page, press } from "../core/page.js";
import { guide } from "../core/speech.js";
import { GROUND, hasFloors, levelInView, ROOF, showLevel } from "../map/levels.js";
import { showToken } from "../map/tokens.js";

let picked = "";
// The unit that the view last followed, with its level.
let followed = "";
let wasToAct = [];
// The picked unit has had a turn since it was picked, though questions or other turns may have come between.
let hadTurn = false;
// Resolves when the card of the unit picked last is on the page.
export let cardShown = null;
let onCardShown;

export const pickedUnit = () => picked;
export const tokenOf = (id) => $(`[data-unit="${id}"]`);
const standOf = (token) => (token ? `${token.dataset.unit} ${token.dataset.level}` : "");
export const listed = (name) => $("#call-text").dataset[name].split(" ").filter(Boolean);

const unitToFollow = () => tokenOf(picked) ?? (hasFloors() ? $(".token.acting") : null);

// The view follows the picked unit up and down, or else the one acting. In between it is the viewer's.
function followUnit() {
  const token = unitToFollow();
  const stand = standOf(token);
  if (stand !== followed && page.tab !== "draw" && (token || !hasFloors()))
    showLevel(Number(token?.dataset.level ?? GROUND));
  followed = stand;
}

function markPicked() {
  mark("data-picked", "[data-unit], #queue [data-pick]", ({ dataset }) => (dataset.unit ?? dataset.pick) === picked);
}

function showCard() {
  cardShown ??= new Promise((resolve) => (onCardShown = resolve));
  if (picked) return follow("card/", { unit: picked }, readCard);
  for (const part of $$("#card, #turn, #reach, #roof-reach, #storey-reach")) part.replaceChildren();
  readCard();
}

function readCard() {
  const card = $("#card > div");
  if (!card) {
    picked = "";
    unfollow("card/");
  }
  page.canMove = String(Boolean(card?.matches("[data-can-move]")));
  markPicked();
  cardShown = null;
  onCardShown();
  emit("card");
}

export function pick(id, { keepsLevel = false } = {}) {
  if (id !== picked) hadTurn = false;
  picked = id;
  if (hasFloors()) followed = keepsLevel || !id ? standOf(unitToFollow()) : "";
  followUnit();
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
  followUnit();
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
$("#level").addEventListener("click", () => showLevel(levelInView() === ROOF ? GROUND : ROOF));
on("level", () => {
  press($("#level"), levelInView() === ROOF);
  if (hasFloors()) guide($("#levels [aria-pressed=true]").getAttribute("aria-label"));
});
