"""The learner's folder: filled from the course, and never over the learner's work."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from pcacourse.course import STATE, SYLLABUS, Course, CourseError
from pcacourse.files import write_whole
from pcacourse.learner.contents import CONTENTS, contents_page
from pcacourse.notebooks.parsing import Unreadable, parse_notebook, read_notebook

COPIED = Path(STATE, "copied.json")
FORMAT = 1


@dataclass
class Changes:
    """Paths inside the learner's folder."""

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)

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
        return "\n".join(lines)


def find_workspace() -> Path:
    """The learner's folder that we are in, else the usual one."""
    here = Path.cwd()
    inside = (folder for folder in (here, *here.parents) if (folder / COPIED).is_file())
    return next(inside, Path.home() / "pca-notebooks")


def fill(folder: Path, course: Course) -> Changes:
    """Add what is missing and refresh what is untouched."""
    if (folder / SYLLABUS).exists():
        raise CourseError(f"{folder} is the course itself: name another folder for your work.")
    copied = read_record(folder / COPIED)
    changes = Changes()
    try:
        for path, content in course_files(course):
            target = folder / path
            if target.suffix != ".ipynb":
                # A table beside an exercise may have been edited; the checker's answers are ours.
                if target.name == "visible.json" or not target.exists():
                    write_whole(target, content)
                continue
            latest = fingerprint(parse_notebook(content))
            if not target.exists():
                changes.added.append(path)
            elif (saved := saved_fingerprint(target)) == latest:
                copied[path] = latest
                continue
            elif saved == copied.get(path):
                changes.refreshed.append(path)
            else:
                if latest != copied.get(path):
                    changes.kept.append(path)
                continue
            write_whole(target, content)
            trust(content)
            copied[path] = latest
        write_record(folder / COPIED, copied)
    except OSError as error:
        raise CourseError(
            f"Cannot write {error.filename or folder} ({error.strerror}): "
            "name a folder that you can write in."
        ) from error
    return changes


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
