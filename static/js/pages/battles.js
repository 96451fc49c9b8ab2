// On the list of battles: a map file goes up, and its preview opens. A battle file opens as its table.

import { $ } from "../core/page.js";
import { onFile, upload } from "../core/upload.js";

onFile("#import-map", async (file) => {
  // A battle file may be larger than any other, so it has a route of its own.
  const battles = /\.skirmish$/i.test(file.name) ? $("#battle-upload").dataset : undefined;
  const answer = await upload((battles ?? $("#import-map").dataset).address, file, {}, battles);
  if (answer) location.assign(answer.preview ?? answer.table);
});
