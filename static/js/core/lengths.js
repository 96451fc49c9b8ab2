// A box for a length shows it in the battle's unit, while the server takes a bare number for metres.

import { on } from "./page.js";

// A length that was left as it was goes back as it came, and not as it was rounded to be shown.
export function withUnit({ value, defaultValue, dataset }) {
  if (value === defaultValue && dataset.exact) return dataset.exact;
  return /\d[.,]?\s*$/.test(value) ? `${value.trim()} ${dataset.measure}` : value;
}

export function addUnits(form, fields) {
  for (const box of form.querySelectorAll("input[data-measure]")) fields.set(box.name, withUnit(box));
}

on("formdata", ({ target, formData }) => addUnits(target, formData));
