// Parts of the page that depend on what this browser has picked or opened, such as a card.
//
// The page tells its socket which ones it follows, and is sent each whenever it changes. The cards of its acting units
// come unasked, and are held until they are picked. The server's half is skirmish/web/live/followers.py.

import { emit, on, page } from "./page.js";

// By route: the address that is followed, and what to call each time it has been shown.
const followed = new Map();
// The HTML of each address that the server keeps up to date.
const held = new Map();
let socket = null;

const addressOf = (route, values) => `${route}?${new URLSearchParams(values)}`;
export const heldFragment = (route, values) => held.get(addressOf(route, values));

function tellServer() {
  const addresses = [...followed.values()].map(({ address }) => address);
  if (socket?.readyState === WebSocket.OPEN) socket.send(["follow", ...addresses].join(" "));
}

async function show(fragment) {
  const text = held.get(fragment.address);
  await htmx.swap({ sourceElement: document.body, target: document.body, swap: "none", text });
  if ([...followed.values()].includes(fragment)) fragment.onShown?.();
}

// Shows a fragment, in place of any other of the same route, and keeps it up to date.
export function follow(route, values = {}, onShown = null) {
  const fragment = { address: addressOf(route, values), onShown };
  const isNew = followed.get(route)?.address !== fragment.address;
  followed.set(route, fragment);
  if (isNew) tellServer();
  if (held.has(fragment.address)) show(fragment);
}

export function unfollow(route) {
  if (followed.delete(route)) tellServer();
}

export function receiveFragment({ fragment: address, html }) {
  if (html === null) held.delete(address);
  else held.set(address, html);
  emit("held");
  if (html === null) return;
  for (const fragment of followed.values()) if (fragment.address === address) show(fragment);
}

on("htmx:ws:after:connection", ({ detail }) => {
  socket = detail.connection.socket;
  held.clear();
  if (followed.size || page.role !== "spectator") tellServer();
});
