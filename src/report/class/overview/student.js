// One student: the sums, the sources, and every failed test.
const sumTable = (lines) => lines.length > 0 && make("table", { className: "sum" },
  ...lines.map((cells) => make("tr", {}, ...cells.map((cell) => make("td", {}, cell)))));
const titled = (title, text) => [make("h4", {}, title), make("pre", { tabIndex: 0 }, text)];
const linkTo = (path, text) => make("a", { href: path.split("/").map(encodeURIComponent).join("/"), target: "_blank" }, text);

function testData(title, { start, size, copy, original }) {
  const rest = copy ? linkTo(copy, `Open all ${size}`) : original && `All ${size} are in ${original}`;
  return [...titled(title, rest ? `${start}…` : start), rest && make("p", {}, rest)];
}

// A failed test's details are built when they are first shown, since a program may fail thousands of tests.
const detailsBuilders = new WeakMap();
function buildDetails(element) {
  detailsBuilders.get(element)?.();
  detailsBuilders.delete(element);
}

function failedTest(test, verdict, [, text, reason, timeMs], isOpen) {
  const summary = make("summary", {}, `${test.name}: ${verdict.words}${reason ? ` (${reason})` : ""} · ${timeMs} ms`);
  const element = make("details", { className: "failure", open: isOpen, ontoggle: () => buildDetails(element) }, summary);
  detailsBuilders.set(element, () => element.append(make("div", {},
    ...(test.input ? testData("Input", test.input) : []),
    ...(text ? titled("What happened", text) : []),
    test.answer?.start && make("details", {}, make("summary", {}, "The whole answer"), ...testData("Answer", test.answer)))));
  if (isOpen) buildDetails(element);
  return element;
}

// The test that led the teacher here: one that was clicked, or the one that the table is filtered by.
function chosenTest() {
  const number = view.test || view.filter.match(/^test-(\d+)$/)?.[1];
  return number ? Number(number) : undefined;
}

function sourceOf(source) {
  const rest = source.isCut && make("p", { className: "faint" }, "The whole file is in the folder sources, beside this report.");
  return [make("h4", {}, source.name), sourceListing(source), rest];
}

function programOf(student, problem, program) {
  const [work, tests] = [student.work[problem], data.problems[problem].tests];
  const chosen = (problem === view.problem && program.failures.find(([test]) => test === chosenTest())) || program.failures[0];
  const failures = program.failures.toSorted((a, b) => (b === chosen) - (a === chosen)).map((failure) =>
    failedTest(tests[failure[0]], verdictOfLetter(work.cells[failure[0]]), failure, failure === chosen));
  return [
    program.hint && make("p", {}, `Hint: ${program.hint}`),
    make("div", { className: "split" },
      make("div", {}, ...program.sources.flatMap(sourceOf)),
      make("div", { hidden: !program.notes.length && !failures.length }, ...program.notes.flatMap((note) => titled(...note)),
        failures.length > 0 && make("h4", {}, plural(failures.length, "failed test")), ...failures,
        ...program.counterexample.flatMap((part) => titled(...part)))),
  ];
}

function problemOf(student, at, { sum, program }) {
  const outcome = program ? `${verdictOf(student.work[at].verdict).words} · ${program.timeMs} ms` : "no program";
  return make("div", { className: "problem" },
    make("h3", {}, `${data.problems[at].name}: ${outcome}`), sumTable(sum), ...(program ? programOf(student, at, program) : []));
}

function showNeighbours(student) {
  const order = listed.includes(student) ? listed : data.students;
  const at = order.indexOf(student);
  $("position").textContent = `${at + 1} of ${order.length}`;
  for (const [button, neighbour] of [[$("previous"), order[at - 1]], [$("next"), order[at + 1]]]) {
    button.disabled = !neighbour;
    button.onclick = () => go({ student: neighbour.id });
  }
}

function showStudent(student) {
  const details = JSON.parse($(`student-${student.at}`).textContent);
  const label = nameOf(student) === student.id ? student.id : `${nameOf(student)} (${student.id})`;
  const pending = student.soFar === null ? "no mark" : shownMark(student);
  $("detail-title").textContent = `${label}: ${student.score === null ? `${pending} (${student.status})` : `${student.score} / 100`}`;
  const remarks = [details.comment, ...student.flags, ...details.files.map((file) => `${file.path} ${file.fate}`), linkTo(details.page, "The student's own page")];
  const problems = details.problems.map((problem, at) => problemOf(student, at, problem));
  const [current] = problems.splice(view.problem, 1);
  $("detail-body").replaceChildren(make("div", {}, sumTable(details.sum),
    make("ul", {}, ...remarks.map((remark) => remark && make("li", {}, remark))), current, ...problems));
  showNeighbours(student);
  const failsChosenTest = isFailure(workOf(student)?.cells[chosenTest()]);
  $("detail").show();
  $("detail").scrollTop = 0;
  if (failsChosenTest) current.querySelector(".failure").scrollIntoView({ block: "nearest" });
  if (!$("detail").contains(document.activeElement) || document.activeElement.disabled) $("detail").focus({ preventScroll: true });
}
