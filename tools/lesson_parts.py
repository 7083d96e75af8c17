"""The parts of a lesson, as the tests and the other tools recognise them."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

CHECK = re.compile(r'check\("(\w+)"\)')
BREAK = "**A good place for a break.**"


def is_quick_question(cell: NotebookNode) -> bool:
    return cell.source.startswith("quick_question(")


def is_prediction(cell: NotebookNode) -> bool:
    return cell.source.startswith("predict(")


def self_test_items(cell: NotebookNode) -> int:
    return len(re.findall(r"(?m)^ +Item\(", cell.source)) if "SelfTest(" in cell.source else 0


def is_asking(cell: NotebookNode) -> bool:
    return is_quick_question(cell) or is_prediction(cell) or bool(self_test_items(cell))


def is_check(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and bool(CHECK.fullmatch(cell.source))


@dataclass(frozen=True)
class Task:
    """Three cells in a row: one to fill in, its check, and the box that holds the answer."""

    blank: NotebookNode
    check: NotebookNode
    box: NotebookNode

    @property
    def name(self) -> str:
        return CHECK.findall(self.check.source)[0]

    @property
    def answer(self) -> str:
        box = re.match(r"<details>\s*<summary><b>Answer</b>.*?</details>", self.box.source, re.S)
        return "\n".join(re.findall(r"```python\n(.*?)```", box[0] if box else "", re.S))


def tasks_in(cells: list[NotebookNode]) -> list[Task]:
    return [Task(*cells[i - 1 : i + 2]) for i, cell in enumerate(cells) if is_check(cell)]


def required(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Without each section whose heading begins "## Optional". One may start in mid-cell."""
    kept, optional = [], False
    for cell in cells:
        parts = []
        is_prose = cell.cell_type == "markdown"
        for part in re.split(r"(?m)^(?=## )", cell.source) if is_prose else [cell.source]:
            if is_prose and part.startswith("## "):
                optional = part.startswith("## Optional")
            if not optional:
                parts.append(part)
        if parts:
            kept.append(NotebookNode({**cell, "source": "".join(parts)}))
    return kept


def count_words(prose: str) -> int:
    """Code and displayed formulae are not words."""
    return len(re.findall(r"[^\W\d_][\w'’-]*", re.sub(r"(?s)```.*?```|\$\$.*?\$\$", "", prose)))
