// Refuses a picture that is too large before it is sent, since the server's answer would come only after all of it.

import { on } from "../core/page.js";

on("change", ({ target }) => {
  if (!target.matches(".new-handout [type=file]")) return;
  const { limit, tooLarge } = target.form.dataset;
  target.setCustomValidity(target.files[0]?.size > Number(limit) ? tooLarge : "");
  target.reportValidity();
});
