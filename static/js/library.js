// On the library's page: a roster goes up to be looked over, and once more to be imported.

import { $ } from "./page.js";
import { onFile, upload } from "./upload.js";

const { address } = $("#import-roster").dataset;
const preview = $("#roster-preview");
let roster;

onFile("#import-roster", async (file) => {
  preview.hidden = true;
  const answer = await upload(address, file);
  if (!answer) return;
  // A copy, so that what is imported is what was shown, even if the spreadsheet saves again.
  roster = new File([await file.arrayBuffer()], file.name);
  preview.innerHTML = answer.preview;
  preview.hidden = false;
  preview.focus();
});

preview.addEventListener("click", async ({ target }) => {
  if (target.closest("[data-cancel]")) preview.hidden = true;
  const answer = target.closest("[data-confirm]") && (await upload(address, roster, { confirm: "1" }));
  if (answer) location.assign(answer.next);
});
