"""Work out which released cell each submitted cell is, even when its metadata is gone."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from nbformat import NotebookNode

from pcacourse.notebooks.parsing import UNNAMED, mapping

DISPLAY_ONLY = "display-only"
# Cells with these tags are left out of the students' copy.
INSTRUCTOR_TAGS = {"explanation", "rubric"}


def grade_id(cell: NotebookNode) -> str | None:
    name = mapping(cell.metadata.get("nbgrader")).get("grade_id")
    return name if isinstance(name, str) else None


def is_answer(released: NotebookNode) -> bool:
    return bool(released.metadata.get("nbgrader", {}).get("solution"))


def is_written(released: NotebookNode) -> bool:
    """An answer that a person marks."""
    return is_answer(released) and bool(released.metadata.nbgrader.get("grade"))


def without_markers(source: str) -> str:
    """A worked answer, less the lines that tell nbgrader where it begins and ends."""
    lines = source.splitlines()
    return "\n".join(line for line in lines if not re.search("(BEGIN|END) SOLUTION", line))


def is_test(released: NotebookNode) -> bool:
    graded = released.metadata.get("nbgrader", {}).get("grade")
    return bool(graded) and released.cell_type == "code" and not is_answer(released)


def is_marked(released: NotebookNode) -> bool:
    settings = released.metadata.get("nbgrader", {})
    return bool(settings.get("grade") or settings.get("task"))


def judged_answers(released: NotebookNode) -> dict[str, list[str]]:
    """For each marked cell, the answer that it judges: the latest run of answer cells."""
    judged: dict[str, list[str]] = {}
    latest: list[str] = []
    marked = False
    for cell in released.cells:
        name = grade_id(cell) or ""
        if is_answer(cell):
            latest = [name] if marked else [*latest, name]
            marked = False
        if is_marked(cell):
            judged[name] = [name] if is_answer(cell) else latest
            marked = True
    return judged


def is_worked(cell: NotebookNode, blank: NotebookNode) -> bool:
    return lines(cell) not in ((), lines(blank)) or bool(cell.get("attachments"))


def is_display_only(released: NotebookNode) -> bool:
    """A given cell on which nothing depends, as `build` has proved."""
    return DISPLAY_ONLY in released.metadata.get("tags", [])


def lines(cell: NotebookNode) -> tuple[str, ...]:
    """A cell's text, whatever an editor did to its spacing and its quotation marks."""
    return squeezed(cell["source"])


@lru_cache(maxsize=2048)
def squeezed(source: str) -> tuple[str, ...]:
    texts = ("".join(line.split()).replace("'", '"') for line in source.splitlines())
    return tuple(filter(None, texts))


def match(cells: list[NotebookNode], released: list[NotebookNode]) -> list[int | None]:
    """For each cell, the position of its original in `released`; None for the student's own."""
    by_grade_id = {grade_id(cell): i for i, cell in enumerate(released) if grade_id(cell)}
    by_id = {cell.id: i for i, cell in enumerate(released) if not cell.id.startswith(UNNAMED)}
    origins = [by_grade_id.get(grade_id(cell), by_id.get(cell.id)) for cell in cells]
    match_by_lines(origins, cells, released)
    match_by_position(origins, cells, released)
    return origins


def match_by_lines(
    origins: list[int | None], cells: list[NotebookNode], released: list[NotebookNode]
) -> None:
    """Give each unmatched original to the cell that keeps most of the lines only it has."""
    texts = [set(lines(cell)) for cell in cells]
    occurrences = Counter(line for cell in released for line in set(lines(cell)))
    for position, original in enumerate(released):
        if position in origins:
            continue
        whole = set(lines(original))
        own = {line for line in whole if occurrences[line] == 1}
        free = [i for i, origin in enumerate(origins) if origin is None]
        likeness = {
            i: (len(own & texts[i]), -len(whole ^ texts[i]), i)
            for i in free
            if cells[i].cell_type == original.cell_type and 0 < len(own) <= 2 * len(own & texts[i])
        }
        if likeness:
            origins[max(likeness, key=likeness.__getitem__)] = position


def match_by_position(
    origins: list[int | None], cells: list[NotebookNode], released: list[NotebookNode]
) -> None:
    """An answer may keep no line of its blank, but it still lies between the same neighbours."""
    anchors = [(i, origin) for i, origin in enumerate(origins) if origin is not None]
    for (start, before), (end, after) in pairwise(
        [(-1, -1), *anchors, (len(cells), len(released))]
    ):
        for kind in ("code", "markdown"):
            free = [i for i in range(start + 1, end) if cells[i].cell_type == kind]
            lost = [
                position
                for position in range(before + 1, after)
                if position not in origins
                and is_answer(released[position])
                and released[position].cell_type == kind
            ]
            if kind == "markdown" and len(lost) == 1:
                lost *= len(free)  # One answer, written over several cells.
            for i, position in zip(free, lost, strict=False):
                origins[i] = position
