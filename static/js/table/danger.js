// The danger overlay, which follows whichever unit is picked for as long as its button is pressed.

import { follow, unfollow } from "../core/fragments.js";
import { $, $$, emit, isPressed, on, press } from "../core/page.js";
import { pickedUnit } from "./picking.js";

let shownFor = "";

function show() {
  const unit = isPressed($("#danger")) ? pickedUnit() : "";
  if (unit === shownFor) return;
  shownFor = unit;
  for (const part of $$("#shading, #danger-key")) part.replaceChildren();
  if (unit) follow("danger/", { unit });
  else unfollow("danger/");
}

export function toggle() {
  press($("#danger"));
  emit("card");
}

on("picked", show);
on("card", show);
