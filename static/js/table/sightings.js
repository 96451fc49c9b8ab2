// The list of what is in sight. It is fetched only while it is open.

import { $, on, onClick } from "../core/page.js";
import { load } from "../core/requests.js";
import { pointAt } from "../map/gestures.js";
import { formPickingCell } from "./forms.js";
import { pickedUnit, setLevel, tokenOf } from "./picking.js";

const dialog = $("#sightings");
const refresh = () => load($("#sightings-body"), { unit: formPickingCell()?.elements.unit?.value ?? pickedUnit() });

$("#list").addEventListener("click", () => refresh().then(() => dialog.showModal()));
on("changed", () => dialog.open && refresh());
onClick("#sightings [data-cell]", (button) => {
  const [col, row, level] = button.dataset.cell.split(" ").map(Number);
  dialog.close();
  const token = tokenOf(button.dataset.taps);
  if (!token) setLevel(level === 1);
  pointAt({ col, row }, token);
});
