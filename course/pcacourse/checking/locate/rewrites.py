"""What an expression might have been meant to be."""

import ast
import re
from collections.abc import Iterator, Mapping
from itertools import combinations

from pcacourse.checking.locate import troubles
from pcacourse.checking.locate.arithmetic import SIGNS, call, code, other_arithmetic
from pcacourse.checking.locate.omissions import (
    MOST_ROWS_TURNED,
    STEPS,
    Guess,
    steps_left_out,
    steps_of_twins,
)
from pcacourse.checking.locate.troubles import Trouble, confused_with
from pcacourse.checking.locate.watching import Kind, Span, span

OTHER_TESTS: dict[type, str] = {ast.Lt: "> <= >=", ast.LtE: ">= < >", ast.Gt: "< >= <="}
OTHER_TESTS |= {ast.GtE: "<= > <", ast.Eq: "!=", ast.NotEq: "==", ast.In: "not_in", ast.NotIn: "in"}


class Rules:
    def __init__(
        self, tree: ast.Module, kinds: Mapping[Span, Kind], variables: Mapping[str, Kind]
    ) -> None:
        self.kinds, self.variables = kinds, variables
        self.parent = {child: one for one in ast.walk(tree) for child in ast.iter_child_nodes(one)}
        constants = [node.value for node in self.parent if isinstance(node, ast.Constant)]
        # Each expression that was worked out, in case it is the one that was meant elsewhere.
        compound = (ast.Call, ast.Subscript, ast.BinOp)
        self.pieces = {code(n): self.kind(n) for n in self.parent if isinstance(n, compound)}
        self.steps = [
            (code(n.left), f"{SIGNS[type(n.op)]} {code(n.right)}")
            for n in self.parent
            if isinstance(n, ast.BinOp) and type(n.op) in SIGNS
        ]
        self.words = [c for c in dict.fromkeys(constants) if isinstance(c, str) and len(c) < 30]

    def everywhere(self) -> Iterator[tuple[ast.expr, Trouble, float, str]]:
        for node, parent in self.parent.items():
            is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            if isinstance(node, ast.expr) and is_read and not self.is_idle(node, parent):
                for guess in [*self.by_form(node), *self.in_its_place(node), *self.left_out(node)]:
                    yield node, *guess

    def is_idle(self, node: ast.AST, parent: ast.AST) -> bool:
        is_docstring = isinstance(parent, ast.Expr) and isinstance(node, ast.Constant)
        is_print = isinstance(parent, ast.Call) and code(parent.func) == "print"
        if is_docstring or is_print or isinstance(parent, ast.JoinedStr):
            return True
        return parent in self.parent and self.is_idle(parent, self.parent[parent])

    def is_index(self, node: ast.AST) -> bool:
        parent = self.parent[node]
        holder = self.parent[parent] if isinstance(parent, ast.Tuple) else parent
        return isinstance(holder, ast.Subscript | ast.Slice)

    def kind(self, node: ast.AST) -> Kind:
        return self.kinds.get(span(node), Kind("other"))

    def by_form(self, node: ast.expr) -> Iterator[Guess]:
        match node:
            case ast.BinOp(op=op) if type(op) in SIGNS:
                yield from other_arithmetic(node, self.kind)
            case ast.Compare(left, [op], [right]):
                for test in OTHER_TESTS.get(type(op), "").split():
                    text = f"{code(left)} {test.replace('_', ' ')} {code(right)}"
                    yield troubles.COMPARISON, 0, text
            case ast.BoolOp(op, values):
                word = " or " if isinstance(op, ast.And) else " and "
                yield troubles.COMPARISON, 0, word.join(map(code, values))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(back))) if self.is_index(node):
                for position in (0, back, 1 - back, -1 - back):
                    yield troubles.INDEX, 0, repr(position)
            case ast.UnaryOp(op, operand):
                is_sign = isinstance(op, ast.USub)
                yield troubles.OPERATOR if is_sign else troubles.COMPARISON, 0, code(operand)
            case ast.Call():
                yield from self.calls(node)
            case ast.Attribute(owner, "T"):
                if max(self.kind(owner).shape, default=0) <= MOST_ROWS_TURNED:
                    yield troubles.ROWS, 0, code(owner)
            case ast.Attribute(owner, "size"):
                yield troubles.FUNCTION, 0, f"len({code(owner)})"
            case ast.Attribute(owner, word):
                for other in confused_with(word):
                    yield troubles.FUNCTION, 0, f"{code(owner)}.{other}"
            case ast.Subscript():
                yield from self.subscripts(node)
            case ast.Slice(lower, upper, None):
                start, end = (code(one) if one else "" for one in (lower, upper))
                if bool(lower) != bool(upper):
                    yield troubles.INDEX, 0, f"{end}:{start}"
                    yield troubles.SORTING, 0, f"-{end}:" if upper else f":-{start}"
                    yield troubles.INDEX, 0, start or end
                elif lower and upper:
                    yield troubles.INDEX, 0, f":{end}"
                    yield troubles.INDEX, 0, f"{start} - 1:{end} - 1"
            case ast.Tuple([first, second]) if not isinstance(self.parent[node], ast.Subscript):
                yield troubles.ORDER, 0, f"{code(second)}, {code(first)}"
            case ast.Constant():
                yield from self.constants(node)
            case ast.Name(name):
                yield from self.names(node, name)

    def calls(self, node: ast.Call) -> Iterator[Guess]:
        function, arguments = code(node.func), list(map(code, node.args))
        options = {keyword.arg: code(keyword.value) for keyword in node.keywords}
        word = function.rpartition(".")[2]
        owner = getattr(node.func, "value", None)
        is_method = owner is not None and self.kind(owner).holds != "other"
        subject = owner if is_method else node.args[0] if node.args else None

        def applied_to(text: str) -> str:
            if is_method:
                return call(f"({text}).{word}", arguments, options)
            return call(function, [text, *arguments[1:]], options)

        if word in troubles.WITH_AXIS and subject and len(self.kind(subject).shape) > 1:
            for axis in ("0", "1"):
                yield troubles.AXIS, 0, call(function, arguments, options | {"axis": axis})
        for option, value in (text.split("=") for text in troubles.OPTIONS.get(word, [])):
            yield troubles.OPTION, 0.5, call(function, arguments, options | {option: value})
        for name in options.keys() - {"rowvar", "full_matrices"}:
            rest = {other: value for other, value in options.items() if other != name}
            yield (
                troubles.AXIS if name == "axis" else troubles.OPTION,
                0.5,
                call(function, arguments, rest),
            )
        for i, j in combinations(range(len(arguments)), 2):
            swapped = list(arguments)
            swapped[i], swapped[j] = arguments[j], arguments[i]
            yield troubles.ORDER, 0, call(function, swapped, options)
        if word == "range" and len(arguments) == 1:
            yield troubles.BY_ONE, -1, f"range(1, {arguments[0]} + 1)"
        if word == "range" and len(arguments) == 2:
            yield troubles.BY_ONE, -1, f"range({arguments[0]} - 1, {arguments[1]} - 1)"
        if word == "len" and subject and len(self.kind(subject).shape) == 2:
            yield troubles.ROWS, 0, f"{code(subject)}.shape[1]"
        if subject is None:
            return
        if word in ("max", "min", "sorted") and not is_method and not options:
            yield troubles.OPTION, 1, call(function, arguments, {"key": f"{code(subject)}.get"})
        if word == "var":
            squares = f"({code(subject)} - {code(subject)}.mean(axis=0)) ** 2"
            yield troubles.FUNCTION, 1, f"({squares}).sum(axis=0)"
        if word == "sum":
            yield troubles.FUNCTION, 1, f"len({code(subject)})"
        yield STEPS.get(word, troubles.EXTRA), 0, code(subject)
        match subject:
            case ast.BinOp(left, op, right) if type(op) in SIGNS:
                yield (
                    troubles.BRACKETS,
                    0,
                    f"{applied_to(code(left))} {SIGNS[type(op)]} {code(right)}",
                )
                yield (
                    troubles.BRACKETS,
                    0.25,
                    f"{code(left)} {SIGNS[type(op)]} {applied_to(code(right))}",
                )
            case ast.Call(ast.Attribute() | ast.Name() as inner, [only], []):
                yield troubles.BRACKETS, 0.5, f"{code(inner)}({applied_to(code(only))})"
            case ast.Call(ast.Attribute(only, method), [], keywords):
                outer = f"{applied_to(code(only))}.{method}"
                yield troubles.BRACKETS, 0.5, call(outer, list(map(ast.unparse, keywords)), {})
                yield troubles.BRACKETS, 1, f"{outer}()"

    def subscripts(self, node: ast.Subscript) -> Iterator[Guess]:
        owner = code(node.value)
        match node.slice:
            case ast.Tuple([rows, columns]):
                yield troubles.ROWS, 0, f"{owner}[{code(columns)}, {code(rows)}]"
                yield troubles.ROWS, 0.25, f"{owner}[{code(columns)}, {code(rows)}].T"
            case index if len(self.kind(node.value).shape) == 2 or owner.endswith("loc"):
                yield troubles.ROWS, 0, f"{owner}[:, {code(index)}]"
                yield troubles.ROWS, 0.25, f"{owner}[:, {code(index)}].T"
        if isinstance(node.slice, ast.Constant | ast.Name) and self.kind(node.value).shape:
            yield troubles.INDEX, 0.5, f"{owner}[:{code(node.slice)}]"
        if len(self.kind(node.value).shape) == 1 and code(node.slice) in ("0", "(-1)"):
            for end in ("min", "max"):
                yield troubles.INDEX, 1, f"{end}({owner})"
        yield troubles.SORTING if "::-1" in code(node.slice) else troubles.EXTRA, 0, owner

    def constants(self, node: ast.Constant) -> Iterator[Guess]:
        value, parent = node.value, self.parent[node]
        if isinstance(value, bool):
            if getattr(parent, "arg", "") not in ("rowvar", "full_matrices") or value:
                yield troubles.OPTION, 0, repr(not value)
        elif isinstance(value, str):
            others = [word for word in self.words if word != value][:6]
            if numbered := re.fullmatch(r"(.*?)(\d+)", value):
                stem, number = numbered[1], int(numbered[2])
                others += [f"{stem}{other}" for other in (number - 1, number + 1)]
            for word in ["PC1", "PC2"] if value.startswith("PC") else others:
                yield troubles.VARIABLE, 0, repr(word)
        elif isinstance(value, int | float):
            trouble = troubles.NUMBER
            if self.is_index(node):
                trouble = troubles.ROWS if ".shape[" in code(parent) else troubles.INDEX
            elif isinstance(parent, ast.keyword):
                trouble = troubles.AXIS if parent.arg == "axis" else troubles.OPTION
            if isinstance(value, int):
                for other in (value - 1, value + 1):
                    yield trouble, 0, repr(other)
            if trouble == troubles.INDEX and value not in (0, 1):
                yield trouble, 1, "0"
            if trouble == troubles.INDEX:
                yield trouble, 1, "-1"
            if trouble == troubles.NUMBER and value not in (0, 1, 2):
                yield trouble, 1, repr(value * 2)
                yield trouble, 1, repr(value / 2)
                for scaled in (value * 10, value / 10, value * 100, value / 100, 1 - value):
                    yield trouble, 0.5, repr(scaled)
            # A number typed in where the function was given one.
            for name, kind in self.variables.items():
                if kind.is_number and not kind.shape:
                    yield troubles.VARIABLE, 0.5, name

    def names(self, node: ast.Name, name: str) -> Iterator[Guess]:
        if getattr(self.parent[node], "func", None) is node:
            for other in confused_with(name):
                yield troubles.FUNCTION, 0, other
            return
        kind = self.kinds.get(span(node))
        for other, its in self.variables.items():
            if other == name or its.holds == "other":
                continue
            if kind is None:  # The code stopped before it got here, perhaps at this very name.
                yield troubles.VARIABLE, 1.5, other
            elif its.holds == kind.holds and len(its.shape) == len(kind.shape):
                yield troubles.VARIABLE, 0 if its.shape == kind.shape else 0.5, other
                if len(its.shape) == 2 and its.shape[0] <= MOST_ROWS_TURNED:
                    yield troubles.VARIABLE, 0.5, f"{other}.T"
                if its.holds == "real" and not its.shape:
                    yield troubles.VARIABLE, 1, f"1 - {other}"

    def in_its_place(self, node: ast.expr) -> Iterator[Guess]:
        """Something else at hand, for which the whole expression may have been put."""
        kind, text = self.kind(node), code(node)
        if kind.holds == "other":
            return
        for other, its in ({} if isinstance(node, ast.Name) else self.variables).items():
            if (its.holds, its.shape) == (kind.holds, kind.shape) and other not in text.split():
                yield troubles.VARIABLE, 1.5, other
        for other, its in self.pieces.items():
            if (its.holds, its.shape) == (kind.holds, kind.shape) and other != text:
                yield troubles.VARIABLE, 2.5, other
        if isinstance(node, ast.Name) and kind.shape:
            for other, its in self.variables.items():
                if its.holds == kind.holds and its.shape and len(its.shape) != len(kind.shape):
                    yield troubles.VARIABLE, 1, other

    def left_out(self, node: ast.expr) -> Iterator[Guess]:
        is_result = isinstance(self.parent[node], ast.Assign | ast.Return | ast.Tuple)
        yield from steps_left_out(code(node), self.kind(node), is_result, self.variables)
        if isinstance(node, ast.BinOp | ast.Call | ast.Subscript):
            yield from steps_of_twins(code(node), self.steps)
