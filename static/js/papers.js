// The report and the print pages: options that apply at once, the print button, and ticking a whole side.

document.addEventListener("change", ({ target }) => target.closest("[data-applies-itself]") && target.form.submit());

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
  if (target.closest("[data-ticks-all]")) {
    const boxes = [...target.closest("fieldset").querySelectorAll("input")];
    const wanted = !boxes.every((box) => box.checked);
    for (const box of boxes) box.checked = wanted;
  }
});
