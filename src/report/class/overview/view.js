// The page's state is kept in the URL, so that Back, Reload and a copied link all show the same view.
const USUAL_VIEW = { problem: 0, filter: "", search: "", sort: 0, descending: 0, student: "" };
let view = {};

function viewInAddress() {
  const stated = new URLSearchParams(location.hash.slice(1));
  const below = (key, count) => (/^\d+$/.test(stated.get(key)) && stated.get(key) < count ? Number(stated.get(key)) : 0);
  const text = (key) => stated.get(key) ?? "";
  return {
    problem: below("problem", data.problems.length), sort: below("sort", columns.length), descending: below("descending", 2),
    filter: text("filter"), search: text("search"), student: text("student"),
  };
}

function render() {
  const before = view;
  view = viewInAddress();
  $("problem").selectedIndex = view.problem;
  if ($("search").value !== view.search) $("search").value = view.search;
  if (view.problem !== before.problem) showProblem(view.problem);
  // The rows are not rebuilt when a student is opened, so that the focus can return to that student's button.
  if (Object.keys(view).some((key) => key !== "student" && view[key] !== before[key])) showRows();
  const student = data.students.find((it) => it.id === view.student);
  if (student) showStudent(student);
  else $("detail").close();
}

// Typing a search replaces the last history entry, so that Back does not undo the search letter by letter.
function go(changes) {
  const stated = Object.entries({ ...view, ...changes }).filter(([key, value]) => value !== USUAL_VIEW[key]);
  history["search" in changes ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(stated)}`);
  render();
}

$("problem").append(...data.problems.map((problem) => make("option", {}, problem.name)));
$("problem-choice").hidden = data.problems.length < 2;
$("problem").onchange = () => go({ problem: $("problem").selectedIndex, filter: "" });
$("search").oninput = () => go({ search: $("search").value });
$("clear").onclick = () => {
  go({ filter: "" });
  $("search").focus();
};
$("close-detail").onclick = () => go({ student: "" });
$("detail").onclose = () => view.student && !$("detail").open && go({ student: "" });
addEventListener("popstate", render);
addEventListener("beforeprint", () => ($("routine-section").open = true));
showFigures();
showRemarks();
showHead();
render();
