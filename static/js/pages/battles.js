// On the list of battles: a map's files go up, and its preview opens. A battle file opens as its table.

import { $ } from "../core/page.js";
import { onFiles, upload } from "../core/upload.js";

onFiles("#import-map", async (files) => {
  // A battle file may be larger than any other, so it has a route of its own.
  const battles = files.length === 1 && /\.skirmish$/i.test(files[0].name) ? $("#battle-upload").dataset : undefined;
  const answer = await upload((battles ?? $("#import-map").dataset).address, files, {}, battles);
  if (answer) location.assign(answer.preview ?? answer.table ?? answer.campaign);
});
