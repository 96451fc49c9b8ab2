// The GM's tool for several units: pick them, and then a cell to move them to together.

import { send } from "../core/commands.js";
import { follow, unfollow } from "../core/fragments.js";
import { $, $$, intercept, mark, on } from "../core/page.js";
import { toScreen } from "../map/camera.js";
import { cellAt, centre, corners, encloses } from "../map/grid.js";
import { asShown } from "../map/levels.js";
import { area, box, sketch } from "../map/sketch.js";
import { anchorAt, placeOf } from "../map/tokens.js";
import { listed, pick, pickedUnit, tokenOf } from "./picking.js";

const button = $("#pick-several");
const picked = new Set();
let isInHand = false;
// The cell that a finger has touched once.
let touched = "";

function markPicked() {
  mark("data-among", "[data-unit], #queue [data-pick]", ({ dataset }) => picked.has(dataset.unit ?? dataset.pick));
}

function show() {
  markPicked();
  follow("several/", { units: [...picked].join(" ") });
}

function toggle(id) {
  if (!picked.delete(id)) picked.add(id);
  show();
}

function moveTo(at) {
  const cell = asShown(cellAt(at.point));
  const isConfirmed = !at.touch || touched === JSON.stringify(cell);
  touched = isConfirmed ? "" : JSON.stringify(cell);
  sketch(...(isConfirmed ? [] : [area(corners(cell))]));
  if (!isConfirmed || !picked.size) return;
  const [fields, near] = [{ units: [...picked].join(" "), ...cell }, toScreen(centre(cell))];
  const place = () => send({ ...fields, command: "place-together" }, { near });
  if (at.alt) place();
  else send({ ...fields, command: "move-together" }, { near, overrule: place });
}

// Takes the tool up with these units picked.
export function takeUpWith(ids) {
  for (const id of ids) picked.add(id);
  if (isInHand) show();
  else button.click();
}

export const tool = {
  takeUp() {
    isInHand = true;
    if (tokenOf(pickedUnit())) picked.add(pickedUnit());
    pick("");
    show();
  },
  reset() {
    sketch();
    touched = "";
  },
  putAway() {
    isInHand = false;
    picked.clear();
    markPicked();
    unfollow("several/");
    $("#several").replaceChildren();
  },
  leave: () => sketch(),
  hover: (at) => sketch(...(picked.size && !at.target.closest("[data-unit]") ? [area(corners(cellAt(at.point)))] : [])),
  tap(at) {
    const token = at.target.closest("[data-unit]");
    if (token) toggle(token.dataset.unit);
    else moveTo(at);
  },
  // A finger pans the map instead.
  grab(start) {
    if (start.touch) return null;
    if (picked.has(start.target.closest("[data-unit]")?.dataset.unit))
      return { move: (at) => sketch(area(corners(cellAt(at.point)))), drop: moveTo };
    return {
      move: (at) => sketch(area(box(start.point, at.point))),
      drop(at) {
        sketch();
        const inside = $$("#units > :not([data-away])").filter((each) =>
          encloses(box(start.point, at.point), placeOf(each)),
        );
        takeUpWith(inside.map(({ dataset }) => dataset.unit));
      },
    };
  },
  start: () => tokenOf([...picked][0]) && anchorAt(tokenOf([...picked][0])),
};

intercept("click", (event) => {
  const row = isInHand && event.target.closest("#queue [data-pick]");
  if (!row) return;
  event.stopPropagation();
  toggle(row.dataset.pick);
});

// A turn that passes to other units ends the matter, and leaves the next unit picked.
on("picked", () => isInHand && pickedUnit() && !picked.has(pickedUnit()) && button.click());
on("changed", markPicked);

export const takeUpActing = () => takeUpWith(listed("toAct"));
