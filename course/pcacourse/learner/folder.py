"""The learner's folder: filled from the course, and never over the learner's work."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from pcacourse.checking.keys import VISIBLE_FILE
from pcacourse.course import CONTENTS, STATE, SYLLABUS, Course, CourseError
from pcacourse.files import write_whole
from pcacourse.learner.contents import contents_page
from pcacourse.notebooks.parsing import Unreadable, parse_notebook, read_notebook

COPIED = Path(STATE, "copied.json")
# What is about to be copied. A start that was killed leaves it, for the next to know its work by.
COPYING = Path(STATE, "copying.json")
FORMAT = 1


@dataclass
class Changes:
    """Paths inside the learner's folder."""

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        lines = []
        if self.added:
            lines.append(f"Notebooks added: {len(self.added)}.")
        if self.refreshed:
            lines.append("Brought up to date, since you had not changed them:")
            lines += [f"    {path}" for path in self.refreshed]
        if self.kept:
            lines.append("Left as you saved them, although the course has another version:")
            lines += [f"    {path}" for path in self.kept]
            lines.append("To get that version too, rename yours and start again.")
        if self.failed:
            lines.append("Could not be written, and will be tried again at the next start:")
            lines += [f"    {path} ({reason})" for path, reason in self.failed.items()]
        return "\n".join(lines)


def find_workspace() -> Path:
    """The learner's folder that we are in, else the usual one."""
    here = Path.cwd()
    inside = (folder for folder in (here, *here.parents) if (folder / COPIED).is_file())
    return next(inside, Path.home() / "pca-notebooks")


def fill(folder: Path, course: Course) -> Changes:
    """Add what is missing and refresh what is untouched. Nothing else is written."""
    if (folder / SYLLABUS).exists():
        raise CourseError(f"{folder} is the course itself: name another folder for your work.")
    filling = Filling(folder)
    for path, content in course_files(course):
        filling.consider(path, content)
    filling.carry_out()
    if CONTENTS in filling.changes.failed and CONTENTS not in filling.present:
        raise CourseError(
            f"Cannot write in {folder} ({filling.changes.failed[CONTENTS]}): "
            "name a folder that you can write in."
        )
    return filling.changes


class Filling:
    """Decides what to write before writing any of it, so that an interruption can be made good."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.changes = folder, Changes()
        self.copied, self.announced = read_record(folder / COPIED), read_record(folder / COPYING)
        self.present: set[str] = set()
        self.files: dict[str, bytes] = {}
        self.fingerprints: dict[str, str] = {}

    def consider(self, path: str, content: bytes) -> None:
        target = self.folder / path
        with self.noting_failure(path):
            if target.exists():
                self.present.add(path)
            if target.suffix == ".ipynb":
                self.consider_notebook(path, content)
            # A table beside an exercise may have been edited; the checker's answers are ours.
            elif path not in self.present or (
                target.name == VISIBLE_FILE and target.read_bytes() != content
            ):
                self.files[path] = content

    def consider_notebook(self, path: str, content: bytes) -> None:
        latest = fingerprint(parse_notebook(content))
        saved = saved_fingerprint(self.folder / path) if path in self.present else None
        if saved and saved in (latest, self.announced.get(path)):
            self.copied[path] = saved
        if saved != latest and saved in (None, self.copied.get(path)):
            self.files[path], self.fingerprints[path] = content, latest
        elif latest != self.copied.get(path):
            self.changes.kept.append(path)

    def carry_out(self) -> None:
        self.record(self.fingerprints)
        for path, content in self.files.items():
            with self.noting_failure(path):
                if path in self.fingerprints:
                    trust(content)
                write_whole(self.folder / path, content)
                if path in self.fingerprints:
                    self.copied[path] = self.fingerprints[path]
                    news = self.changes.refreshed if path in self.present else self.changes.added
                    news.append(path)
        self.record({})

    def record(self, announced: dict[str, str]) -> None:
        with self.noting_failure(STATE):
            if self.copied != read_record(self.folder / COPIED) or announced:
                write_record(self.folder / COPIED, self.copied)
            if announced:
                write_record(self.folder / COPYING, announced)
            elif (self.folder / COPYING).exists():
                (self.folder / COPYING).unlink()

    @contextmanager
    def noting_failure(self, path: str) -> Iterator[None]:
        """One folder that is read-only must not keep a learner from all the others."""
        try:
            yield
        except OSError as error:
            self.changes.failed[path] = error.strerror or str(error)


def course_files(course: Course) -> Iterator[tuple[str, bytes]]:
    yield CONTENTS, nbformat.writes(contents_page(course)).encode()
    for path in course.student_files():
        is_lesson = path.parent == course.lessons and path.suffix == ".ipynb"
        content = unrun(path) if is_lesson else path.read_bytes()
        yield path.relative_to(course.root).as_posix(), content


def unrun(lesson: Path) -> bytes:
    """A lesson without the results that its reader is to predict and then compute.

    A cell whose code is hidden, such as a quick question, is nothing but its output, and keeps it.
    """
    notebook = nbformat.read(lesson, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            if not cell.metadata.get("jupyter", {}).get("source_hidden"):
                cell.outputs = []
            for counted in (cell, *cell.outputs):
                if "execution_count" in counted:
                    counted.execution_count = None
    return str(nbformat.writes(notebook)).encode()


def was_opened(own: Path, lesson: Path) -> bool:
    """Jupyter saves run counts and metadata, so a used copy differs. Old copies came whole."""
    return own.is_file() and own.read_bytes() not in (unrun(lesson), lesson.read_bytes())


def fingerprint(notebook: NotebookNode) -> str:
    """A hash of what was typed. Running a notebook adds outputs, and often an empty last cell."""
    typed = [(cell.cell_type, cell.source) for cell in notebook.cells if cell.source.strip()]
    return hashlib.sha256(json.dumps(typed).encode()).hexdigest()


def saved_fingerprint(path: Path) -> str:
    try:
        return fingerprint(read_notebook(path))
    except Unreadable:
        return "unreadable"


def trust(content: bytes) -> None:
    """Jupyter hides the stored HTML of a notebook until it is signed."""
    with closing(NotebookNotary()) as notary:
        notary.sign(nbformat.reads(content.decode(), as_version=4))


def read_record(path: Path) -> dict[str, Any]:
    """What was recorded about each notebook. Without a record, none counts as untouched."""
    try:
        record = json.loads(path.read_bytes())
        return dict(record["notebooks"]) if record["format"] == FORMAT else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def write_record(path: Path, notebooks: dict[str, Any]) -> None:
    write_whole(path, json.dumps({"format": FORMAT, "notebooks": notebooks}, indent=1).encode())
