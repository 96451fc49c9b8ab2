// The theme and the look of the map, as chosen in this browser. A plain script, so that it runs before the first paint.

{
  const system = matchMedia("(prefers-color-scheme: light)");
  const defaults = { theme: "system", look: "textured" };

  const show = () => {
    const automatic = system.matches ? "light" : "dark";
    for (const [name, usual] of Object.entries(defaults)) {
      const chosen = localStorage.getItem(name) ?? usual;
      document.documentElement.dataset[name] = chosen === "system" ? automatic : chosen;
      for (const button of document.querySelectorAll(`button[name=${name}]`))
        button.setAttribute("aria-pressed", String(button.value === chosen));
    }
  };

  addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement) || !(target.name in defaults)) return;
    localStorage.setItem(target.name, target.value);
    show();
  });
  system.addEventListener("change", show);
  addEventListener("storage", show);
  addEventListener("DOMContentLoaded", show);
  show();
}
