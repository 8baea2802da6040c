"""Says which of a program's names are a library's, and which functions call which, without running it."""

from __future__ import annotations

import ast
import builtins
import json
import posixpath
import symtable
import sys
from collections import defaultdict
from typing import NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = {ast.ListComp: "listcomp", ast.SetComp: "setcomp", ast.DictComp: "dictcomp", ast.GeneratorExp: "genexpr"}
# In the call graph, any function that is used as a value.
ANY_VALUE = "*"
MAX_STEPS = 12


class Meaning(NamedTuple):
    """One thing that a name may stand for.

    `kind` is "library", "module", "function", "class", "instance" or "value". For a name imported from a
    module, `members` holds the names that are still to be looked up in that module.
    """

    kind: str
    name: str = ""
    members: tuple[str, ...] = ()
    line: int = 0


class Scope:
    def __init__(self, name: str, file: str, parent: Scope | None, table: symtable.SymbolTable | None, kind: str) -> None:
        self.name, self.file, self.parent, self.table, self.kind = name, file, parent, table, kind
        self.module: Scope = parent.module if parent else self
        self.function: str = name if kind == "function" else parent.function if parent else ""
        self.bindings: dict[str, set[Meaning]] = defaultdict(set)
        self.wildcards: list[Meaning] = []

    def home_of(self, name: str) -> Scope:
        """The scope in which a name lives."""
        scope = self
        while scope.parent:
            try:
                symbol = scope.table.lookup(name) if scope.table else None
            except KeyError:
                symbol = None
            if symbol and symbol.is_declared_global():
                break
            # Newer Pythons make no table for a comprehension.
            is_local = symbol.is_local() if symbol else name in scope.bindings
            if is_local and (scope is self or scope.kind != "class"):
                return scope
            scope = scope.parent
        return self.module


class Program:
    def __init__(self, files: dict[str, str], folders: list[str]) -> None:
        self.folders = folders
        stems = {file: file.rsplit(".py", 1)[0] for file in files}
        self.modules = {stem: Scope(stem, file, None, None, "module") for file, stem in stems.items()}
        self.packages = {stem[:at] for stem in self.modules for at, letter in enumerate(stem) if letter == "/"}
        self.classes: dict[str, Scope] = {}
        self.attributes: set[str] = set()
        self.uses: list[tuple[ast.expr, Scope, bool]] = []
        self.references: list[dict[str, object]] = []
        self.calls: list[dict[str, object]] = []
        for file, text in files.items():
            self.read(text, self.modules[stems[file]])
        for node, scope, is_called in self.uses:
            self.resolve_use(node, scope, is_called)

    def read(self, text: str, module: Scope) -> None:
        tables: dict[tuple[str, int], list[symtable.SymbolTable]] = defaultdict(list)
        unlisted = symtable.symtable(text, module.file, "exec").get_children()
        while unlisted:
            table = unlisted.pop()
            tables[table.get_name(), table.get_lineno()].append(table)
            unlisted += table.get_children()

        def enter(node: ast.stmt | ast.expr, name: str, parent: Scope, kind: str) -> Scope:
            same = tables[name, node.lineno]
            return Scope(label(node, parent), parent.file, parent, same.pop() if same else None, kind)

        callees = set()
        pending: list[tuple[ast.AST, Scope]] = [(ast.parse(text), module)]
        while pending:
            node, scope = pending.pop()
            inner: list[tuple[ast.AST, Scope]] = [(child, scope) for child in ast.iter_child_nodes(node)]
            if isinstance(node, FUNCTIONS):
                body = enter(node, getattr(node, "name", "lambda"), scope, "function")
                self.declare_function(node, scope, body)
                outside = node.args.defaults + node.args.kw_defaults + getattr(node, "decorator_list", [])
                statements: list[ast.AST] = [node.body] if isinstance(node, ast.Lambda) else list(node.body)
                inner = [(child, scope) for child in outside if child] + [(child, body) for child in statements]
            elif isinstance(node, ast.ClassDef):
                body = enter(node, node.name, scope, "class")
                self.classes[body.name] = body
                self.bind(scope, node.name, Meaning("class", body.name))
                inner = [(child, body if isinstance(child, ast.stmt) else scope) for child, _ in inner]
            elif isinstance(node, (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)):
                body = enter(node, COMPREHENSIONS[type(node)], scope, "comprehension")
                first = node.generators[0]
                for target in (name for clause in node.generators for name in ast.walk(clause.target)):
                    body.bindings[getattr(target, "id", "")].add(Meaning("value"))
                rest = [child for child, _ in inner if child is not first] + [first.target, *first.ifs]
                inner = [(first.iter, scope), *((child, body) for child in rest)]
            elif isinstance(node, ast.AnnAssign):
                inner = [(child, scope) for child in (node.target, node.value) if child]
            elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda) and isinstance(node.targets[0], ast.Name):
                self.bind(scope, node.targets[0].id, Meaning("function", label(node.value, scope)))
                inner = [(node.value, scope)]
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                self.declare_import(node, scope)
            elif isinstance(node, ast.Call):
                callees.add(node.func)
                self.note_named_by_text(node, scope)
            elif isinstance(node, (ast.Name, ast.Attribute)) and isinstance(node.ctx, ast.Load):
                self.uses.append((node, scope, node in callees))
            elif isinstance(node, ast.Name):
                self.bind(scope, node.id, Meaning("value", line=0 if scope.function else node.lineno))
            elif isinstance(node, ast.Attribute):
                self.attributes.add(node.attr)
            pending += reversed(inner)

    def bind(self, scope: Scope, name: str, meaning: Meaning) -> None:
        meanings = scope.home_of(name).bindings[name]
        if len(meanings) < MAX_STEPS:
            meanings.add(meaning)
        if scope.kind == "class":
            self.attributes.add(name)

    def declare_function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda, scope: Scope, body: Scope) -> None:
        parameters = node.args.posonlyargs + node.args.args
        for parameter in filter(None, [*parameters, *node.args.kwonlyargs, node.args.vararg, node.args.kwarg]):
            is_self = scope.kind == "class" and parameter.arg in ("self", "cls")
            body.bindings[parameter.arg].add(Meaning("instance", scope.name) if is_self else Meaning("value"))
        if isinstance(node, ast.Lambda):
            self.call(ANY_VALUE, body.name, False)
            self.call(scope.function, body.name, False, scope, node)
            return
        self.bind(scope, node.name, Meaning("function", body.name))
        if scope.kind == "class":
            self.call("?" + node.name, body.name, False)
            # An operator can call a special method with no visible call, so the method may be recursive.
            if node.name.startswith("__") and node.name.endswith("__") and node.name != "__init__":
                self.call(body.name, body.name, False, scope, node)

    def declare_import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                whole = self.module_named(alias.name, 0, scope)
                first = alias.name.split(".")[0]
                self.bind(scope, alias.asname or first, whole if alias.asname else self.module_named(first, 0, scope))
            else:
                whole = self.module_named(node.module or "", node.level, scope)
                if alias.name == "*":
                    scope.module.wildcards.append(whole)
                else:
                    whole = whole._replace(members=(*whole.members, alias.name))
                    self.bind(scope, alias.asname or alias.name, whole)
            parts = [*whole.name.split("."), *whole.members]
            for count in range(len(parts) if whole.kind == "library" else 0):
                self.refer(".".join(parts[: count + 1]), True, scope, node)

    def module_named(self, dotted: str, level: int, scope: Scope) -> Meaning:
        beside = posixpath.join(posixpath.dirname(scope.file), *[".."] * (level - 1))
        first, *rest = dotted.split(".")
        for folder in [beside] if level else [beside, "", *self.folders]:
            path = posixpath.normpath(posixpath.join(folder, first))
            if level or path in self.modules or path in self.packages:
                return Meaning("module", path, tuple(rest))
        return Meaning("library", dotted)

    def note_named_by_text(self, node: ast.Call, scope: Scope) -> None:
        callee = getattr(node.func, "id", getattr(node.func, "attr", ""))
        for text in (argument.value for argument in node.args if isinstance(argument, ast.Constant)):
            if isinstance(text, str) and callee in ("__import__", "import_module"):
                self.refer(text, self.module_named(text, 0, scope).kind == "library", scope, node)
            elif isinstance(text, str) and callee == "getattr":
                self.refer("?." + text, False, scope, node)

    def followed(self, meaning: Meaning, steps: int) -> list[Meaning]:
        """Follows an imported name through the program's modules, to the things that it may stand for."""
        found = [meaning._replace(members=())]
        for member in meaning.members:
            found = [inner for outer in found for inner in self.member(outer, member, steps + 1)][:MAX_STEPS]
        return found

    def member(self, owner: Meaning, name: str, steps: int) -> list[Meaning]:
        if owner.kind == "library":
            return [Meaning("library", f"{owner.name}.{name}")]
        if owner.kind == "module" and steps < MAX_STEPS:
            path = posixpath.normpath(posixpath.join(owner.name, name))
            module = self.modules.get(owner.name) or self.modules.get(owner.name + "/__init__")
            if path in self.modules or path in self.packages:
                return [Meaning("module", path)]
            return self.in_module(module, name, steps + MAX_STEPS // 3) if module else []
        return list(self.classes[owner.name].bindings.get(name, ())) if owner.kind in ("class", "instance") else []

    def in_module(self, module: Scope, name: str, steps: int) -> list[Meaning]:
        wildcards = (wildcard._replace(members=(*wildcard.members, name)) for wildcard in module.wildcards[:MAX_STEPS])
        return [found for meaning in module.bindings.get(name) or wildcards for found in self.followed(meaning, steps)]

    def meanings(self, node: ast.expr, scope: Scope, steps: int = 0) -> list[Meaning]:
        """What an expression may stand for. The list is empty if only running the program could tell."""
        if isinstance(node, ast.Attribute) and steps < MAX_STEPS:
            owners = self.meanings(node.value, scope, steps + 1)[:MAX_STEPS]
            return [found for owner in owners for found in self.member(owner, node.attr, 0)]
        if not isinstance(node, ast.Name):
            return []
        home = scope.home_of(node.id)
        if home.parent:
            return [found for meaning in home.bindings.get(node.id, ()) for found in self.followed(meaning, 0)]
        found = self.in_module(home, node.id, 0)
        # A top-level name still means the built-in until it is assigned, as in `sum = sum(values)`.
        is_unbound_yet = not scope.function and all(own.kind == "value" and own.line >= node.lineno for own in found)
        is_own = any(meaning.kind != "library" for meaning in found) or node.id in home.bindings
        if hasattr(builtins, node.id) and (not is_own or is_unbound_yet):
            found.append(Meaning("library", "builtins." + node.id))
        return found

    def resolve_use(self, node: ast.expr, scope: Scope, is_called: bool) -> None:
        meanings = self.meanings(node, scope)
        for meaning in meanings:
            if meaning.kind == "library":
                self.refer(meaning.name, True, scope, node)
            elif meaning.kind == "function":
                self.call(scope.function, meaning.name, is_called and len(meanings) == 1, scope, node)
                if not is_called:
                    self.call(ANY_VALUE, meaning.name, False)
            elif meaning.kind == "class" and is_called:
                for constructor in self.member(meaning, "__init__", 0):
                    self.call(scope.function, constructor.name, constructor.kind == "function", scope, node)
            elif is_called:
                self.call(scope.function, ANY_VALUE, False, scope, node)
                if isinstance(node, ast.Name) and hasattr(builtins, node.id):
                    self.refer("builtins." + node.id, False, scope, node)
        if isinstance(node, ast.Attribute) and not meanings:
            is_own_name = node.attr in self.attributes
            if is_called or not is_own_name:
                self.refer("?." + node.attr, is_called and not is_own_name, scope, node)
            self.call(scope.function, "?" + node.attr, False, scope, node)

    def refer(self, name: str, is_sure: bool, scope: Scope, node: ast.stmt | ast.expr) -> None:
        self.references.append({"name": name, "is_sure": is_sure, "place": place_of(node, scope)})

    def call(self, caller: str, callee: str, is_sure: bool, scope: Scope | None = None, node: ast.stmt | ast.expr | None = None) -> None:
        if caller:
            place = place_of(node, scope) if node and scope else None
            self.calls.append({"caller": caller, "callee": callee, "is_sure": is_sure, "place": place})


def label(node: ast.stmt | ast.expr, scope: Scope) -> str:
    return f"{scope.file}:{node.lineno}:{node.col_offset}"


def place_of(node: ast.stmt | ast.expr, scope: Scope) -> dict[str, object]:
    return {"file": scope.file, "line": node.end_lineno if isinstance(node, ast.Attribute) else node.lineno}


question = json.loads(sys.stdin.buffer.read())
program = Program(question["files"], question["folders"])
json.dump({"references": program.references, "calls": program.calls}, sys.stdout)
