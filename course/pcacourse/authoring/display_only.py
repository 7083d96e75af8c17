"""Proof that marking can leave out the cells that are tagged `display-only`."""

import ast
from collections.abc import Iterator

from nbformat import NotebookNode

from pcacourse.notebooks.matching import DISPLAY_ONLY, grade_id, is_answer, is_display_only, is_test

SPLIT = "Move that into a given cell above, or take the tag off"


def display_faults(cells: list[NotebookNode]) -> Iterator[str]:
    for number, cell in enumerate(cells, 1):
        if not is_display_only(cell):
            continue
        where = f"cell {number} is tagged {DISPLAY_ONLY}"
        if cell.cell_type != "code" or not grade_id(cell) or is_answer(cell) or is_test(cell):
            yield f"{where}, so it must be a read-only code cell with an id"
        elif line := binding_line(cell.source):
            yield f"{where}, but `{line}` is not a plain call or expression. {SPLIT}"


def binding_line(source: str) -> str | None:
    """Python binds names only in statements, and in one kind of expression."""
    try:
        nodes = ast.walk(ast.parse(source))
    except SyntaxError as error:  # A magic can do anything.
        return (error.text or source).strip()
    for node in nodes:
        if isinstance(node, ast.stmt | ast.NamedExpr) and not isinstance(node, ast.Expr):
            return source.split("\n")[node.lineno - 1].strip()
    return None
