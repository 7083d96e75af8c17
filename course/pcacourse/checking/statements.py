"""Which of a notebook's statements an answer was made by. The code is read here, and not run."""

import ast
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

MOST_STATEMENTS = 2000
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
CHANGING_METHODS = {"append", "extend", "insert", "remove", "pop", "sort", "reverse", "update"}
CHANGING_METHODS |= {"add", "fill", "clear", "setdefault"}
CHANGING_FUNCTIONS = {"fill_diagonal", "shuffle", "put", "copyto"}


@dataclass(frozen=True)
class Statement:
    """One statement at the top level of a cell."""

    source: str
    reads: frozenset[str]
    writes: frozenset[str]
    is_definition: bool


def statements_of(cells: Iterable[str]) -> list[Statement]:
    """In the order in which they ran. The latest, if there are very many."""
    return [one for text in cells for one in _parsed(text)][-MOST_STATEMENTS:]


@lru_cache(maxsize=1000)
def _parsed(text: str) -> list[Statement]:
    lines = text.replace("\r\n", "\n").split("\n")
    plain = [line for line in lines if not line.startswith(("%", "!"))]
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = ast.parse("\n".join(plain)).body[-MOST_STATEMENTS:]
        encoded = [line.encode() for line in plain]  # The parser counts columns in bytes.
        return [_statement(encoded, node) for node in nodes]
    except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
        return []


def _statement(lines: list[bytes], node: ast.stmt) -> Statement:
    decorators = [f"@{ast.unparse(one)}\n" for one in getattr(node, "decorator_list", [])]
    own_lines = lines[node.lineno - 1 : node.end_lineno]
    own_lines[-1] = own_lines[-1][: node.end_col_offset]
    source = "".join(decorators) + b"\n".join(own_lines)[node.col_offset :].decode()
    defines = isinstance(node, ast.FunctionDef | ast.ClassDef) or (
        isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    )
    changed = set(_changed(node))
    # A loop's own variable is set before it is read.
    own = set(_bound(node.target)) if isinstance(node, ast.For) else set()
    reads = (_reads(node) | changed) - own
    return Statement(source, frozenset(reads), frozenset({*_bound(node), *changed}), defines)


def _reads(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    names = {name for child in ast.iter_child_nodes(node) for name in _reads(child)}
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        names -= {one.arg for one in ast.walk(node.args) if isinstance(one, ast.arg)}
        names -= {name for child in ast.iter_child_nodes(node) for name in _bound(child)}
    elif isinstance(node, COMPREHENSIONS):
        names -= {name for loop in node.generators for name in _bound(loop.target)}
    return names


def _same_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.Lambda, *COMPREHENSIONS)):
        for child in ast.iter_child_nodes(node):
            yield from _same_scope(child)


def _bound(statement: ast.AST) -> Iterator[str]:
    for node in _same_scope(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                yield name


def _changed(statement: ast.AST) -> Iterator[str]:
    """The names whose objects are changed in place."""
    for node in _same_scope(statement):
        match node:
            case ast.AugAssign(target):
                yield root_name(target)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                yield root_name(node)
            case ast.Expr(ast.Call(ast.Attribute(owner, method), arguments, keywords)):
                if method in CHANGING_FUNCTIONS and arguments:
                    yield root_name(arguments[0])
                elif method in CHANGING_METHODS or any(k.arg == "inplace" for k in keywords):
                    yield root_name(owner)


def root_name(node: ast.AST) -> str:
    """`table` in `table.loc[1].sum()`."""
    match node:
        case ast.Attribute(inner) | ast.Subscript(inner) | ast.Call(inner):
            return root_name(inner)
    return node.id if isinstance(node, ast.Name) else ""


def last_writer(statements: list[Statement], name: str, before: int | None = None) -> int | None:
    places = range(len(statements) if before is None else before)
    return next((place for place in reversed(places) if name in statements[place].writes), None)


def sources(
    statements: list[Statement],
    names: Collection[str],
    follow: Callable[[str, int], bool] = lambda name, place: True,
) -> dict[int, set[str]]:
    """The place of each statement that led to `names`, in order, and what was used from it.

    A statement is left out, with whatever only it needs, unless `follow(name, place)`.
    """
    found: dict[int, set[str]] = {}
    wanted = [(name, len(statements)) for name in names]
    seen = set()
    while wanted:
        name, reader = use = wanted.pop()
        place = None if use in seen else last_writer(statements, name, reader)
        seen.add(use)
        if place is not None and follow(name, place):
            found.setdefault(place, set()).add(name)
            # A function looks its names up when it is called, not when it is defined.
            when = reader if statements[place].is_definition else place
            wanted += [(read, when) for read in statements[place].reads]
    return dict(sorted(found.items()))
