// The select tool: picking things on the plan, and moving and reshaping them.

import { fieldsOf, send } from "../core/commands.js";
import { follow, unfollow } from "../core/fragments.js";
import { hideTip, showTip } from "../core/notices.js";
import { $, letterOf, on } from "../core/page.js";
import { metres, toScreen } from "../map/camera.js";
import { ARROWS } from "../map/gestures.js";
import {
  between,
  cellAt,
  cellSize,
  centre,
  distance,
  lengthText,
  nearest,
  offsetBetween,
  shifted,
  stepFrom,
  writePoints,
} from "../map/grid.js";
import { asShown } from "../map/levels.js";
import { area, box, dot, line, sketch } from "../map/sketch.js";
import { anchorAt, outlineAt } from "../map/tokens.js";
import { pick } from "../table/picking.js";
import { cornersOf, grown, handlesOf } from "./objects.js";
import { movedSide, sidesOf } from "./sides.js";
import { allThings, edgesOf, isInView, isSnapping, nearestOn, snapped, thingById, things } from "./things.js";

// Their ids go in a message, which has a limit. Larger selections can still be moved and deleted.
const MAX_DESCRIBED = 1000;

let selected = [];
let idsBeforeCopy = null;

const chosen = () => selected.map(thingById).filter(Boolean);
const grip = (at) => metres(at.touch ? 16 : 8);

function outline({ form, points, frame }) {
  if (frame) return area(cornersOf({ ...frame, middle: points[0] }));
  if (form === "spot") return dot(points[0], cellSize() * 0.65);
  return form === "area" ? area(points) : line(points);
}

// One area or line has a handle on each corner, one on each edge that makes a new corner, and one on each side that
// can be moved whole. `reshaped` gives the thing's points when the handle is dragged to a point.
/** @returns {any[]} */
function handles() {
  const [thing, ...others] = chosen();
  if (thing?.frame && !others.length) return handlesOf(thing.frame).map((handle) => ({ ...handle, thing }));
  if (others.length || !["area", "line"].includes(thing?.form)) return [];
  const { points } = thing;
  const putting = (start, end) => (to) => [...points.slice(0, start), to, ...points.slice(end)];
  const sides = sidesOf(thing);
  const along = (edge) => (sides.some(({ index }) => index === edge) ? 0.25 : 0.5);
  return [
    ...points.map((point, index) => ({ kind: "corner", point, index, reshaped: putting(index, index + 1) })),
    ...sides.map((side) => ({
      kind: "side",
      point: between(...side.ends, 0.5),
      side,
      reshaped: (to) => movedSide(thing, side, to),
    })),
    ...edgesOf(thing).map(([a, b], edge) => ({
      kind: "new",
      point: between(a, b, along(edge)),
      reshaped: putting(edge + 1, edge + 1),
    })),
  ].map((handle) => ({ ...handle, thing }));
}

function handleMark({ kind, point }) {
  if (kind === "side" || kind === "size")
    return area(box(...[-1, 1].map((sign) => point.map((n) => n + sign * metres(4.5)))), "handle");
  return kind === "new" ? dot(point, metres(3.5), "handle middle") : dot(point, metres(5), "handle");
}

function showSelection() {
  sketch(...chosen().filter(isInView).map(outline), ...handles().map(handleMark));
  hideTip();
}

function select(ids) {
  selected = ids;
  showSelection();
  if (ids.length && ids.length <= MAX_DESCRIBED) return follow("properties/", { things: ids.join(" ") });
  unfollow("properties/");
  $("#properties").replaceChildren();
}

// Thin things get a margin, and win over the areas they lie on unless a roof covers them.
function thingAt(at) {
  const hit = thingById(at.target.closest("[data-thing]")?.dataset.thing);
  const under = hit && isInView(hit) ? hit.id : undefined;
  if (under && (hit.form === "spot" || hit.levels.length > 1)) return under;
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

function handleAt(at) {
  const away = ({ point }) => distance(point, at.point);
  const handle = nearest(handles(), away);
  return handle && away(handle) < grip(at) ? handle : undefined;
}

// A side is taken anywhere along it, but for where a door or something else stands on it.
function sideAt(at) {
  if (["span", "spot"].includes(thingById(thingAt(at))?.form)) return undefined;
  const isUnder = ({ side }) => nearestOn([{ points: side.ends }], at.point).away < grip(at) / 2;
  return handles().find((handle) => handle.side && isUnder(handle));
}

/** @param {number[]} offset */
const offsetFields = ([dx, dy]) => ({ dx: dx.toFixed(6), dy: dy.toFixed(6) });

async function arrange(command, fields, near = toScreen(chosen()[0].points[0])) {
  if (!(await send({ command, things: selected.join(" "), ...fields }, { near }))) showSelection();
}

const reshape = (thing, points, near) =>
  arrange("reshape-thing", { thing: thing.id, points: writePoints(points) }, near);

function reshaping({ thing, reshaped }) {
  const isMoved = (point) => !thing.points.includes(point);
  return {
    move(at) {
      const shape = { ...thing, points: reshaped(snapped(at)) };
      const stretched = edgesOf(shape).filter(([a, b]) => isMoved(a) !== isMoved(b));
      sketch(outline(shape));
      showTip(stretched.map((edge) => lengthText(distance(...edge))).join(" · "), at.screen);
    },
    drop: (at) => reshape(thing, reshaped(snapped(at)), at.screen),
  };
}

function framing({ thing, kind, framed }) {
  const frameAt = (at) => framed(at.point, isSnapping(at));
  return {
    move(at) {
      const frame = frameAt(at);
      const lengths = frame.size.map((cells) => lengthText(cells * cellSize()));
      sketch(area(cornersOf(frame)));
      showTip(kind === "turn" ? `${(frame.degrees + 360) % 360}°` : lengths.join(" × "), at.screen);
    },
    drop: (at) => reshape(thing, cornersOf(frameAt(at)), at.screen),
  };
}

function shifting(start) {
  const offset = (at) => {
    const moved = [at.point[0] - start.point[0], at.point[1] - start.point[1]];
    if (!isSnapping(at)) return moved;
    const from = cellAt(start.point);
    return offsetBetween(from, cellAt(shifted(centre(from), moved)));
  };
  return {
    move(at) {
      const [dx, dy] = offset(at);
      sketch(...chosen().map((thing) => outline({ ...thing, points: thing.points.map(([x, y]) => [x + dx, y + dy]) })));
      showTip(lengthText(Math.hypot(dx, dy)), at.screen);
    },
    drop(at) {
      if (offset(at).some(Boolean)) arrange("shift-things", offsetFields(offset(at)), at.screen);
      else showSelection();
    },
  };
}

// An arrow moves the selection or, with Shift, its rightmost or lowest side.
function nudge(direction, { altKey, shiftKey }) {
  const [thing, ...others] = chosen();
  if (shiftKey && thing.frame && !others.length)
    return reshape(thing, cornersOf(grown(thing.frame, direction, altKey ? 0.1 : 1)));
  const offset = altKey ? direction.map((step) => (step * cellSize()) / 10) : stepFrom(thing.points[0], direction);
  const axis = direction.findIndex(Boolean);
  const facing = handles().filter(({ side }) => shiftKey && side && Math.abs(side.normal[axis]) > 0.7);
  const handle = nearest(facing, ({ point }) => -point[axis]);
  if (handle) reshape(handle.thing, movedSide(handle.thing, handle.side, shifted(handle.point, offset)));
  else arrange("shift-things", offsetFields(offset));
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

function placing(token) {
  const anchor = (at) => anchorAt(token, at.point);
  return {
    move: (at) => sketch(area(outlineAt(token, anchor(at)))),
    drop(at) {
      showSelection();
      send({ command: "place", unit: token.dataset.unit, ...asShown(anchor(at)) }, { near: at.screen });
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
    } else if (at.shift && handle?.kind === "corner") {
      const points = handle.thing.points.filter((_, index) => index !== handle.index);
      reshape(handle.thing, points, at.screen);
    } else if (!at.shift) select(id ? [id] : []);
    else if (id) select(selected.includes(id) ? selected.filter((each) => each !== id) : [...selected, id]);
  },

  // Ground moves only once selected, so that a box can be dragged from anywhere on it.
  grab(at) {
    const token = at.target.closest("[data-unit]");
    const id = selectedAt(at) ?? thingAt(at);
    const handle = handleAt(at) ?? sideAt(at);
    if (handle?.framed) return framing(handle);
    if (token) return placing(token);
    if (handle) return reshaping(handle);
    const isGround = $(`[data-thing="${id}"]`)?.matches(".terrain, .zone");
    if (id && !isGround && !selected.includes(id)) select([id]);
    if (selected.includes(id)) return shifting(at);
    return at.touch ? null : boxing(at);
  },

  key(event) {
    const withControl = event.ctrlKey || event.metaKey;
    if (!chosen().length) return false;
    if (event.key === "Escape") select([]);
    else if (event.key === "Delete" || event.key === "Backspace") arrange("delete-things");
    else if (event.key in ARROWS) nudge(ARROWS[event.key], event);
    else if (letterOf(event) === "R" && !withControl) arrange("rotate-things", { degrees: event.shiftKey ? 15 : 90 });
    else if (letterOf(event) === "D" && withControl) {
      expectCopies();
      arrange("duplicate-things", offsetFields(copyOffset()));
    } else return false;
    return true;
  },
};

// As the panel's button has it, once the panel has caught up with the selection.
function copyOffset() {
  const offered = $("#properties [data-command=duplicate-things]");
  const { things: ids, dx, dy } = offered ? fieldsOf(offered) : {};
  return ids === selected.join(" ") ? [+dx, +dy] : offsetBetween({ col: 0, row: 0 }, { col: 1, row: 1 });
}

// The copies take over the selection when they arrive.
function expectCopies() {
  idsBeforeCopy = new Set(allThings().map(({ id }) => id));
}

on("submit", ({ target }) => target.dataset.command === "duplicate-things" && expectCopies());
on(
  "level",
  () =>
    selected.length &&
    select(
      chosen()
        .filter(isInView)
        .map(({ id }) => id),
    ),
);
on("camera", () => selected.length && showSelection());
on("changed", () => {
  const copies = idsBeforeCopy ? allThings().filter(({ id }) => !idsBeforeCopy.has(id)) : [];
  idsBeforeCopy = null;
  if (selected.length) select((copies.length ? copies : chosen()).map(({ id }) => id));
});
