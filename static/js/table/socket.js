// Keeps the page honest about its socket: in step and live, or visibly offline and trying again.

import { receiveFragment } from "../core/fragments.js";
import { delay } from "../core/once.js";
import { $, emit, on, page, url } from "../core/page.js";
import { answered } from "./dialog.js";

const STAMP = /^<i data-revision="(\d+)"(?: data-since="(\d+)")?>/;
const TURNED_AWAY = 4403;
const FULL = 4429;
// The server sends a heartbeat every five seconds.
const SILENCE_MS = 13000;
const HEARTBEAT_MISSED_MS = 6000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 3000;
// A server that is up but slow has a queue, and asking again would go to the back of it.
const QUEUE_MS = 60000;
const FULL_PAUSE_MS = 10000;
const NEW_COOKIE_MS = 1000;

let timer;
let heardAt;
let pause = FIRST_PAUSE_MS;
let latestAttempt;
let patience = SILENCE_MS;

function reconnectIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(reconnect, milliseconds);
}

// Each wait that runs out makes the next one longer.
function awaitAnswer() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    patience = Math.min(2 * patience, QUEUE_MS);
    reconnect();
  }, patience);
}

function expectNews() {
  heardAt = Date.now();
  patience = SILENCE_MS;
  reconnectIn(SILENCE_MS);
}

// At no fixed moment, so that a whole audience does not come back at once.
function tryAgain() {
  page.link = "offline";
  reconnectIn(pause * (0.5 + Math.random() / 2));
  pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
}

const knock = () => fetch(url("card/")).catch(() => null);
const isUnwelcome = (reply) => [403, 404, 409].includes(reply?.status);

// Asks over HTTP first. A refused handshake looks like any other failure, and after each failure Firefox holds the
// next socket back for longer, up to a minute.
async function reconnect(link = "offline") {
  page.link = link;
  dropSocket();
  awaitAnswer();
  const attempt = knock();
  latestAttempt = attempt;
  const reply = await attempt;
  if (attempt !== latestAttempt) return;
  if (reply?.ok) connect();
  else if (isUnwelcome(reply)) location.reload();
  else tryAgain();
}

// Replacing one's personal link turns the socket away too, while the new cookie is on its way to this tab or another.
async function returnOrLeave() {
  page.link = "connecting";
  await answered;
  if (isUnwelcome(await knock())) await delay(NEW_COOKIE_MS);
  reconnect("connecting");
}

// A dead socket may never report its closing, so it is abandoned with its element. A new one starts with a snapshot.
function dropSocket() {
  const fresh = document.createElement("div");
  for (const { name, value } of $("#socket").attributes) {
    if (name === "id" || name.startsWith("hx-")) fresh.setAttribute(name, value);
  }
  $("#socket")._htmx?.ws?.connection?.socket?.close();
  $("#socket").replaceWith(fresh);
}

function connect() {
  htmx.process($("#socket"));
  $("#socket").dispatchEvent(new Event("connect"));
  heardAt = Date.now();
  awaitAnswer();
}

function sayWhyOffline(isFull) {
  $(".offline-note .lost").hidden = isFull;
  $(".offline-note .full").hidden = !isFull;
}

export function goLive() {
  on("htmx:ws:before:message:incoming", (event) => {
    const text = event.detail.message.data;
    if (text.startsWith("{")) {
      event.preventDefault();
      return receiveFragment(JSON.parse(text));
    }
    const since = text.match(STAMP)[2];
    if (since === undefined || since === page.revision) return;
    event.preventDefault();
    reconnect();
  });

  on("htmx:ws:after:message:incoming", (event) => {
    const text = event.detail.message.data;
    const [stamp, revision] = text.match(STAMP);
    const isNews = revision !== page.revision || text.length > `${stamp}</i>`.length;
    if (Number(revision) < Number(page.revision)) emit("restored");
    page.revision = revision;
    page.link = "live";
    pause = FIRST_PAUSE_MS;
    sayWhyOffline(false);
    expectNews();
    if (isNews) emit("changed");
  });

  on("htmx:ws:close", (event) => {
    const { code } = event.detail;
    if (code === TURNED_AWAY) return returnOrLeave();
    sayWhyOffline(code === FULL);
    tryAgain();
    if (code === FULL) reconnectIn(FULL_PAUSE_MS);
  });

  addEventListener("offline", () => (page.link = "offline"));
  addEventListener("online", () => reconnect());
  // A sleeping phone's timers stand still, so on waking only the clock tells how long it has been away.
  on("visibilitychange", () => !document.hidden && Date.now() - heardAt > HEARTBEAT_MISSED_MS && reconnect());
  connect();
}
