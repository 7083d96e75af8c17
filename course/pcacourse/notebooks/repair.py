"""Recognise an exercise by its contents, and restore a submission's frame around its answers."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace

import nbformat
from nbformat import NotebookNode

from pcacourse.course import Course
from pcacourse.notebooks.matching import (
    grade_id,
    is_answer,
    is_display_only,
    is_test,
    is_worked,
    is_written,
    lines,
    match,
)
from pcacourse.notebooks.misplaced import claim_code, claim_prose
from pcacourse.notebooks.ordering import Origins, Places, order_matters, place_for, restore_order
from pcacourse.notebooks.parsing import Unreadable, mapping, read_notebook, unique_id
from pcacourse.notebooks.running.allowances import LONGEST_PARSED, MAX_SOURCE

# A lesson may quote a few lines of an exercise; a submission keeps many of them.
TELLING_SHARE = 0.15
EARLIER = "pcacourse_earlier_edition"
MISPLACED = "Answers were typed outside their cells, and are taken from there"


@dataclass(frozen=True)
class Repaired:
    """Each of nbgrader's cells once, the student's own cells among them, and what was mended."""

    notebook: NotebookNode
    notes: list[str]
    # The same in the student's own order, if cells had to be moved.
    unsorted: "Repaired | None" = None


def released_notebooks(course: Course) -> dict[str, NotebookNode]:
    names = [entry.name for entry in course.entries("exercise")]
    return {name: read_notebook(course.released(name)) for name in names}


def require_markable(notebook: NotebookNode) -> NotebookNode:
    if sum(min(len(cell.source), LONGEST_PARSED) for cell in notebook.cells) > MAX_SOURCE:
        raise Unreadable(f"has more than {MAX_SOURCE:,} characters of code and text")
    return notebook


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
    prose = {cell.id for cell in released.cells if cell.cell_type != "code"}
    # A cell of another edition is not the student's work.
    own = [c for c in repaired.cells if c.id not in prose and EARLIER not in c.metadata]
    return answers or int(bool({line for c in own for line in lines(c)} - all_lines(released)))


def repair(notebook: NotebookNode, released: NotebookNode) -> Repaired:
    """Neither argument is changed. Both are as `read_notebook` gives them."""
    cells, originals = notebook.cells, released.cells
    origins = match(cells, originals)
    faults: dict[str, list[int]] = defaultdict(list)
    faults[MISPLACED] = claim_code(originals, cells, origins)
    places = [[without_role(cell)] for cell in cells]
    lost = []
    for position, original in enumerate(originals):
        copies = {i: cells[i] for i, origin in enumerate(origins) if origin == position}
        if not copies:
            # Nothing needs prose back, nor a cell that only displays.
            lost += [position] if grade_id(original) and not is_display_only(original) else []
            continue
        for i, cell in copies.items():
            if not is_answer(original) and lines(cell) != lines(original) and is_as_released(cell):
                places[i][0].metadata[EARLIER] = True
        chosen = settle(original, copies, places)
        for i in copies.keys() - {chosen}:
            origins[i] = None
        if position not in faults[MISPLACED]:
            for fault in faults_of(original, cells[chosen], len(copies)):
                faults[fault].append(position)
    for position in lost:
        put_back(position, originals, origins, places)
    faults["Missing cells were put back"] = lost
    for position, original in enumerate(originals):
        if is_written(original) and claim_prose(position, originals, origins, places):
            faults[MISPLACED].append(position)

    def assembled(places: Places, more: dict[str, list[int]]) -> Repaired:
        notes = [
            f"{fault}: {some([grade_id(originals[p]) or '' for p in positions])}."
            for fault, positions in (faults | more).items()
            if positions
        ]
        return Repaired(notebook_of(places, released), notes)

    order, moved = restore_order(originals, origins)
    if not moved:
        return assembled(places, {})
    named = [p for p in moved if order_matters(originals[p])]
    restored = assembled(
        [places[i] for i in order], {"Cells had been moved, and their order is restored": named}
    )
    return replace(
        restored,
        unsorted=assembled(places, {"Cells had been moved, and ran in the student's order": named}),
    )


def notebook_of(places: Places, released: NotebookNode) -> NotebookNode:
    notebook = nbformat.v4.new_notebook(metadata=deepcopy(released.metadata))
    notebook.cells = [NotebookNode(cell) for place in places for cell in place]
    taken = {cell.id for cell in released.cells if grade_id(cell)}
    for cell in notebook.cells:
        if not grade_id(cell):
            cell.id = unique_id(cell.id, taken)
    return notebook


def faults_of(original: NotebookNode, kept: NotebookNode, copies: int) -> list[str]:
    name = grade_id(original)
    if name is None or is_display_only(original):
        return []
    differs = not is_answer(original) and lines(kept) != lines(original)
    found = {
        "Cells had lost their metadata": grade_id(kept) != name,
        "Cells were copied or split": copies > 1 and grade_id(kept) == name,
        "Cells had another type": kept.cell_type != original.cell_type,
        "Given cells differed from the course's, and are restored": differs
        and not is_as_released(kept),
        "A tag to skip cells was ignored": "skip-execution" in str(kept.metadata.get("tags")),
    }
    return [fault for fault, is_so in found.items() if is_so]


def is_as_released(cell: NotebookNode) -> bool:
    """nbgrader's checksum tells a cell of an earlier edition from one that was edited."""
    if grade_id(cell) is None:
        return False
    from nbgrader.utils import compute_checksum  # Slow to import, and seldom needed.

    try:
        return cell.metadata.nbgrader.checksum == compute_checksum(cell)
    except (AttributeError, KeyError, TypeError, ValueError):  # The metadata is lost or damaged.
        return False


def settle(original: NotebookNode, copies: dict[int, NotebookNode], places: Places) -> int:
    """Choose the copy that stands for the original, and put the original's metadata there."""
    if is_answer(original):
        return settle_answer(original, copies, places)
    if grade_id(original) and not is_display_only(original):
        return settle_fixed(original, copies, places)
    # Any other version of a cell that only displays runs as the student's own.
    chosen = min(copies)
    if grade_id(original) and lines(copies[chosen]) == lines(original):
        places[chosen] = [deepcopy(original)]
    return chosen


def settle_answer(blank: NotebookNode, copies: dict[int, NotebookNode], places: Places) -> int:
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


def settle_fixed(original: NotebookNode, copies: dict[int, NotebookNode], places: Places) -> int:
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
    position: int, originals: list[NotebookNode], origins: Origins, places: Places
) -> None:
    cell = deepcopy(originals[position])
    if is_answer(cell) and cell.cell_type == "code":
        cell.source = ""  # The blank would undo an answer given elsewhere.
    index = place_for(position, originals, origins)
    origins.insert(index, position)
    places.insert(index, [cell])


def without_role(cell: NotebookNode) -> NotebookNode:
    return nbformat.from_dict({**cell, "metadata": {}})


def some(names: list[str], most: int = 3) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ("; " if any("," in name for name in names) else ", ").join(names[:most]) + more
