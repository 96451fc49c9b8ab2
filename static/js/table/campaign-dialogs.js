// The GM's dialogs for a campaign: Invite and Handouts.

import { $$, on } from "../core/page.js";
import { load } from "../core/requests.js";

const POLL_MS = 2000;

// No socket tells of a new member, unless the page shows the battle that the group is in.
setInterval(() => $$("#dialog[open] [data-polls]").map((list) => load(list)), POLL_MS);

// A picture that is too large is refused before it is sent.
on("change", ({ target }) => {
  if (!target.matches(".new-handout [type=file]")) return;
  const { limit, tooLarge } = target.form.dataset;
  target.setCustomValidity(target.files[0]?.size > Number(limit) ? tooLarge : "");
  target.reportValidity();
});
