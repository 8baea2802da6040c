"""Calls a function with the JSON arguments on standard input, and prints its result."""

from __future__ import annotations
import __future__

import ast
import json
import os
import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The judges that have a `Solution` class supply these.
USUAL_IMPORTS = """
import bisect, collections, functools, heapq, itertools, math, random, re, string, sys
from typing import *
from bisect import *
from collections import *
from functools import *
from heapq import *
from itertools import *
from math import ceil, comb, floor, gcd, inf, isqrt, sqrt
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


def calls(node: ast.AST, names: set[str]) -> bool:
    """Whether running this statement calls one of the functions."""
    if isinstance(node, (ast.FunctionDef, ast.Lambda)):
        return False
    if isinstance(node, ast.Call):
        callee = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if callee in names:
            return True
    return any(calls(child, names) for child in ast.iter_child_nodes(node))


def load(path: str, name: str, is_method: bool) -> dict[str, Any]:
    """Runs the file, less the statements that try the function out. One that fails, such as an `input()`, is passed over."""
    module = sys.modules["solution"] = types.ModuleType("solution")
    module.__file__ = path
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    if is_method:
        exec(USUAL_IMPORTS, module.__dict__)  # noqa: S102 - the text is ours
    for statement in tree.body:
        if calls(statement, {name, "main"}):
            continue
        alone = ast.Module([statement], [])
        code = compile(alone, path, "exec", __future__.annotations.compiler_flag)
        try:
            exec(code, module.__dict__)  # noqa: S102 - running the program is the job
        except ImportError:
            show_error()
        except (Exception, SystemExit):  # noqa: BLE001, S112 - only the function counts
            continue
    return module.__dict__


def show_error() -> None:
    """Prints the traceback with no frame of ours."""
    import traceback

    kind, error, frames = sys.exc_info()
    while frames and frames.tb_next and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    traceback.print_exception(kind, error, frames)


def as_text(result: object) -> str:
    try:
        return "None" if result is None else json.dumps(result, ensure_ascii=False)
    except (TypeError, ValueError):
        return repr(result).replace("\n", " ")


def run(file: str, owner: str | None, name: str, conversions: list[Any]) -> None:
    arguments = list(map(convert, json.loads(sys.stdin.buffer.read()), conversions))
    path = os.path.join(os.path.dirname(__file__), file)
    sys.path[0], stdout = os.path.dirname(path), os.dup(1)
    try:
        names = load(path, name, owner is not None)
        if (owner or name) not in names:
            raise NameError(f"`{owner or name}` is not defined once the file has run")
        function = getattr(names[owner](), name) if owner else names[name]
        result = as_text(function(*arguments))
    except Exception:  # noqa: BLE001 - it is shown, and ends the run
        show_error()
        sys.exit(1)
    if not sys.stdout.closed:
        sys.stdout.flush()
    with os.fdopen(stdout, "wb") as output:
        output.write(f"\n\x1ereturned {result}\n".encode(errors="replace"))
