// The length in a tool's box, for its sketch. The server reads the box itself when the command is sent.

import { withUnit } from "../core/lengths.js";

export function metresIn(box) {
  const text = box ? withUnit(box).replace(",", ".") : "";
  const [isFeet, isYards] = [/\d\s*[f'′’sф]/i, /\d\s*[yjя]/i].map((initial) => initial.test(text));
  return parseFloat(text) * (isFeet ? 0.3 : isYards ? 0.9144 : 1);
}
