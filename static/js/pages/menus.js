// The menus in the bar of every page.

import "../core/once.js";
import { $, $$, csrfToken } from "../core/page.js";

const openMenus = () => $$(".bar details[open]");

function close(menu) {
  if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu.open = false;
}

document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) {
    if (!menu.contains(target) || target.closest("a, button:not([aria-pressed])")) close(menu);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !openMenus().length) return;
  event.stopPropagation();
  openMenus().forEach(close);
}, { capture: true });

// An open menu must not cover what the keyboard has moved on to.
document.addEventListener("focusin", ({ target }) => openMenus().filter((menu) => !menu.contains(target)).forEach(close));

// Only the browser knows the whole address, with the tab after its #.
$("#language")?.addEventListener("submit", ({ target }) => {
  target.elements.next.value = location.href;
  target.elements.csrfmiddlewaretoken.value = csrfToken();
});
