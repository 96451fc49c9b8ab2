// Tokens glide to where a push has put them: along the path in the log when there is one, or else straight.
// One that the viewer moves sets off at the click. That is only an animation: its place is always the server's.

import { delay } from "../core/once.js";
import { $ } from "../core/page.js";
import { bringIntoView } from "./camera.js";
import { cellAt, cellSize, centre, corners, distance, readPoints, shifted } from "./grid.js";
import { carryLight } from "./light.js";

// How long a token stays ahead of a server that says nothing.
const PATIENCE_MS = 3000;

// The tokens that are ahead of the server, each with its animation and its path.
const ahead = new Map();

const pointIn = (transform) => readPoints(transform.match(/translate\((.*?)\)/)[1])[0];
const isAt = (a, b) => distance(a, b) < 0.01;
export const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
export const placeOf = (token) => pointIn(token.getAttribute("transform"));
export const showToken = (token) => token && bringIntoView(placeOf(token));

// A large unit's token lies at the middle of its body. Commands and routes go by one of its cells, the anchor.
const toMiddle = (token) => readPoints(token?.dataset.middle ?? "0,0")[0];
export const middleAt = (token, anchorPoint) => shifted(anchorPoint, toMiddle(token));
export const widthOf = (token) => Number(token.dataset.across ?? 1) * cellSize();

// The anchor that brings a body's middle nearest to a point.
export function anchorAt(token, point = placeOf(token)) {
  const [dx, dy] = toMiddle(token);
  return cellAt(shifted(point, [-dx, -dy]));
}

export function outlineAt(token, anchor) {
  const outline = token?.querySelector(".footprint")?.getAttribute("points");
  return outline ? readPoints(outline).map((each) => shifted(each, middleAt(token, centre(anchor)))) : corners(anchor);
}

function travel(token, path, timing = {}) {
  for (const animation of token.getAnimations()) animation.cancel();
  const frames = path.map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)` }));
  const duration = isStill() ? 0 : Math.min(900, 220 + 45 * path.length);
  return token.animate(frames, { duration, easing: "ease-in-out", ...timing });
}

function glide(token, from) {
  const to = placeOf(token);
  const logged = $(`#log [data-mover="${token.dataset.unit}"]:not(.struck)`);
  const trail = logged ? readPoints(logged.dataset.trail).map((point) => middleAt(token, point)) : [];
  const fits = trail.length > 1 && isAt(trail[0], from) && isAt(trail.at(-1), to);
  const path = fits ? trail : [from, to];
  carryLight(travel(token, path), path);
}

// A token that was ahead walks on if the server has put it there, and otherwise slides to where it is.
function settle(token) {
  const { animation, path } = ahead.get(token);
  ahead.delete(token);
  if (isAt(path.at(-1), placeOf(token))) {
    requestAnimationFrame(() => carryLight(animation, path));
    return animation.effect.updateTiming({ fill: "none" });
  }
  const { e, f } = new DOMMatrix(getComputedStyle(token).transform);
  travel(token, [[e, f], placeOf(token)]);
}

// Starts a token along a path. `isGranted` resolves to whether the server has let it go all the way.
export async function setOff(token, path, isGranted) {
  if (ahead.has(token)) return;
  const trip = { animation: travel(token, path, { fill: "forwards", easing: "ease-out" }), path };
  ahead.set(token, trip);
  const patience = delay(PATIENCE_MS);
  if (await Promise.race([isGranted, patience])) await patience;
  if (ahead.get(token) === trip) settle(token);
}

new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) {
    const isToken = target instanceof SVGElement && target.dataset.unit;
    if (!isToken || !oldValue || isAt(pointIn(oldValue), placeOf(target))) continue;
    if (ahead.has(target)) settle(target);
    else if (!isStill()) requestAnimationFrame(() => glide(target, pointIn(oldValue)));
  }
}).observe($("#units"), { subtree: true, attributeFilter: ["transform"], attributeOldValue: true });
