// Shows where a line of the log happened, while it is pointed at or has the focus.

import { $, $$, isShown, on } from "../core/page.js";
import { bringIntoView } from "./camera.js";
import { drawEffects } from "./effect-drawing.js";
import { effectOf } from "./effects.js";
import { followLevel } from "./levels.js";

const LINE = "#log > .line[tabindex]";

let shown = null;

function show(line) {
  if (!line && !shown) return;
  shown = line;
  drawEffects($("#recalled"), line ? [effectOf(line)] : [], true);
}

function visit({ target }) {
  const line = target.closest(LINE);
  if (line) {
    const { places, level } = effectOf(line);
    followLevel(level);
    bringIntoView(places.at(-1));
  }
  show(line);
}

on("pointerover", ({ target }) => show(target.closest(LINE)));
on("focusin", visit);
// Safari gives no focus to a tapped summary.
on("click", visit);
on("camera", () => show(shown));
// A finger leaves no pointer behind to move away, so news ends what it began.
on("changed", () => show(null));

$("#log").addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const lines = $$(LINE).filter(isShown);
  const next = step && lines[lines.indexOf(document.activeElement.closest(LINE)) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
});
