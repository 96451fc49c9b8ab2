// Chat, pings and the pause.

import { fieldsOf, send } from "../core/commands.js";
import { $, emit, isPressed, on, page, press } from "../core/page.js";
import { cellAt, writePoints } from "../map/grid.js";
import { asShown } from "../map/levels.js";
import { raise } from "./bottom-sheet.js";
import { setField } from "./forms.js";

const [chat, pingButton, pauseButton] = [$("#chat"), $("#ping"), $("#pause")];

export const isPinging = () => isPressed(pingButton);

function setPinging(isOn) {
  press(pingButton, isOn);
  emit("tool");
}

export const pinging = {
  tap({ point, screen }) {
    const { level } = asShown(cellAt(point));
    send({ point: writePoints([point]), level, to: chat.elements.to.value }, { path: "ping/", near: screen });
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

// The audience is remembered for each seat. If its side or player has gone, a whisper must not be said to all.
if (chat) {
  const memory = `audience ${page.url} ${page.as}`;
  let audience = localStorage.getItem(memory) ?? "";
  const showAudience = () => {
    const isOffered = [...chat.elements.to.options].some(({ value }) => value === audience);
    setField(chat, "to", isOffered ? audience : "gm");
  };
  $("#audiences").addEventListener("input", () => {
    audience = chat.elements.to.value;
    localStorage.setItem(memory, audience);
  });
  on("changed", showAudience);
  showAudience();
}

// On a small screen the field is at the foot of the panel, far out of sight.
$("#to-chat")?.addEventListener("click", () => {
  raise();
  chat.elements.text.focus();
});
// Each new line of the log would push it further down.
const keepInView = () => chat?.contains(document.activeElement) && chat.scrollIntoView({ block: "nearest" });
chat?.addEventListener("focusin", keepInView);
on("htmx:finally:swap", keepInView);

$("#recap-on-tv")?.addEventListener("click", () => send({}, { path: "recap/tv/", near: $("#recap-on-tv") }));
pingButton?.addEventListener("click", () => setPinging(!isPinging()));
on("animationend", ({ target }) => target.matches(".ping") && target.remove());

if (pauseButton) {
  const showPause = () => press(pauseButton, Boolean($("#call [data-paused]")));
  pauseButton.addEventListener("click", () => {
    send({ paused: Number(!isPressed(pauseButton)) }, { path: "pause/", near: pauseButton });
  });
  on("changed", showPause);
  showPause();
}
