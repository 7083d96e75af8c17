"""What kind of value each expression held when it ran, so that only edits that fit are tried."""

import ast
import copy
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

Span = tuple[int, int, int, int]
SEE = "_pca_course_see"


@dataclass(frozen=True)
class Kind:
    """`holds` is "real", "whole", "truth", "text" or "other"."""

    holds: str
    shape: tuple[int, ...] = ()
    labelled: bool = False

    @property
    def is_number(self) -> bool:
        return self.holds in ("real", "whole")


def kind_of(value: Any) -> Kind:
    if isinstance(value, pd.DataFrame):
        return Kind("real", value.shape, labelled=True)
    if isinstance(value, list | tuple) and value and isinstance(value[0], numbers.Number | str):
        return Kind(kind_of(value[0]).holds, (len(value),))
    if isinstance(value, numbers.Number | str | np.generic):
        value = np.asarray(value)
    if not isinstance(value, np.ndarray | pd.Series | pd.Index):
        return Kind("other")
    holds = {"f": "real", "i": "whole", "u": "whole", "b": "truth"}.get(value.dtype.kind, "text")
    return Kind(holds, value.shape, isinstance(value, pd.Series))


def span(node: Any) -> Span:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


class Watcher(ast.NodeTransformer):
    """`source` is a statement that does the same, and fills in `kinds` and `variables`."""

    def __init__(self, source: str) -> None:
        self.kinds: dict[Span, Kind] = {}
        self.variables: dict[str, Kind] = {}
        self.source = ast.unparse(self.visit(ast.parse(source)))

    def see(self, where: Span, value: Any, variables: Mapping[str, Any]) -> Any:
        if where not in self.kinds:
            self.kinds[where] = kind_of(value)
            for name in variables.keys() - self.variables.keys():
                self.variables[name] = kind_of(variables[name])
        return value

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.JoinedStr | ast.pattern):
            return node
        node = self.generic_visit(copy.copy(node))
        watched = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not (isinstance(node, (*watched, ast.Compare, ast.ListComp)) and is_read):
            return node
        variables = ast.Call(ast.Name("locals"), [], [])
        where = ast.parse(repr(span(node)), mode="eval").body
        return ast.Call(ast.Name(SEE), [where, node, variables], [])
