// Keeps the page honest about its socket: in step and live, or visibly offline and trying again.

import { $, emit, page, url } from "./page.js";

const STAMP = /^<i data-revision="(\d+)"(?: data-since="(\d+)")?>/;
const TURNED_AWAY = 4403;
// The server sends a heartbeat every five seconds.
const SILENCE_MS = 13000;
const HEARTBEAT_MISSED_MS = 6000;

let watchdog;
let heardAt;

function expectNews() {
  heardAt = Date.now();
  clearTimeout(watchdog);
  watchdog = setTimeout(reconnect, SILENCE_MS);
}

// A dead socket may never report its closing, so it is abandoned with its element. A new one starts with a snapshot.
function reconnect() {
  page.link = "offline";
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
async function leaveIfUnwelcome() {
  const reply = await fetch(url("card/")).catch(() => null);
  if (reply?.status === 403 || reply?.status === 404) location.reload();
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
    if (event.detail.code === TURNED_AWAY || page.link !== "live") leaveIfUnwelcome();
    page.link = "offline";
  });

  addEventListener("offline", () => (page.link = "offline"));
  addEventListener("online", reconnect);
  // A sleeping phone's timers stand still, so on waking only the clock tells how long it has been away.
  document.addEventListener("visibilitychange", () => !document.hidden && Date.now() - heardAt > HEARTBEAT_MISSED_MS && reconnect());
  connect();
}
