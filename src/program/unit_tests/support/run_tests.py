"""Lists the tests in a pytest or unittest file, or runs one of them and reports how it ended."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import json
import os
import sys
import traceback
import unittest
from collections.abc import Iterator
from typing import Any

SETTINGS = json.loads(sys.argv.pop())
FILE: str = SETTINGS["file"]
IS_LISTING = "list_into" in SETTINGS
HERE = os.getcwd()


class StandIns:
    """While tests are listed, answers their imports of the program with mocks."""

    def __init__(self) -> None:
        self.names: list[str] = []

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        importers = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1)))
        importer = next(it for it in importers if "importlib" not in it)
        if not importer.startswith(HERE + os.sep) or importer == os.path.abspath(__file__):
            return None
        self.names.append(name)
        loader: Any = self
        return importlib.machinery.ModuleSpec(name, loader, is_package=True)

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        from unittest.mock import MagicMock

        def attribute(name: str) -> Any:
            if name.startswith("__") or name in ("pytest_plugins", "pytestmark"):
                raise AttributeError(name)
            return MagicMock(name=name)

        module.__getattr__ = attribute


class Program:
    """Answers an import with the program's files, after everything else has been asked."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        root, modules = SETTINGS["program"], SETTINGS["modules"]
        folders = sorted({root} | {os.path.dirname(f"{root}/{it}") for it in SETTINGS["sources"]}, key=len)
        found = None if path else importlib.machinery.PathFinder.find_spec(name, folders)
        file = SETTINGS["by_stem"].get(name.rpartition(".")[2].lower())
        if found and (found.origin or not file):
            return found
        if any(it.startswith(name + ".") for it in modules):
            package = importlib.machinery.ModuleSpec(name, None, is_package=True)
            package.submodule_search_locations = folders
            return package
        if file and (name in modules or not path):
            return importlib.util.spec_from_file_location(name, f"{root}/{file}")
        return None


class Ending:
    """The first thing that went wrong, or else whether the test ran to its end."""

    def __init__(self) -> None:
        self.has_passed = False
        self.fault: str | None = None

    def fail(self, words: str) -> None:
        self.fault = self.fault or f"failed {words}"

    def raised(self, error: BaseException) -> None:
        if IS_LISTING:
            traceback.print_exception(type(error), error, error.__traceback__, limit=-1)
        kind = type(error).__name__
        own = SETTINGS.get("program", "\0") + "/"
        frames = [it for it in traceback.extract_tb(error.__traceback__) if it.filename.startswith(own)]
        if (isinstance(error, AssertionError) or kind == "Failed") and not frames:
            self.fail(str(error) or "an assertion fails")
        else:
            place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
            self.fault = self.fault or f"crashed {kind} {kind}: {error}{place}"

    def report(self) -> str:
        return self.fault or ("passed" if self.has_passed else "failed the test did not run")


ENDING = Ending()
LISTED: list[tuple[str, list[str]]] = []


def is_chosen(name: str, family: str, seen: dict[str, int]) -> bool:
    """A test's parameters may print differently with a program than with mocks, so it is found by its number."""
    seen[family] = seen.get(family, 0) + 1
    selector = [family, str(seen[family])]
    LISTED.append((name, selector))
    return bool(selector == SETTINGS.get("select"))


class PytestPlugin:
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        skipping = importlib.import_module("_pytest.skipping")
        seen: dict[str, int] = {}
        chosen = []
        for item in items:
            name = item.nodeid.partition("::")[2].replace("::", ".")
            if is_chosen(name, name.partition("[")[0], seen):
                chosen.append(item)
            if IS_LISTING and (
                skipping.evaluate_skip_marks(item)
                or skipping.evaluate_xfail_marks(item)
                or is_left_out(item.cls, getattr(item, "obj", None))
            ):
                LISTED.pop()
        items[:] = chosen

    def pytest_exception_interact(self, call: Any) -> None:
        error = call.excinfo.value
        ENDING.raised(error.__cause__ if type(error).__name__ == "CollectError" and error.__cause__ else error)

    def pytest_runtest_logreport(self, report: Any) -> None:
        ENDING.has_passed |= report.when == "call" and report.passed
        if report.skipped:
            ENDING.fail("the test was skipped")


def run_pytest() -> None:
    flags = ["-s", "-q", "--tb=no", "-p", "no:cacheprovider", "-p", "no:faulthandler", "--rootdir=."]
    pytest = importlib.import_module("pytest")
    printed, sys.stdout = sys.stdout, open(os.devnull, "w")  # noqa: SIM115 - pytest's own words go there to the end

    class RestoresOutput:
        def pytest_collection(self) -> None:
            sys.stdout = printed

    status = pytest.main([*flags, f"./{FILE}"], plugins=[PytestPlugin(), RestoresOutput()])
    if status not in (0, 5):
        ENDING.fail(f"pytest ends with status {int(status)}")


def is_left_out(*owners: object) -> bool:
    marks = ("__unittest_skip__", "__unittest_expecting_failure__")
    return any(getattr(owner, mark, False) is True for owner in owners for mark in marks)


def flattened(suite: Any) -> Iterator[Any]:
    for it in suite:
        yield from flattened(it) if isinstance(it, unittest.TestSuite) else [it]


class UnittestResult(unittest.TestResult):
    def addSuccess(self, test: Any) -> None:
        ENDING.has_passed = True

    def addError(self, test: Any, err: Any) -> None:
        ENDING.raised(err[1])

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            ENDING.raised(err[1])

    def addSkip(self, test: Any, reason: str) -> None:
        ENDING.fail("the test was skipped")


def run_unittest() -> None:
    # A file may call it with no guard.
    vars(unittest)["main"] = lambda *_, **__: None
    folder, _, file = FILE.rpartition("/")
    is_in_package = os.path.exists(f"{folder}/__init__.py")
    name = FILE[:-3].replace("/", ".") if is_in_package else file[:-3]
    sys.path.insert(0, os.path.join(HERE, folder))
    spec: Any = importlib.util.spec_from_file_location(name, os.path.join(HERE, FILE))
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    seen: dict[str, int] = {}
    for test in list(flattened(unittest.defaultTestLoader.loadTestsFromModule(module))):
        label = test.id().removeprefix(name + ".")
        if is_chosen(label, label, seen):
            unittest.TestSuite([test]).run(UnittestResult())
            return
        if is_left_out(test, getattr(test, test._testMethodName, None)):
            LISTED.pop()


def main() -> None:
    token, channel, write = sys.stdin.read(), os.dup(1), os.write
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    stand_ins = StandIns()
    sys.meta_path.append(stand_ins if IS_LISTING else Program())
    sys.path[0] = HERE
    try:
        run_pytest() if SETTINGS["framework"] == "pytest" else run_unittest()
    except BaseException as error:  # noqa: BLE001 - an exit is one more way to fail
        ENDING.raised(error)
    if not IS_LISTING:
        sys.stdout.flush()
        report = ENDING.report()[:4000].replace("\x1e", " ")
        write(channel, f"\x1e{token} {report}\x1e".encode(errors="replace"))
    elif not ENDING.fault:
        names = stand_ins.names
        modules = sorted({it for it in names if not any(other.startswith(it + ".") for other in names)})
        with open(SETTINGS["list_into"], "w") as listing:
            json.dump({"tests": LISTED, "modules": modules}, listing)
    sys.stderr.flush()
    # A thread that the program left running must not hold the test up.
    os._exit(1 if IS_LISTING and ENDING.fault else 0)


main()
