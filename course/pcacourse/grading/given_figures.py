"""Draw an exercise's given figures once for the class, not once for each student.

They are nine tenths of the time that a notebook takes. A cell's drawing is left out only where
that cannot matter: it changed nothing in a run of the blank notebook, it would start from the
same values now, and no other code reads a name that it binds.
"""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from typing import Any

from nbformat import NotebookNode

from pcacourse.course import CourseError
from pcacourse.grading.sandbox.process import Sandbox, Step, failed
from pcacourse.notebooks.matching import grade_id, is_answer, is_test

DRAWS = re.compile(r"\b(plt|plots)\.(?!use_style|rc|style)|\.(plot|hist|boxplot)\b")


@dataclass(frozen=True)
class GivenFigure:
    step: Step
    binds: frozenset[str]
    outputs: list[Any]


def draw_once(released: NotebookNode, sandbox: Sandbox) -> dict[str, GivenFigure]:
    """The figures that can be shared, by the name of their cell."""
    cells = [c for c in released.cells if c.cell_type == "code" and not is_test(c)]
    steps = [Step(c.source) if is_answer(c) else split_off_drawing(c.source) for c in cells]
    replies = sandbox.run(steps)
    for cell, reply in zip(takewhile(lambda c: not is_answer(c), cells), replies, strict=False):
        # No student is to blame for this, and all of them would lose their marks.
        if problem := reply.stopped or next(
            (o["evalue"] for o in reply.outputs if "ename" in o), ""
        ):
            raise CourseError(f"The given cell {cell.id} fails when it is marked: {problem}")
    return {
        name: GivenFigure(replace(step, state=reply.collected), bound(step.drawing), reply.outputs)
        for cell, step, reply in zip(cells, steps, replies, strict=True)
        if (name := grade_id(cell))
        and reply.collected
        and not failed(reply)
        and any("image/png" in output.get("data", ()) for output in reply.outputs)
    }


def split_off_drawing(source: str) -> Step:
    """The drawing is the rest of the cell, from the first statement that draws."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # A magic.
        return Step(source)
    first = next((s for s in statements if DRAWS.search(ast.unparse(s))), None)
    if first is None or first.col_offset or not isinstance(first, ast.Expr | ast.Assign):
        return Step(source)
    lines = source.split("\n")
    head, drawing = "\n".join(lines[: first.lineno - 1]), "\n".join(lines[first.lineno - 1 :])
    if re.search(r"\brandom\b|\.sample\(", drawing):  # It would move a generator that has no name.
        return Step(source)
    return Step(f"{head}\npass", drawing=drawing, reads=tuple(sorted(free_names(drawing))))


def usable(figures: dict[str, GivenFigure], sources: Iterable[str]) -> dict[str, GivenFigure]:
    """Those that bind no name which the code in `sources` needs."""
    needed = frozenset().union(*map(free_names, sources)) if figures else frozenset()
    return {name: figure for name, figure in figures.items() if not figure.binds & needed}


@lru_cache(maxsize=2048)
def free_names(source: str) -> frozenset[str]:
    """The global names that a cell may read before it has bound them."""
    free: set[str] = set()
    certain: set[str] = set()
    try:
        for statement in ast.parse(source).body:
            free |= set(globals_read(statement)) - certain - loop_variables(statement)
            if isinstance(statement, ast.Assign):
                certain |= {name for target in statement.targets for name in targets(target)}
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return frozenset(re.findall(r"\w+", source))
    return frozenset(free)


def globals_read(statement: ast.stmt) -> Iterator[str]:
    tables = [symtable.symtable(ast.unparse(statement), "cell", "exec")]
    for table in tables:
        tables += table.get_children()
        yield from (
            s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()
        )
    for node in ast.walk(statement):  # `x += 1` and `del x` need an x, too.
        if isinstance(node, ast.AugAssign):
            yield from targets(node.target)
        elif isinstance(node, ast.Delete):
            yield from (name for target in node.targets for name in targets(target))


def loop_variables(statement: ast.stmt) -> set[str]:
    if not isinstance(statement, ast.For) or statement.orelse:
        return set()
    return targets(statement.target) - set(globals_read(ast.Expr(statement.iter)))


def targets(target: ast.expr) -> set[str]:
    if isinstance(target, ast.Tuple | ast.List):
        return {name for part in target.elts for name in targets(part)}
    return {target.id} if isinstance(target, ast.Name) else set()


def bound(source: str) -> frozenset[str]:
    symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    return frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())
