// The GM's background picture: uploading one, and marking the two points that align it.

import { newKey } from "../core/once.js";
import { $, emit, intercept, on, page, url } from "../core/page.js";
import { onFile, upload } from "../core/upload.js";
import { metres } from "../map/camera.js";
import { useTool } from "../map/gestures.js";
import { writePoints } from "../map/grid.js";
import { dot, line, sketch } from "../map/sketch.js";
import { setField } from "../table/forms.js";
import { addHouse, isHouse } from "./house.js";

// Null while the tool is not in hand.
let marks = null;

function draw(pointer) {
  const ends = marks.length === 1 && pointer ? [...marks, pointer] : marks;
  sketch(line(ends), ...marks.map((mark) => dot(mark, metres(5), "handle")));
}

function setMarks(points) {
  marks = points;
  setField($("#align-picture form"), "points", writePoints(marks));
  draw();
}

const aligning = {
  hover: ({ point }) => draw(point),
  tap({ point, touch }) {
    setMarks(marks.length === 1 ? [...marks, point] : [point]);
    if (marks.length === 2 && !touch) $('#align-picture [name="distance_m"]').select();
  },
  key({ key }) {
    if (key === "Escape") emit("tool");
    return key === "Escape";
  },
  reset() {
    marks = null;
    sketch();
    $("#align-picture")?.removeAttribute("open");
  },
};

// The tool is in hand for as long as its form is open.
function followForm() {
  const isOpen = Boolean($("#align-picture")?.open);
  if (isOpen && !marks) {
    useTool("align", aligning);
    setMarks([]);
    $("#align-picture").scrollIntoView({ block: "nearest" });
  } else if (!isOpen && marks) emit("tool");
}

intercept("toggle", followForm);
on("htmx:finally:swap", followForm);
on("done", ({ target }) => target.closest("#align-picture")?.removeAttribute("open"));
on("camera", () => marks && draw());

onFile("#choose-picture, #choose-floor-picture, #import-house", async (file, button) => {
  if (isHouse(file, button)) return addHouse(file, button);
  // A picture goes to the floor that is selected, if one is.
  const floor = $("#choose-floor-picture")?.dataset.floor ?? "";
  const answer = await upload(url("picture/upload/"), file, { floor, key: newKey(), revision: page.revision });
  if (answer && !floor) location.hash = "settings";
});
