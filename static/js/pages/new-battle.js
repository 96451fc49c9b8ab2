// New battle: ticking the preset exchanges the fields of the scale for the other set, and unticking brings them back.

import "../core/lengths.js";
import { $, on } from "../core/page.js";

let spare = [...$("#other-scale").content.children];

function exchangeScale() {
  const shown = [...$("#scale").children];
  $("#scale").replaceChildren(...spare);
  spare = shown;
}

function showForRules() {
  const label = $("[data-for-rules]");
  label.hidden = !label.dataset.forRules.split(" ").includes($("[name=ruleset]").value);
}

const preset = $("[name=length_unit]");
preset.addEventListener("change", exchangeScale);
on("change", showForRules);
// The form can be used before its script has come.
if (preset.checked !== preset.defaultChecked) exchangeScale();
showForRules();
