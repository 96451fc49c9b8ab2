// The tip that follows the pointer, and the refusal that appears where someone acted.

import { $, intercept, letterOf, on } from "./page.js";
import { guide } from "./speech.js";

const MARGIN = 8;
const REACH = 40;
const SHOWN_MS = 9000;
let timer;

// `near` is an element, or a point on the screen. The box keeps below the offline banner.
function placeNear(box, near, above = false) {
  const spot = near instanceof Element ? near.getBoundingClientRect() : new DOMRect(near.x, near.y - 22, 0, 44);
  box.hidden = false;
  const { width, height } = box.getBoundingClientRect();
  const floor = near instanceof Element ? innerHeight : $(".controls").getBoundingClientRect().top;
  const ceiling = ($(".offline-note")?.getBoundingClientRect().bottom ?? 0) + MARGIN;
  const below = spot.bottom + MARGIN;
  const over = spot.top - MARGIN - height;
  const top = below + height >= floor || (above && over > $("#map").getBoundingClientRect().top) ? over : below;
  const left = spot.left + spot.width / 2 - width / 2;
  box.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`;
  box.style.top = `${Math.max(ceiling, Math.min(top, innerHeight - height - MARGIN))}px`;
}

function touchesRefusal({ left, top, right, bottom }, margin = 0) {
  const box = $("#refusal").getBoundingClientRect();
  const gap = Math.max(box.left - right, left - box.right, box.top - bottom, top - box.bottom);
  return !$("#refusal").hidden && gap < margin;
}

// It takes the other side of its point when a refusal is in the way.
export function showTip(text, near, kind = "", above = false) {
  const tip = $("#tip");
  $("#tip-text").textContent = text;
  guide(text);
  tip.dataset.kind = kind;
  placeNear(tip, near, above);
  if (touchesRefusal(tip.getBoundingClientRect())) placeNear(tip, near, !above);
}

// Whether a pointer there may be on its way to the refusal's button.
export const isNearOverrule = ({ x, y }) => !$("#overrule").hidden && touchesRefusal(new DOMRect(x, y), REACH);

export function hideTip() {
  $("#tip")?.toggleAttribute("hidden", true);
}

export function showRefusal(text, near, { kind = "refusal", overrule = null } = {}) {
  hideTip();
  $("#refusal").dataset.kind = kind;
  $("#refusal-text").textContent = text;
  $("#overrule").hidden = !overrule;
  $("#overrule").onclick = overrule;
  placeNear($("#refusal"), near);
  clearTimeout(timer);
  if (!overrule) timer = setTimeout(hideRefusal, SHOWN_MS);
}

export function hideRefusal() {
  $("#refusal").hidden = true;
}

on("pointerdown", (event) => event.target.closest("#refusal") || hideRefusal());
// It stays for the keys that lead to its button.
intercept("keydown", (event) => {
  const leadsThere =
    ["TAB", "SHIFT", "A"].includes(letterOf(event)) || (event.key !== "Escape" && event.target.closest("#refusal"));
  if ($("#overrule").hidden || !leadsThere) hideRefusal();
});
