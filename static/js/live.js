// Keeps the page honest about its socket: in step and live, or visibly offline and trying again.

import { answered } from "./dialog.js";
import { delay } from "./once.js";
import { $, emit, page, url } from "./page.js";

const STAMP = /^<i data-revision="(\d+)"(?: data-since="(\d+)")?>/;
const TURNED_AWAY = 4403;
// The server sends a heartbeat every five seconds.
const SILENCE_MS = 13000;
const HEARTBEAT_MISSED_MS = 6000;
const NEW_COOKIE_MS = 1000;

let watchdog;
let heardAt;

function expectNews() {
  heardAt = Date.now();
  clearTimeout(watchdog);
  watchdog = setTimeout(reconnect, SILENCE_MS);
}

// A dead socket may never report its closing, so it is abandoned with its element. A new one starts with a snapshot.
function reconnect(link = "offline") {
  page.link = link;
  const fresh = document.createElement("div");
  for (const { name, value } of $("#socket").attributes) {
    if (name === "id" || name.startsWith("hx-")) fresh.setAttribute(name, value);
  }
  $("#socket")._htmx?.ws?.connection?.socket?.close();
  $("#socket").replaceWith(fresh);
  connect();
}

function connect() {
  htmx.process($("#socket"));
  $("#socket").dispatchEvent(new Event("connect"));
  expectNews();
}

// A refused handshake looks like any other failure, so ask over HTTP whether we still have a place.
async function isUnwelcome() {
  const reply = await fetch(url("card/")).catch(() => null);
  return reply?.status === 403 || reply?.status === 404;
}

async function leaveIfUnwelcome() {
  if (await isUnwelcome()) location.reload();
}

// Replacing one's personal link turns the socket away too, while the new cookie is on its way to this tab or another.
async function returnOrLeave() {
  page.link = "connecting";
  await answered;
  if (await isUnwelcome()) await delay(NEW_COOKIE_MS);
  if (await isUnwelcome()) location.reload();
  else reconnect("connecting");
}

export function goLive() {
  document.addEventListener("htmx:ws:before:message:incoming", (event) => {
    const since = event.detail.message.data.match(STAMP)[2];
    if (since === undefined || since === page.revision) return;
    event.preventDefault();
    reconnect();
  });

  document.addEventListener("htmx:ws:after:message:incoming", (event) => {
    const text = event.detail.message.data;
    const [stamp, revision] = text.match(STAMP);
    const isNews = revision !== page.revision || text.length > `${stamp}</i>`.length;
    if (Number(revision) < Number(page.revision)) emit("restored");
    page.revision = revision;
    page.link = "live";
    expectNews();
    if (isNews) emit("changed");
  });

  document.addEventListener("htmx:ws:close", (event) => {
    if (event.detail.code === TURNED_AWAY) return returnOrLeave();
    if (page.link !== "live") leaveIfUnwelcome();
    page.link = "offline";
  });

  addEventListener("offline", () => (page.link = "offline"));
  addEventListener("online", () => reconnect());
  // A sleeping phone's timers stand still, so on waking only the clock tells how long it has been away.
  document.addEventListener("visibilitychange", () => !document.hidden && Date.now() - heardAt > HEARTBEAT_MISSED_MS && reconnect());
  connect();
}
