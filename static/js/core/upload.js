// Takes files that are dropped on the page or chosen from a dialog, and uploads them with a progress bar.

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

// Shows the progress of `send`, which uploads a file or several.
// Resolves to its answer, or to null once a refusal has been shown.
export async function withProgress(sent, send, { limit, tooLarge } = box.dataset) {
  const files = [sent].flat();
  const size = files.reduce((sum, file) => sum + file.size, 0);
  const reason = files.some((file) => file.size > Number(limit)) ? tooLarge : box.dataset.tooMany;
  $("#upload .file").textContent = files.map((file) => file.name).join(", ");
  bar.removeAttribute("value");
  show("sending");
  const answer = size > Number(limit) ? { reason } : await send();
  if (answer.ok) show(null);
  else refuse(answer.reason ?? box.dataset.failed);
  return answer.ok ? answer : null;
}

export function upload(address, sent, fields = {}, sizes = box.dataset) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, once: pageKey })) body.append(name, value);
  for (const file of [sent].flat()) body.append("file", file);
  return withProgress(sent, () => post(address, body), sizes);
}

// Who takes a file that is dropped: on something that matches `zone`, and anywhere else.
let aimed = { zone: ":not(*)", take: null };
let takeAny = (_files) => refuse($("#upload .invitation").textContent);
let takeChosen = (files) => takeAny(files);
const usuallyAccepted = chooser.accept;

// Calls `take` with the files chosen after a click on something that matches `opener`, and with those dropped: on
// something that matches `zone`, if there is one. `take` is also given that element.
export function onFiles(opener, take, zone = "") {
  if (zone) aimed = { zone, take };
  else takeAny = take;
  onClick(opener, (button) => {
    // A push may have taken the button off the page by the time a file is chosen.
    const at = zone ? button.closest(zone).cloneNode() : button;
    takeChosen = (files) => take(files, at, { isChosen: true });
    chooser.accept = button.dataset.accept ?? usuallyAccepted;
    chooser.click();
  });
}

// The same for what needs one file, and so takes the first.
export const onFile = (opener, take, zone = "") => onFiles(opener, ([file], ...rest) => take(file, ...rest), zone);

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
const aimAt = (target) => mark("data-drop-target", aimed.zone, (each) => each === target);

chooser.addEventListener("change", () => {
  if (chooser.files.length) takeChosen([...chooser.files]);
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
  const [files, at] = [[...event.dataTransfer.files], event.target.closest(aimed.zone)];
  if (files.length && at) aimed.take(files, at, { isChosen: false });
  else if (files.length) takeAny(files);
});
$("#upload button").addEventListener("click", () => show(null));
on("keydown", ({ key }) => key === "Escape" && !isBusy() && show(null));
