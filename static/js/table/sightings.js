// The list of what is in sight. It is followed only while it is open.

import { follow, unfollow } from "../core/fragments.js";
import { $, onClick } from "../core/page.js";
import { pointAt } from "../map/gestures.js";
import { showLevel } from "../map/levels.js";
import { formPickingCell } from "./forms.js";
import { pickedUnit, tokenOf } from "./picking.js";

const dialog = $("#sightings");

export function openList() {
  const unit = formPickingCell()?.elements.unit?.value ?? pickedUnit();
  new Promise((resolve) => follow("units/", { unit }, resolve)).then(() => dialog.showModal());
}

dialog.addEventListener("close", () => unfollow("units/"));
onClick("#sightings [data-cell]", (button) => {
  const [col, row, level] = button.dataset.cell.split(" ").map(Number);
  dialog.close();
  const token = tokenOf(button.dataset.taps);
  if (!token) showLevel(level);
  pointAt({ col, row }, token);
});
