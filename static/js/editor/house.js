// A house's file, chosen or dropped on the table, goes up, and the page on which it is placed opens.

import { intercept, url } from "../core/page.js";
import { upload } from "../core/upload.js";
import { toMap } from "../map/camera.js";

// Where on the map the last file was dropped, as that page's fields.
let dropped = {};

intercept("drop", ({ target, clientX, clientY }) => {
  const [x, y] = toMap({ x: clientX, y: clientY });
  dropped = target.closest("#map") ? { x_m: x.toFixed(1), y_m: y.toFixed(1) } : {};
});

// A file that was dropped has no `button`.
export const isHouse = (file, button) => (button ? button.id === "import-house" : /\.json$/i.test(file.name));

export async function addHouse(file, button) {
  const answer = await upload(url("house/upload/"), file);
  if (answer) location.assign(`${answer.preview}?${new URLSearchParams(button ? {} : dropped)}`);
}
