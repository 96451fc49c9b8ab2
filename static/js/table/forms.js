// Forms live through pushes: what someone has changed in one stays, and the rest follows the server.

import { fieldsOf } from "../core/commands.js";
import { $, $$, intercept, isShown, on, page } from "../core/page.js";
import { dropRequest, linesIn, load } from "../core/requests.js";
import { guide } from "../core/speech.js";

const touched = new WeakSet();
const isTouched = (field) => touched.has(field);
let previewed = null;
let lastPreview = "";
let sentAtRevision = null;

// Shows what a form's command would come to, such as its odds.
export async function preview(form) {
  if (previewed) dropRequest(previewed);
  previewed = form;
  for (const field of form.elements) field.removeAttribute("aria-invalid");
  if (!(await load(form, { ...fieldsOf(form), command: form.dataset.command })).ok) return;
  const [notes, isRefused] = [form.querySelector("[data-notes]"), form.querySelector("[data-refused]")];
  if (form.matches("[data-previews]")) form.querySelector(".primary").ariaDisabled = isRefused && "true";
  const text = linesIn(notes).join(", ");
  if (text !== lastPreview) guide(text);
  lastPreview = text;
}

export function setField(form, name, value) {
  const field = form.querySelector(`[name="${name}"]`);
  if (!field) return;
  field[field.type === "checkbox" ? "checked" : "value"] = value;
  touched.add(field);
}

// The open form, if any, that is waiting for a cell to be picked on the map.
export const formPickingCell = () => $$("details[open] > [data-picks-cell]").find(isShown);

function follow(field) {
  if (["checkbox", "radio"].includes(field.type)) field.checked = field.defaultChecked;
  else if (field.options) for (const option of field.options) option.selected = option.defaultSelected;
  else if (field.type !== "file") field.value = field.defaultValue;
}

// Call before a swap, and call what it returns after.
function holdForms() {
  const fields = () => $$("aside :is(input, select)");
  const held = fields()
    .filter(isTouched)
    .map((field) => ({ field, value: field.value, checked: field.checked }));
  return () => {
    for (const field of fields()) if (!isTouched(field)) follow(field);
    for (const { field, value, checked } of held) {
      if (field.type !== "file" && field.value !== value) field.value = value;
      field.checked = checked;
    }
    if (previewed && isShown(previewed) && [...previewed].some(isTouched)) preview(previewed);
  };
}

on("input", ({ target }) => {
  touched.add(target);
  if (target.form?.matches("[data-previews]")) preview(target.form);
});

// Opening one of a group of <details> closes the others. Safari does that itself only from 17.2, and Firefox from 130.
intercept("toggle", ({ target }) => {
  const group = target.open && target.getAttribute("name");
  if (group) for (const other of $$(`details[name="${group}"]`)) other.open = other === target;
});

// The map shows the route of the form that is open, and of no other.
intercept("toggle", ({ target }) => {
  if (!target.matches("details:has(> [data-picks-cell])")) return;
  const form = formPickingCell();
  if (form) preview(form);
  else $("#drawing").replaceChildren();
});

on("submit", () => (sentAtRevision = page.revision));

// A form that was accepted follows the server again: at once if the push has overtaken the answer.
// Files come in batches, so a form that takes one keeps its choices for the next.
on("done", ({ target, detail: form }) => {
  for (const field of form.querySelectorAll(form.querySelector("[type=file]") ? "input" : "input, select")) {
    touched.delete(field);
    if (page.revision !== sentAtRevision) follow(field);
  }
  if (target.matches("[data-picks-cell]")) target.closest("details").open = false;
});

// Of several forms that pick a cell, each opens when the server makes it the one due, unless another is half filled.
const formDue = () => $("details[name=picking][data-due]");
let lastDue = formDue();

function openFormDue() {
  const open = formPickingCell();
  const isBusy = open && open.closest("details") !== lastDue && [...open].some(isTouched);
  if (formDue() !== lastDue && formDue() && !isBusy) formDue().open = true;
  lastDue = formDue();
}

// A preview changes no field, and must not ask for another.
let release = null;
on("htmx:before:swap", ({ target }) => {
  if (!target.matches?.("[data-command], .preview")) release ??= holdForms();
});
on("htmx:finally:swap", () => {
  release?.();
  release = null;
  openFormDue();
});
