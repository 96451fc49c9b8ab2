// On the list of battles: a map file goes up, and its preview opens. A battle file opens as its table.

import { $ } from "../core/page.js";
import { onFile, upload } from "../core/upload.js";

onFile("#import-map", async (file) => {
  const { address, battleAddress } = $("#import-map").dataset;
  // A battle file may be larger than any other, and the server judges its size.
  const isBattle = /\.skirmish$/i.test(file.name);
  const answer = await (isBattle ? upload(battleAddress, file, {}, Infinity) : upload(address, file));
  if (answer) location.assign(answer.preview ?? answer.table);
});
