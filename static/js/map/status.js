// What the server says of the whole battle: its phase and the like, and who has won.

import { $, on, onClick, page } from "../core/page.js";

// The stylesheets read it from the body.
const showStatus = () => Object.assign(page, $("#heading-text").dataset);

on("htmx:finally:swap", showStatus);
showStatus();

// The victory card can be put away. It comes back with another verdict, or when the battle ends again.
const verdict = () => $("#victory-card")?.dataset.winner;
let dismissed;

function dismiss() {
  dismissed = verdict();
  $("#victory").hidden = dismissed !== undefined;
}

onClick("#close-victory", () => {
  dismiss();
  $("#map").focus();
});
on("keydown", ({ key }) => key === "Escape" && dismiss());
on("changed", () => {
  if (verdict() !== dismissed) $("#victory").hidden = false;
});
