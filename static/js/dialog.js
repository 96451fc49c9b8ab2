// The dialog that holds links and QR codes.

import { $, url } from "./page.js";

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
