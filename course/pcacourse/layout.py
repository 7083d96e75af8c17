"""Where a course's files are, and what its syllabus lists."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path, PurePosixPath

SYLLABUS = Path("course", "syllabus.toml")


class CourseError(Exception):
    """Something the user can put right. The command prints the message and no traceback."""


@dataclass(frozen=True)
class Entry:
    """A lesson or an exercise in the syllabus."""

    kind: str
    name: str
    title: str
    minutes: int
    prerequisites: list[str]

    def __post_init__(self) -> None:
        if self.kind not in ("lesson", "exercise"):
            raise ValueError(f'the kind of {self.name} must be "lesson" or "exercise"')

    @property
    def path(self) -> PurePosixPath:
        """The notebook's place, in a course and in a learner's folder alike."""
        folder = "lessons" if self.kind == "lesson" else f"exercises/{self.name}"
        return PurePosixPath(folder, f"{self.name}.ipynb")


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

    @cached_property
    def syllabus(self) -> list[Entry]:
        """Every lesson and exercise that is listed, in order."""
        path = self.root / SYLLABUS
        try:
            listed = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            return [Entry(**entry) for entry in listed["notebook"]]
        except (KeyError, TypeError, ValueError) as error:
            raise CourseError(
                f"{path} cannot be read ({error}): each [[notebook]] needs a kind, a name, "
                "a title, minutes and prerequisites."
            ) from error

    def entries(self, kind: str | None = None) -> list[Entry]:
        """The listed notebooks that this course holds; a handout may leave exercises out."""
        return [
            entry
            for entry in self.syllabus
            if kind in (None, entry.kind) and (self.root / entry.path).is_file()
        ]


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
    return installed_course()
