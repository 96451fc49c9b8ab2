// The report and the print pages: options that apply at once, the print button, and ticking a whole side.
//
// The page is not reloaded, which would lose what is being typed or clicked. Its `data-refreshed` parts are replaced.

import { $, $$, onClick } from "../core/page.js";
import { busy } from "../core/progress.js";

const options = $("form[data-applies-itself]");
let refreshing = Promise.resolve();

// The page's query with the form's values laid over it, so that the options of a sister page are kept.
function query() {
  const fields = new URLSearchParams(location.search);
  for (const { name } of options.elements) fields.delete(name);
  for (const [name, value] of new FormData(options)) fields.append(name, String(value));
  return `?${fields}`;
}

async function refresh() {
  const address = options.action.split("?")[0] + query();
  const reply = busy(fetch(address).then((response) => response.text()));
  const fresh = new DOMParser().parseFromString(await reply.catch(() => ""), "text/html");
  const [parts, freshParts] = [$$("[data-refreshed]"), fresh.querySelectorAll("[data-refreshed]")];
  // The server is away or has turned us away. Going there says which, and nothing out of date is printed meanwhile.
  if (parts.length !== freshParts.length) return new Promise(() => location.assign(address));
  parts.forEach((part, index) => {
    part.replaceChildren(...freshParts[index].childNodes);
    part.hidden = freshParts[index].hidden;
    if ("htmx" in window) htmx.process(part);
  });
  for (const field of options.querySelectorAll("[id][name]"))
    field.ariaInvalid = fresh.getElementById(field.id).ariaInvalid;
  history.replaceState(null, "", address);
}

options?.addEventListener("submit", (event) => event.preventDefault());
options?.addEventListener("change", () => {
  for (const link of $$("a[data-takes-options]")) link.search = query();
  refreshing = refreshing.then(refresh);
});

// A line's dice are folded away on the screen, and shown on paper.
addEventListener("beforeprint", () => {
  const folded = $$(".story details:not([open])");
  for (const each of folded) each.open = true;
  const foldAgain = () => {
    for (const each of folded) each.open = false;
  };
  addEventListener("afterprint", foldAgain, { once: true });
});

onClick("[data-print]", (button) => refreshing.then(() => button.hidden || print()));
onClick("[data-ticks-all]", (button) => {
  const boxes = [...button.closest("fieldset").querySelectorAll("input")];
  const wanted = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = wanted;
});
