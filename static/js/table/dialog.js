// The dialog that holds links and QR codes.

import { shieldClick } from "../core/once.js";
import { $, latestOnly, swapIn, url } from "../core/page.js";

// Resolves when the last form sent from the dialog has had its answer.
export let answered = Promise.resolve();

// `navigator.clipboard` is missing on plain HTTP, which is how a LAN server is reached.
function copy(text) {
  const field = Object.assign(document.createElement("input"), { value: text });
  $("#dialog").append(field);
  field.select();
  document.execCommand("copy");
  field.remove();
}

document.addEventListener("click", async ({ target }) => {
  const opener = target.closest("[data-dialog]");
  if (opener) {
    await htmx.ajax("GET", url(opener.dataset.dialog), { target: "#dialog-body" });
    $("#dialog").showModal();
  }
  const copier = target.closest("[data-copy]");
  if (copier) {
    copy(copier.dataset.copy);
    copier.textContent = copier.dataset.done;
    copier.focus();
  }
});

$("#dialog-body").addEventListener("submit", () => {
  answered = new Promise((resolve) => document.addEventListener("htmx:finally:request", resolve, { once: true }));
  shieldClick(answered);
}, { capture: true });

// A player's arrival is pushed, and heartbeats catch the rest.
const loadSeats = latestOnly(swapIn);
document.addEventListener("htmx:ws:after:message:incoming", () => $("#dialog[open] .seats") && loadSeats("invite/seats/"));
