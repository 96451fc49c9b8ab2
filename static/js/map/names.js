// Shows a token's name under it, or else over it, when there is room: where it would cover no other token or name.

import { $, $$, on } from "../core/page.js";
import { metres } from "./camera.js";
import { cellSize } from "./grid.js";
import { placeOf, widthOf } from "./tokens.js";

const CELL_UNITS = 40;
const LEAST_PIXELS_A_CELL = 18;
const REST_MS = 80;

const ruler = document.createElement("canvas").getContext("2d");
let [resting, fittedAt] = [0, 0];

const boxAt = (x, y, width, height) => ({ x, y, width, height });
const overlap = (a, b) => Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height;

// Lengths here are pixels. Names are sized from the page's text, and grow a little with the cell.
function fitNames() {
  const cell = cellSize() / metres(1);
  const { fontSize, fontFamily } = getComputedStyle($("#map"));
  const size = Math.max(0.72 * Number.parseFloat(fontSize), Math.min(cell / 3.2, 22));
  ruler.font = `700 ${size}px ${fontFamily}`;
  $("#map").style.setProperty("--name-size", `${(size * CELL_UNITS) / cell}px`);

  const tokens = [...$$("#units > .acting"), ...$$("#units > .token:not(.acting)")];
  const taken = tokens.map((token) => {
    const [[x, y], width] = [placeOf(token), token.dataset.away ? 0 : 0.9 * widthOf(token)];
    return boxAt(x / metres(1), y / metres(1), width / metres(1), width / metres(1));
  });
  tokens.forEach((token, index) => {
    const name = cell >= LEAST_PIXELS_A_CELL && !token.dataset.away && token.querySelector(".token-name");
    const sides = name ? (token.querySelector(".elevation") ? ["below"] : ["below", "above"]) : [];
    const [{ x, y }, offset] = [taken[index], widthOf(token) / metres(2) + 0.6 * size];
    const boxOn = (side) =>
      boxAt(x, side === "below" ? y + offset : y - offset, ruler.measureText(name.textContent).width + 4, size);
    const room = sides
      .map((side) => ({ side, ...boxOn(side) }))
      .find((box) => !taken.some((each) => overlap(box, each)));
    if (room) taken.push(room);
    if (!room) delete token.dataset.named;
    else if (token.dataset.named !== room.side) token.dataset.named = room.side;
  });
}

function fitSoon() {
  fittedAt = metres(1);
  clearTimeout(resting);
  resting = setTimeout(fitNames, REST_MS);
}

on("camera", () => metres(1) !== fittedAt && fitSoon());
on("level", fitSoon);
const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ["transform"] };
new MutationObserver(fitSoon).observe($("#units"), changes);
