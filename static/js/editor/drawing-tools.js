// The tools that add things. Each gathers points on the map and sends them with its form.

import { fieldsOf, send } from "../core/commands.js";
import { hideTip, showTip } from "../core/notices.js";
import { $, intercept } from "../core/page.js";
import { metres } from "../map/camera.js";
import { between, cellAt, cellSize, centre, corners, distance, lengthText, writePoints } from "../map/grid.js";
import { asShown, GROUND, hasFloors, levelInView } from "../map/levels.js";
import { area, box, dot, line, sketch } from "../map/sketch.js";
import { cornersOf, onCells } from "./objects.js";
import { isSnapping, snapped, spanOnWall, wallAt } from "./things.js";
import { metresIn } from "./typed-lengths.js";

const CLOSING_PIXELS = 9;
// Where there are no floors, "On top" leaves these as they are.
const FROM_THE_GROUND = ["building", "ladder"];

const formOf = (tool) => $(`#tool-${tool} > form, #tool-${tool} details[open] > form`) ?? $(`#tool-${tool} form`);

const numberIn = (tool, name) => parseFloat(formOf(tool)?.elements[name].value.replace(",", "."));

function clear() {
  sketch();
  hideTip();
}

async function submit(tool, fields, at) {
  const form = formOf(tool);
  clear();
  const command = form.dataset.toolCommand;
  const level = !hasFloors() && FROM_THE_GROUND.includes(tool) ? GROUND : levelInView();
  const typed = level !== GROUND && form.matches(".off-ground + form") ? {} : fieldsOf(form);
  const done = await send({ ...typed, level, ...fields, command }, { near: at.screen, form });
  if (done && tool === "building") form.querySelector("[name=name]").value = "";
  return done;
}

// Drag a rectangle or a straight line, or click point by point.
function outlineTool(tool, isArea) {
  let points = [];
  let last = null;
  let wasDragged = false;
  // A refused outline comes back to be mended or sent again, unless another has been begun or the tool put down.
  const finish = async (all, at, isDragged = false) => {
    points = [];
    const meanwhile = points;
    if ((await submit(tool, { points: writePoints(all) }, at)) || points !== meanwhile || points.length) return;
    [points, last, wasDragged] = [all, at, isDragged];
    sketch((isArea ? area : line)(points), dot(points.at(-1), metres(4), "handle"));
  };
  const isGoingOn = () => points.length > 0 && !wasDragged;
  const isOn = (point, at) => point && distance(point, snapped(at)) < metres(CLOSING_PIXELS);
  const hover = (at) => {
    const next = snapped(at);
    last = at;
    if (points.length && wasDragged) return;
    sketch((isArea && points.length > 1 ? area : line)([...points, next]), dot(next, metres(4), "handle"));
    if (points.length) showTip(lengthText(distance(points.at(-1), next)), at.screen);
  };

  return {
    hover,
    leave: () => points.length || clear(),
    reset() {
      points = [];
      clear();
    },
    tap(at) {
      if (points.length > 2 && isOn(points[0], at)) return finish([...points, points[0]], at);
      if (isOn(points.at(-1), at)) return points.length > (isArea ? 2 : 1) && finish(points, at);
      [points, wasDragged] = [[...(isGoingOn() ? points : []), snapped(at)], false];
      hover(at);
    },
    grab(start) {
      if (isGoingOn()) return null;
      points = [];
      const from = snapped(start);
      const shape = (at) => (isArea ? box(from, snapped(at)) : [from, snapped(at)]);
      return {
        move(at) {
          const to = snapped(at);
          const sizes = isArea ? [0, 1].map((axis) => Math.abs(to[axis] - from[axis])) : [distance(from, to)];
          sketch((isArea ? area : line)(shape(at)));
          showTip(sizes.map(lengthText).join(" × "), at.screen);
        },
        drop: (at) => (isOn(from, at) ? this.tap(at) : finish(shape(at), at, true)),
      };
    },
    key({ key }) {
      if (!points.length) return false;
      if (key === "Enter") finish(points, last, wasDragged);
      else if (key === "Escape" || (key === "Backspace" && wasDragged)) this.reset();
      else if (key === "Backspace") {
        points.pop();
        hover(last);
      } else return false;
      return true;
    },
  };
}

function openingTool(tool) {
  const span = (at) => spanOnWall(at, metresIn(formOf(tool)?.elements.width_m) || cellSize());
  return {
    reset: clear,
    leave: clear,
    hover: (at) => (span(at) ? sketch(line(span(at))) : clear()),
    tap(at) {
      const point = span(at) ? between(...span(at), 0.5) : at.point;
      return submit(tool, { points: writePoints([point]), level: wallAt(at)?.thing.levels[0] ?? levelInView() }, at);
    },
  };
}

function cellTool(tool, fieldsAt) {
  return {
    reset: clear,
    leave: clear,
    hover: (at) => sketch(area(corners(cellAt(at.point)))),
    tap: (at) => submit(tool, fieldsAt(at), at),
  };
}

// A click is both ends at once.
function flightTool(tool) {
  const ends = (...places) => places.map(({ point }) => centre(cellAt(point)));
  return {
    ...cellTool(tool, (at) => ({ points: writePoints(ends(at)) })),
    grab: (start) => ({
      move: (at) => sketch(line(ends(start, at))),
      drop: (at) => submit(tool, { points: writePoints(ends(start, at)) }, at),
    }),
  };
}

function objectTool(tool) {
  const frameAt = (at) => {
    const size = ["length_cells", "width_cells"].map((name) => numberIn(tool, name) || 1);
    const frame = { middle: at.point, size, degrees: 0 };
    return isSnapping(at) ? onCells(frame) : frame;
  };
  return {
    ...cellTool(tool, (at) => ({ points: writePoints([frameAt(at).middle]) })),
    hover: (at) => sketch(area(cornersOf(frameAt(at)))),
  };
}

export function drawingTool(tool, gesture) {
  if (tool === "object") return objectTool(tool);
  if (gesture === "wall-point") return openingTool(tool);
  if (gesture === "flight") return flightTool(tool);
  if (gesture === "cell") return cellTool(tool, (at) => asShown(cellAt(at.point)));
  if (gesture === "cell-point") {
    return cellTool(tool, (at) => ({ points: writePoints([isSnapping(at) ? centre(cellAt(at.point)) : at.point]) }));
  }
  return outlineTool(tool, gesture === "area");
}

// Enter in a tool's form goes on to the map, where it finishes the outline in hand.
intercept("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-tool-command] input"))
    $("#map").focus({ preventScroll: true });
});
