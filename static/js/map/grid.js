// Where cells lie, for turning a pointer's place into a column and row. Points are [x, y] in metres.

import { $ } from "../core/page.js";

export const paper = () => $("#paper").dataset;
export const cellSize = () => Number(paper().cell);
const isHex = () => paper().kind === "hex";
const hexRadius = () => cellSize() / Math.sqrt(3);

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(point: number[], offset: number[]) => number[]} */
export const shifted = ([x, y], [dx, dy]) => [x + dx, y + dy];
export const between = (a, b, t) => [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t];
export const readPoints = (text) => text.split(" ").map((pair) => pair.split(",").map(Number));
export const writePoints = (points) => points.map((point) => point.map((n) => +n.toFixed(3)).join(",")).join(" ");
export const writeCells = (cells) => cells.map(({ col, row, level }) => `${col},${row},${level}`).join(" ");
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

export function nearest(items, distanceTo) {
  return items.reduce((best, item) => (distanceTo(item) < distanceTo(best) ? item : best), items[0]);
}

export function fractionAlong(point, a, b) {
  const along = ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / distance(a, b) ** 2;
  return clamp(along || 0, 0, 1);
}

/** @type {(outline: number[][], point: number[]) => boolean} */
export function encloses(outline, [x, y]) {
  /** @type {(a: number[], b: number[]) => boolean} */
  const isCrossed = ([x0, y0], [x1, y1]) => y0 > y !== y1 > y && x < x0 + ((x1 - x0) * (y - y0)) / (y1 - y0);
  return outline.filter((corner, index) => isCrossed(corner, outline.at(index - 1))).length % 2 === 1;
}

export function centre({ col, row }) {
  const size = cellSize();
  if (isHex()) return [(col + 0.5 + (row & 1) / 2) * size, (1 + 1.5 * row) * hexRadius()];
  return [(col + 0.5) * size, (row + 0.5) * size];
}

export function cellAt(point) {
  const [x, y] = point.map((n) => n / cellSize());
  if (!isHex()) return { col: Math.floor(x), row: Math.floor(y) };
  const above = Math.floor((point[1] / hexRadius() - 1) / 1.5);
  const candidates = [above, above + 1].map((row) => ({ col: Math.floor(x - (row & 1) / 2), row }));
  return nearest(candidates, (cell) => distance(centre(cell), point));
}

// From one cell's centre to another's, as [dx, dy].
export function offsetBetween(from, to) {
  const [[x0, y0], [x1, y1]] = [centre(from), centre(to)];
  return [x1 - x0, y1 - y0];
}

// The offset that takes a point so many columns and rows on. On hexes it zigzags from row to row, as a column does.
export function stepFrom([, y], [cols, rows]) {
  const row = Math.floor(y / offsetBetween({ col: 0, row: 0 }, { col: 0, row: 1 })[1]);
  return offsetBetween({ col: 0, row }, { col: cols, row: row + rows });
}

export function corners(cell) {
  const [x, y] = centre(cell);
  const [count, radius] = isHex() ? [6, hexRadius()] : [4, cellSize() / Math.SQRT2];
  return Array.from({ length: count }, (_, index) => {
    const angle = ((2 * index + 1) * Math.PI) / count;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

// On hexes, to a lattice that runs between the centres, so that straight walls miss them.
export function snap([x, y]) {
  const size = cellSize();
  const to = (value, step, offset) => Math.round((value - offset) / step) * step + offset;
  if (isHex()) return [to(x, size / 2, size / 4), to(y, 1.5 * hexRadius(), hexRadius() / 4)];
  return [to(x, size, 0), to(y, size, 0)];
}

export function lengthText(metres) {
  const format = new Intl.NumberFormat(document.documentElement.lang, { maximumFractionDigits: 1 });
  return paper().length.replace("#", format.format(metres / Number(paper().measure)));
}
