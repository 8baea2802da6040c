// The page's state is kept in the URL, so that Back, Reload and a copied link all show the same view.
const USUAL_VIEW = { problem: 0, filter: "", search: "", sort: 0, descending: 0, student: "", test: "" };
let view = {};

function viewInAddress() {
  const stated = new URLSearchParams(location.hash.slice(1));
  const below = (key, count) => (/^\d+$/.test(stated.get(key)) && stated.get(key) < count ? Number(stated.get(key)) : 0);
  const text = (key) => stated.get(key) ?? "";
  return {
    problem: below("problem", data.problems.length), sort: below("sort", columns.length), descending: below("descending", 2),
    filter: text("filter"), search: text("search"), student: text("student"), test: text("test"),
  };
}

function render() {
  const before = view;
  view = viewInAddress();
  $("problem").selectedIndex = view.problem;
  if ($("search").value !== view.search) $("search").value = view.search;
  if (view.problem !== before.problem) showProblem(view.problem);
  // The rows are not rebuilt when a student is opened, so that the focus can return to that student's button.
  if (Object.keys(view).some((key) => !["student", "test"].includes(key) && view[key] !== before[key])) showRows();
  const [student, lastStudent] = [view, before].map(({ student: id }) => data.students.find((other) => other.id === id));
  // The dialog is not modal, because a browser prints a modal one only as far as it fits on a page.
  $("class").inert = Boolean(student);
  if (student) return showStudent(student);
  $("detail").close();
  if (lastStudent) $(`open-${lastStudent.at}`)?.focus();
}

// Typing a search replaces the last history entry, so that Back does not undo the search letter by letter.
function go(changes) {
  const stated = Object.entries({ ...view, ...changes }).filter(([key, value]) => value !== USUAL_VIEW[key]);
  history["search" in changes ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(stated)}`);
  render();
}

$("problem").append(...data.problems.map((problem) => make("option", {}, problem.name)));
$("problem-choice").hidden = data.problems.length < 2;
$("problem").onchange = () => go({ problem: $("problem").selectedIndex, filter: "", test: "" });
$("search").oninput = () => go({ search: $("search").value });
$("clear").onclick = () => {
  go({ filter: "" });
  $("search").focus();
};
$("close-detail").onclick = $("backdrop").onclick = () => go({ student: "", test: "" });
addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  const button = { n: "next", p: "previous", Escape: "close-detail" }[key];
  if (button && $("detail").open && !(ctrlKey || metaKey || altKey)) $(button).click();
});
addEventListener("popstate", render);
addEventListener("beforeprint", () => document.querySelectorAll("#detail .failure").forEach(buildDetails));
showFigures();
showRemarks();
showHead();
render();
