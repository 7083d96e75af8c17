"""Recognise an exercise by its contents, and restore a submission's frame around its answers."""

from collections import Counter
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass

import nbformat
from nbformat import NotebookNode

from pcacourse.course import Course
from pcacourse.notebooks.matching import grade_id, is_answer, is_display_only, is_test, lines, match
from pcacourse.notebooks.parsing import mapping, read_notebook, unique_id

# A lesson may quote a few lines of an exercise; a submission keeps many of them.
TELLING_SHARE = 0.15


@dataclass(frozen=True)
class Repaired:
    """Each of nbgrader's cells once, the student's own cells among them, and what was mended."""

    notebook: NotebookNode
    notes: list[str]


def released_notebooks(course: Course) -> dict[str, NotebookNode]:
    names = [entry.name for entry in course.entries("exercise")]
    return {name: read_notebook(course.released(name)) for name in names}


def recognise(notebook: NotebookNode, released: Mapping[str, NotebookNode]) -> str | None:
    """The exercise whose own lines the notebook keeps, or failing that the one that it names."""
    texts = {name: all_lines(blank) for name, blank in released.items()}
    occurrences = Counter(line for text in texts.values() for line in text)
    submitted = all_lines(notebook)
    shares = {}
    for name, text in texts.items():
        own = {line for line in text if occurrences[line] == 1}
        shares[name] = len(own & submitted) / max(len(own), 1)
    if max(shares.values(), default=0) >= TELLING_SHARE:
        return max(shares, key=shares.__getitem__)
    named = mapping(notebook.metadata.get("pcacourse")).get("exercise")
    for name in released:
        if named == name or f"<!--pca-courseexercise:{name}-->" in submitted:
            return name
    return None


def all_lines(notebook: NotebookNode) -> set[str]:
    return {line for cell in notebook.cells for line in lines(cell)}


def effort(repaired: NotebookNode, released: NotebookNode) -> int:
    """How many answers have been worked on. Work that is all in other cells counts as one."""
    blanks = {grade_id(cell): cell for cell in released.cells if is_answer(cell)}
    answers = sum(
        is_worked(cell, blanks[grade_id(cell)]) for cell in repaired.cells if is_answer(cell)
    )
    return answers or int(bool(all_lines(repaired) - all_lines(released)))


def is_worked(cell: NotebookNode, blank: NotebookNode) -> bool:
    return lines(cell) not in ([], lines(blank)) or bool(cell.get("attachments"))


def repair(notebook: NotebookNode, released: NotebookNode) -> Repaired:
    """Neither argument is changed. Both are as `read_notebook` gives them."""
    cells, originals = notebook.cells, released.cells
    origins = match(cells, originals)
    # What stands in the place of each submitted cell; at first, the same without its metadata.
    places = [[without_role(cell)] for cell in cells]
    faults: dict[str, list[str]] = {}
    lost = []
    for position, original in enumerate(originals):
        name = grade_id(original)
        if name is None:
            continue
        copies = [i for i, origin in enumerate(origins) if origin == position]
        if is_display_only(original):
            # Nothing needs it back if it is lost, and any other version is the student's own.
            for i in [i for i in copies if lines(cells[i]) == lines(original)][:1]:
                places[i] = [deepcopy(original)]
            continue
        if not copies:
            lost.append(position)
            faults.setdefault("Missing cells were put back", []).append(name)
            continue
        settle = settle_answer if is_answer(original) else settle_fixed
        kept = cells[settle(original, {i: cells[i] for i in copies}, places)]
        found = {
            "Cells had lost their metadata": grade_id(kept) != name,
            "Cells were copied or split": len(copies) > 1 and grade_id(kept) == name,
            "Cells had another type": kept.cell_type != original.cell_type,
            "Given cells differed from the course's, and are restored": not is_answer(original)
            and lines(kept) != lines(original)
            and not is_as_released(kept),
            "A tag to skip cells was ignored": "skip-execution" in str(kept.metadata.get("tags")),
        }
        for fault in filter(found.get, found):
            faults.setdefault(fault, []).append(name)
    for position in lost:
        put_back(position, originals, origins, places)

    repaired = nbformat.v4.new_notebook(metadata=deepcopy(released.metadata))
    repaired.cells = [cell for place in places for cell in place]
    taken = {cell.id for cell in originals if grade_id(cell)}
    for cell in repaired.cells:
        if not grade_id(cell):
            cell.id = unique_id(cell.id, taken)
    return Repaired(repaired, [f"{fault}: {some(names)}." for fault, names in faults.items()])


def is_as_released(cell: NotebookNode) -> bool:
    """nbgrader's checksum tells a cell of an earlier edition from one that was edited."""
    from nbgrader.utils import compute_checksum  # Slow to import, and seldom needed.

    try:
        return cell.metadata.nbgrader.checksum == compute_checksum(cell)
    except (AttributeError, KeyError, TypeError, ValueError):  # The metadata is lost or damaged.
        return False


def settle_answer(
    blank: NotebookNode, copies: dict[int, NotebookNode], places: list[list[NotebookNode]]
) -> int:
    """Code runs as it stands, with its last worked copy as the answer. Prose is joined."""
    worked = {i: cell for i, cell in copies.items() if is_worked(cell, blank)}
    chosen = max(worked or copies)
    answer = deepcopy(blank)
    answer.source = copies[chosen].source
    if blank.cell_type != "code" and worked:
        answer.source = "\n\n".join(dict.fromkeys(cell.source for cell in worked.values()))
        for cell in worked.values():
            if "attachments" in cell:
                answer.setdefault("attachments", {}).update(deepcopy(cell.attachments))
    for i in copies:
        # A spare blank would undo the answer when it ran.
        if blank.cell_type != "code" or i not in worked:
            places[i] = []
    places[chosen] = [answer]
    return chosen


def settle_fixed(
    original: NotebookNode, copies: dict[int, NotebookNode], places: list[list[NotebookNode]]
) -> int:
    """A test or a given cell. An edited one stays too, since it may hold the student's work."""
    intact = [i for i, cell in copies.items() if lines(cell) == lines(original)]
    # A test looks back at everything above it; a given cell serves everything below.
    chosen = (max if is_test(original) else min)(intact or copies)
    for i in intact:
        if is_test(original) or i == chosen:
            places[i] = []
    places[chosen].append(deepcopy(original))
    return chosen


def put_back(
    position: int,
    originals: list[NotebookNode],
    origins: list[int | None],
    places: list[list[NotebookNode]],
) -> None:
    """Insert a lost cell after the one it followed; a test also waits for the student's cells."""
    cell = deepcopy(originals[position])
    if is_answer(cell) and cell.cell_type == "code":
        cell.source = ""  # The blank would undo an answer given elsewhere.
    earlier = [(o, i) for i, o in enumerate(origins) if o is not None and o < position]
    index = max(earlier)[1] + 1 if earlier else 0
    while is_test(cell) and index < len(origins) and origins[index] is None:
        index += 1
    origins.insert(index, position)
    places.insert(index, [cell])


def without_role(cell: NotebookNode) -> NotebookNode:
    return nbformat.from_dict({**cell, "metadata": {}})


def some(names: list[str]) -> str:
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return ", ".join(names[:3]) + more
