// A picture dropped on a token, a card or a row of the queue, or chosen with the card's face, becomes the portrait.

import { newKey } from "../core/once.js";
import { page, url } from "../core/page.js";
import { onFile, upload } from "../core/upload.js";

const CARD = "#card > [id^=card-]:not(#card-marker)";
const UNITS = `.token[data-unit], #queue [data-pick], ${CARD}`;

function setPortrait(file, { dataset, id }) {
  const unit = dataset.unit ?? dataset.pick ?? id.replace("card-", "");
  return upload(url("portrait/upload/"), file, { unit, key: newKey(), revision: page.revision });
}

onFile(".choose-portrait", setPortrait, UNITS);
