"""Working an answer out again from a learner's statements, on copies of their variables."""

import ast
import copy
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from pcacourse.checking.keys import Key
from pcacourse.checking.locate.guarding import Abandoned, is_safe_to_try
from pcacourse.checking.statements import Statement, last_writer, root_name, sources, statements_of

DISPLAYING = {"print", "display", "plt", "plots", "sns", "ax", "axes", "fig", "check", "hint"}


@dataclass(frozen=True)
class Work:
    """All that a learner has run, and the variables that it left."""

    statements: list[Statement]
    namespace: Mapping[str, Any]

    @classmethod
    def of(cls, cells: Iterable[str], namespace: Mapping[str, Any]) -> "Work":
        # To draw from a generator is to change it.
        drawn = {name for name, one in namespace.items() if isinstance(one, np.random.Generator)}
        statements = [
            one if one.is_definition else replace(one, writes=one.writes | (one.reads & drawn))
            for one in statements_of(cells)
        ]
        return cls(statements, namespace)

    def is_own_code(self, value: Any) -> bool:
        """A function, class or object of the notebook's. It would use the real variables."""
        if isinstance(value, dict | list | tuple | set):
            return any(map(self.is_own_code, value.values() if isinstance(value, dict) else value))
        return getattr(value, "__globals__", None) is self.namespace or (
            getattr(value, "__module__", "") == self.namespace.get("__name__", "__main__")
        )


class Replay:
    """Runs the statements at `changed`, those that they lead to, and as few others as it can."""

    def __init__(self, work: Work, key: Key, changed: Iterable[int] = ()) -> None:
        self.work, self.key = work, key
        statements, moved = work.statements, set(changed)
        for place in sources(statements, key.variables):
            if not statements[place].is_definition and moved:
                before = statements[:place]
                if moved & set(sources(before, statements[place].reads)):
                    moved.add(place)

        def must_run(name: str, place: int) -> bool:
            value = work.namespace.get(name, ...)
            gone = value is ... or place != last_writer(statements, name)
            return place in moved or gone or work.is_own_code(value)

        found = sources(statements, key.variables, must_run)
        self.sources = {place: statements[place].source for place in found}
        self.names = {*key.variables, *(name for p in found for name in statements[p].reads)}
        self.made = {name for place in found for name in statements[place].writes}
        if not all(map(is_safe_to_try, self.sources.values())):
            raise Abandoned

    def answer(self, edited: Mapping[int, str], extra: Mapping[str, Any] | None = None) -> Any:
        """The value or function that the statements make, with `edited` in place of some."""
        scope = {"__name__": "trial"} | dict(extra or {})
        # An edit may bring in a variable that the statements did not use.
        names = self.names.union(*(re.findall(r"\w+", source) for source in edited.values()))
        for name in names & self.work.namespace.keys():
            value = self.work.namespace[name]
            if isinstance(value, ModuleType):
                scope[name] = value
            elif not self.work.is_own_code(value):
                scope[name] = copy.deepcopy(value)
            elif name in self.names - self.made:
                raise Abandoned
        for place, source in self.sources.items():
            exec(_compiled(edited.get(place, source)), scope)
        values = {name: scope[name] for name in self.key.variables}
        return values if len(values) > 1 else values[self.key.variables[0]]


@lru_cache(maxsize=200)
def _compiled(source: str) -> CodeType:
    tree = ast.parse(source)
    if any(name in source for name in [*DISPLAYING, "plot", "hist"]):
        tree = _WithoutDisplay().visit(tree)
    return compile(tree, "<trial>", "exec")


class _WithoutDisplay(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        methods = {one.attr for one in ast.walk(node) if isinstance(one, ast.Attribute)}
        shows = root_name(node.value) in DISPLAYING or methods & {"plot", "hist"}
        return ast.copy_location(ast.Pass(), node) if shows else node
