// The sides of an outline that can be moved whole: those that meet both their neighbours at right angles.

import { distance } from "../map/grid.js";
import { edgesOf } from "./things.js";

const product = (a, b) => a[0] * b[0] + a[1] * b[1];
const direction = ([a, b]) => [(b[0] - a[0]) / distance(a, b), (b[1] - a[1]) / distance(a, b)];

export function sidesOf(thing) {
  const edges = thing.form === "area" ? edgesOf(thing) : [];
  return edges.flatMap((ends, index) => {
    const along = direction(ends);
    const neighbours = [edges.at(index - 1), edges[(index + 1) % edges.length]];
    const isSquare = neighbours.every((edge) => Math.abs(product(along, direction(edge))) < 0.01);
    return isSquare ? [{ index, ends, normal: [-along[1], along[0]] }] : [];
  });
}

// The outline with one side moved straight out or in, until it is in line with a point.
export function movedSide({ points }, { ends, normal }, to) {
  const out = product(to, normal) - product(ends[0], normal);
  return points.map((point) => (ends.includes(point) ? point.map((n, axis) => n + out * normal[axis]) : point));
}
