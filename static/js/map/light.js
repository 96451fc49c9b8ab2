// The pools of light that the server has drawn: how well lit a point is, and a pool's travels with its bearer.

import { $, $$ } from "../core/page.js";

// In words, or nothing by day.
/** @param {number[]} point */
export function lightAt([x, y], level) {
  const words = $("#dark-sheet")?.dataset;
  if (!words) return undefined;
  const holds = (shape) => shape.isPointInFill(Object.assign($("#map").createSVGPoint(), { x, y }));
  const dim = $$(`.night [data-level="${level}"] [data-light="dim"]`).filter(holds);
  const isBright = (shape) => [...shape.parentNode.querySelectorAll('[data-light="bright"]')].some(holds);
  if (dim.some(isBright)) return words.bright;
  const isOpen = level === 0 ? $("#sky [data-light]") && !$$("[data-sheltered]").some(holds) : $("#dark > .dusk");
  const isUnderSky = [0, 1].includes(level) || $$(`[data-level="${level}"][data-light]`).some(holds);
  return dim.length || (isOpen && isUnderSky) ? words.dim : words.dark;
}

// A pool is cut to the walls where its bearer's walk ends. Until he is there, a round one goes with his token.
export function carryLight(walk, path) {
  const [endX, endY] = path.at(-1);
  const frames = path.map(([x, y]) => ({ transform: `translate(${x - endX}px, ${y - endY}px)` }));
  const { duration, easing } = walk.effect.getTiming();
  for (const glow of $$(".night [data-level] > radialGradient")) {
    if (Math.hypot(Number(glow.getAttribute("cx")) - endX, Number(glow.getAttribute("cy")) - endY) > 0.01) continue;
    const [pool, round] = [glow.parentElement, document.createElementNS(glow.namespaceURI, "circle")];
    if (pool.querySelector(".carried")) continue;
    for (const name of ["cx", "cy", "r"]) round.setAttribute(name, glow.getAttribute(name));
    round.setAttribute("fill", `url(#${glow.id})`);
    round.classList.add("carried");
    pool.append(round);
    const slide = pool.animate(frames, { duration, easing });
    slide.currentTime = walk.currentTime;
    slide.onfinish = slide.oncancel = () => round.remove();
  }
}
