// The GM's panels and toolbox.

import { follow, unfollow } from "../core/fragments.js";
import { $, $$, emit, isTyping, letterOf, mark, on, page, press } from "../core/page.js";
import "../core/search.js";
import { useTool } from "../map/gestures.js";
import { GROUND, hasFloors, levelInView } from "../map/levels.js";
import { drawingTool } from "./drawing-tools.js";
import "./picture.js";
import { revealTool } from "./reveal-tools.js";
import { selecting } from "./select-tool.js";

const FORMS_BY_TAB = { draw: "tools/", settings: "settings/" };

const buttons = $$(".toolbox button");
let current = buttons[0];

const markTool = () => mark("data-picked", ".tool-form", ({ id }) => id === `tool-${current.dataset.tool}`);

function followForms() {
  for (const [tab, route] of Object.entries(FORMS_BY_TAB)) {
    if (tab === page.tab) follow(route, {}, markTool);
    else unfollow(route);
  }
}

export function useCurrentTool() {
  const { tool, gesture } = current.dataset;
  for (const button of buttons) press(button, button === current);
  markTool();
  if (gesture === "brush") useTool(tool, revealTool(tool));
  else useTool(tool, gesture === "select" ? selecting : drawingTool(tool, gesture));
}

export function showTab() {
  const tabs = $$(".tabs a");
  const shown = tabs.find((tab) => tab.hash === location.hash) ?? tabs[0];
  for (const tab of tabs) tab.toggleAttribute("aria-current", false);
  shown.setAttribute("aria-current", "page");
  page.tab = shown.hash.slice(1);
  followForms();
  emit("tool");
}

function takeUp(button) {
  current = button;
  emit("tool");
  $("#map").focus({ preventScroll: true });
}

for (const button of buttons) button.addEventListener("click", () => takeUp(button));
$("#snap").addEventListener("click", () => press($("#snap")));
addEventListener("hashchange", showTab);
on("level", () => $("#tool-forms").toggleAttribute("data-off-ground", hasFloors() && levelInView() !== GROUND));

on("keydown", (event) => {
  if (isTyping() || event.defaultPrevented) return;
  const key = letterOf(event);
  if (event.ctrlKey || event.metaKey) {
    if (key !== "Z" && key !== "Y") return;
    event.preventDefault();
    $(`[data-send="${key === "Y" || event.shiftKey ? "redo" : "undo"}"]`).click();
  } else if (page.tab === "draw") {
    const button = key === "ESCAPE" ? buttons[0] : buttons.find(({ dataset }) => dataset.key === key);
    if (button?.offsetParent) takeUp(button);
  }
});
