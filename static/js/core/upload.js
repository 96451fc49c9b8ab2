// Takes a file that is dropped on the page or chosen from a dialog, and uploads it with a progress bar.

import { pageKey } from "./once.js";
import { $, csrfToken, mark, on, onClick } from "./page.js";
import { follow } from "./progress.js";

const box = $("#upload");
const chooser = $("#upload input");
const bar = $("#upload progress");
const isBusy = () => ["sending", "reading"].includes(box.dataset.stage);

function show(stage) {
  if (stage) box.dataset.stage = stage;
  else delete box.dataset.stage;
}

function refuse(reason) {
  show("refused");
  $("#upload .reason").textContent = reason;
  $("#upload button").focus();
}

// `fetch` cannot report how much has been sent.
function post(address, body) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => bar.setAttribute("value", String(loaded / total));
    request.upload.onload = () => {
      show("reading");
      follow(bar, () => box.dataset.stage === "reading");
    };
    request.onloadend = () => resolve({ ok: request.status === 200, ...request.response });
    request.responseType = "json";
    request.open("POST", address);
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.setRequestHeader("Accept", "application/json");
    request.send(body);
  });
}

// Shows the progress of `send`, which uploads a file. Resolves to its answer, or to null once a refusal has been shown.
export async function withProgress(file, send, { limit, tooLarge } = box.dataset) {
  $("#upload .file").textContent = file.name;
  bar.removeAttribute("value");
  show("sending");
  const answer = file.size > Number(limit) ? { reason: tooLarge } : await send();
  if (answer.ok) show(null);
  else refuse(answer.reason ?? box.dataset.failed);
  return answer.ok ? answer : null;
}

export function upload(address, file, fields = {}, sizes = box.dataset) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, once: pageKey, file })) body.append(name, value);
  return withProgress(file, () => post(address, body), sizes);
}

// Who takes a file that is dropped: on something that matches `zone`, and anywhere else.
let aimed = { zone: ":not(*)", take: null };
let takeAny = (_file) => refuse($("#upload .invitation").textContent);
let takeChosen = (file) => takeAny(file);
const usuallyAccepted = chooser.accept;

// Calls `take` with each file chosen after a click on something that matches `opener`, and with each one dropped: on
// something that matches `zone`, if there is one. `take` is also given that element.
export function onFile(opener, take, zone = "") {
  if (zone) aimed = { zone, take };
  else takeAny = take;
  onClick(opener, (button) => {
    // A push may have taken the button off the page by the time a file is chosen.
    const at = zone ? button.closest(zone).cloneNode() : button;
    takeChosen = (file) => take(file, at, { isChosen: true });
    chooser.accept = button.dataset.accept ?? usuallyAccepted;
    chooser.click();
  });
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
const aimAt = (target) => mark("data-drop-target", aimed.zone, (each) => each === target);

chooser.addEventListener("change", () => {
  if (chooser.files.length) takeChosen(chooser.files[0]);
  chooser.value = "";
});
on("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  if (isBusy()) return;
  show("dragging");
  aimAt(event.target.closest(aimed.zone));
});
on("dragleave", ({ relatedTarget }) => {
  if (relatedTarget || box.dataset.stage !== "dragging") return;
  show(null);
  aimAt(null);
});
on("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  if (isBusy()) return;
  show(null);
  aimAt(null);
  const [file, at] = [event.dataTransfer.files[0], event.target.closest(aimed.zone)];
  if (file && at) aimed.take(file, at, { isChosen: false });
  else if (file) takeAny(file);
});
$("#upload button").addEventListener("click", () => show(null));
on("keydown", ({ key }) => key === "Escape" && !isBusy() && show(null));
