// Starts the table, and decides which tool is in hand.

import "./news.js";
import { openOn } from "../map/camera.js";
import "./cue.js";
import "./dialog.js";
import { $, isPressed, on, page, press } from "../core/page.js";
import { useTool } from "../map/gestures.js";
import "../map/names.js";
import { placeOf } from "../map/tokens.js";
import { extraTool, putAway } from "./extra-tools.js";
import { followTurn, listed, tokenOf } from "./picking.js";
import { goLive } from "./socket.js";
import "../map/ping-sign.js";
import "../map/recall.js";
import { playing } from "./play-tool.js";
import { measuring } from "./ruler.js";
import "./bottom-sheet.js";
import "./shortcuts.js";
import "../map/status.js";
import { isPinging, pinging } from "./chat.js";

const editor = page.role === "gm" ? await import("../editor/main.js") : null;

function takeUpTool() {
  if (isPressed($("#ruler")) || isPinging() || page.tab !== "play") putAway();
  if (extraTool) useTool(extraTool.name, extraTool.tool);
  else if (isPressed($("#ruler"))) useTool("ruler", measuring);
  else if (isPinging()) useTool("ping", pinging);
  else if (page.tab === "draw") editor.useCurrentTool();
  else useTool("play", playing);
}

$("#ruler").addEventListener("click", () => {
  press($("#ruler"));
  takeUpTool();
});

$("#roofs-toggle").addEventListener("click", () => {
  press($("#roofs-toggle"));
  $("#map").dataset.roofs = isPressed($("#roofs-toggle")) ? "shown" : "hidden";
});

$("#list").addEventListener("click", async () => (await import("./sightings.js")).openList());
$("#danger")?.addEventListener("click", async () => (await import("./danger.js")).toggle());

on("tool", () => {
  press($("#ruler"), false);
  takeUpTool();
});

editor?.showTab();
takeUpTool();
const focus =
  tokenOf(listed("toAct")[0]) ?? $(`[data-unit][data-side="${$("#call-text").dataset.side}"]`) ?? $(".token.acting");
openOn(focus && placeOf(focus));
followTurn();
goLive();
if (page.role === "gm") import("./autopilot.js");
if (page.role === "spectator") import("./tv.js");
else import("./portraits.js");
// A lone battle may become a campaign's first while it is open.
on("changed", () => $("#campaign-news") && import("./campaign.js"));
