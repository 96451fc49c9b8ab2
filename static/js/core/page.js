// What the page says about itself, and requests for parts of it.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];
export const page = document.body.dataset;

// Events: "changed" (a push was applied), "picked" (a unit), "aim" (the level changed), "tool", "camera"
// and "restored".
export const bus = new EventTarget();
export const emit = (name) => bus.dispatchEvent(new Event(name));

export function url(path, fields = {}) {
  return `${page.url}${path}?${new URLSearchParams({ ...fields, as: page.as })}`;
}

export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}

// A GET of which only the latest matters: one is in flight at a time, and an overtaken answer is dropped.
// Call it with no path to drop whatever is on its way.
export function latestOnly(onAnswer) {
  let wanted = null;
  let running = null;
  async function run() {
    try {
      while (wanted) {
        const asked = wanted;
        // A failure is being offline, and the connection's own notice says so.
        const text = await fetch(asked.address).then((reply) => (reply.ok ? reply.text() : null)).catch(() => null);
        if (asked !== wanted) continue;
        wanted = null;
        if (text !== null) await onAnswer(text);
      }
    } finally {
      running = null;
    }
  }
  return (path, fields) => {
    wanted = path ? { address: url(path, fields) } : null;
    return wanted && (running ??= run());
  };
}

// Fragments name their own targets, as pushes do.
export function swapIn(text) {
  return htmx.swap({ sourceElement: document.body, target: document.body, swap: "none", text });
}

// Marks the elements that match, and unmarks the rest. Pushes leave these attributes alone.
export function mark(attribute, among, isMarked) {
  for (const element of $$(among)) element.toggleAttribute(attribute, isMarked(element));
}

// `checkVisibility` is missing before Safari 17.4.
export function isShown(element) {
  const folded = "details:not([open]) > :not(summary)";
  return element.getClientRects().length > 0 && !element.closest(folded);
}

export function isTyping() {
  return document.activeElement.matches("input, select, textarea") || Boolean($("dialog[open]"));
}

// On a keyboard with another alphabet, the Latin letter in the same place.
export function letterOf({ key, code }) {
  return key.length === 1 && key > "~" ? code.replace("Key", "") : key.toUpperCase();
}

export function isPressed(button) {
  return button.getAttribute("aria-pressed") === "true";
}

export function press(button, pressed) {
  button.setAttribute("aria-pressed", pressed);
}
