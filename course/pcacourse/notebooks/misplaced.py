"""Find an answer that was typed near its cell and not in it."""

import re
from itertools import takewhile
from textwrap import indent

from nbformat import NotebookNode

from pcacourse.notebooks.matching import is_answer, is_worked, lines
from pcacourse.notebooks.ordering import Origins, Places

DEFINITION = re.compile(r"^def\s+(\w+)|^(\w[\w, ]*?)\s*=(?!=)", re.MULTILINE)
ASKING = re.compile(r"from pcacourse import \w+|\b(hint|solution|check)\(.*?\)|[\s;]")


def defined(cell: NotebookNode) -> set[str]:
    found = DEFINITION.findall(cell.source)
    return {name for function, names in found for name in re.findall(r"\w+", function or names)}


def claim_code(
    originals: list[NotebookNode], cells: list[NotebookNode], origins: Origins
) -> list[int]:
    """Take for an untouched answer the first cell of the student's that defines all its names.

    Changes `origins`, and returns the positions of those answers.
    """
    claimed = []
    for position, blank in enumerate(originals):
        copies = [cell for cell, origin in zip(cells, origins, strict=True) if origin == position]
        if not is_answer(blank) or any(is_worked(cell, blank) for cell in copies):
            continue
        wanted = defined(blank) if blank.cell_type == "code" else set()
        for index, cell in enumerate(cells):
            is_own_code = origins[index] is None and cell.cell_type == "code"
            if wanted and is_own_code and wanted <= defined(cell):
                origins[index] = position
                claimed.append(position)
                break
    return claimed


def claim_prose(
    position: int, originals: list[NotebookNode], origins: Origins, places: Places
) -> bool:
    """Fill an untouched written answer with what was added around it, or to its question."""
    index = origins.index(position)
    answer = places[index][-1]
    if is_worked(answer, originals[position]):
        return False
    above = list(takewhile(lambda i: origins[i] is None, reversed(range(index))))
    below = list(takewhile(lambda i: origins[i] is None, range(index + 1, len(origins))))
    texts = []
    if position - 1 in origins and originals[position - 1].cell_type == "markdown":
        asked = originals[position - 1].source.strip()
        question = [cell.source for cell in places[origins.index(position - 1)]]
        texts += [text.replace(asked, "").strip() for text in question if asked in text]
    for i in [*reversed(above), *below]:
        for cell in filter(lines, places[i]):
            if cell.cell_type != "code":
                texts.append(cell.source)
                if "attachments" in cell and answer.cell_type != "code":
                    answer.setdefault("attachments", {}).update(cell.attachments)
                places[i] = []
            elif ASKING.sub("", cell.source):  # A new cell is one of code, until it is changed.
                texts.append(f"```\n{cell.source}\n```")
    if found := "\n\n".join(filter(None, texts)):
        answer.source = indent(found, "# ") if answer.cell_type == "code" else found
    return bool(found)
