// Sends commands one at a time. Each has a key, so one whose answer is lost can safely be sent again.

import "./lengths.js";
import { hideRefusal, showRefusal } from "./notices.js";
import { DOUBLE_CLICK_MS, delay, newKey, shieldClick } from "./once.js";
import { $, csrfToken, emit, on, onClick, page, url } from "./page.js";
import { busy } from "./progress.js";

const RETRY_DELAYS_MS = [300, 1000, 2000];
const TIMEOUT_MS = 15000;

// Small steps, which people give several times running on purpose. Any other command given twice at once is one.
const REPEATABLE = ["undo", "redo", "adjust-hp", "reorder", "shift-things", "rotate-things"];

/** @type {Promise<any>} */
let queue = Promise.resolve();
let ownRevision = 0;
// What is on its way, and the forms that were accepted a moment ago, each by its signature.
const justSent = new Set();
// The last one that got no answer. Given again before the page has changed, it keeps its key.
let unanswered = null;

const isFile = (value) => value instanceof File;
const signatureOf = (path, fields) =>
  JSON.stringify([path, fields], (_name, value) => (isFile(value) ? value.name : value));

/**
 * With a file attached, a command goes as multipart to the one route that takes a body so large.
 * @returns {[string, BodyInit]}
 */
function encode(path, fields) {
  if (!Object.values(fields).some(isFile)) return [path, new URLSearchParams(fields)];
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return [`${path}upload/`, body];
}

// Resolves to null if no answer comes.
async function post(path, body) {
  const headers = { "X-CSRFToken": csrfToken(), Accept: "application/json" };
  for (const pause of [...RETRY_DELAYS_MS, 0]) {
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const reply = await fetch(url(path), { method: "POST", body, headers, signal });
      const text = await reply.text();
      if (reply.headers.get("Content-Type") === "application/json") return { ok: reply.ok, ...JSON.parse(text) };
      if (reply.status === 413) return { ok: false, reason: text };
    } catch {
      // No answer: try again with the same key.
    }
    await delay(pause);
  }
  return null;
}

async function deliver(path, fields, seen) {
  const signature = `${seen} ${signatureOf(path, fields)}`;
  const key = unanswered?.signature === signature ? unanswered.key : newKey();
  const answer = await busy(post(...encode(path, { ...fields, key, revision: Math.max(seen, ownRevision) })));
  unanswered = answer ? null : { signature, key };
  if (answer?.ok) ownRevision = Math.max(ownRevision, answer.revision ?? 0);
  return answer ?? { ok: false, reason: $("#refusal").dataset.unreachable };
}

function report(answer, { near, form, overrule, quietly }) {
  const field = answer.field && form?.querySelector(`[name="${answer.field}"]:not([type=hidden])`);
  const where = field || near;
  for (const each of form?.querySelectorAll("[aria-invalid]") ?? []) each.removeAttribute("aria-invalid");
  if (!answer.ok) {
    if (field) field.setAttribute("aria-invalid", "true");
    showRefusal(answer.reason, where, { overrule: answer.code !== "stale" && overrule });
    return false;
  }
  if (answer.notice) showRefusal(answer.notice, where, { kind: "notice" });
  else if (!quietly) hideRefusal();
  return answer;
}

// Resolves to the answer, or to false. A refusal is shown `near` an element or point, or at its field in `form`.
// One sent `quietly` was no act of the viewer's, and so leaves their last refusal showing.
export async function send(fields, { path = "commands/", near, form = null, overrule = null, quietly = false }) {
  const [seen, signature] = [Number(page.revision), signatureOf(path, fields)];
  const isRepeatable = REPEATABLE.includes(fields.command);
  if (fields.command && !isRepeatable && justSent.has(signature)) return false;
  justSent.add(signature);
  const moment = delay(DOUBLE_CLICK_MS);
  const outcome = queue.then(async () => report(await deliver(path, fields, seen), { near, form, overrule, quietly }));
  queue = outcome.catch(() => false);
  queue.then((isAccepted) => isAccepted && form && moment).then(() => justSent.delete(signature));
  if (!isRepeatable) shieldClick(outcome);
  return outcome;
}

// A box left unticked is sent as blank, and several ticked under one name are joined.
export function fieldsOf(form, submitter) {
  const fields = {};
  for (const box of form.querySelectorAll("[type=checkbox]")) fields[box.name] = "";
  for (const [name, value] of new FormData(form, submitter)) {
    if (!isFile(value)) fields[name] = `${fields[name] ?? ""} ${value}`.trim();
    else if (value.name) fields[name] = value;
  }
  return fields;
}

// Restoring a backup is the one thing that makes revisions fall.
on("restored", () => (ownRevision = 0));

on("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-command], [data-tool-command]")) return;
  event.preventDefault();
  const command = submitter?.dataset.command ?? form.dataset.command;
  if (!command) return document.activeElement.blur();
  const box = (submitter ?? form).getBoundingClientRect();
  // A point and not the button, which a push may have removed by the time the answer comes.
  const near = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  const around = event.composedPath();
  if (!(await send({ ...fieldsOf(form, submitter), command }, { near, form }))) return;
  const nearest = around.find((each) => each instanceof HTMLElement && each.isConnected);
  emit("done", /** @type {HTMLElement} */ (nearest), form);
});

onClick("[data-send]", (button) => send({ command: button.dataset.send }, { near: button }));

// A file left in its box would be sent again with the next use of the form.
on("done", ({ detail: form }) => {
  for (const box of form.querySelectorAll("[type=file]")) box.value = "";
});
