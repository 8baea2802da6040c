
// The editor keeps its draft for as long as the tab is open, and swaps starter code that was not touched.
function setUpEditor(form) {
  const { code, name: language, file: files } = form.elements;
  const key = `${form.dataset.owner} ${location.pathname}`;
  const draft = location.search.includes("solution") ? null : JSON.parse(sessionStorage.getItem(key));
  if (draft && [...language.options].some(({ value }) => value === draft.name)) [language.value, code.value] = [draft.name, draft.code];
  const keep = () => sessionStorage.setItem(key, JSON.stringify({ name: language.value, code: code.value }));
  const starter = () => language.selectedOptions[0].dataset.starter;
  const showChoice = () => form.classList.toggle("has-files", files.files.length > 0);
  let lastStarter = starter();
  language.addEventListener("change", () => {
    if (["", lastStarter.trim()].includes(code.value.trim())) code.value = starter();
    lastStarter = starter();
    keep();
  });
  // Chosen files go in place of the editor's text, so typing there again drops them.
  files.addEventListener("change", showChoice);
  code.addEventListener("input", () => {
    files.value = "";
    showChoice();
    keep();
  });
  form.addEventListener("sent", ({ detail }) => detail.updates !== "trial" && sessionStorage.removeItem(key));

  let isEscaped = false;
  code.addEventListener("keydown", (event) => {
    const line = code.value.slice(0, code.selectionStart).split("\n").at(-1);
    const text = { Tab: isEscaped ? "" : "    ", Enter: `\n${line.match(/^[ \t]*/)[0]}` }[event.key];
    isEscaped = event.key === "Escape";
    const replacesText = event.key === "Tab" && code.selectionStart !== code.selectionEnd;
    if (!text || replacesText || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    event.preventDefault();
    // Unlike setting the value, this can be undone.
    document.execCommand("insertText", false, text);
  });
}

if (byId("solution")?.elements.code) setUpEditor(byId("solution"));
byId("sign-out")?.addEventListener("submit", () => sessionStorage.clear());
