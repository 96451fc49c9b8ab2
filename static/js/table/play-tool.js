// The tool for playing: pick a unit, see what a move would cost, and ask for it. The server decides everything.
//
// A route within the unit's reach came with its card, and is drawn at once. Any other is asked for.

import { fieldsOf, send } from "../core/commands.js";
import { hideRefusal, hideTip, isNearOverrule, showTip } from "../core/notices.js";
import { $, $$, on, page } from "../core/page.js";
import { dropRequest, linesIn, load } from "../core/requests.js";
import { metres, toScreen } from "../map/camera.js";
import { cursorAt, dropCursor } from "../map/cursor.js";
import { cellAt, cellSize, centre, distance, encloses, nearest, readPoints, shifted, writeCells } from "../map/grid.js";
import { asShown, hasFloors, levelName, levelOf, ROOF } from "../map/levels.js";
import { area, dot, sketch } from "../map/sketch.js";
import { anchorAt, middleAt, outlineAt, placeOf, setOff, widthOf } from "../map/tokens.js";
import { goToActions } from "./focus.js";
import { formPickingCell, preview, setField } from "./forms.js";
import { listed, pick, pickedUnit, tokenOf } from "./picking.js";
import { aimAt, aimedUnit, glanceAt, stopTargeting } from "./targets.js";
import { wayTo } from "./ways.js";

const FINGER_RADIUS_PIXELS = 22;
// Once the pointer has rested this long, the server is asked what more there is to say of a route, such as contact.
const REST_MS = 100;

const routePreview = $("#route-preview");
let aim = null;
let waypoints = [];
// Where a move was just refused. The refusal speaks for that cell until the pointer leaves it.
let refusedCell = null;
let restTimer;

const isSame = (a, b) => a && b && a.col === b.col && a.row === b.row && a.level === b.level;
const canMove = () => listed("movable").includes(pickedUnit());
// A unit that cannot move now is still worth asking for, to hear why: by its own side, and by the GM.
const isOurs = (token) => page.role === "gm" || token?.dataset.side === $("#call-text").dataset.side;
// With Alt held, the GM sets a unit down wherever it can stand.
const asksRuling = ({ alt }) => Boolean(alt) && page.role === "gm" && Boolean(pickedUnit());
const mover = () => tokenOf(formPickingCell()?.elements.unit?.value ?? pickedUnit());
const cellOf = (token) => ({ ...anchorAt(token), level: levelOf(token) });
const middleOf = (cell) => middleAt(mover(), centre(cell));
const body = (cell, kind = "") => area(outlineAt(mover(), cell), kind);

const order = ({ col, row, level }) => ({ unit: pickedUnit(), col, row, level, via: writeCells(waypoints) });
const waypointMarks = () => waypoints.map((each) => dot(middleOf(each), cellSize() / 5, "handle"));

// A large body is centred on a pointer. The keyboard's cursor is its anchor, so that each key is one step.
const cellUnder = ({ point, isCursor = false }) => ({
  ...(isCursor ? cellAt(point) : anchorAt(mover(), point)),
  level: asShown(cellAt(point)).level,
});

// Pointing at stairs on the unit's own level means their other end, if that is within reach.
function goalOf(at) {
  const cell = cellUnder(at);
  if (at.isCursor || !mover() || levelOf(mover()) !== cell.level) return cell;
  for (const { dataset } of $$(`.stairs[data-level="${cell.level}"]`)) {
    const [near, far] = readPoints(dataset.ends);
    if (distance(centre(cellAt(near)), centre(cellAt(at.point))) > 0.01) continue;
    const beyond = anchorsOver(cellAt(far), Number(dataset.toLevel)).find(knownWay);
    if (beyond) return beyond;
  }
  return cell;
}

// The anchors from which the mover would cover a cell.
function anchorsOver(cell, level) {
  const across = Math.round(widthOf(mover()) / cellSize());
  const shifts = Array.from({ length: 2 * across - 1 }, (_, index) => index - across + 1);
  const anchors = shifts.flatMap((cols) =>
    shifts.map((rows) => ({ col: cell.col + cols, row: cell.row + rows, level })),
  );
  return anchors.filter((anchor) => encloses(outlineAt(mover(), anchor), centre(cell)));
}

// The unit under a pointer. A cell next to the mover's own may lie within its body.
function unitUnder(at) {
  const token = at.target.closest("[data-unit]");
  if (!token || !(canMove() || formPickingCell())) return token;
  const isStep = token === mover() && !token.dataset.away && !isSame(cellUnder(at), cellOf(token));
  return isStep && (at.isCursor || widthOf(token) > 2.5 * cellSize()) ? null : token;
}

function knownWay(cell) {
  if (!canMove() || waypoints.length || formPickingCell() || aim?.isRuling) return null;
  return wayTo(tokenOf(pickedUnit()), cell);
}

function showRoute(words, ok) {
  sketch(...waypointMarks(), ...(ok ? [] : [body(aim, "refused")]));
  const token = tokenOf(pickedUnit());
  const goesUp = token && middleOf(aim)[1] < placeOf(token)[1]; // The tip keeps off the route.
  const toEdge = token ? (widthOf(token) - cellSize()) / 2 : 0;
  showTip(words, toScreen(shifted(middleOf(aim), [0, goesUp ? -toEdge : toEdge])), ok ? aim.by : "refused", goesUp);
}

async function askForRoute() {
  const form = formPickingCell();
  const { unit, ...where } = order(aim);
  const walk = { ...(form && fieldsOf(form)), command: form?.dataset.command ?? "move" };
  const fields = { unit, ...(aim.isRuling ? { command: "place" } : walk), ...where };
  if ($('#danger[aria-pressed="true"]')) Object.assign(fields, { danger: 1 });
  if (!(await load(routePreview, fields)).ok) return;
  aim.isAnswered = true;
  showRoute(linesIn(routePreview).join(" · "), !routePreview.querySelector("[data-refused]"));
}

function stopAsking() {
  clearTimeout(restTimer);
  dropRequest(routePreview);
}

function aimFor({ col, row, level }, by, isRuling = false) {
  aim = { col, row, level, by, isRuling };
  stopAsking();
  const way = knownWay(aim);
  if (way) {
    $("#drawing").replaceChildren(...way.legs, body(aim, "goal"));
    const where = aim.level !== levelOf(mover()) && levelName(aim.level);
    showRoute(where ? `${way.words} · ${where}` : way.words, true);
    restTimer = setTimeout(askForRoute, REST_MS);
  } else {
    sketch(...waypointMarks(), body(aim));
    askForRoute();
  }
}

function stopAiming() {
  const form = formPickingCell();
  if (!form) $("#drawing").replaceChildren();
  else if (aim) preview(form); // Its own route comes back in place of the one tried out.
  aim = null;
  stopAsking();
  sketch(...waypointMarks());
  hideTip();
}

function reset() {
  waypoints = [];
  dropCursor();
  stopAiming();
}

function addWaypoint(cell) {
  waypoints.push(cell);
  stopAiming();
}

// The points that the token can set off along before the server has answered, if they are known.
function pathTo(cell, token) {
  if (!canMove() || page.link !== "live") return null;
  if (page.phase === "deployment") return [placeOf(token), middleOf(cell)];
  const drawn = isSame(aim, cell) && aim.isAnswered ? $$("#drawing .route") : [];
  return drawn.length ? drawn.flatMap((leg) => readPoints(leg.getAttribute("points"))) : knownWay(cell)?.points;
}

async function move(cell) {
  const near = toScreen(centre(cell));
  const [fields, token] = [order(cell), tokenOf(pickedUnit())];
  const path = pathTo(cell, token);
  const overrule = page.role === "gm" && (() => send({ ...fields, command: "place" }, { near }));
  reset();
  const answer = send({ ...fields, command: "move" }, { near, overrule });
  const isGranted = answer.then((accepted) => accepted && !accepted.notice);
  if (path) setOff(token, path, isGranted);
  if (!(await answer)) refusedCell = cell;
}

function placeByRuling(cell) {
  const fields = { ...order(cell), command: "place" };
  reset();
  send(fields, { near: toScreen(centre(cell)) });
}

function choose(cell, { shift = false, touch = false, alt = false }) {
  const form = formPickingCell();
  if (asksRuling({ alt })) placeByRuling(cell);
  else if (shift) addWaypoint(cell);
  else if (form) {
    for (const [name, value] of Object.entries(order(cell))) if (name !== "unit") setField(form, name, value);
    reset();
    preview(form);
    if ($("#map").matches(":focus-visible")) form.querySelector(".primary").focus();
  } else if (touch && canMove() && !isSame(aim, cell)) aimFor(cell, "touch");
  else move(cell);
}

// While a form picks a cell, its own unit's token means staying put, and another's is its target.
function fillIn(token) {
  const form = formPickingCell();
  const id = token.dataset.unit;
  if (form?.querySelector(`[name="unit"][value="${id}"]`)) choose(cellOf(token), {});
  else if (form?.querySelector(`[name="target"] [value="${id}"]`)) {
    setField(form, "target", id);
    preview(form);
  } else return false;
  return true;
}

// A token is smaller than a finger, so a near miss counts, unless it could mean a move.
function tokenUnderFinger({ point }) {
  const away = (token) => distance(placeOf(token), point);
  const token = !canMove() && !formPickingCell() && nearest([...$("#units").children], away);
  return token && away(token) < metres(FINGER_RADIUS_PIXELS) && token;
}

// Picking a unit opens the actions against it. Tapping it again, or one that there are none against, opens its card.
function tapUnit(id, { isCursor }) {
  if ((id === aimedUnit() && !isCursor) || !aimAt(id)) return pick(id);
  stopAiming();
  if (isCursor) goToActions();
}

export const playing = {
  reset,

  leave() {
    stopAiming();
    glanceAt(undefined);
  },

  hover(at) {
    const [{ screen, isCursor }, cell] = [at, goalOf(at)];
    if ($("#refusal").hidden) refusedCell = null;
    if (isSame(refusedCell, cell)) return stopAiming();
    if (refusedCell && !isNearOverrule(screen)) hideRefusal();
    const token = unitUnder(at);
    if (isCursor) stopTargeting();
    else glanceAt(formPickingCell() ? undefined : token?.dataset.unit);
    if (aimedUnit() || !(canMove() || formPickingCell()) || (token && !(isCursor && levelOf(token) !== cell.level)))
      stopAiming();
    else if (!isSame(aim, cell)) aimFor(cell, isCursor && matchMedia("(pointer: coarse)").matches ? "touch" : "mouse");
  },

  tap(at) {
    const token = unitUnder(at) ?? (at.touch && tokenUnderFinger(at));
    const marker = at.target.closest("[data-marker]");
    if (token) {
      if (!fillIn(token)) tapUnit(token.dataset.unit, at);
    } else if (stopTargeting()) return;
    else if (marker && !canMove()) pick(marker.dataset.marker);
    else if (canMove() || formPickingCell() || (pickedUnit() && isOurs(tokenOf(pickedUnit())))) choose(goalOf(at), at);
    else pick("");
  },

  grab({ target }) {
    const token = target.closest("[data-unit]");
    if (!token || !(isOurs(token) || listed("movable").includes(token.dataset.unit))) return null;
    // It is dragged onto the level in view. One on a roof shows from the ground too, and stays on the roofs.
    const keepsLevel = hasFloors() && levelOf(token) !== ROOF;
    if (token.dataset.unit !== pickedUnit()) pick(token.dataset.unit, { keepsLevel });
    stopTargeting();
    const origin = cellOf(token);
    return {
      move({ point, alt }) {
        const cell = cellUnder({ point });
        if (isSame(cell, origin)) stopAiming();
        else if (!isSame(aim, cell) || aim.isRuling !== asksRuling({ alt })) aimFor(cell, "drag", asksRuling({ alt }));
      },
      drop({ point, alt }) {
        if (isSame(cellUnder({ point }), origin)) stopAiming();
        else choose(cellUnder({ point }), { alt });
      },
    };
  },

  start() {
    const token = mover() ?? $(".token.acting");
    return aim ?? waypoints.at(-1) ?? (token && anchorAt(token));
  },

  key({ key, shiftKey, altKey }) {
    if (key === "Escape" && stopTargeting()) $("#map").focus();
    else if (key === "Enter" && asksRuling({ alt: altKey }) && cursorAt()) placeByRuling(cellUnder(cursorAt()));
    else if (key === "Escape" && (aim || waypoints.length || cursorAt())) reset();
    else if (key === "Escape") pick("");
    else if (key === "Enter" && aim) choose(aim, { shift: shiftKey });
    else return false;
    return true;
  },
};

const aimAgain = () =>
  aim && (canMove() || formPickingCell() || aim.isRuling ? aimFor(aim, aim.by, aim.isRuling) : stopAiming());
on("card", aimAgain);
on("changed", () => canMove() || formPickingCell() || aimAgain());
on("level", () => {
  aim &&= { ...aim, ...asShown(aim) };
  if (!aim && cursorAt() && $("#map").dataset.tool === "play") playing.hover(cursorAt());
  else aimAgain();
});
on("picked", () => page.tab !== "draw" && reset());
on("done", ({ detail: form }) => form.matches("[data-picks-cell]") && $("#drawing").replaceChildren());
$("#confirm").addEventListener("click", () => choose(aim, {}));
$("#add-waypoint").addEventListener("click", () => addWaypoint(aim));
