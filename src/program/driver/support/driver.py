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
from random import *
from statistics import *
from datetime import *
from sys import maxsize, setrecursionlimit
import datetime, io, time
import bisect, collections, copy, functools, heapq, itertools, json, math, operator, random, re, statistics, string, sys
"""


# A linked list or a tree with a cycle is cut off at this many nodes.
MAX_NODES = 1_000_000


class ListNode:
    def __init__(self, val: Any = 0, next: Any = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val, self.left, self.right = val, left, right


def convert(value: Any, how: Any, names: dict[str, Any]) -> Any:
    """Makes an argument of a JSON value. Nodes are of the program's own class, if `names` has one."""
    if how is None or value is None:
        return value
    if how == "float":
        return float(value)
    if how in ("ListNode", "TreeNode"):
        make, fields = names.get(how, globals()[how]), ("next",) if how == "ListNode" else ("left", "right")
        return link([None if item is None else new_node(make, item, len(fields)) for item in value], fields)
    kind, inner = how
    if kind == "fields":
        return tuple(convert(item, own, names) for item, own in zip(value, inner))
    items = value if inner is None else [convert(item, inner, names) for item in value]
    return tuple(items) if kind == "tuple" else items


def new_node(make: Callable[..., Any], value: Any, links: int) -> Any:
    """A program's own constructor may take the value alone, the links too, or nothing."""
    try:
        return make(value)
    except TypeError:
        try:
            return make(value, *[None] * links)
        except TypeError:
            node = make()
            node.val = value
            return node


def link(places: list[Any], fields: tuple[str, ...]) -> Any:
    """Joins nodes, given level by level, and returns the first."""
    children = iter(places[1:])
    for node in places:
        for field in () if node is None else fields:
            # A frozen dataclass refuses a plain assignment.
            object.__setattr__(node, field, next(children, None))
    return places[0] if places else None


def unlink(first: Any) -> list[Any]:
    """The reverse of `link`, as the nodes' values."""
    places, fields = [first], ("left", "right") if hasattr(first, "left") else ("next",)
    for node in places:
        if node is not None and len(places) < MAX_NODES:
            places += [getattr(node, field) for field in fields]
    while places[-1] is None:
        places.pop()
    return [None if node is None else node.val for node in places]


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
    def __init__(self, path: str, settings: dict[str, Any], arguments: list[Any]) -> None:
        self.path, self.settings, self.arguments = path, settings, arguments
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
        settings, names = self.settings, vars(self.module)
        wanted = settings["owner"] or settings["name"]
        if wanted not in names:
            raise NameError(f"`{wanted}` is not defined once the file has run")
        if settings["methods"]:
            result = self.results_of_calls(names[wanted])
        else:
            function = getattr(names[wanted](), settings["name"]) if settings["owner"] else names[wanted]
            arguments = self.converted(self.arguments, settings)
            returned = function(*arguments)
            result = as_text(arguments[0] if settings["returns"] == "nothing" else returned, settings)
        flush()
        with os.fdopen(self.stdout, "wb") as output:
            output.write(f"\n\x1ereturned {result}\n".encode(errors="replace"))

    def results_of_calls(self, make: Callable[..., Any]) -> str:
        instance, results = make(*self.converted(self.arguments[0], self.settings)), ["null"]
        for index, values in self.arguments[1:]:
            method = self.settings["methods"][index]
            returned = getattr(instance, method["name"])(*self.converted(values, method))
            results.append("null" if method["returns"] == "nothing" else as_text(returned, method))
        return f"[{', '.join(results)}]"

    def converted(self, values: list[Any], settings: dict[str, Any]) -> list[Any]:
        return [convert(value, how, vars(self.module)) for value, how in zip(values, settings["parameters"])]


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
    if hasattr(value, "val") and (hasattr(value, "next") or hasattr(value, "left")):
        return unlink(value)
    if not hasattr(value, "as_integer_ratio"):
        raise TypeError
    numerator, denominator = value.as_integer_ratio()
    return numerator if denominator == 1 else float(value)


def as_lists(value: Any) -> Any:
    is_iterable = hasattr(value, "__iter__") and not isinstance(value, str)
    return [as_lists(item) for item in value] if is_iterable else value


def has_list_for_node(value: Any, how: Any) -> bool:
    """Whether a list stands where a node must. Once written, the two would look the same."""
    if how in (None, "float") or not isinstance(value, (list, tuple)):
        return False
    if how in ("ListNode", "TreeNode"):
        return True
    kind, inner = how
    return any(map(has_list_for_node, value, inner if kind == "fields" else [inner] * len(value)))


def as_text(result: object, settings: dict[str, Any]) -> str:
    if has_list_for_node(result, settings["result"]):
        return f"{result!r}, a list and not a node"
    if settings["returns"] == "truth":
        result = bool(result)
    elif settings["returns"] == "iterable":
        result = as_lists(result)
    if result is None and settings["returns"] not in ("nullable", "nothing"):
        return "None"
    try:
        return json.dumps(result, ensure_ascii=False, default=as_plain_value)
    except (TypeError, ValueError, OverflowError, AttributeError):
        return repr(result).replace("\n", " ")


def run(file: str, settings: dict[str, Any]) -> None:
    arguments = json.loads(sys.stdin.buffer.read())
    vars(builtins).update(ListNode=ListNode, TreeNode=TreeNode)
    if settings["owner"]:
        supply_usual_imports()
    path = os.path.join(os.path.dirname(__file__), file)
    sys.path.insert(0, os.path.dirname(path))
    Call(path, settings, arguments).import_and_call()
