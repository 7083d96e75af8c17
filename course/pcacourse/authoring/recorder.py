"""Run a lesson, and write a recording of each live figure. Each lesson gets its own process.

Usage: python -m pcacourse.authoring.recorder LESSON FOLDER
"""

import json
import sys
from pathlib import Path

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from nbformat import NotebookNode
from traitlets.config import Config

from pcacourse.authoring.frames import record
from pcalib.widgets.engine.live import LiveFigure

LIVE = "Live figure: "


def stills(notebook: NotebookNode) -> dict[int, NotebookNode]:
    """The stored result of each cell that ends in a live figure, by the cell's place."""
    return {
        place: output
        for place, cell in enumerate(notebook.cells)
        for output in cell.get("outputs", [])
        if output.output_type == "execute_result"
        and "image/png" in output.data
        and output.data.get("text/plain", "").startswith(LIVE)
    }


def is_task(cell: NotebookNode) -> bool:
    return "raises-exception" in cell.metadata.get("tags", []) or cell.source.startswith('check("')


def record_lesson(lesson: Path, folder: Path) -> None:
    """For the figure in cell N, write N.json, or the reason why not in N.txt."""
    notebook = nbformat.read(lesson, as_version=4)
    places = stills(notebook)
    settings = Config(
        HistoryManager={"enabled": False},
        DisplayFormatter={"active_types": ["text/plain"]},
        MimeBundleFormatter={"enabled": False},  # It would draw stills, which nobody sees.
    )
    shell = InteractiveShell.instance(config=settings)
    for place, cell in enumerate(notebook.cells[: max(places) + 1]):
        if cell.cell_type != "code" or is_task(cell):
            continue
        run = shell.run_cell(cell.source)
        if not run.success:  # The figures below might be drawn from the wrong numbers.
            sys.exit(f"cell {place + 1} raised {run.error_before_exec or run.error_in_exec!r}")
        if place in places and isinstance(run.result, LiveFigure):
            try:
                (folder / f"{place}.json").write_text(json.dumps(record(run.result)), "utf-8")
            except Exception as error:
                (folder / f"{place}.txt").write_text(repr(error), "utf-8")


if __name__ == "__main__":
    record_lesson(*map(Path, sys.argv[1:]))
