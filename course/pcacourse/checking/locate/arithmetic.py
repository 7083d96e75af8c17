"""What a sum, product or quotient might have been meant to be."""

import ast
from collections.abc import Callable, Iterator, Mapping

from pcacourse.checking.locate import troubles
from pcacourse.checking.locate.omissions import Guess
from pcacourse.checking.locate.watching import Kind

SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
SIGNS |= {ast.MatMult: "@", ast.FloorDiv: "//", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|"}
OTHER_SIGNS = {"+": "- *", "-": "+ /", "*": "/ @ ** +", "/": "* -", "**": "*", "@": "*"}
OTHER_SIGNS |= {"//": "/", "^": "**", "&": "|", "|": "&"}


def code(node: ast.AST) -> str:
    text = ast.unparse(node)
    simple = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Constant, ast.Slice)
    return text if isinstance(node, (*simple, ast.Starred)) else f"({text})"


def call(function: str, arguments: list[str], options: Mapping[str | None, str]) -> str:
    named = [f"{name}={value}" if name else f"**{value}" for name, value in options.items()]
    return f"{function}({', '.join([*arguments, *named])})"


def other_arithmetic(node: ast.BinOp, kind: Callable[[ast.AST], Kind]) -> Iterator[Guess]:
    left, sign, right = code(node.left), SIGNS[type(node.op)], code(node.right)
    for rarer, other in enumerate(OTHER_SIGNS[sign].split()):
        yield troubles.OPERATOR, rarer / 2, f"{left} {other} {right}"
    if sign == "*" and " * " in left:
        yield troubles.OPERATOR, 0.5, f"{left} * {right}".replace(" * ", " @ ")
    if sign in ("-", "/", "@", "**"):
        yield troubles.ORDER, 0, f"{right} {sign} {left}"
    by_one = right == "1" and sign in "+-"
    yield (
        troubles.POWER if sign == "**" else troubles.BY_ONE if by_one else troubles.EXTRA,
        0,
        left,
    )
    yield troubles.EXTRA, 0, right
    if isinstance(inner := node.left, ast.BinOp) and type(inner.op) in SIGNS:
        a, other, b = code(inner.left), SIGNS[type(inner.op)], code(inner.right)
        yield troubles.BRACKETS, 0, f"{a} {other} ({b} {sign} {right})"
        yield troubles.BRACKETS, 0.25, f"({a} {sign} {right}) {other} {b}"
    if isinstance(inner := node.right, ast.BinOp) and type(inner.op) in SIGNS:
        a, other, b = code(inner.left), SIGNS[type(inner.op)], code(inner.right)
        yield troubles.BRACKETS, 0, f"({left} {sign} {a}) {other} {b}"
    # An operation that stands outside a call, and belongs inside it.
    match node.left:
        case ast.Call(function, [first, *rest], keywords):
            inside = [f"{code(first)} {sign} {right}", *map(ast.unparse, [*rest, *keywords])]
            yield troubles.BRACKETS, 0, call(code(function), inside, {})
        case ast.Call(ast.Attribute(owner, method), [], keywords):
            moved = f"({code(owner)} {sign} {right}).{method}"
            yield troubles.BRACKETS, 0, call(moved, list(map(ast.unparse, keywords)), {})
    if isinstance(node.right, ast.Call) and isinstance(node.right.func, ast.Attribute):
        start = code(node.right.func.value)
        if kind(node.right.func.value).is_number:
            yield troubles.BRACKETS, 0.5, f"({left} {sign} {start}){right.removeprefix(start)}"
