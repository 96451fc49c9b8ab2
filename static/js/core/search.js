// A box that narrows a long list as one types. Its `data-search` selects the items, among what its parent holds.

import { $$, on } from "./page.js";

const folded = (text) => text.toLowerCase().replaceAll("ł", "l").normalize("NFD").replace(/\p{M}/gu, "");

function narrow(box) {
  const words = folded(box.value).split(/\s+/);
  const items = [...box.parentElement.querySelectorAll(box.dataset.search)];
  for (const item of items) {
    const name = folded((item.querySelector(".title") ?? item).textContent);
    item.hidden = !words.every((word) => name.includes(word));
  }
  const list = box.parentElement.querySelector("select");
  if (!list) return;
  // Safari shows a hidden option all the same.
  for (const option of items) option.disabled = Boolean(option.hidden);
  list.value = items.find((option) => !option.hidden)?.value ?? "";
  list.dispatchEvent(new Event("input", { bubbles: true }));
}

on("input", ({ target }) => target.dataset.search && narrow(target));
// A page can be typed in before its scripts have come.
for (const box of $$("[data-search]")) if (box.value) narrow(box);
