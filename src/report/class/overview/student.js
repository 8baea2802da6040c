// One student: the sums, the sources, and every failed test.
const sumTable = (lines) => lines.length > 0 && make("table", { className: "sum" },
  ...lines.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)))));
const titled = (title, text) => [make("h4", {}, title), make("pre", { tabIndex: 0 }, text)];
const linkTo = (path, text) => make("a", { href: path.split("/").map(encodeURIComponent).join("/"), target: "_blank" }, text);

function testData(title, { start, size, copy, original }) {
  const rest = copy ? linkTo(copy, `Open all ${size}`) : original && `All ${size} are in ${original}`;
  return [...titled(title, rest ? `${start}…` : start), rest && make("p", {}, rest)];
}

// A failed test's details are built when they are first opened, since a program may fail thousands of tests.
function failedTest(test, verdict, [, text, reason, timeMs], isOpen) {
  const element = make("details", { open: isOpen }, make("summary", {}, `${test.name}: ${verdict.words}${reason ? ` (${reason})` : ""} · ${timeMs} ms`));
  const fill = () => element.children.length === 1 && element.append(make("div", {},
    ...(test.input ? testData("Input", test.input) : []),
    ...(text ? titled("What happened", text) : []),
    test.answer?.start && make("details", {}, make("summary", {}, "The whole answer"), ...testData("Answer", test.answer))));
  element.ontoggle = fill;
  if (isOpen) fill();
  return element;
}

function programOf(student, problem, program) {
  const [work, tests] = [student.work[problem], data.problems[problem].tests];
  const chosen = problem === view.problem && view.filter.startsWith("test-") ? Number(view.filter.slice(5)) : program.failures[0]?.[0];
  const failures = program.failures.toSorted((a, b) => (b[0] === chosen) - (a[0] === chosen)).map((failure) =>
    failedTest(tests[failure[0]], data.verdicts.find((it) => it.letter === work.cells[failure[0]]), failure, failure[0] === chosen));
  return [
    program.hint && make("p", {}, `Hint: ${program.hint}`),
    make("div", { className: "split" },
      make("div", {}, ...program.sources.flatMap((source) => [make("h4", {}, source.name), sourceListing(source)])),
      make("div", { hidden: !program.notes.length && !failures.length }, ...program.notes.flatMap((note) => titled(...note)),
        failures.length > 0 && make("h4", {}, plural(failures.length, "failed test")), ...failures)),
  ];
}

function showStudent(student) {
  const details = JSON.parse($(`student-${student.at}`).textContent);
  const label = nameOf(student) === student.id ? student.id : `${nameOf(student)} (${student.id})`;
  $("detail-title").textContent = `${label}: ${student.score === null ? `no mark yet (${student.status})` : `${student.score} / 100`}`;
  const remarks = [details.comment, ...student.flags, ...details.files.map((file) => `${file.path} ${file.fate}`), linkTo(details.page, "The student's own page")];
  const problems = details.problems.flatMap(({ sum, program }, at) => [
    make("h3", {}, `${data.problems[at].name}: ${program ? `${verdictOf(student.work[at].verdict).words} · ${program.timeMs} ms` : "no program"}`),
    sumTable(sum),
    ...(program ? programOf(student, at, program) : []),
  ]);
  $("detail-body").replaceChildren(make("div", {}, sumTable(details.sum), make("ul", {}, ...remarks.map((it) => it && make("li", {}, it))), ...problems));
  if (!$("detail").open) $("detail").showModal();
}
