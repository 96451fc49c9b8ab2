// Forms live through pushes: what someone has changed in one stays, and the rest follows the server.

import { fieldsOf } from "../core/commands.js";
import { $, $$, isShown, latestOnly, page } from "../core/page.js";
import { guide } from "../core/speech.js";

const touched = new WeakSet();
let previewed = null;
let lastPreview = "";
let sentAtRevision = null;

const askPreview = latestOnly((text) => {
  const { ok, lines, drawing } = JSON.parse(text);
  const spans = lines.map((line) => Object.assign(document.createElement("span"), { textContent: line }));
  previewed.querySelector("[data-notes]").replaceChildren(...spans);
  if (previewed.matches("[data-previews]")) previewed.querySelector(".primary").ariaDisabled = ok ? null : "true";
  if (text !== lastPreview) guide(lines.join(", "));
  lastPreview = text;
  if (previewed.matches("[data-picks-cell]")) $("#drawing").innerHTML = drawing;
});

// Shows what a form's command would come to, such as its odds.
export function preview(form) {
  previewed = form;
  for (const field of form.elements) field.removeAttribute("aria-invalid");
  askPreview("preview/", { ...fieldsOf(form), command: form.dataset.command });
}

export function setField(form, name, value) {
  const field = form.querySelector(`[name="${name}"]`);
  if (!field) return;
  field.value = value;
  touched.add(field);
}

// The open form, if any, that is waiting for a cell to be picked on the map.
export function formPickingCell() {
  return $$("details[open] > [data-picks-cell]").find(isShown);
}

function follow(field) {
  if (field.type === "checkbox") field.checked = field.defaultChecked;
  else if (field.options) for (const option of field.options) option.selected = option.defaultSelected;
  else if (field.type !== "file") field.value = field.defaultValue;
}

// Call before a swap, and call what it returns after.
function holdForms() {
  const fields = () => $$("aside :is(input, select)");
  const held = fields().filter((field) => touched.has(field)).map((field) => [field, field.value, field.checked]);
  return () => {
    fields().filter((field) => !touched.has(field)).forEach(follow);
    for (const [field, value, checked] of held) {
      if (field.type !== "file" && field.value !== value) field.value = value;
      field.checked = checked;
    }
    if (previewed && isShown(previewed) && [...previewed].some((field) => touched.has(field))) preview(previewed);
  };
}

document.addEventListener("input", ({ target }) => {
  touched.add(target);
  if (target.form?.matches("[data-previews]")) preview(target.form);
});

// Opening one of a group of <details> closes the others. Safari does that itself only from 17.2, and Firefox from 130.
document.addEventListener("toggle", ({ target }) => {
  const group = target.open && target.getAttribute("name");
  if (group) for (const other of $$(`details[name="${group}"]`)) other.open = other === target;
}, { capture: true });

// The map shows the route of the form that is open, and of no other.
document.addEventListener("toggle", ({ target }) => {
  if (!target.matches("details:has(> [data-picks-cell])")) return;
  const form = formPickingCell();
  if (form) preview(form);
  else $("#drawing").replaceChildren();
}, { capture: true });

document.addEventListener("submit", () => (sentAtRevision = page.revision));

// A form that was accepted follows the server again: at once if the push has overtaken the answer.
// Files come in batches, so a form that takes one keeps its choices for the next.
document.addEventListener("done", ({ target: form }) => {
  for (const field of form.querySelectorAll(form.querySelector("[type=file]") ? "input" : "input, select")) {
    touched.delete(field);
    if (page.revision !== sentAtRevision) follow(field);
  }
  if (form.matches("[data-picks-cell]")) form.parentElement.open = false;
});

// Of several forms that pick a cell, each opens when the server makes it the one due, unless another is half filled.
const formDue = () => $("details[name=picking][data-due]");
let lastDue = formDue();

function openFormDue() {
  const open = formPickingCell();
  const isBusy = open && open.parentElement !== lastDue && [...open].some((field) => touched.has(field));
  if (formDue() !== lastDue && formDue() && !isBusy) formDue().open = true;
  lastDue = formDue();
}

let release = null;
document.addEventListener("htmx:before:swap", () => (release ??= holdForms()));
document.addEventListener("htmx:finally:swap", () => {
  release?.();
  release = null;
  openFormDue();
});
