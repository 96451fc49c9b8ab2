// The view for a TV or a stream: the map alone, following the action. It is on while the address ends in #tv.

import { $, on } from "../core/page.js";
import { fit, glideTo } from "../map/camera.js";
import { placeOf } from "../map/tokens.js";

const CELLS_ACROSS = 36;
const STIRRED_MS = 2500;

const isOn = () => location.hash === "#tv";
let stillness;

function follow() {
  const mover = $("#log > :first-child")?.dataset.mover;
  const token = $(`[data-unit="${mover}"]`) ?? $(".token.acting");
  if (isOn() && token) glideTo(placeOf(token), CELLS_ACROSS);
}

function show() {
  document.body.classList.toggle("tv", isOn());
  fit();
  follow();
}

// A browser grants the full screen only to a click, and may refuse even then.
$('a[href="#tv"]').addEventListener("click", () => document.documentElement.requestFullscreen?.().catch(() => {}));
$("#leave-tv").addEventListener("click", () => document.fullscreenElement && document.exitFullscreen());
addEventListener("hashchange", show);
addEventListener("resize", follow);
on("changed", follow);
for (const stir of ["pointermove", "pointerdown"]) {
  addEventListener(stir, () => {
    document.body.classList.add("stirred");
    clearTimeout(stillness);
    stillness = setTimeout(() => document.body.classList.remove("stirred"), STIRRED_MS);
  });
}
if (isOn()) show();
