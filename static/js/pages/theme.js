// Light or dark, as chosen in this browser or else by the system. A plain script, so that it runs before the first paint.

{
  const system = matchMedia("(prefers-color-scheme: light)");

  const show = () => {
    const chosen = localStorage.getItem("theme") ?? "system";
    const automatic = system.matches ? "light" : "dark";
    document.documentElement.dataset.theme = chosen === "system" ? automatic : chosen;
    for (const button of document.querySelectorAll("[name=theme]"))
      button.setAttribute("aria-pressed", String(button.value === chosen));
  };

  addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement) || target.name !== "theme") return;
    localStorage.setItem("theme", target.value);
    show();
  });
  system.addEventListener("change", show);
  addEventListener("storage", show);
  addEventListener("DOMContentLoaded", show);
  show();
}
