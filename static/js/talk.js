// Chat, pings and the pause.

import { fieldsOf, send } from "./commands.js";
import { writePoints } from "./grid.js";
import { $, bus, emit, isPressed, press } from "./page.js";

const [chat, pingButton, pauseButton] = [$("#chat"), $("#ping"), $("#pause")];

export const isPinging = () => Boolean(pingButton) && isPressed(pingButton);

function setPinging(on) {
  press(pingButton, on);
  emit("tool");
}

export const pinging = {
  tap({ point, screen }) {
    send({ point: writePoints([point]), to: chat.elements.to.value }, { path: "ping/", near: screen });
    setPinging(false);
  },
  key({ key }) {
    if (key === "Escape") setPinging(false);
    return key === "Escape";
  },
};

// The field is cleared at once, to be ready for the next line. A refused message is put back.
chat?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [fields, field] = [fieldsOf(chat), chat.elements.text];
  if (!fields.text) return;
  field.value = "";
  if (!(await send(fields, { path: "chat/", near: field, form: chat }))) field.value ||= fields.text;
});

pingButton?.addEventListener("click", () => setPinging(!isPinging()));
$("#pings").addEventListener("animationend", ({ target }) => target.matches(".ping") && target.remove());

if (pauseButton) {
  const showPause = () => press(pauseButton, Boolean($("#call [data-paused]")));
  pauseButton.addEventListener("click", () => {
    send({ paused: Number(!isPressed(pauseButton)) }, { path: "pause/", near: pauseButton });
  });
  bus.addEventListener("changed", showPause);
  showPause();
}
