// Tokens glide to where a push has put them: along the path in the log when there is one, or else straight.

import { $ } from "../core/page.js";
import { bringIntoView } from "./camera.js";
import { distance, readPoints } from "./grid.js";

const pointIn = (transform) => readPoints(transform.match(/translate\((.*?)\)/)[1])[0];
export const placeOf = (token) => pointIn(token.getAttribute("transform"));
export const showToken = (token) => token && bringIntoView(placeOf(token));

function glide(token, from) {
  const to = placeOf(token);
  const logged = $(`#log [data-mover="${token.dataset.unit}"]:not(.struck)`);
  const trail = logged ? readPoints(logged.dataset.trail) : [];
  const fits = trail.length > 1 && distance(trail[0], from) < 0.01 && distance(trail.at(-1), to) < 0.01;
  const path = fits ? trail : [from, to];
  const frames = path.map(([x, y]) => ({ transform: `translate(${x}px, ${y}px)` }));
  token.animate(frames, { duration: Math.min(900, 220 + 45 * path.length), easing: "ease-in-out" });
}

new MutationObserver((changes) => {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const { target, oldValue } of changes) {
    const isToken = target instanceof SVGElement && target.dataset.unit;
    if (isToken && oldValue) requestAnimationFrame(() => glide(target, pointIn(oldValue)));
  }
}).observe($("#units"), { subtree: true, attributeFilter: ["transform"], attributeOldValue: true });
