"""Where a course's files are, and what its syllabus lists."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any

from pcacourse.files import files_in

SYLLABUS = Path("course", "syllabus.toml")
CONTENTS = "contents.ipynb"
# The lessons' tasks are declared in this folder of solutions/, and built into that of lessons/.
TASKS = "tasks"
# The hidden folder in which a learner's folder keeps its records.
STATE = ".pca-course"
# `start` sets this variable, so that the notebooks' kernels find the course that it opened.
COURSE_VARIABLE = "PCA_COURSE"
# How long one cell may run when its notebook is marked.
CELL_SECONDS = 20


class CourseError(Exception):
    """Something the user can put right. The command prints the message and no traceback."""


def require_empty(folder: Path, advice: str = "name a new or empty folder") -> None:
    """Refuse to write among someone's files. Hidden ones, such as .git or .DS_Store, may stay."""
    if any(folder.glob("[!.]*")):
        raise CourseError(f"{folder} already holds other files: {advice}.")


@dataclass(frozen=True)
class Entry:
    """A lesson or an exercise in the syllabus."""

    kind: str
    name: str
    title: str
    minutes: int
    prerequisites: list[str]
    elective: bool = False

    def __post_init__(self) -> None:
        if self.kind not in ("lesson", "exercise"):
            raise ValueError(f'the kind of {self.name} must be "lesson" or "exercise"')

    @property
    def path(self) -> PurePosixPath:
        """The notebook's place, in a course and in a learner's folder alike."""
        folder = "lessons" if self.kind == "lesson" else f"exercises/{self.name}"
        return PurePosixPath(folder, f"{self.name}.ipynb")

    @property
    def number(self) -> str | None:
        start = self.name.partition("_")[0]
        return start if start.isdigit() else None

    @property
    def label(self) -> str:
        """Such as "Lesson 01: Projection". A lesson with no number goes by its title alone."""
        if self.number:
            return f"{self.kind.capitalize()} {self.number}: {self.title}"
        return self.title if self.kind == "lesson" else f"Exercise: {self.title}"


@dataclass(frozen=True)
class StudyPath:
    """A selection of the notebooks, for a learner with so much time."""

    title: str
    outcome: str
    entries: list[Entry]


@dataclass(frozen=True)
class Course:
    """A folder with `lessons/`, `exercises/`, `course/` and, unless withheld, `solutions/`."""

    root: Path

    @property
    def lessons(self) -> Path:
        return self.root / "lessons"

    @property
    def exercises(self) -> Path:
        return self.root / "exercises"

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    @property
    def nbgrader_config(self) -> Path:
        return self.root / "course" / "nbgrader_config.py"

    def released(self, exercise: str) -> Path:
        """The blank notebook that students get."""
        return self.exercises / exercise / f"{exercise}.ipynb"

    def solution(self, exercise: str) -> Path:
        return self.solutions / exercise / f"{exercise}.ipynb"

    def declared_tasks(self, lesson: str) -> Path:
        return self.solutions / TASKS / f"{lesson}.py"

    def task_keys(self, lesson: str) -> Path:
        """The folder that holds the visible.json of a lesson's tasks."""
        return self.lessons / TASKS / lesson

    @cached_property
    def syllabus(self) -> list[Entry]:
        """Every lesson and exercise that is listed, in order."""
        with self._syllabus_file(
            "each [[notebook]] needs a kind, a name, a title, minutes and prerequisites"
        ) as listed:
            return [Entry(**entry) for entry in listed["notebook"]]

    @cached_property
    def paths(self) -> list[StudyPath]:
        """A path that names no notebooks takes them all."""
        entries = self.entries()
        with self._syllabus_file("each [[path]] needs a title and an outcome") as listed:
            return [
                StudyPath(
                    path["title"],
                    path["outcome"],
                    [e for e in entries if e.name in path.get("notebooks", [e.name])],
                )
                for path in listed.get("path", [])
            ]

    @contextmanager
    def _syllabus_file(self, rule: str) -> Iterator[dict[str, Any]]:
        path = self.root / SYLLABUS
        try:
            yield tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (KeyError, TypeError, ValueError) as error:
            raise CourseError(f"{path} cannot be read ({error}): {rule}.") from error

    def entries(self, kind: str | None = None) -> list[Entry]:
        """The listed notebooks that this course holds; a handout may leave exercises out."""
        return [
            entry
            for entry in self.syllabus
            if kind in (None, entry.kind) and (self.root / entry.path).is_file()
        ]

    def require_exercise(self, name: str) -> None:
        names = [entry.name for entry in self.entries("exercise")]
        if name not in names:
            raise CourseError(f"There is no exercise {name}: choose from {', '.join(names)}.")

    def student_files(self) -> list[Path]:
        """The lessons, the exercises and whatever lies beside them."""
        folders = [self.lessons, *(self.exercises / e.name for e in self.entries("exercise"))]
        return [path for folder in folders for path in files_in(folder)]


def installed_course() -> Course:
    return Course(Path(str(files("pcacourse.lessons"))).parent)


def find_course(folder: Path | None = None) -> Course:
    """The course in `folder`; by default the checkout we are in, else the installed course."""
    if folder is not None:
        if not (folder / SYLLABUS).is_file():
            raise CourseError(f"{folder} is not a course: it has no {SYLLABUS}.")
        return Course(folder.resolve())
    here = Path.cwd()
    for parent in (here, *here.parents):
        if (parent / SYLLABUS).is_file():
            return Course(parent)
    opened = os.environ.get(COURSE_VARIABLE)
    return Course(Path(opened)) if opened else installed_course()
