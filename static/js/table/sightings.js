// The list of what is in sight. It is fetched only while it is open.

import { formPickingCell } from "./forms.js";
import { pointAt } from "../map/gestures.js";
import { $, bus, latestOnly, swapIn } from "../core/page.js";
import { pickedUnit, setLevel, tokenOf } from "./picking.js";

const dialog = $("#sightings");
const load = latestOnly(swapIn);
const refresh = () => load("units/", { unit: formPickingCell()?.elements.unit?.value ?? pickedUnit() });

export async function showSightings() {
  await refresh();
  dialog.showModal();
}

bus.addEventListener("changed", () => dialog.open && refresh());
dialog.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-cell]");
  if (!button) return;
  const [col, row, level] = button.dataset.cell.split(" ").map(Number);
  dialog.close();
  const token = tokenOf(button.dataset.taps);
  if (!token) setLevel(level === 1);
  pointAt({ col, row }, token);
});
