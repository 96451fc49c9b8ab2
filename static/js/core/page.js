// The page: its elements, the data on its body, and its events.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];
export const page = document.body.dataset;

/** @type {Listen} Listens on the document. globals.d.ts lists Skirmish's own events. */
export const on = (type, handler) => document.addEventListener(type, handler);

/** @type {Listen} Listens before any element does, and also to events that do not bubble. */
export const intercept = (type, handler) => addEventListener(type, handler, { capture: true });

/** @type {(selector: string, handler: (element: PageElement, event: MouseEvent) => void) => void} */
export const onClick = (selector, handler) =>
  on("click", (event) => event.target.closest(selector) && handler(event.target.closest(selector), event));

/** @param {keyof SkirmishEvents} type */
export const emit = (type, at = document.body, detail = null) =>
  at.dispatchEvent(new CustomEvent(type, { bubbles: true, detail }));

// The address of one of this battle's routes, as this viewer.
export const url = (path, fields = {}) => `${page.url}${path}?${new URLSearchParams({ ...fields, as: page.as })}`;
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

// Marks the elements that match, and unmarks the rest. Pushes leave these attributes alone.
export function mark(attribute, among, isMarked) {
  for (const element of $$(among)) element.toggleAttribute(attribute, isMarked(element));
}

// `checkVisibility` is missing before Safari 17.4.
export const isShown = (element) =>
  element.getClientRects().length > 0 && !element.closest("details:not([open]) > :not(summary)");

export const isTyping = () => document.activeElement.matches("input, select, textarea") || Boolean($("dialog[open]"));

// On a keyboard with another alphabet, the Latin letter in the same place.
export const letterOf = ({ key, code }) =>
  key.length === 1 && key > "~" ? code.replace("Key", "") : key.toUpperCase();

export const isPressed = (button) => button?.getAttribute("aria-pressed") === "true";
export const press = (button, pressed = !isPressed(button)) => button.setAttribute("aria-pressed", String(pressed));
