"""Run notebooks and store their outputs in the form in which they are committed.

Usage: python -m tools.refresh lessons/01_projection.ipynb ...
"""

import os
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from tools.lesson_parts import count_words, is_asking, tasks_in

ROOT = Path(__file__).parents[1]
NOT_TEACHING = ("glossary", "concept_test")
LESSONS = sorted(path for path in ROOT.glob("lessons/*.ipynb") if path.stem not in NOT_TEACHING)
SOLUTIONS = sorted(ROOT.glob("solutions/*/*.ipynb"))
# Every warning is an error, but for one that ipykernel gives itself as it shuts down.
STRICT = {"PYTHONWARNINGS": "error,ignore:For consistency across implementations"}


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def pictures(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.get("outputs", []) if "image/png" in output.get("data", {})]


def is_live(cell: NotebookNode) -> bool:
    return any(output.data["text/plain"].startswith("Live figure") for output in pictures(cell))


def prose_words(notebook: NotebookNode) -> int:
    prose = " ".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return count_words(prose)


def mark_practice(notebook: NotebookNode) -> None:
    """Hide the code of a lesson's questions, and let Run All pass an error in a task."""
    for cell in filter(is_asking, notebook.cells):
        cell.metadata.update(jupyter={"source_hidden": True}, tags=["remove-input"])
    for task in tasks_in(notebook.cells):
        task.blank.metadata.tags = ["raises-exception"]


def tidy(notebook: NotebookNode) -> None:
    """Drop what belongs to one run or one machine, and give each picture its alt text."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A stored widget view has no model behind it, and would show as an error.
            for kind in [kind for kind in output.get("data", {}) if "jupyter.widget" in kind]:
                del output.data[kind]
        for output in pictures(cell):
            output.metadata.pop("pcalib", None)
            picture = output.metadata.setdefault("image/png", {})
            if is_live(cell):
                cell.metadata["alt"] = picture["alt"]
            elif "alt" in cell.metadata:
                picture["alt"] = cell.metadata["alt"]


def execute(path: Path, env: dict[str, str]) -> NotebookNode:
    notebook = read(path)
    client = NotebookClient(
        notebook,
        resources={"metadata": {"path": path.parent}},
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
    )
    return client.execute(env=os.environ | env)


def refresh(path: Path) -> None:
    notebook = execute(path, STRICT)
    tidy(notebook)
    if path.resolve().parent.name == "lessons":
        mark_practice(notebook)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        began = time.perf_counter()
        refresh(Path(name))
        print(f"{name}: {time.perf_counter() - began:.1f} s")
