// The select tool: picking things on the plan, and moving and reshaping them.

import { metres, toScreen } from "../camera.js";
import { send } from "../commands.js";
import { ARROWS } from "../gestures.js";
import { between, cellAt, cellSize, centre, corners, distance, lengthText, writePoints } from "../grid.js";
import { hideTip, showTip } from "../notices.js";
import { $, bus, latestOnly, letterOf, swapIn } from "../page.js";
import { level, pick } from "../picking.js";
import { area, box, dot, line, sketch } from "../sketch.js";
import { edgesOf, isSnapping, nearestOn, snapped, thingById, things } from "./things.js";

// Their ids go in a URL, which has a limit. Larger selections can still be moved and deleted.
const MOST_DESCRIBED = 1000;

let selected = [];
let idsBeforeCopy = null;

const loadProperties = latestOnly(swapIn);
const chosen = () => selected.map(thingById).filter(Boolean);
const grip = (at) => metres(at.touch ? 16 : 8);

function outline({ form, points }) {
  if (form === "spot") return dot(points[0], cellSize() * 0.65);
  return form === "area" ? area(points) : line(points);
}

// One area or line has a handle on each corner, and one on each edge that makes a new corner.
function handles() {
  const [thing, ...others] = chosen();
  if (others.length || !["area", "line"].includes(thing?.form)) return [];
  const onCorners = thing.points.map((point, index) => ({ thing, point, index }));
  const onEdges = edgesOf(thing).map(([a, b], index) => ({ thing, point: between(a, b, 0.5), index: index + 1, isNew: true }));
  return [...onCorners, ...onEdges];
}

function showSelection() {
  const dots = handles().map(({ point, isNew }) => dot(point, metres(isNew ? 3.5 : 5), isNew ? "handle middle" : "handle"));
  sketch(...chosen().map(outline), ...dots);
  hideTip();
}

function select(ids) {
  selected = ids;
  showSelection();
  loadProperties("properties/", { things: ids.length > MOST_DESCRIBED ? "" : ids.join(" ") });
}

// Thin things get a margin, and win over the areas they lie on unless a roof covers them.
function thingAt(at) {
  const under = at.target.closest("[data-thing]")?.dataset.thing;
  if (under && thingById(under).form === "spot") return under;
  for (const selector of at.target.closest(".roof") ? ["#openings > *"] : ["[data-form=span]", "[data-form=line]"]) {
    const spot = nearestOn(things(`:is(${selector})`), at.point);
    if (spot?.away < grip(at)) return spot.thing.id;
  }
  return under;
}

// A copy starts on top of its original, or under it: a drag takes the one that is selected.
function selectedAt(at) {
  if (thingById(thingAt(at))?.form !== "area") return undefined;
  const stack = document.elementsFromPoint(at.screen.x, at.screen.y).map((each) => each.closest("[data-thing]"));
  return stack.map((each) => each?.dataset.thing).find((id) => selected.includes(id));
}

const handleAt = (at) => handles().find(({ point }) => distance(point, at.point) < grip(at));

async function arrange(command, fields, near = toScreen(chosen()[0].points[0])) {
  if (!(await send({ command, things: selected.join(" "), ...fields }, { near }))) showSelection();
}

function reshaping({ thing, index, isNew }) {
  const reshaped = (at) => {
    const points = [...thing.points];
    points.splice(index, isNew ? 0 : 1, snapped(at));
    return points;
  };
  return {
    move(at) {
      const shape = { ...thing, points: reshaped(at) };
      const touching = edgesOf(shape).filter((edge) => edge.includes(shape.points[index]));
      sketch(outline(shape));
      showTip(touching.map((edge) => lengthText(distance(...edge))).join(" · "), at.screen);
    },
    drop: (at) => arrange("reshape-thing", { thing: thing.id, points: writePoints(reshaped(at)) }, at.screen),
  };
}

function shifting(start) {
  const offset = (at) => {
    const moved = [at.point[0] - start.point[0], at.point[1] - start.point[1]];
    if (!isSnapping(at)) return moved;
    const from = centre(cellAt(start.point));
    const whole = centre(cellAt([from[0] + moved[0], from[1] + moved[1]]));
    return [whole[0] - from[0], whole[1] - from[1]];
  };
  return {
    move(at) {
      const [dx, dy] = offset(at);
      sketch(...chosen().map((thing) => outline({ ...thing, points: thing.points.map(([x, y]) => [x + dx, y + dy]) })));
      showTip(lengthText(Math.hypot(dx, dy)), at.screen);
    },
    drop(at) {
      const [dx, dy] = offset(at);
      if (dx || dy) arrange("shift-things", { dx: dx.toFixed(3), dy: dy.toFixed(3) }, at.screen);
      else showSelection();
    },
  };
}

function boxing(start) {
  const within = (point, at) =>
    [0, 1].every((axis) => (point[axis] - start.point[axis]) * (point[axis] - at.point[axis]) <= 0);
  return {
    move: (at) => sketch(area(box(start.point, at.point))),
    drop(at) {
      const inside = things().filter(({ points }) => points.every((point) => within(point, at)));
      select([...new Set([...(at.shift ? selected : []), ...inside.map(({ id }) => id)])]);
    },
  };
}

function placing(unit) {
  return {
    move: (at) => sketch(area(corners(cellAt(at.point)))),
    drop(at) {
      showSelection();
      send({ command: "place", unit, ...cellAt(at.point), level: level() }, { near: at.screen });
    },
  };
}

export const selecting = {
  reset: () => select([]),

  tap(at) {
    const unit = at.target.closest("[data-unit]")?.dataset.unit;
    const handle = handleAt(at);
    const id = thingAt(at);
    if (unit) {
      location.hash = "play";
      pick(unit);
    } else if (at.shift && handle && !handle.isNew) {
      const points = handle.thing.points.filter((_, index) => index !== handle.index);
      arrange("reshape-thing", { thing: handle.thing.id, points: writePoints(points) }, at.screen);
    } else if (!at.shift) select(id ? [id] : []);
    else if (id) select(selected.includes(id) ? selected.filter((each) => each !== id) : [...selected, id]);
  },

  // Ground moves only once selected, so that a box can be dragged from anywhere on it.
  grab(at) {
    const unit = at.target.closest("[data-unit]")?.dataset.unit;
    const id = selectedAt(at) ?? thingAt(at);
    if (unit) return placing(unit);
    if (handleAt(at)) return reshaping(handleAt(at));
    const isGround = $(`[data-thing="${id}"]`)?.matches(".terrain, .zone");
    if (id && !isGround && !selected.includes(id)) select([id]);
    if (selected.includes(id)) return shifting(at);
    return at.touch ? null : boxing(at);
  },

  key(event) {
    const step = cellSize() * (event.altKey ? 0.1 : 1);
    const withControl = event.ctrlKey || event.metaKey;
    if (!chosen().length) return false;
    if (event.key === "Escape") select([]);
    else if (event.key === "Delete" || event.key === "Backspace") arrange("delete-things");
    else if (event.key in ARROWS) arrange("shift-things", { dx: ARROWS[event.key][0] * step, dy: ARROWS[event.key][1] * step });
    else if (letterOf(event) === "R" && !withControl) arrange("rotate-things", { degrees: event.shiftKey ? 15 : 90 });
    else if (letterOf(event) === "D" && withControl) {
      expectCopies();
      arrange("duplicate-things", { dx: step, dy: step });
    } else return false;
    return true;
  },
};

// The copies take over the selection when they arrive.
function expectCopies() {
  idsBeforeCopy = new Set(things().map(({ id }) => id));
}

document.addEventListener("submit", ({ target }) => target.dataset.command === "duplicate-things" && expectCopies());
bus.addEventListener("camera", () => selected.length && showSelection());
bus.addEventListener("changed", () => {
  const copies = idsBeforeCopy ? things().filter(({ id }) => !idsBeforeCopy.has(id)) : [];
  idsBeforeCopy = null;
  if (selected.length) select((copies.length ? copies : chosen()).map(({ id }) => id));
});
