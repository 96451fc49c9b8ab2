// The ruler: drag between two cells, or tap one and then the other.

import { toScreen } from "../map/camera.js";
import { cellAt, centre, corners } from "../map/grid.js";
import { hideTip, showTip } from "../core/notices.js";
import { $, latestOnly } from "../core/page.js";
import { level } from "./picking.js";
import { area, sketch } from "../map/sketch.js";

let start = null;
let end = null;
let isFixed = false;

const askReading = latestOnly((text) => {
  const { ok, lines, drawing } = JSON.parse(text);
  $("#drawing").innerHTML = drawing;
  sketch(area(corners(start)), area(corners(end)));
  showTip(lines.join(" · "), toScreen(centre(end)), ok ? "" : "refused");
});

// An end on a token is at that unit's level.
function endAt({ point, screen }) {
  const token = document.elementFromPoint(screen.x, screen.y)?.closest("[data-unit]");
  return { ...cellAt(point), level: token?.dataset.level ?? level() };
}

function stretchTo(at) {
  const next = endAt(at);
  if (JSON.stringify(next) === JSON.stringify(end)) return;
  end = next;
  askReading("ruler/", { ends: [start, end].map((each) => `${each.col},${each.row},${each.level}`).join(" ") });
}

function reset() {
  start = end = null;
  isFixed = false;
  askReading(null);
  $("#drawing").replaceChildren();
  sketch();
  hideTip();
}

function begin(at) {
  reset();
  start = endAt(at);
  sketch(area(corners(start)));
}

function finish(at) {
  stretchTo(at);
  isFixed = true;
}

export const measuring = {
  reset,
  hover: (at) => start && !isFixed && stretchTo(at),
  tap: (at) => (start && !isFixed ? finish(at) : begin(at)),
  grab(at) {
    begin(at);
    return { move: stretchTo, drop: finish };
  },
  key(event) {
    if (event.key === "Escape") $("#ruler").click();
    return event.key === "Escape";
  },
};
