"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const view = { problem: 0, filter: null, column: 0, descending: false };
const collator = new Intl.Collator(undefined, { numeric: true });

// Strings among the children become text nodes, so nothing in the data is ever parsed as HTML.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== null));
  return element;
}

const work = (student) => student.work[view.problem];
const isFailure = (letter) => letter !== undefined && !".-J".includes(letter);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const nameOf = (student) => student.name || student.id;
const some = (names, count) => names.slice(0, count).join(", ") + (names.length > count ? ` and ${names.length - count} more` : "");

function filterButton(label, students, ...children) {
  const onclick = () => {
    view.filter = { label, students: new Set(students) };
    showRows();
    $("clear").focus();
  };
  return make("button", { onclick, title: label }, ...children);
}

function bar(side, size) {
  const element = make("i");
  element.style[side] = size;
  return element;
}

function showFigures() {
  const scores = data.students.map((student) => student.score).filter((score) => score !== null).sort((a, b) => a - b);
  const tidy = (number) => (scores.length ? String(Math.round(number * 10) / 10) : "–");
  const figures = {
    Students: String(data.students.length),
    Mean: tidy(scores.reduce((sum, score) => sum + score, 0) / scores.length),
    Median: tidy((scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2),
    "Full marks": String(scores.filter((score) => score === 100).length),
    "No mark yet": String(data.students.length - scores.length),
  };
  $("figures").append(...Object.entries(figures).map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value))));
  const bins = Array.from({ length: 11 }, (_, bin) => data.students.filter((it) => it.score !== null && Math.floor(it.score / 10) === bin));
  const tallest = Math.max(1, ...bins.map((bin) => bin.length));
  $("histogram").append(...bins.map((bin, at) => filterButton(
    at === 10 ? "Full marks" : `Marks from ${at * 10} to under ${at * 10 + 10}`, bin,
    make("span", {}, String(bin.length)), bar("height", `${(bin.length / tallest) * 8}rem`), make("small", {}, String(at * 10)))));
}

function showAttention() {
  const flagged = Map.groupBy(data.students.flatMap((student) => student.flags.map((flag) => [flag, student])), ([flag]) => flag);
  const line = (text, students) => filterButton(text.split("\n")[0], students, make("b", {}, some(students.map(nameOf), 4)), ": ", text);
  const absent = data.students.filter((student) => student.status === "nothing handed in");
  const lines = [
    ...data.flags.map((flag) => make("div", {}, flag)),
    ...[...flagged].map(([flag, pairs]) => line(flag, pairs.map((pair) => pair[1]))),
    ...(absent.length ? [line("nothing handed in", absent)] : []),
    ...data.identical.map((same) => line(`identical programs for ${same.problem}`, data.students.filter((it) => same.students.includes(it.id)))),
    ...data.unclaimed.map((file) => make("div", {}, `${file} belongs to nobody`)),
  ];
  $("attention").append(...lines);
  $("attention-section").hidden = !lines.length;
}

function showProblem() {
  const tests = data.problems[view.problem].tests;
  const ran = data.students.filter((student) => work(student) && !["CE", "JE"].includes(work(student).verdict));
  const hardest = tests.map((name, at) => [name, ran.filter((student) => isFailure(work(student).cells[at]))])
    .filter(([, failing]) => failing.length).sort((a, b) => b[1].length - a[1].length).slice(0, 8);
  $("hardest").replaceChildren(...hardest.map(([name, failing]) => filterButton(`Fail ${name}`, failing,
    make("span", {}, name), bar("width", `${(failing.length / ran.length) * 100}%`), make("small", {}, `${failing.length} of ${ran.length}`))));
  const failedBy = (student) => tests.filter((_, at) => isFailure(work(student).cells[at]));
  const groups = [...Map.groupBy(ran.filter((it) => failedBy(it).length), (it) => failedBy(it).join("\n")).values()]
    .filter((group) => group.length > 1).sort((a, b) => b.length - a.length);
  $("groups").replaceChildren(...groups.map((group) => {
    const failed = failedBy(group[0]);
    const what = failed.length === tests.length ? "every test" : `the same ${plural(failed.length, "test")}`;
    return filterButton(`Fail ${what}`, group, make("b", {}, plural(group.length, "student")), ` fail ${what}`, make("br"),
      make("small", {}, `${some(group.map(nameOf), 3)} · ${some(failed, 1)}`));
  }));
  if (!hardest.length) $("hardest").append("No test was failed.");
  if (!groups.length) $("groups").append("No two students fail the same tests.");
  showRows();
}

// One element for each run of equal verdicts keeps a thousand rows quick.
function heatRow(cells) {
  const tests = data.problems[view.problem].tests;
  return [...cells.matchAll(/(.)\1*/g)].map(({ 0: run, 1: letter, index }) =>
    make("b", { className: letter === "." ? "A" : letter, title: some(tests.slice(index, index + run.length), 3) }, run.replaceAll(".", "·")));
}

const columns = [
  ["Name", nameOf],
  ["Id", (student) => student.id],
  ["Mark", (student) => student.score ?? -1],
  ["Verdict", (student) => work(student)?.verdict ?? student.status],
  ["Language", (student) => work(student)?.language ?? ""],
  ["Tests", (student) => work(student)?.cells ?? ""],
];

function showRows() {
  const words = $("search").value.normalize().toLowerCase().split(/\s+/);
  const matches = (student) => {
    const text = columns.slice(0, 5).map(([, of]) => of(student)).concat(student.flags).join(" ").toLowerCase();
    return words.every((word) => text.includes(word)) && (!view.filter || view.filter.students.has(student));
  };
  const key = columns[view.column][1];
  const order = (a, b) => (typeof key(a) === "number" ? key(a) - key(b) : collator.compare(key(a), key(b)));
  const students = data.students.filter(matches).sort((a, b) => (view.descending ? order(b, a) : order(a, b)));
  $("rows").replaceChildren(...students.map((student) => make("tr", {},
    make("td", {}, make("button", { onclick: () => showStudent(student) }, nameOf(student)), student.flags.length ? " ⚑" : ""),
    make("td", {}, student.id),
    make("td", {}, make("b", {}, student.score === null ? "–" : String(student.score))),
    make("td", {}, columns[3][1](student)),
    make("td", {}, columns[4][1](student)),
    make("td", { className: "cells" }, ...heatRow(columns[5][1](student))))));
  [...$("head").children].forEach((cell, at) => (cell.ariaSort = at !== view.column ? null : view.descending ? "descending" : "ascending"));
  $("shown").textContent = `${students.length} of ${plural(data.students.length, "student")}`;
  $("clear").hidden = !view.filter;
  $("clear").textContent = `${view.filter?.label} ✕`;
}

function listing([title, text]) {
  const kind = (line) => ({ "-": "expected", "+": "actual" })[/^ *\d* ([-+]) /.exec(line)?.[1]] ?? "";
  return [make("h3", {}, title), make("pre", { tabIndex: 0, hidden: !text }, ...text.split("\n").map((line) => make("span", { className: kind(line) }, `${line}\n`)))];
}

function showStudent(student) {
  const mark = student.score === null ? "no mark yet" : `${student.score} / 100${student.overridden ? ", set by the teacher" : ""}`;
  $("detail-title").textContent = `${nameOf(student)} (${student.id}): ${mark}`;
  const remarks = [student.comment, ...student.by_teacher, ...student.flags, ...student.files.map((file) => `${file.path} ${file.fate}`)].filter(Boolean);
  const problems = student.work.flatMap((it, at) => (!it ? [] : [
    make("h2", {}, `${data.problems[at].name}: ${it.verdict}${it.reason ? ` (${it.reason})` : ""} · ${it.score ?? "–"} / 100 · ${it.time_ms} ms`),
    make("p", { hidden: !it.hint }, `Hint: ${it.hint}`),
    make("div", { className: "split" },
      make("div", {}, ...it.sources.flatMap(([name, text]) => [make("h3", {}, name), make("pre", { tabIndex: 0 }, text)])),
      make("div", { hidden: !it.notes.length }, ...it.notes.flatMap(listing))),
  ]));
  $("detail-body").replaceChildren(make("ul", {}, ...remarks.map((remark) => make("li", {}, remark))), ...problems);
  $("detail").showModal();
}

document.title = $("title").textContent = data.title;
$("head").append(...columns.map(([name], at) => make("th", { scope: "col" }, make("button", {
  onclick() {
    [view.column, view.descending] = [at, view.column === at && !view.descending];
    showRows();
  },
}, name))));
$("problem").append(...data.problems.map((problem) => make("option", {}, problem.name)));
$("problem-choice").hidden = data.problems.length < 2;
$("problem").onchange = () => {
  [view.problem, view.filter] = [$("problem").selectedIndex, null];
  showProblem();
};
$("search").oninput = showRows;
$("clear").onclick = () => {
  view.filter = null;
  showRows();
  $("search").focus();
};
showFigures();
showAttention();
showProblem();
