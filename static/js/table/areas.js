// The Area tool: aim a shape on the map, see whom it would catch, and send its form. The server decides everything.

import { fieldsOf } from "../core/commands.js";
import { $, $$, on } from "../core/page.js";
import { dropRequest, linesIn, load } from "../core/requests.js";
import { guide } from "../core/speech.js";
import { cellAt, centre, distance, nearest, paper, snap, writePoints } from "../map/grid.js";
import { asShown, levelOf } from "../map/levels.js";
import { dot, sketch } from "../map/sketch.js";
import { anchorAt, placeOf } from "../map/tokens.js";
import { raise } from "./bottom-sheet.js";
import { pickedUnit, tokenOf } from "./picking.js";

// A corner is taken this far towards the pointer, so that on a wall it lies on the pointer's side.
const NUDGE_M = 0.003;

const panel = $("#area-panel");
const form = () => panel.querySelector("form");
const notes = () => panel.querySelector(".notes");
const hasDirection = () => ["cone", "line"].includes(form().elements.shape.value);
const putAway = () => $("#area").click();

// The spots picked so far, each a point and its level.
let spots = [];
let lastAsked = "";
const ticked = new Set();

const isAimed = () => spots.length === (hasDirection() ? 2 : 1);

// The middle of a token or a cell, or on squares a corner if that is nearer.
function spotAt({ point, screen, isCursor }) {
  const token = document.elementFromPoint(screen.x, screen.y)?.closest("[data-unit]:not([data-away])");
  if (token) return { point: placeOf(token), level: levelOf(token) };
  const cell = cellAt(point);
  const corner = snap(point).map((value, axis) => value + NUDGE_M * (point[axis] < value ? -1 : 1));
  const choices = isCursor || paper().kind === "hex" ? [centre(cell)] : [centre(cell), corner];
  return { point: nearest(choices, (each) => distance(each, point)), level: asShown(cell).level };
}

const withSpot = (at) => [...(isAimed() ? [] : spots), spotAt(at)];
const fieldsFor = (aim) => ({ points: writePoints(aim.map(({ point }) => point)), level: aim[0]?.level ?? "" });

// A form's boxes to tick are one for each unit that is caught.
function offerTicks(names) {
  const boxes = form().querySelector("fieldset");
  const labels = $$("#drawing [data-caught]").map(({ dataset: { caught } }, index) => {
    const label = Object.assign(document.createElement("label"), { className: "tick" });
    const box = { type: "checkbox", name: boxes?.name, value: caught, checked: ticked.has(caught) };
    label.append(Object.assign(document.createElement("input"), box), names[index]);
    return label;
  });
  const shown = [...(boxes?.querySelectorAll("label") ?? [])];
  if (labels.length !== shown.length || labels.some((label, index) => !label.isEqualNode(shown[index])))
    boxes?.replaceChildren(boxes.querySelector("legend"), ...labels);
}

function clearPreview() {
  lastAsked = "";
  dropRequest(notes());
  notes().replaceChildren();
  $("#drawing").replaceChildren();
  offerTicks([]);
}

async function preview(aim) {
  if (aim.length < (hasDirection() ? 2 : 1)) return clearPreview();
  const { shape, size_m } = fieldsOf(form());
  const fields = { command: "add-area", shape, size_m, ...fieldsFor(aim) };
  if (JSON.stringify(fields) === lastAsked) return;
  lastAsked = JSON.stringify(fields);
  if (!(await load(notes(), fields)).ok || !form()) return;
  offerTicks(linesIn(notes()));
  guide(linesIn(notes()).join(", "));
}

function show() {
  const { elements, dataset } = form();
  for (const [name, value] of Object.entries(fieldsFor(spots))) elements[name].value = value;
  if (elements.rounds) elements.rounds.disabled = !elements.kind.value;
  const first = hasDirection() ? "start" : "place";
  dataset.at = isAimed() ? "aimed" : spots.length ? "point" : first;
  sketch(...spots.slice(0, 1).map(({ point }) => dot(point, Number(paper().cell) / 6, "handle")));
  preview(spots);
}

function pickSpot(at) {
  if (!form()) return;
  spots = withSpot(at);
  show();
  if (isAimed() && !at.touch) (form().elements.damage ?? form().querySelector(".primary")).focus();
}

export const tool = {
  hover: (at) => form() && (!isAimed() || at.isCursor) && preview(withSpot(at)),
  leave: () => form() && preview(spots),
  tap: pickSpot,
  start: () => (spots[0] ? cellAt(spots[0].point) : tokenOf(pickedUnit()) && anchorAt(tokenOf(pickedUnit()))),
  takeUp: openForm,
  putAway() {
    dropRequest(panel);
    if (form()) clearPreview();
    panel.replaceChildren();
    sketch();
  },
};

async function openForm() {
  spots = [];
  ticked.clear();
  if (!(await load(panel)).ok) return;
  show();
  raise();
  panel.scrollIntoView({ block: "nearest" });
}

panel.addEventListener("input", ({ target }) => {
  const field = /** @type {PageElement} */ (target);
  if (field.type === "checkbox") return void ticked[field.checked ? "add" : "delete"](field.value);
  if (field.name === "shape" && !hasDirection()) spots = spots.slice(0, 1);
  show();
});
on("done", ({ target }) => panel.contains(target) && putAway());
on("changed", () => {
  lastAsked = "";
  if (form() && isAimed()) preview(spots);
});
