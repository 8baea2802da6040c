// The table of students: its columns, its rows and the legend of verdict letters.
const collator = new Intl.Collator(undefined, { numeric: true });
const workOf = (student) => student.work[view.problem];
const verdictText = (student) =>
  verdictsOf(workOf(student)).map((verdict) => verdict.code).join(", ") || (student.work.some(Boolean) ? "no program" : student.status);
// The students of the table, in its order.
let listed = [];

const columns = [
  { title: "Name", value: nameOf },
  { title: "Id", value: (student) => student.id },
  { title: "Mark", value: (student) => knownMark(student) ?? -1 },
  ...(data.problems.length > 1 ? [{ title: "This problem", value: (student) => knownMark(student.marks[view.problem]) ?? -1 }] : []),
  { title: "Verdict", value: verdictText },
  { title: "Language", value: (student) => workOf(student)?.language ?? "" },
  { title: "Tests", value: (student) => workOf(student)?.cells ?? "" },
];

// The index of the letter under a click, in an element that holds only text.
function letterAt({ target, clientX, clientY }) {
  const range = new Range();
  const isHit = (_, at) => {
    range.setStart(target.firstChild, at);
    range.setEnd(target.firstChild, at + 1);
    const box = range.getBoundingClientRect();
    return clientX <= box.right && clientY <= box.bottom;
  };
  return Math.max(0, [...target.textContent].findIndex(isHit));
}

// One element for each run of equal verdicts keeps a thousand rows quick. A failed test opens when it is clicked.
function heatRow(student) {
  const tests = data.problems[view.problem].tests;
  return [...(workOf(student)?.cells ?? "").matchAll(/(.)\1*/g)].map(({ 0: run, 1: letter, index }) => make("b", {
    className: letter === "." ? "A" : letter,
    title: some(tests.slice(index, index + run.length).map((test) => test.name), 3),
    onclick: isFailure(letter) ? (click) => go({ student: student.id, test: String(index + letterAt(click)) }) : null,
  }, run.replaceAll(".", "·")));
}

const hasNote = (student) =>
  student.flags.length > 0 || data.remarks.some((remark) => remark.is_about_similarity && remark.students.includes(student.at));

function row(student) {
  const work = workOf(student);
  const late = work?.late && `late −${work.late}%`;
  const why = [data.problems.length === 1 && late, student.byTeacher && "by teacher", student.score === null && student.status];
  return make("tr", {},
    make("td", {}, make("button", { id: `open-${student.at}`, onclick: () => go({ student: student.id, test: "" }) }, nameOf(student)), hasNote(student) && " ⚑"),
    make("td", {}, student.id),
    make("td", {}, make("b", {}, shownMark(student)), make("small", {}, ` ${why.filter(Boolean).join(", ")}`)),
    data.problems.length > 1 && make("td", {}, shownMark(student.marks[view.problem]), late && make("small", {}, ` ${late}`)),
    make("td", { title: verdictsOf(work).map((verdict) => verdict.words).join(", ") }, verdictText(student)),
    make("td", {}, work?.language),
    make("td", { className: "cells" }, ...heatRow(student)));
}

function showRows() {
  const [filter, key] = [filters.get(view.filter), columns[view.sort].value];
  const order = (a, b) => (typeof key(a) === "number" ? key(a) - key(b) : collator.compare(key(a), key(b)));
  const filtered = data.students.filter((student) => !filter || filter.students.has(student));
  listed = filtered.filter((student) => !view.search || matches(student, view.problem, view.search));
  $("rows").replaceChildren(...listed.sort((a, b) => (view.descending ? order(b, a) : order(a, b))).map(row));
  const others = view.search ? filtered.filter((student) => !listed.includes(student)) : [];
  const elsewhere = data.problems.map(({ name }, problem) => [name, others.filter((student) => matches(student, problem, view.search)).length])
    .filter(([, count]) => count > 0).map(([name, count]) => `, and ${count} more on ${name}`);
  [...$("head").children].forEach((cell, at) => (cell.ariaSort = at !== view.sort ? null : view.descending ? "descending" : "ascending"));
  $("shown").textContent = `${listed.length} of ${plural(data.students.length, "student")}${elsewhere.join("")}`;
  $("clear").hidden = !filter;
  $("clear").textContent = `${filter?.label} ✕`;
}

function showHead() {
  const sortBy = (at) => () => go({ sort: at, descending: Number(view.sort === at && !view.descending) });
  $("head").append(...columns.map(({ title }, at) => make("th", { scope: "col" }, make("button", { onclick: sortBy(at) }, title))));
  $("key").append(...data.verdicts.map(({ code, letter, words }) => make("span", {},
    code !== "CE" && make("b", { className: letter === "." ? "A" : letter }, letter.replace(".", "·")), ` ${code} ${words}`)), make("span", {}, "⚑ has a note"));
}
