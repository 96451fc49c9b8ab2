// On the library's page: a roster is sent for a preview, again for each setting changed, and once more to be imported.
// A picture becomes a unit's portrait.

import { $, on, onClick } from "../core/page.js";
import { load } from "../core/requests.js";
import "../core/search.js";
import { onFile, upload, withProgress } from "../core/upload.js";

const preview = $("#roster-preview");
// The file, and the settings that the preview on the page was made with.
let roster, settings;

// A file that cannot be read at all is refused in JSON, as any upload is.
async function requestPreview(wanted) {
  const { ok, text } = await load(preview, { ...wanted, file: roster });
  return !ok && text?.startsWith("{") ? JSON.parse(text) : { ok };
}

async function showPreview(wanted) {
  const answer = await withProgress(roster, () => requestPreview(wanted));
  if (answer) [settings, preview.hidden] = [wanted, false];
  else $("#roster-preview form")?.reset();
  return answer;
}

// What was said of the columns holds only for the same ruleset and headings, and the row only for the same sheet.
function changed(name, value) {
  const holds = (key) =>
    name.startsWith("column-") || !(key.startsWith("column-") || (key === "row" && name === "sheet"));
  return { ...Object.fromEntries(Object.entries(settings).filter(([key]) => holds(key))), [name]: value };
}

async function takeRoster(file) {
  preview.hidden = true;
  // A copy, so that what is imported is what was shown, even if the spreadsheet saves again.
  const bytes = await file.arrayBuffer().catch(() => null);
  roster = bytes ? new File([bytes], file.name) : file;
  if (await showPreview({})) preview.focus();
}

// The list fills the page, so a roster too may be dropped on a unit.
async function takeOnUnit(file, { dataset }, { isChosen }) {
  if (!isChosen && !file.type.startsWith("image/")) return takeRoster(file);
  if (await upload(dataset.portraitTo, file)) location.reload();
}

onFile("#import-roster", takeRoster);
onFile(".choose-portrait", takeOnUnit, "[data-portrait-to]");

on("change", async ({ target }) => {
  if (!preview.contains(target)) return;
  const { name, value } = target;
  const wasOpen = $("#roster-preview details").open;
  if (!(await showPreview(changed(name, value)))) return;
  $("#roster-preview details").open ||= wasOpen;
  $(`#roster-preview [name="${name}"]`)?.focus();
});

onClick("[data-cancel]", () => (preview.hidden = true));
onClick("[data-confirm]", async () => {
  const answer = await upload(preview.getAttribute("hx-post"), roster, { ...settings, confirm: "1" });
  if (answer) location.assign(answer.next);
});
