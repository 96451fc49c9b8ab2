// Sets off an element's htmx request with values that only a script knows, in place of its own fields.
//
// Such an element has hx-trigger="refresh". hx-vals and trigger filters cannot do this: they need `eval`.

import { csrfToken, on, url } from "./page.js";

const latest = new WeakMap();

// Resolves when the answer is in the page, or has failed. A request that is overtaken or dropped never resolves.
export function load(element, values = {}) {
  return new Promise((resolve) => {
    latest.set(element, resolve);
    htmx.trigger(element, "refresh", { values, resolve }, false);
  });
}

export const dropRequest = (element) => latest.delete(element);

// The lines of templates/table/preview.html, once it has been loaded into an element.
export const linesIn = (element) => [...element.children].map(({ textContent }) => textContent);

const isOvertaken = ({ sourceElement, sourceEvent }) => sourceEvent.detail?.resolve !== latest.get(sourceElement);

on("htmx:config:request", ({ detail: { ctx } }) => {
  const { request, sourceEvent } = ctx;
  request.headers["X-CSRFToken"] = csrfToken();
  // A pushed form is rendered once for many viewers, so it names only the end of its route.
  if (!request.action.startsWith("/")) request.action = url(request.action);
  if (!sourceEvent.detail?.values) return;
  request.body = new FormData();
  for (const [name, value] of Object.entries(sourceEvent.detail.values)) request.body.set(name, value);
});
on("htmx:before:request", (event) => isOvertaken(event.detail.ctx) && event.preventDefault());
on("htmx:after:request", (event) => isOvertaken(event.detail.ctx) && event.preventDefault());
on("htmx:finally:request", ({ detail: { ctx } }) => {
  const ok = ctx.status === "swapped" && ctx.response.raw.ok;
  if (!isOvertaken(ctx)) ctx.sourceEvent.detail?.resolve?.({ ok, text: ctx.text });
});

// Modules run before htmx looks over the page by itself.
htmx.process(document.body);
