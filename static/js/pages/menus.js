// The menus in the bar of every page.

import "../core/once.js";
import "../core/progress.js";
import { $$, csrfToken, intercept, on } from "../core/page.js";

const openMenus = () => $$(".bar details[open]");

function close(menu) {
  if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu.open = false;
}

on("click", ({ target }) => {
  for (const menu of openMenus()) {
    if (!menu.contains(target) || target.closest("a, button:not([aria-pressed])")) close(menu);
  }
});

intercept("keydown", (event) => {
  if (event.key !== "Escape" || !openMenus().length) return;
  event.stopPropagation();
  openMenus().forEach(close);
});

// An open menu must not cover what the keyboard has moved on to.
on("focusin", ({ target }) => {
  for (const menu of openMenus()) if (!menu.contains(target)) close(menu);
});

// Only the browser knows the whole address, with the tab after its #.
on("submit", ({ target }) => {
  if (target.id !== "language") return;
  target.elements.next.value = location.href;
  target.elements.csrfmiddlewaretoken.value = csrfToken();
});
