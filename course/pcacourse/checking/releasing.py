"""The steps that this course adds to nbgrader's own. course/nbgrader_config.py names them."""

import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.exchange.default import ExchangeReleaseAssignment
from nbgrader.preprocessors import NbGraderPreprocessor
from sqlalchemy import URL

from pcacourse.checking.drawing import ID_CELL, ID_VARIABLE
from pcacourse.checking.keys import read_visible
from pcacourse.checking.ready_made import FROM_SCRATCH
from pcacourse.notebooks.matching import INSTRUCTOR_TAGS, grade_id

ANSWER_SUFFIX = "_answer"
TOP_LEVEL_STUB = re.compile(r"^# YOUR CODE HERE\nraise NotImplementedError\(\)$", re.MULTILINE)


class StudentCopy(NbGraderPreprocessor):
    """Drops the explanations and rubrics, and leaves blanks that do not stop Run All."""

    def preprocess(
        self, nb: NotebookNode, resources: dict[str, Any]
    ) -> tuple[NotebookNode, dict[str, Any]]:
        keys = read_visible(Path(resources["metadata"]["path"])).keys
        blanks = {
            name + ANSWER_SUFFIX: [f"{variable} = ..." for variable in key.variables]
            for name, key in keys.items()
            if not key.is_function
        }
        nb.cells = [c for c in nb.cells if not INSTRUCTOR_TAGS & set(c.metadata.get("tags", []))]
        from_scratch = {name + ANSWER_SUFFIX for name, key in keys.items() if key.from_scratch}
        prompt = nb.cells[0]
        for cell in nb.cells:
            prompt = cell if cell.cell_type == "markdown" else prompt
            if grade_id(cell) in from_scratch:
                prompt.source += f"\n\n{FROM_SCRATCH}"
            if grade_id(cell) == ID_CELL:
                cell.source = TOP_LEVEL_STUB.sub(f'{ID_VARIABLE} = ""', cell.source)
            blank = blanks.get(grade_id(cell) or "", [])
            cell.source = TOP_LEVEL_STUB.sub("\n".join(["# YOUR CODE HERE", *blank]), cell.source)
        nb.metadata.pop("language_info", None)
        return nb, resources


class PrivateRelease(ExchangeReleaseAssignment):
    """Stock nbgrader makes the exchange writable by everyone, each time it releases."""

    def ensure_root(self) -> None:
        Path(self.root).mkdir(mode=0o700, parents=True, exist_ok=True)


def gradebook_address(path: Path) -> str:
    """A folder's name may hold ? or %, which mean something else in an address."""
    return URL.create("sqlite", database=str(path)).render_as_string()
