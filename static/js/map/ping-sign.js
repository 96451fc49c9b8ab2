// A ping outside the view, or on another level, gets a sign at the map's edge, which points to it and leads there.

import { $, on } from "../core/page.js";
import { bringIntoView, isInView, toScreen } from "./camera.js";
import { clamp } from "./grid.js";
import { followLevel, isOnShow } from "./levels.js";
import { placeOf } from "./tokens.js";

const SHOWN_MS = 10000;
const MARGIN = 8;

const sign = $("#ping-sign");
let ping = null;
let revisited = null;
let timer;

const within = (value, least, most) => clamp(value, least + MARGIN, most - MARGIN);

const isSeen = (mark) => isInView(placeOf(mark)) && isOnShow(mark);

function placeSign() {
  if (ping && isSeen(ping)) ping = null;
  sign.hidden = !ping;
  if (!ping) return;
  const [stage, { x, y }] = [$(".stage").getBoundingClientRect(), toScreen(placeOf(ping))];
  const floor = $(".controls").getBoundingClientRect().top || stage.bottom;
  sign.style.left = `${within(x - sign.offsetWidth / 2, stage.left, stage.right - sign.offsetWidth)}px`;
  sign.style.top = `${within(y - sign.offsetHeight / 2, stage.top, floor - sign.offsetHeight)}px`;
  const bearing = Math.atan2(x - stage.left - stage.width / 2, stage.top + stage.height / 2 - y);
  sign.querySelector(".icon").style.rotate = `${bearing}rad`;
}

function pointTo(latest) {
  ping = latest;
  if (ping) sign.querySelector("b").textContent = ping.textContent;
  placeSign();
  clearTimeout(timer);
  if (ping) timer = setTimeout(pointTo, SHOWN_MS, null);
}

new MutationObserver((changes) => {
  const added = changes.flatMap(({ addedNodes }) => [...addedNodes]);
  const pings = added.filter((node) => node instanceof Element && node.matches(".ping"));
  const unseen = pings.filter((ping) => ping !== revisited && !isSeen(ping));
  if (unseen.length) pointTo(unseen.at(-1));
}).observe($("#pings"), { childList: true });

// The ping may have faded by now, so it is shown again.
sign.addEventListener("click", () => {
  revisited = ping;
  pointTo(null);
  followLevel(revisited.dataset.level);
  bringIntoView(placeOf(revisited));
  $("#pings").append(revisited);
});
on("camera", placeSign);
on("level", placeSign);
