// Shows that the page is waiting for the server, and how far the server has got if it knows.

import { delay } from "./once.js";
import { $, on } from "./page.js";

const PATIENCE_MS = 700;
const POLL_MS = 400;
// A download leaves the page where it is, so the server marks its start with this cookie.
const DOWNLOADED = "downloaded=1";

const { label, address } = $("meta[name=busy]").dataset;
const box = Object.assign(document.createElement("div"), { id: "busy", ariaLive: "polite" });
const bar = Object.assign(document.createElement("progress"), { ariaLabel: label });
const awaited = new Set();
document.body.append(box);

// Keeps a progress bar up to date for as long as `isWaiting()`. With no value, the bar only shows activity.
export async function follow(progress, isWaiting) {
  progress.removeAttribute("value");
  await delay(POLL_MS);
  while (isWaiting()) {
    const answer = await fetch(address)
      .then((reply) => reply.json())
      .catch(() => null);
    if (answer?.done && isWaiting()) progress.value = answer.done;
    await delay(POLL_MS);
  }
}

function begin(job) {
  awaited.add(job);
  setTimeout(() => {
    if (!awaited.has(job) || bar.isConnected) return;
    box.replaceChildren(label, bar);
    follow(bar, () => bar.isConnected);
  }, PATIENCE_MS);
}

function end(job) {
  awaited.delete(job);
  if (!awaited.size) box.replaceChildren();
}

export function busy(promise) {
  begin(promise);
  return promise.finally(() => end(promise));
}

let leaving = null;

async function leave() {
  end(leaving);
  const job = {};
  leaving = job;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store needs a secure context.
  document.cookie = "downloaded=; path=/; max-age=0";
  begin(job);
  while (awaited.has(job) && !document.cookie.includes(DOWNLOADED)) await delay(POLL_MS / 4);
  end(job);
}

// On the window, these come after every listener that might prevent the page from being left.
addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!event.defaultPrevented && form.getAttribute("method") !== "dialog" && !form.getAttribute("target")) leave();
});
addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a[href]:not([target], [download], [href*='#'])");
  if (link && !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) leave();
});
addEventListener("pageshow", () => end(leaving));
on("keydown", ({ key }) => key === "Escape" && end(leaving));

// Not when it is configured: a request that is then dropped from a queue never ends.
on("htmx:before:request", ({ detail: { ctx } }) => begin(ctx));
on("htmx:finally:request", ({ detail: { ctx } }) => end(ctx));
