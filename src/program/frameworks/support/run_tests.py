"""Runs a pytest or unittest file, and reports each test's start and end. `streamed.rs` has the protocol."""

from __future__ import annotations

import builtins
import importlib
import importlib.util
import json
import os
import re
import sys
import traceback
import unittest
from collections.abc import Callable, Iterator
from typing import Any

HERE = os.getcwd() + os.sep
with open(os.path.join(os.path.dirname(__file__), "settings.json"), encoding="utf-8") as settings_file:
    SETTINGS = json.load(settings_file)
FILE: str = SETTINGS["file"]
TEACHERS_FILES = {HERE + name for name in SETTINGS["teachers_files"]}
MAX_SAID = 4000


def is_teachers(path: str) -> bool:
    return os.path.abspath(path) in TEACHERS_FILES


def is_students(path: str) -> bool:
    is_here = os.path.abspath(path).startswith(HERE) and not path.startswith("<")
    return is_here and not is_teachers(path) and path != __file__


def file_of(function: Any) -> str:
    code = getattr(getattr(function, "__func__", function), "__code__", None)
    return str(code.co_filename) if code else "<none>"


def connect() -> tuple[Callable[[str, Any], None], set[str]]:
    """Takes over standard input. Gives a function that sends a report, and the tests to leave out."""
    channel = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    lines, write, dumps, own_process = open(channel, "rb", closefd=False), os.write, json.dumps, os.getpid()  # noqa: SIM115 - open to the end
    token, *left_out = (line[:-1].decode() for line in iter(lines.readline, b"\n"))
    flushes, getpid = (sys.stdout.flush, sys.stderr.flush), os.getpid

    def send(event: str, content: Any) -> None:
        # A process that the program forked must not report too.
        if getpid() != own_process:
            os._exit(0)
        for flush in flushes:
            try:
                flush()
            except (OSError, ValueError):
                pass
        line = dumps({event: content}, ensure_ascii=False)
        write(channel, f"{token}{line}\n".encode(errors="replace"))
        lines.readline()

    return send, set(left_out)


class Imports:
    """An import hook that notes the modules that the tests and the program ask for. It loads none itself."""

    PASSED_THROUGH = ("importlib", "pkgutil", "runpy", "mock.py", "outcomes.py")

    def __init__(self) -> None:
        self.by_teacher: dict[str, None] = {}
        self.by_anyone: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        for frame, _ in traceback.walk_stack(sys._getframe(1)):
            importer = frame.f_code.co_filename
            if frame.f_code.co_name == "_find_and_load":
                # The outermost call has the whole name, such as `package.module`.
                name = frame.f_locals.get("name", name)
            elif not any(part in importer for part in self.PASSED_THROUGH):
                if is_teachers(importer):
                    self.by_teacher[name] = None
                if is_teachers(importer) or is_students(importer):
                    self.by_anyone.add(name.partition(".")[0])
                return

    def note_script(self, event: str, arguments: tuple[Any, ...]) -> None:
        """A test may also run or read the program as a file."""
        if event in ("subprocess.Popen", "os.system") or event == "open" and str(arguments[0]).endswith(".py"):
            words = arguments[1] if event == "subprocess.Popen" else [arguments[0]]
            for script in re.findall(r"[\w./-]+\.py\b", " ".join(map(str, words)) if isinstance(words, list) else ""):
                path = os.path.abspath(script)
                if path.startswith(HERE) and not os.path.exists(path):
                    self.by_teacher[path[len(HERE) : -3].replace("/", ".")] = None

    def findings(self) -> dict[str, list[str]]:
        origins = {name: str(getattr(sys.modules.get(name), "__file__", None)) for name in self.by_anyone}
        unfound = [name for name in self.by_teacher if name not in sys.modules and not is_among_files(name)]
        installed = [name for name, origin in origins.items() if "-packages/" in origin]
        return {"unfound": unfound, "libraries": [distribution_of(name, origins[name]) for name in installed]}


def is_among_files(module: str) -> bool:
    path = HERE + module.replace(".", "/")
    return os.path.exists(path + ".py") or os.path.isdir(path)


def distribution_of(module: str, origin: str) -> str:
    """Gives `module=name`, with the name that pip knows it by."""
    site = origin[: origin.index("-packages/") + len("-packages/")]
    for entry in sorted(os.listdir(site), key=lambda entry: not entry.lower().startswith(module.lower() + "-")):
        for listing in ("RECORD", "top_level.txt") if entry.endswith("-info") else ():
            if os.path.exists(f"{site}{entry}/{listing}"):
                with open(f"{site}{entry}/{listing}", encoding="utf-8", errors="replace") as lines:
                    if any(re.match(rf"{re.escape(module)}(/|\.py,|$)", line) for line in lines):
                        return f"{module}={re.split('[-.]', entry)[0]}"
    return f"{module}={module}"


class Assertions:
    """Notices a program that replaces what tests assert with, or that has a value which equals everything."""

    def __init__(self, *holders: Any) -> None:
        self.originals = [(holder, dict(vars(holder))) for holder in (unittest.TestCase, unittest, builtins, *holders)]

    def replaced(self) -> Iterator[str]:
        for holder, originals in self.originals:
            current = vars(holder)
            for name, original in originals.items():
                now = current.get(name, original)
                if now is not original and name not in ("input", "print", "main"):
                    origin = file_of(now) if not isinstance(now, type) else getattr(sys.modules.get(now.__module__), "__file__", "")
                    if is_students(origin or "<none>") or holder is unittest.TestCase and not is_teachers(origin or ""):
                        yield f"it replaces {getattr(holder, '__name__', '')}.{name}"

    @staticmethod
    def equal_to_everything() -> Iterator[str]:
        pending, seen = [object], set()
        while pending:
            kind: Any = pending.pop()
            for subclass in type.__subclasses__(kind):
                if id(subclass) not in seen:
                    seen.add(id(subclass))
                    pending.append(subclass)
            equals = vars(kind).get("__eq__")
            if is_students(file_of(equals)):
                try:
                    instance = next(base for base in kind.__mro__ if base.__module__ == "builtins").__new__(kind)
                    if all(equals(instance, other) is True for other in (271828, "unrelated")):
                        yield f"`{kind.__name__}` equals everything"
                except Exception:  # noqa: BLE001, S112 - an honest comparison fails on a blank object
                    continue


def ending_of(error: BaseException) -> Any:
    kind = type(error).__name__
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_students(frame.filename)]
    try:
        said = str(error)[:MAX_SAID]
    except Exception:  # noqa: BLE001 - the program's own `__str__` may fail too
        said = ""
    if (isinstance(error, AssertionError) or kind == "Failed") and not frames:
        return {"failed": said or "an assertion fails"}
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return {"crashed": {"reason": kind[:60], "said": f"{kind}: {said}{place}".replace(HERE, "")}}


class Reporter:
    """Keeps the first thing that goes wrong in a test, and reports it at the test's end."""

    def __init__(self, send: Callable[[str, Any], None], left_out: set[str], assertions: Assertions) -> None:
        self.send, self.left_out, self.assertions = send, left_out, assertions
        self.counts: dict[str, int] = {}
        self.signs: set[str] = set()
        self.is_running, self.has_passed = False, False
        self.function: Any = None
        self.fault: Any = None

    def id_for(self, name: str, function: Any) -> str | None:
        """Gives None for a test that is left out, or is a student's own, brought in by `import *`."""
        name = name.replace("\n", " ").encode(errors="replace").decode()
        self.counts[name] = self.counts.get(name, 0) + 1
        unique = name if self.counts[name] == 1 else f"{name}#{self.counts[name]}"
        return None if unique in self.left_out or is_students(file_of(function)) else unique

    def start(self, unique: str, function: Any) -> None:
        self.is_running, self.has_passed, self.function, self.fault = True, False, function, None
        weight, visibility = (getattr(function, name, None) for name in ("__weight__", "__visibility__"))
        weight = float(weight) if isinstance(weight, (int, float)) else None
        self.send("start", {"id": unique, "name": unique, "weight": weight, "visibility": visibility and str(visibility)})

    def note(self, ending: Any) -> None:
        if self.fault in (None, "skipped"):
            self.fault = ending

    def end(self) -> None:
        ending = self.fault or ("passed" if self.has_passed else {"failed": "the test did not run"})
        weight, score, hidden = (getattr(self.function, name, None) for name in ("__weight__", "__score__", "__hide_errors__"))
        if hidden and isinstance(ending, dict):
            ending = {"failed": str(hidden)}
        if getattr(self.function, "__leaderboard_column__", None):
            ending = "skipped"
        self.report_signs(self.assertions.replaced())
        self.is_running = False
        self.send("end", {"ending": ending, "share": float(score) / weight if weight and score is not None else None})

    def report_signs(self, signs: Iterator[str]) -> None:
        for sign in set(signs) - self.signs:
            self.signs.add(sign)
            self.send("tampering", sign)


def enter_folder() -> None:
    """The framework is loaded by now, so no file of the program can stand in for a part of it."""
    sys.path[:0] = [HERE.rstrip(os.sep), *(HERE + folder for folder in SETTINGS["folders"] if folder)]
    # The program may have the same name as a module that the framework has loaded.
    top = (SETTINGS["module"] or "").partition(".")[0]
    if top and is_among_files(top):
        sys.modules.pop(top, None)


def run_pytest(pytest: Any, reporter: Reporter) -> None:
    printed, sys.stdout = sys.stdout, open(os.devnull, "w")  # noqa: SIM115 - takes pytest's output to the end
    ids: dict[str, tuple[str, Any]] = {}

    class Plugin:
        def pytest_load_initial_conftests(self) -> None:
            enter_folder()

        def pytest_collection(self) -> None:
            sys.stdout = printed

        def pytest_collection_finish(self, session: Any) -> None:
            chosen = []
            for item in session.items:
                function = getattr(item, "obj", None)
                unique = reporter.id_for(item.nodeid.partition("::")[2].replace("::", "."), function)
                if unique is not None:
                    ids[item.nodeid] = (unique, function)
                    chosen.append(item)
            session.items[:] = chosen

        def pytest_runtest_logstart(self, nodeid: str) -> None:
            reporter.start(*ids[nodeid])

        def pytest_exception_interact(self, call: Any) -> None:
            error = call.excinfo.value
            ending = ending_of(error.__cause__ if type(error).__name__ == "CollectError" and error.__cause__ else error)
            if reporter.is_running:
                reporter.fault = ending
            else:
                reporter.send("not_loaded", ending)

        def pytest_internalerror(self, excinfo: Any) -> None:
            reporter.send("not_loaded", ending_of(excinfo.value))

        def pytest_runtest_logreport(self, report: Any) -> None:
            is_subtest = hasattr(report, "context")
            reporter.has_passed |= report.when == "call" and report.passed and not is_subtest
            if report.failed:
                reporter.note({"failed": str(report.longrepr)[-MAX_SAID:]})
            elif (report.skipped or hasattr(report, "wasxfail")) and not is_subtest:
                reporter.note("skipped")

        def pytest_runtest_logfinish(self) -> None:
            reporter.end()

    flags = ["-s", "-q", "--tb=no", "--maxfail=0", "-p", "no:cacheprovider", "-p", "no:faulthandler", "--rootdir=."]
    status = pytest.main([*flags, f"./{FILE}"], plugins=[Plugin()])
    if status not in (0, 1, 5) and not reporter.is_running:
        reporter.send("not_loaded", {"crashed": {"reason": "Error", "said": ""}})


def flattened(suite: Any) -> Iterator[Any]:
    for test in suite:
        yield from flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def run_unittest(reporter: Reporter) -> None:
    class Result(unittest.TestResult):
        has_started = False
        # What went wrong in `setUpClass` or `setUpModule`, whose tests then never start.
        of_fixture: Any = None

        def note(self, test: Any, ending: Any) -> None:
            if isinstance(test, unittest.TestCase):
                reporter.note(ending)
            else:
                self.of_fixture = ending

        def startTest(self, test: Any) -> None:
            self.has_started = True

        def stopTest(self, test: Any) -> None:
            pass

        def addSuccess(self, test: Any) -> None:
            reporter.has_passed = True

        def addError(self, test: Any, err: Any) -> None:
            self.note(test, ending_of(err[1]))

        addFailure = addError

        def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
            if err:
                self.addError(test, err)

        def addSkip(self, test: Any, reason: Any = None) -> None:
            self.note(test, "skipped")

        def addExpectedFailure(self, test: Any, err: Any) -> None:
            self.addSkip(test)

        addUnexpectedSuccess = addSkip

    class Suite(unittest.TestSuite):
        """Reports a test's start before its class is set up, so that a hang in the set-up fails that test."""

        _cleanup = False

        def __iter__(self) -> Iterator[Any]:
            for unique, function, test in chosen:
                result.has_started = False
                reporter.start(unique, function)
                yield test
                if not result.has_started:
                    reporter.note(result.of_fixture)
                reporter.end()

    result, loader = Result(), unittest.TestLoader()
    # A test file may call `unittest.main()` with no `if __name__ == "__main__"` guard.
    vars(unittest)["main"] = lambda *_, **__: None
    enter_folder()
    folder, _, file = FILE.rpartition("/")
    name = FILE[:-3].replace("/", ".") if os.path.exists(f"{folder}/__init__.py") else file[:-3]
    sys.path.insert(1, HERE + folder)
    spec: Any = importlib.util.spec_from_file_location(name, HERE + FILE)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    chosen = []
    for test in flattened(loader.loadTestsFromModule(module)):
        function = getattr(test, test._testMethodName, None)
        label = test.id()[len(name) + 1 :] if test.id().startswith(name + ".") else test.id()
        unique = reporter.id_for(label, function)
        if unique is not None:
            chosen.append((unique, function, test))
    Suite().run(result)


def main() -> None:
    send, left_out = connect()
    imports, leave = Imports(), os._exit
    frameworks = [importlib.import_module(name) for name in ("pytest", "pdb") if SETTINGS["framework"] == "pytest"]
    reporter = Reporter(send, left_out, Assertions(*frameworks[:1]))
    finder: Any = imports
    sys.meta_path.insert(0, finder)
    if not SETTINGS["module"]:
        sys.addaudithook(imports.note_script)
    try:
        run_pytest(frameworks[0], reporter) if frameworks else run_unittest(reporter)
    except unittest.SkipTest:
        pass
    except BaseException as error:  # noqa: BLE001 - an exit is one more way to fail
        if not reporter.is_running:
            send("not_loaded", ending_of(error))
    # A test that never ended has broken the run off, and the tests after it need another launch.
    if not reporter.is_running:
        reporter.report_signs(Assertions.equal_to_everything())
        send("finish", imports.findings())
    leave(1)


main()
