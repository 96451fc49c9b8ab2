// The GM's two tools for unexplored ground. A drag is a stroke of the brush, and a click takes a whole room.

import { fieldsOf, send } from "../core/commands.js";
import { $, onClick } from "../core/page.js";
import { distance, writePoints } from "../map/grid.js";
import { levelInView } from "../map/levels.js";
import { dot, line, sketch } from "../map/sketch.js";
import { metresIn } from "./typed-lengths.js";

const MAX_POINTS = 200;

const formOf = (tool) => $(`#tool-${tool} form`);
const radiusOf = (tool) => metresIn(formOf(tool)?.elements.radius_m) || 0;

async function submit(tool, what, fields, near) {
  const form = formOf(tool);
  const { side } = fieldsOf(form);
  await send({ side, level: levelInView(), ...fields, command: `${tool}-${what}` }, { near, form });
  sketch();
}

function paint(tool, points, at) {
  const step = Math.ceil(points.length / MAX_POINTS);
  const kept = points.filter((_, index) => index % step === 0 || index === points.length - 1);
  return submit(tool, "ground", { points: writePoints(kept), radius_m: fieldsOf(formOf(tool)).radius_m }, at.screen);
}

function stroke(tool, points) {
  const mark = line(points, "brush");
  mark.style.strokeWidth = `${2 * radiusOf(tool)}px`;
  return mark;
}

export const revealTool = (tool) => ({
  reset: () => sketch(),
  leave: () => sketch(),
  hover: (at) => sketch(dot(at.point, radiusOf(tool), "brush")),
  tap: (at) =>
    at.shift ? paint(tool, [at.point], at) : submit(tool, "room", { points: writePoints([at.point]) }, at.screen),
  grab(start) {
    const points = [start.point];
    return {
      move(at) {
        if (distance(points.at(-1), at.point) > radiusOf(tool) / 4) points.push(at.point);
        sketch(stroke(tool, points));
      },
      drop: (at) => paint(tool, [...points, at.point], at),
    };
  },
});

onClick("[data-whole-level]", (button) => submit(button.dataset.wholeLevel, "level", {}));
