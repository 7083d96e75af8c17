"""What a worked notebook says about each of its questions."""

from dataclasses import dataclass
from itertools import takewhile

from nbformat import NotebookNode

from pcacourse.notebooks.matching import (
    INSTRUCTOR_TAGS,
    grade_id,
    is_answer,
    is_marked,
    is_written,
    without_markers,
)


@dataclass(frozen=True)
class Solved:
    """All are Markdown. `notes` has each explanation or rubric, after its tag."""

    is_written: bool
    prompt: str
    answer: str
    notes: list[tuple[str, str]]

    def tagged(self, *tags: str) -> list[str]:
        return [text for tag, text in self.notes if tag in tags]


def solved_questions(notebook: NotebookNode) -> dict[str, Solved]:
    cells, questions, start = notebook.cells, {}, 0
    for place, cell in enumerate(cells):
        if not is_marked(cell):
            continue
        before, start = cells[start:place], place + 1
        prose = [c for c in before if c.cell_type == "markdown" and not tags_of(c)]
        answers = [cell] if is_written(cell) else filter(is_answer, before)
        questions[grade_id(cell) or ""] = Solved(
            is_written(cell),
            prose[-1].source if prose else "",
            "\n\n".join(map(as_markdown, answers)),
            [(min(tags_of(c)), as_markdown(c)) for c in takewhile(tags_of, cells[start:])],
        )
    return questions


def tags_of(cell: NotebookNode) -> set[str]:
    return INSTRUCTOR_TAGS & set(cell.metadata.get("tags", []))


def as_markdown(cell: NotebookNode) -> str:
    source = without_markers(cell.source).strip()
    return f"```python\n{source}\n```" if cell.cell_type == "code" else source
