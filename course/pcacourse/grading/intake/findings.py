"""Look inside each file of a download, before asking whose it is."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from nbformat import NotebookNode
from tqdm import tqdm

from pcacourse.grading.intake.archives import NOTEBOOK_ENDINGS, File, inner_notebooks
from pcacourse.grading.store.classroom import digest_of
from pcacourse.notebooks.parsing import Unreadable, parse_notebook
from pcacourse.notebooks.repair import effort, recognise, repair, require_markable

Released = Mapping[str, NotebookNode]
FOREIGN = "is not one of this course's exercises"


@dataclass(frozen=True, eq=False)
class Finding:
    """A file with neither a digest nor a problem makes no claim to be a notebook."""

    file: File
    handed_in: float | None  # The time of the file, or of the student's zip that holds it.
    exercise: str | None = None  # For a file with a problem, only a guess.
    digest: str = ""
    answers: int = 0
    problem: str = ""

    @property
    def is_notebook(self) -> bool:
        return bool(self.digest or self.problem)

    @property
    def may_be_work(self) -> bool:
        """Unlike a lesson, say."""
        return self.is_notebook and self.problem != FOREIGN

    def under(self, *folders: str) -> "Finding":
        return replace(self, file=replace(self.file, parts=(*folders, *self.file.parts)))


def look_inside(files: list[File], released: Released, seen: dict[str, list[Any]]) -> list[Finding]:
    """`seen` remembers what each notebook was found to be, so that it is parsed only once."""
    bar = tqdm(files, "Reading", unit=" files", delay=2, disable=None)
    return [finding for file in bar for finding in findings_in(file, released, seen)]


def findings_in(file: File, released: Released, seen: dict[str, list[Any]]) -> Iterator[Finding]:
    try:
        inside = inner_notebooks(file) if file.name.lower().endswith(".zip") else []
    except Unreadable as cause:
        yield Finding(file, file.modified, problem=str(cause))
        return
    for each in inside or [file]:
        found = Finding(each, file.modified)
        yield examined(found, released, seen) if may_be_notebook(each) else found


def may_be_notebook(file: File) -> bool:
    """Browsers and mail programs save notebooks as .txt or .json, too."""
    return file.name.lower().endswith(NOTEBOOK_ENDINGS) or bool(
        re.match(r'\s*\{\s*"(cells|metadata|nbformat)"', file.opening())
    )


def examined(found: Finding, released: Released, seen: dict[str, list[Any]]) -> Finding:
    try:
        data = found.file.read()
        digest = digest_of(data)
        if digest not in seen or seen[digest][0] not in released:
            notebook = require_markable(parse_notebook(data))
            if (name := recognise(notebook, released)) is None:
                raise Unreadable(FOREIGN)
            seen[digest] = [name, effort(repair(notebook, released[name]).notebook, released[name])]
        return replace(found, exercise=seen[digest][0], digest=digest, answers=seen[digest][1])
    except Exception as error:  # No file may stop the rest.
        cause = error if isinstance(error, Unreadable) else f"cannot be read ({error!r})"
        words = re.findall(r"pca-course exercise: (\S+)", found.file.opening())
        words += [name for name in released if name.lower() in found.file.name.lower()]
        guess = next((word for word in words if word in released), None)
        return replace(found, exercise=guess, problem=str(cause))
