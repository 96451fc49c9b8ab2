// Ending a turn with no card to do it from: by key, or by the button that stands in while another unit is picked.

import { send } from "../core/commands.js";
import { showRefusal } from "../core/notices.js";
import { $, on } from "../core/page.js";
import { listed, pickedUnit } from "./picking.js";

const button = $("#end-turn");

// The picked unit's turn or, when it has none, that of the viewer's only acting unit.
export function endTurn(near) {
  const [toAct, words] = [listed("toAct"), $("#keys").dataset];
  const unit = toAct.length === 1 ? toAct[0] : toAct.find((id) => id === pickedUnit());
  if (unit) send({ command: "end-turn", unit }, { near });
  else showRefusal(toAct.length ? words.whoseTurn : words.noTurn, near);
}

function standIn() {
  const toAct = listed("toAct");
  button.hidden = !toAct.length || toAct.includes(pickedUnit()) || Boolean($("#turn form"));
}

button.addEventListener("click", () => endTurn(button));
on("card", standIn);
on("changed", standIn);
