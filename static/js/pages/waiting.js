// A page that waits for the GM. It goes on as soon as its own address has something else to say.

import { delay } from "../core/once.js";

const PAUSE_MS = 1500;

async function isOver() {
  const reply = await fetch(location.href, { method: "HEAD", redirect: "manual" }).catch(() => null);
  return reply?.type === "opaqueredirect" || [403, 404].includes(reply?.status);
}

do await delay(PAUSE_MS);
while (!(await isOver()));
location.reload();
