"""Count what each notebook holds, and time each lesson from a fresh kernel."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from pcacourse.checking.loading import load_keys
from tools.lesson_parts import is_quick_question
from tools.refresh import LESSONS, SOLUTIONS, is_live, prose_words, read


def seconds_to_run(notebook: NotebookNode) -> float:
    began = time.perf_counter()
    NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute()
    return time.perf_counter() - began


def lessons() -> Iterator[Sequence[Any]]:
    imports = nbformat.v4.new_code_cell("import pcalib, matplotlib.pyplot")
    empty = min(seconds_to_run(nbformat.v4.new_notebook(cells=[imports])) for _ in range(3))
    for path in LESSONS:
        notebook = read(path)
        counts = [sum(map(kind, notebook.cells)) for kind in (is_live, is_quick_question)]
        yield path.stem, prose_words(notebook), *counts, f"{seconds_to_run(notebook) / empty:.1f}×"


def exercises() -> Iterator[Sequence[Any]]:
    for path in SOLUTIONS:
        notebook, keys = read(path), load_keys(path.parent)
        marks = [cell.metadata.get("nbgrader", {}) for cell in notebook.cells]
        points = {mark["grade_id"]: mark["points"] for mark in marks if mark.get("grade")}
        unseen = sum(points[name] for name, key in keys.items() if key.is_function)
        yield (
            path.stem,
            prose_words(notebook),
            len(keys),
            sum(bool(key.mistakes) for key in keys.values()),
            sum(len(key.mistakes) for key in keys.values()),
            len(points) - len(keys),
            f"{unseen / sum(points[name] for name in keys):.0%}",
        )


def show(heading: str, rows: Iterable[Sequence[Any]]) -> None:
    rows = list(rows)
    _, *columns = zip(*rows, strict=True)
    total = ["**All**", *(sum(column) if isinstance(column[0], int) else "" for column in columns)]
    print(f"\n| {heading} |\n|---|{'--:|' * len(columns)}")
    for row in [*rows, total]:
        print("|", " | ".join(f"{x:,}" if isinstance(x, int) else x for x in row), "|")


if __name__ == "__main__":
    show("Lesson | Words | Live figures | Quick questions | Time against an empty one", lessons())
    show(
        "Exercise | Words | Autograded | Naming a mistake | Named mistakes | Written | Unseen",
        exercises(),
    )
