// Starts the table, and decides which tool is in hand.

import "./attention.js";
import { openOn } from "./camera.js";
import "./cue.js";
import "./dialog.js";
import { useTool } from "./gestures.js";
import { placeOf } from "./glide.js";
import { goLive } from "./live.js";
import { $, bus, isPressed, page, press } from "./page.js";
import { followTurn, listed, tokenOf } from "./picking.js";
import "./ping-sign.js";
import { playing } from "./play.js";
import { measuring } from "./ruler.js";
import "./sheet.js";
import "./shortcuts.js";
import { isPinging, pinging } from "./talk.js";

const editor = page.role === "gm" ? await import("./editor/editor.js") : null;

function takeUpTool() {
  if (isPressed($("#ruler"))) useTool("ruler", measuring);
  else if (isPinging()) useTool("ping", pinging);
  else if (page.tab === "draw") useTool(...editor.currentTool());
  else useTool("play", playing);
}

$("#ruler").addEventListener("click", ({ currentTarget: button }) => {
  press(button, !isPressed(button));
  takeUpTool();
});

$("#roofs-toggle").addEventListener("click", ({ currentTarget: button }) => {
  press(button, !isPressed(button));
  $("#map").dataset.roofs = isPressed(button) ? "shown" : "hidden";
});

bus.addEventListener("tool", () => {
  press($("#ruler"), false);
  takeUpTool();
});

editor?.showTab();
takeUpTool();
const focus = tokenOf(listed("toAct")[0]) ?? $(`[data-unit][data-side="${$("#call-text").dataset.side}"]`) ?? $(".token.acting");
openOn(focus && placeOf(focus));
followTurn();
goLive();
if (page.role === "gm") import("./autopilot.js");
if (page.role === "spectator") import("./tv.js");
