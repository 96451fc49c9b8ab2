// The pages that preview an import. htmx redraws the preview, and this picks a part of a town, or a house's place.

import { addUnits } from "../core/lengths.js";
import { $, on, onClick } from "../core/page.js";

const FIRST_PART_M = 150;

const [form, preview] = [$("#import"), $("#preview")];

function refresh() {
  preview.ariaBusy = "true";
  htmx.trigger(preview, "refresh");
}

on("input", () => (preview.ariaBusy = "true"));
on("htmx:config:request", ({ detail: { ctx } }) => addUnits(form, ctx.request.body));
on("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.request.signal.aborted && ctx.request.signal.reason !== "timeout") return;
  preview.ariaBusy = "false";
  if (!ctx.response?.raw.ok) preview.textContent = preview.dataset.failed;
});

onClick("#overview svg", (overview, { clientX, clientY }) => {
  const box = overview.getBoundingClientRect();
  form.elements.part_across.value = String(Math.round((100 * (clientX - box.left)) / box.width));
  form.elements.part_down.value = String(Math.round((100 * (clientY - box.top)) / box.height));
  form.elements.part_m.value ||= String(FIRST_PART_M);
  refresh();
});

onClick("#site svg", (site, { clientX, clientY }) => {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(site.getScreenCTM().inverse());
  const unit = Number(form.dataset.metres);
  form.elements.x_m.value = (x / unit).toFixed(1);
  form.elements.y_m.value = (y / unit).toFixed(1);
  refresh();
});

// A large map takes a moment, in which a second click must not make a second battle.
form.addEventListener("submit", () => ($("#import .primary").disabled = true));
addEventListener("pageshow", () => ($("#import .primary").disabled = false));
