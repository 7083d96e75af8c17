"""What is left of an answer once its comments, spacing and own names are set aside."""

import ast
import builtins
import re
import zlib
from collections.abc import Iterator, Mapping

KEPT_NAMES = {*dir(builtins), "np", "pd"}
SHOWN = {"print", "display"}
PIECES = (ast.Call, ast.BinOp, ast.Subscript, ast.Compare, ast.comprehension, ast.Lambda)
# Small pieces survive the splitting and joining of lines, and large ones are more telling.
DEPTHS = (2, 4)
PHRASE_WORDS = 5
LONGEST = 20_000


def code_shapes(answers: Mapping[str, str]) -> set[int]:
    """Each piece counts only within its own question."""
    return {
        number(f"{name} {shape}") for name, code in answers.items() for shape in shapes_in(code)
    }


def phrases(answers: Mapping[str, str]) -> set[int]:
    found = set()
    for text in answers.values():
        words = re.findall(r"\w+", text[:LONGEST].casefold())
        starts = range(len(words) - PHRASE_WORDS + 1)
        found |= {number(" ".join(words[start : start + PHRASE_WORDS])) for start in starts}
    return found


def number(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def shapes_in(code: str) -> list[str]:
    """Code that does not parse has none."""
    try:
        tree = ast.parse(re.sub(r"(?m)^\s*[%!].*", "", code[:LONGEST]))
        return [shape(node, depth) for node in pieces(tree) for depth in DEPTHS]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def pieces(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in SHOWN:
        return
    if isinstance(node, PIECES):
        yield node
    for child in ast.iter_child_nodes(node):
        yield from pieces(child)


def shape(node: object, depth: int) -> str:
    if isinstance(node, ast.Name):
        return node.id if node.id in KEPT_NAMES else "_"
    if isinstance(node, ast.arg):
        return "_"
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if isinstance(node, list):
        return ",".join(shape(item, depth) for item in node)
    if not isinstance(node, ast.AST):
        return str(node)
    if depth == 0 and isinstance(node, ast.expr):
        return "_"
    below = depth - isinstance(node, ast.expr)
    parts = (shape(value, below) for field, value in ast.iter_fields(node) if field != "ctx")
    return f"{type(node).__name__}({' '.join(parts)})"
