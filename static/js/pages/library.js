// On the library's page: a roster goes up to be looked over, again for each setting changed, and once more to be imported.

import { $ } from "../core/page.js";
import { onFile, upload } from "../core/upload.js";

const { address } = $("#import-roster").dataset;
const preview = $("#roster-preview");
// The file, and the settings that the preview on the page was made with.
let roster, settings;
let asked = 0;

async function lookOver(wanted) {
  const mine = ++asked;
  const answer = await upload(address, roster, wanted);
  if (mine !== asked) return false;
  if (!answer) {
    $("#roster-preview form")?.reset();
    return false;
  }
  settings = wanted;
  preview.innerHTML = answer.preview;
  preview.hidden = false;
  return true;
}

// What was said of the columns holds only for the same ruleset and headings, and the row only for the same sheet.
function changed(name, value) {
  const holds = (key) => name.startsWith("column-") || !(key.startsWith("column-") || (key === "row" && name === "sheet"));
  return { ...Object.fromEntries(Object.entries(settings).filter(([key]) => holds(key))), [name]: value };
}

onFile("#import-roster", async (file) => {
  preview.hidden = true;
  // A copy, so that what is imported is what was shown, even if the spreadsheet saves again.
  roster = await file.arrayBuffer().then((bytes) => new File([bytes], file.name), () => file);
  if (await lookOver({})) preview.focus();
});

preview.addEventListener("change", async ({ target: { name, value } }) => {
  const wasOpen = $("#roster-preview details").open;
  if (!(await lookOver(changed(name, value)))) return;
  $("#roster-preview details").open ||= wasOpen;
  $(`#roster-preview [name="${name}"]`)?.focus();
});

preview.addEventListener("click", async ({ target }) => {
  if (target.closest("[data-cancel]")) preview.hidden = true;
  const answer = target.closest("[data-confirm]") && (await upload(address, roster, { ...settings, confirm: "1" }));
  if (answer) location.assign(answer.next);
});
