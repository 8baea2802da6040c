// The table of students: its columns, its search box and the legend of verdict letters.
const collator = new Intl.Collator(undefined, { numeric: true });
const workOf = (student) => student.work[view.problem];
const verdictText = (student) => workOf(student)?.verdict ?? (student.work.some(Boolean) ? "no program" : student.status);

const columns = [
  { title: "Name", value: nameOf },
  { title: "Id", value: (student) => student.id },
  { title: "Mark", value: (student) => student.score ?? -1 },
  ...(data.problems.length > 1 ? [{ title: "This problem", value: (student) => student.marks[view.problem] ?? -1 }] : []),
  { title: "Verdict", value: verdictText },
  { title: "Language", value: (student) => workOf(student)?.language ?? "" },
  { title: "Tests", value: (student) => workOf(student)?.cells ?? "" },
];

const UNACCENTED = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae" };
const folded = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/[øłđıßæ]/g, (it) => UNACCENTED[it]);
const wordsOf = (text) => folded(text).split(/[^\p{L}\p{N}+#]+/u).filter(Boolean);

// A Latin word matches the start of a word, so "ac" does not find Isaac. Other scripts and numbers match anywhere.
function matches(student, query) {
  const [work, verdict] = [workOf(student), verdictOf(workOf(student)?.verdict)];
  const about = [nameOf(student), student.id, student.status, verdictText(student), verdict?.words, verdict?.korean, work?.language, work?.languageName];
  const words = wordsOf([...about, ...student.flags].join(" "));
  const has = (wanted) => words.some((word) => (/^[a-z]/.test(wanted) ? word.startsWith(wanted) : word.includes(wanted)));
  return query.split(/\s+/).every((typed) => (verdictOf(typed) ? verdict?.code === typed : wordsOf(typed).every(has)));
}

// One element for each run of equal verdicts keeps a thousand rows quick.
function heatRow(cells) {
  const tests = data.problems[view.problem].tests;
  return [...cells.matchAll(/(.)\1*/g)].map(({ 0: run, 1: letter, index }) => make("b",
    { className: letter === "." ? "A" : letter, title: some(tests.slice(index, index + run.length).map((it) => it.name), 3) }, run.replaceAll(".", "·")));
}

function row(student) {
  const work = workOf(student);
  const why = [work?.late && `late −${work.late}%`, student.byTeacher && "by teacher", student.status === "unfinished" && "unfinished"];
  return make("tr", {},
    make("td", {}, make("button", { onclick: () => go({ student: student.id }) }, nameOf(student)), student.flags.length > 0 && " ⚑"),
    make("td", {}, student.id),
    make("td", {}, make("b", {}, shownMark(student.score)), make("small", {}, ` ${why.filter(Boolean).join(", ")}`)),
    data.problems.length > 1 && make("td", {}, shownMark(student.marks[view.problem])),
    make("td", { title: verdictOf(work?.verdict)?.words ?? "" }, verdictText(student)),
    make("td", {}, work?.language),
    make("td", { className: "cells" }, ...heatRow(work?.cells ?? "")));
}

function showRows() {
  const [filter, key] = [filters.get(view.filter), columns[view.sort].value];
  const order = (a, b) => (typeof key(a) === "number" ? key(a) - key(b) : collator.compare(key(a), key(b)));
  const students = data.students.filter((student) => (!filter || filter.students.has(student)) && (!view.search || matches(student, view.search)));
  $("rows").replaceChildren(...students.sort((a, b) => (view.descending ? order(b, a) : order(a, b))).map(row));
  [...$("head").children].forEach((cell, at) => (cell.ariaSort = at !== view.sort ? null : view.descending ? "descending" : "ascending"));
  $("shown").textContent = `${students.length} of ${plural(data.students.length, "student")}`;
  $("clear").hidden = !filter;
  $("clear").textContent = `${filter?.label} ✕`;
}

function showHead() {
  const sortBy = (at) => () => go({ sort: at, descending: Number(view.sort === at && !view.descending) });
  $("head").append(...columns.map(({ title }, at) => make("th", { scope: "col" }, make("button", { onclick: sortBy(at) }, title))));
  $("key").append(...data.verdicts.map(({ code, letter, words }) => make("span", {},
    code !== "CE" && make("b", { className: letter === "." ? "A" : letter }, letter.replace(".", "·")), ` ${code} ${words}`)), make("span", {}, "⚑ has a note"));
}
