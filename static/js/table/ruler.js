// The ruler: drag between two cells, or tap one and then the other.

import { hideTip, showTip } from "../core/notices.js";
import { $ } from "../core/page.js";
import { dropRequest, linesIn, load } from "../core/requests.js";
import { toScreen } from "../map/camera.js";
import { cellAt, centre, corners, writeCells } from "../map/grid.js";
import { asShown, levelOf } from "../map/levels.js";
import { area, sketch } from "../map/sketch.js";
import { anchorAt } from "../map/tokens.js";

const reading = $("#ruler-preview");
let start = null;
let end = null;
let isFixed = false;

// An end on a token is at that unit's level. A badge may overhang its unit's cell.
function endAt({ point, screen }) {
  const token = document.elementFromPoint(screen.x, screen.y)?.closest("[data-unit]");
  if (!token) return asShown(cellAt(point));
  return { ...(token.dataset.away ? anchorAt(token) : cellAt(point)), level: levelOf(token) };
}

async function stretchTo(at) {
  const next = endAt(at);
  if (JSON.stringify(next) === JSON.stringify(end)) return;
  end = next;
  if (!(await load(reading, { ends: writeCells([start, end]) })).ok) return;
  sketch(area(corners(start)), area(corners(end)));
  const kind = reading.querySelector("[data-refused]") ? "refused" : "";
  showTip(linesIn(reading).join(" · "), toScreen(centre(end)), kind);
}

function reset() {
  start = end = null;
  isFixed = false;
  dropRequest(reading);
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
