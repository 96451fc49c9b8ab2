// On the preview of a map: more files go up, and the preview opens again with the answers that have been changed.

import { $, on } from "../core/page.js";
import { onFiles, upload } from "../core/upload.js";

const answers = new URLSearchParams(location.search);

on("input", ({ target }) => {
  // Levels are guessed afresh, since a new floor may belong below the others.
  if (!target.closest("#import") || target.name.startsWith("level_")) return;
  answers.set(target.name, target.type === "checkbox" ? String(target.checked || "") : target.value);
});

onFiles("#add-files", async (files) => {
  const answer = await upload($("#add-files").dataset.address, files);
  if (answer) location.replace(`${answer.preview}?${answers}`);
});
