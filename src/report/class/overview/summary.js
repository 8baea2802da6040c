// The summaries of the whole class. Each bar or line filters the table of students when it is clicked, and
// has a key by which the URL names that filter.
const filters = new Map();

function filterButton(key, label, students, ...children) {
  filters.set(key, { label, students: new Set(students) });
  const onclick = () => {
    go({ filter: key });
    $("clear").focus();
  };
  return make("button", { onclick, title: label }, ...children);
}

// A click lists the rest of the names. On paper they are all there.
const namesOf = (students, count) => [
  make("span", { className: "on-screen" }, some(students.map(nameOf), count)),
  make("span", { className: "on-paper" }, students.map(nameOf).join(", ")),
];

function bar(side, size) {
  const element = make("i");
  element.style[side] = size;
  return element;
}

function showFigures() {
  const { averages, fullMarks, unmarked } = data.figures;
  const soFar = averages?.areSoFar ? " so far" : "";
  const figures = {
    Students: String(data.students.length),
    [`Mean${soFar}`]: String(averages?.mean ?? "–"),
    [`Median${soFar}`]: String(averages?.median ?? "–"),
    "Full marks": String(fullMarks),
    "No mark yet": String(unmarked),
  };
  $("marks-title").append(soFar);
  $("figures").append(...Object.entries(figures).map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))));
  const bins = Array.from({ length: 11 }, (_, bin) =>
    data.students.filter((student) => knownMark(student) !== null && Math.floor(knownMark(student) / 10) === bin));
  const tallest = Math.max(1, ...bins.map((bin) => bin.length));
  $("histogram").append(...bins.map((bin, at) => filterButton(
    `marks-${at}`, at === 10 ? "Full marks" : `Marks from ${at * 10} to under ${at * 10 + 10}`, bin,
    make("span", {}, String(bin.length)), bar("height", `${(bin.length / tallest) * 8}rem`), make("small", {}, String(at * 10)))));
}

function showRemarks() {
  for (const [at, remark] of data.remarks.entries()) {
    const [students, text] = [remark.students.map((index) => data.students[index]), remark.text.split("\n")[0]];
    const line = students.length
      ? filterButton(`remark-${at}`, text, students, make("b", {}, ...namesOf(students, 4)), `: ${text}`)
      : make("div", {}, remark.text);
    $(remark.needs_decision || remark.is_about_similarity ? "attention" : "routine").append(line);
  }
  $("routine").append(...data.notes.map((note) => make("div", {}, note)));
  const decisions = data.remarks.filter((remark) => remark.needs_decision).length;
  $("attention-title").textContent = `To look at: ${decisions || "nothing"} need${decisions > 1 ? "" : "s"} a decision`;
  $("routine-title").textContent = plural($("routine").children.length, "routine note");
}

function showProblem(problem) {
  const tests = data.problems[problem].tests.map((test) => test.name);
  const verdict = (student) => student.work[problem]?.verdict;
  const ran = data.students.filter((student) => verdict(student) && !["CE", "JE"].includes(verdict(student)));
  const hardest = tests.map((_, at) => [at, ran.filter((student) => isFailure(student.work[problem].cells[at]))])
    .filter(([, failing]) => failing.length).sort((a, b) => b[1].length - a[1].length).slice(0, 8);
  $("hardest").replaceChildren(...hardest.map(([at, failing]) => filterButton(`test-${at}`, `Fail ${tests[at]}`, failing,
    make("span", {}, tests[at]), bar("width", `${(failing.length / ran.length) * 100}%`), make("small", {}, `${failing.length} of ${ran.length}`))));
  if (!hardest.length) $("hardest").append(ran.length ? "Every program that ran passed every test." : "No program ran, so no test was tried.");

  const groupButton = (key, what, group, detail) => filterButton(key, what[0].toUpperCase() + what.slice(1), group,
    make("b", {}, plural(group.length, "student")), `: ${what}`, make("br"), make("small", {}, ...namesOf(group, 3), detail));
  const unrun = ["CE", "JE"].map((code) => [code, data.students.filter((student) => verdict(student) === code)]).filter(([, group]) => group.length);
  const failedBy = (student) => tests.filter((_, at) => isFailure(student.work[problem].cells[at]));
  const alike = [...Map.groupBy(ran, (student) => failedBy(student).join("\n"))].filter(([failed, group]) => failed && group.length > 1);
  $("groups").replaceChildren(
    ...unrun.map(([code, group]) => groupButton(code, verdictOf(code).words.toLowerCase(), group, "")),
    ...alike.map(([, group]) => group).sort((a, b) => b.length - a.length).map((group) => {
      const failed = failedBy(group[0]);
      const what = failed.length === tests.length ? "fail every test" : `fail the same ${plural(failed.length, "test")}`;
      return groupButton(`like-${group[0].at}`, what, group, ` · ${some(failed, 1)}`);
    }));
  if (!$("groups").children.length) $("groups").append("No two students fail in the same way.");
}
