"""From the text of solutions/template/exercise.md.jinja, once filled in, to a worked notebook."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pcacourse.checking.releasing import ANSWER_SUFFIX
from pcacourse.notebooks.matching import DISPLAY_ONLY

# A cell begins with a line such as `%% answer standardise`. A picture's alt text follows its id.
CELL_START = re.compile(r"^%% (\w+) (\w+) ?(.*)\n", re.MULTILINE)
POINTS = re.compile(r"\*\((\d+) points?\b")
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def worked_notebook(name: str, text: str) -> NotebookNode:
    metadata = {"kernelspec": KERNEL, "pcacourse": {"exercise": name}}
    return new_notebook(cells=list(cells_in(text)), metadata=metadata)


def cells_in(text: str) -> Iterator[NotebookNode]:
    """A question carries the points that the text above it states."""
    pieces, points = CELL_START.split(text)[1:], 0
    for start in range(0, len(pieces), 4):
        kind, name, alt, source = (piece.strip() for piece in pieces[start : start + 4])
        match kind:
            case "text":
                points = int(stated[-1]) if (stated := POINTS.findall(source)) else points
                yield new_markdown_cell(source, id=name)
            case "explanation" | "rubric":
                yield new_markdown_cell(source, id=f"{name}_{kind}", metadata={"tags": [kind]})
            case "given":
                yield with_role(new_code_cell(source), name)
            case "picture":
                metadata = {"alt": alt, "tags": [DISPLAY_ONLY]}
                yield with_role(new_code_cell(source, metadata=metadata), name)
            case "blank":
                yield with_role(new_code_cell(source), name, solution=True)
            case "answer":
                yield with_role(new_code_cell(source), name + ANSWER_SUFFIX, solution=True)
                test = new_code_cell(f'check("{name}")', metadata={"tags": ["raises-exception"]})
                yield with_role(test, name, points=points)
            case "written":
                yield with_role(new_markdown_cell(source), name, solution=True, points=points)
            case _:
                raise ValueError(f"The template has a cell of the unknown kind {kind}.")


def with_role(
    cell: NotebookNode, name: str, *, solution: bool = False, points: int | None = None
) -> NotebookNode:
    cell.id = name
    cell.metadata.nbgrader = {
        "grade": points is not None,
        "grade_id": name,
        "locked": not solution,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    } | ({} if points is None else {"points": points})
    return cell
