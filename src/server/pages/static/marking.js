
// The marking page's keys, and the choice of a line by clicking it.
function setUpMarking(marks, comment) {
  let isSaving = false;
  const isEdited = (form) => [...(form?.querySelectorAll("textarea, .points") ?? [])].some((field) => field.value !== field.defaultValue);
  // A line's comment that was typed and not added is sent first.
  marks.addEventListener("submit", (event) => {
    isSaving = !comment?.elements.text.value.trim();
    if (isSaving) return;
    event.preventDefault();
    comment.addEventListener("sent", () => marks.requestSubmit(event.submitter), { once: true });
    comment.requestSubmit();
  });
  addEventListener("beforeunload", (event) => ((isEdited(marks) && !isSaving) || isEdited(comment)) && event.preventDefault());
  comment?.addEventListener("sent", () => {
    comment.elements.text.value = comment.elements.line.value = "";
    document.activeElement.blur();
  });

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      const form = target.form ?? marks;
      return form.requestSubmit(form.querySelector("button"));
    }
    if (key === "Escape") return target.blur();
    if (target.matches("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey) return;
    // The key's place is used, so that it works with a Korean layout too.
    const field = { KeyM: marks.querySelector(".points, textarea"), KeyC: comment?.elements.line }[event.code];
    if (field) event.preventDefault();
    field?.focus();
    field?.select();
    byId({ KeyN: "next", KeyP: "previous" }[event.code])?.click();
  });

  addEventListener("click", ({ target }) => {
    const line = target.closest("#sources .code > div");
    if (!line || String(getSelection())) return;
    comment.elements.file.value = line.parentElement.dataset.file;
    comment.elements.line.value = [...line.parentElement.querySelectorAll(":scope > div")].indexOf(line) + 1;
    comment.elements.text.focus();
  });
}

if (byId("marks")) setUpMarking(byId("marks"), byId("comment"));
