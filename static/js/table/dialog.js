// The dialog that holds links and QR codes.

import { follow, unfollow } from "../core/fragments.js";
import { shieldClick } from "../core/once.js";
import { $, $$, intercept, on, onClick } from "../core/page.js";
import { load } from "../core/requests.js";

// Resolves when the last form sent from the dialog has had its answer.
export let answered = Promise.resolve();
let onAnswer;

// `navigator.clipboard` is missing on plain HTTP, which is how a LAN server is reached.
function copy(text) {
  const field = Object.assign(document.createElement("input"), { value: text });
  $("#dialog").append(field);
  field.select();
  document.execCommand("copy");
  field.remove();
}

const listSeats = () => $$("#dialog[open] .invitations").map((list) => load(list));

on("htmx:finally:request", ({ target }) => {
  if (!target.matches?.("[data-dialog]")) return;
  $("#dialog").showModal();
  if ($("#dialog .invitations")) follow("seating/", {}, listSeats);
});
$("#dialog").addEventListener("close", () => unfollow("seating/"));
onClick("[data-copy]", (button) => {
  copy(button.dataset.copy);
  button.textContent = button.dataset.done;
  button.focus();
});

intercept("submit", ({ target }) => {
  if (!target.closest("#dialog-body")) return;
  answered = new Promise((resolve) => (onAnswer = resolve));
  shieldClick(answered);
});

on("htmx:finally:request", ({ detail }) => detail.ctx.request.method === "POST" && onAnswer?.());
