// Puts the victory card away. It comes back with another verdict, or when the battle ends again.

import { $, on, onClick } from "../core/page.js";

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
