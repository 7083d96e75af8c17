"""Proof that marking can leave out the cells that are tagged `display-only`."""

import ast
import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode

from pcacourse.course import CELL_SECONDS
from pcacourse.notebooks.matching import DISPLAY_ONLY, grade_id, is_answer, is_display_only, is_test
from pcacourse.notebooks.parsing import read_notebook
from pcacourse.notebooks.running.allowances import TimeLimits
from pcacourse.notebooks.running.local import start_here
from pcacourse.notebooks.running.runner import Runner
from pcacourse.notebooks.running.steps import Step
from pcacourse.notebooks.running.surroundings import files_beside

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


def effect_faults(built: Path, released: Path) -> Iterator[str]:
    """A call can still change a value. That takes a run to see, so it is done when cells change."""
    cells = code_of(built)
    if not any(map(is_display_only, cells)) or (released.is_file() and cells == code_of(released)):
        return
    look = Step(collector=f"{__name__}:state_of")
    steps = [step for cell in cells for step in (look, Step(cell.source))]
    replies = Runner(start_here, files_beside(built), TimeLimits.of(CELL_SECONDS)).run(
        [*steps, look]
    )
    for index, cell in enumerate(cells):
        if is_display_only(cell):
            before, reply, after = replies[2 * index : 2 * index + 3]
            where = f'the cell "{grade_id(cell)}" is tagged {DISPLAY_ONLY}'
            if problem := reply.stopped or (reply.failure and reply.failure.message):
                yield f"{where}, but fails in the blank notebook: {problem}"
            for name in sorted(dict(before.collected.items() ^ after.collected.items())):
                yield f"{where}, but changes {name}. {SPLIT}"


def code_of(path: Path) -> list[NotebookNode]:
    return [c for c in read_notebook(path).cells if c.cell_type == "code" and not is_test(c)]


def state_of(request: None, namespace: Mapping[str, Any]) -> dict[str, str | None]:
    """A digest of each thing that a later cell could depend on. It runs beside the notebook."""
    import joblib

    values = {f"`{n}`": v for n, v in namespace.items() if n[0] != "_" and n not in ("In", "Out")}
    values["the random numbers"] = random.getstate(), np.random.get_state()  # noqa: NPY002
    values["the files"] = files_beside(Path("notebook"))
    state: dict[str, str | None] = dict.fromkeys(values)
    for name, value in values.items():
        with suppress(Exception):  # A module, say, has no digest.
            state[name] = joblib.hash(value)
    return state
