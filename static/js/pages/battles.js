// On the list of battles: a map file goes up, and its preview opens. A battle file opens as its table.

import { $ } from "../core/page.js";
import { onFile, upload } from "../core/upload.js";

onFile("#import-map", async (file) => {
  const answer = await upload($("#import-map").dataset.address, file);
  if (answer) location.assign(answer.preview ?? answer.table);
});
