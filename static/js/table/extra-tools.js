// The tools that are fetched only when someone first presses their buttons: Area, and the GM's Several.

import { $, $$, emit, intercept, isPressed, isTyping, on, onClick, page, press } from "../core/page.js";

const MODULES = { areas: () => import("./areas.js"), several: () => import("./several.js") };

// Its name, and a tool as map/gestures.js describes one, with `takeUp()` and `putAway()`.
export let extraTool = null;

export function putAway() {
  for (const button of $$("[data-takes-up]")) press(button, false);
  extraTool?.tool.putAway();
  extraTool = null;
}

function backToPlay() {
  putAway();
  emit("tool");
}

onClick("[data-takes-up]", async (button, { detail }) => {
  const [name, wasPressed] = [button.dataset.takesUp, isPressed(button)];
  const { tool } = await MODULES[name]();
  putAway();
  if (!wasPressed) {
    press($("#ping"), false);
    press(button, true);
    extraTool = { name, tool };
  }
  emit("tool");
  if (!wasPressed) tool.takeUp();
  if (detail === 0) $("#map").focus();
});

onClick("[data-put-away]", backToPlay);
on("keydown", ({ key }) => key === "Escape" && extraTool && !isTyping() && backToPlay());
onClick("[data-pick-acting]", async () => (await MODULES.several()).takeUpActing());

// With Ctrl or Command held, a click on a unit adds it to those that the GM has picked.
intercept("pointerdown", async (event) => {
  const token = (event.ctrlKey || event.metaKey) && event.target.closest("#units [data-unit]");
  if (!token || extraTool || page.role !== "gm" || page.tab === "draw") return;
  event.stopPropagation();
  (await MODULES.several()).takeUpWith([token.dataset.unit]);
});
