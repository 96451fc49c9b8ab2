// On a small screen the panel is a sheet under the map. It rises when it is needed, and can be slid by its handle.

import { $, intercept, on, page } from "../core/page.js";

const STOPS = ["low", "half", "full"];
const NEEDS_ROOM =
  ".question, #prompts :is([open], .offer > .primary), #card details[open]:not(.offers > [data-due], .target, .target *)";
const SWIPE_PIXELS = 24;

const [sheet, handle] = [$("aside"), $("#handle")];
let wasNeeded = false;
let resting = "low";
let grip = null;

function slideTo(stop) {
  page.sheet = stop;
  handle.setAttribute("aria-expanded", String(stop !== "low"));
}

function slideBy(stops) {
  resting = STOPS[Math.max(0, Math.min(STOPS.indexOf(page.sheet) + stops, STOPS.length - 1))];
  slideTo(resting);
}

export function raise() {
  if (page.sheet === "low") slideBy(1);
}

function follow() {
  const isNeeded = page.tab === "settings" || Boolean($(NEEDS_ROOM));
  if (isNeeded !== wasNeeded && resting === "low") slideTo(isNeeded ? "half" : "low");
  wasNeeded = isNeeded;
}

handle.addEventListener("pointerdown", ({ pointerId, clientY }) => {
  handle.setPointerCapture(pointerId);
  grip = { y: clientY, height: sheet.offsetHeight };
});
handle.addEventListener("pointermove", ({ clientY }) => {
  if (grip) sheet.style.height = `${grip.height + grip.y - clientY}px`;
});
handle.addEventListener("lostpointercapture", () => {
  const rise = sheet.offsetHeight - grip.height;
  grip = null;
  sheet.removeAttribute("style");
  if (Math.abs(rise) > SWIPE_PIXELS) slideBy(Math.sign(rise) * (Math.abs(rise) > innerHeight * 0.4 ? 2 : 1));
  else slideBy(page.sheet === "low" ? 1 : -2);
});
handle.addEventListener("click", ({ detail }) => detail === 0 && slideBy(page.sheet === "low" ? 1 : -2));

on("htmx:finally:swap", follow);
intercept("toggle", follow);
on("card", follow);
on("tool", follow);
follow();
