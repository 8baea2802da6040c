"""Calls a function with the JSON arguments on standard input, and prints its result."""

from __future__ import annotations

import sys

# The program's folder is first on the path, and a file there could shadow a module that the driver needs.
del sys.path[0]

import __future__

import ast
import builtins
import json
import os
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, NoReturn

# Online judges that ask for a `Solution` class supply these imports, so solutions often leave them out.
USUAL_IMPORTS = """
from string import *
from re import *
from typing import *
from bisect import *
from collections import *
from copy import *
from functools import *
from heapq import *
from itertools import *
from operator import *
from math import *
import bisect, collections, copy, functools, heapq, itertools, json, math, operator, random, re, statistics, string, sys
"""


def convert(value: Any, how: Any) -> Any:
    if how is None:
        return value
    if how == "float":
        return float(value)
    kind, inner = how
    if kind == "fields":
        return tuple(map(convert, value, inner))
    items = value if inner is None else [convert(item, inner) for item in value]
    return tuple(items) if kind == "tuple" else items


def supply_usual_imports() -> None:
    """Adds the usual imports as built-in names, so that the file's own names take precedence."""
    usual: dict[str, Any] = {}
    exec(USUAL_IMPORTS, usual)  # noqa: S102 - the text is ours
    for name, value in usual.items():
        vars(builtins).setdefault(name, value)


class NobodyTypes:
    """Standard input while the file's top level runs.

    A read never returns, but goes on with the file's next statement, so no retry loop can run for ever.
    """

    def __init__(self, go_on: Callable[[], NoReturn]) -> None:
        self.go_on: Callable[[], NoReturn] | None = go_on
        self.buffer = self

    def read(self, *_: object) -> str:
        return self.go_on() if self.go_on else ""

    readline = read

    def readlines(self, *_: object) -> list[str]:
        return list(self.read())

    def __iter__(self) -> Iterator[str]:
        return iter(self.readlines())

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.__stdin__, name)


class Call:
    def __init__(self, path: str, owner: str | None, name: str, arguments: list[Any]) -> None:
        self.path, self.owner, self.name, self.arguments = path, owner, name, arguments
        self.stdout = os.dup(1)
        self.stdin = sys.stdin = NobodyTypes(self.import_and_call)
        self.module = types.ModuleType(os.path.splitext(os.path.basename(path))[0])
        self.module.__file__ = path
        sys.modules.setdefault(self.module.__name__, self.module)
        with open(path, "rb") as file:
            self.statements = iter(ast.parse(file.read(), path).body)

    def import_and_call(self) -> NoReturn:
        """Runs the rest of the file, skipping statements that fail or read input, then calls the function."""
        for statement in self.statements:
            code = compile(ast.Module([statement], []), self.path, "exec", __future__.annotations.compiler_flag)
            try:
                exec(code, vars(self.module))  # noqa: S102 - running the program is the job
            except ImportError:
                show_error()
            except (Exception, SystemExit):  # noqa: BLE001, S112 - only the function counts
                continue
        self.stdin.go_on, status = None, 1
        try:
            self.call()
            status = 0
        except SystemExit as chosen:
            status = chosen.code if isinstance(chosen.code, int) else int(chosen.code is not None)
        except BaseException:  # noqa: BLE001 - it is shown, and ends the run
            show_error()
        flush()
        # A statement that is waiting for input may still be on the stack, and must not resume.
        os._exit(status)

    def call(self) -> None:
        names, wanted = vars(self.module), self.owner or self.name
        if wanted not in names:
            raise NameError(f"`{wanted}` is not defined once the file has run")
        function = getattr(names[wanted](), self.name) if self.owner else names[wanted]
        result = as_text(function(*self.arguments))
        flush()
        with os.fdopen(self.stdout, "wb") as output:
            output.write(f"\n\x1ereturned {result}\n".encode(errors="replace"))


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        if not getattr(stream, "closed", True):
            stream.flush()


def show_error() -> None:
    """Prints the traceback without the driver's own frames."""
    kind, error, frames = sys.exc_info()
    while frames and frames.tb_next and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    if kind and error:
        sys.__excepthook__(kind, error.with_traceback(frames), frames)


def as_plain_value(value: Any) -> Any:
    """Converts a value such as a NumPy array or a `Fraction` to a plain number, truth value or list."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if not hasattr(value, "as_integer_ratio"):
        raise TypeError
    numerator, denominator = value.as_integer_ratio()
    return numerator if denominator == 1 else float(value)


def as_text(result: object) -> str:
    try:
        return "None" if result is None else json.dumps(result, ensure_ascii=False, default=as_plain_value)
    except (TypeError, ValueError, OverflowError):
        return repr(result).replace("\n", " ")


def run(file: str, owner: str | None, name: str, conversions: list[Any]) -> None:
    arguments = list(map(convert, json.loads(sys.stdin.buffer.read()), conversions))
    if owner:
        supply_usual_imports()
    path = os.path.join(os.path.dirname(__file__), file)
    sys.path.insert(0, os.path.dirname(path))
    Call(path, owner, name, arguments).import_and_call()
