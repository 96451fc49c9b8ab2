// New battle: ticking the preset exchanges the fields of the scale for the other set, and unticking brings them back.

import "../core/lengths.js";
import { $, on } from "../core/page.js";

let spare = [...$("#other-scale").content.children];

on("change", ({ target }) => {
  if (target.name !== "length_unit") return;
  const shown = [...$("#scale").children];
  $("#scale").replaceChildren(...spare);
  spare = shown;
});

function showForRules() {
  const label = $("[data-for-rules]");
  label.hidden = !label.dataset.forRules.split(" ").includes($("[name=ruleset]").value);
}

on("change", showForRules);
showForRules();
