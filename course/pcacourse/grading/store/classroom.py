"""The class folder: where everything is kept, and the register of who handed in what."""

import fcntl
import hashlib
import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pcacourse.course import CourseError, require_empty
from pcacourse.files import write_whole

FORMAT = 1
REGISTER = "class.json"
LOCK = ".lock"


@dataclass
class HandIn:
    """The file that counts as one student's work on one exercise."""

    key: str  # The student, as this exercise's grade sheet knows them.
    status: str = ""  # "missing" or "unreadable" if there is nothing to mark.
    digest: str = ""
    sequence: float | None = None
    timestamp: str | None = None
    notes: list[str] = field(default_factory=list)


@dataclass
class Student:
    name: str
    platform: str
    hand_ins: dict[str, HandIn] = field(default_factory=dict)


@dataclass
class Record:
    """How a hand-in was marked. It is written last, so without it the marking is done again."""

    digest: str  # of the notebook
    fingerprint: str  # of the exercise
    notes: list[str]
    verdicts: dict[str, dict[str, Any]]
    # For each marked cell, a digest of the answer that it judges.
    answers: dict[str, str]
    # The limit on a cell's time, if a cell reached it: a new limit may change the marks.
    timed_out_at: float | None = None


class Classroom:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.gradebook = self.root / "gradebook.db"
        saved = self.read_register()
        self.students = {
            student_id: Student(
                entry["name"],
                entry["platform"],
                {name: HandIn(**hand_in) for name, hand_in in entry["hand_ins"].items()},
            )
            for student_id, entry in saved.get("students", {}).items()
        }
        # The folder of the course that it was last marked with.
        self.course: str | None = saved.get("course")
        # Titles by name, in the syllabus's order. Feedback can then be written without the course.
        self.exercises: dict[str, str] = saved.get("exercises", {})
        self.lessons: dict[str, str] = saved.get("lessons", {})
        # Each grade sheet's file name, and for each column to fill, the exercises that go in it.
        self.sheets: dict[str, dict[str, list[str]]] = saved.get("sheets", {})
        # What each file was found to be, by its digest: the exercise, and the answers worked on.
        self.seen: dict[str, list[Any]] = saved.get("seen", {})

    def read_register(self) -> dict[str, Any]:
        path = self.root / REGISTER
        if not path.exists():
            return {}
        try:
            saved = json.loads(path.read_bytes())
            version = saved["format"]
        except (ValueError, KeyError, TypeError) as error:
            raise CourseError(f"{path} is damaged. Restore it from a backup.") from error
        if version != FORMAT:
            raise CourseError(
                f"{self.root} is a class of format {version}, and this version of pca-course"
                f" reads format {FORMAT}. Upgrade pca-course."
            )
        return saved

    def save(self) -> None:
        register = {
            "format": FORMAT,
            "course": self.course,
            "exercises": self.exercises,
            "lessons": self.lessons,
            "sheets": self.sheets,
            "students": {key: asdict(student) for key, student in self.students.items()},
            "seen": self.seen,
        }
        write_whole(self.root / REGISTER, json.dumps(register, indent=1).encode())

    def place(self, stage: str, student_id: str, exercise: str, suffix: str = ".ipynb") -> Path:
        """A file in nbgrader's layout, where `stage` is submitted, autograded or feedback."""
        return self.root.joinpath(stage, student_id, exercise, exercise + suffix)

    def original(self, student_id: str, exercise: str, digest: str) -> Path:
        """Every version that was handed in is kept, byte for byte."""
        return self.place("originals", student_id, exercise, f"-{digest[:12]}.ipynb")

    def record_path(self, student_id: str, exercise: str) -> Path:
        return self.place("records", student_id, exercise, ".json")

    def cells_path(self, student_id: str, exercise: str) -> Path:
        """The notebook's cells as HTML, from which its feedback page is put together."""
        return self.place("records", student_id, exercise, ".cells.json")

    def record(self, student_id: str, exercise: str) -> Record | None:
        path = self.record_path(student_id, exercise)
        return Record(**json.loads(path.read_bytes())) if path.exists() else None

    def enrol(self, name: str, platform: str, identity: str) -> str:
        """Add a student under an id of [a-z0-9_-]. An nbgrader id stays as it is."""
        student_id = name
        if platform != "folder" or not re.fullmatch(r"[a-z0-9_][a-z0-9_-]{0,63}", name):
            letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
            stem = "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:40] or "student"
            student_id = f"{stem}-{digest_of(platform, identity)[:6]}"
        while student_id in self.students:
            student_id += "_"
        self.students[student_id] = Student(name, platform)
        return student_id


def check_is_class(root: Path, *, or_empty: bool) -> None:
    if (root / REGISTER).is_file():
        return
    if not or_empty:
        raise CourseError(f"{root} is not a class. Make one with: pca-course grade")
    require_empty(root, "for --out, name a new folder or a class")


@contextmanager
def locked(root: Path) -> Iterator[Classroom]:
    """The system lets go of the lock when a process ends, however it ends."""
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (root / LOCK).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise CourseError(
                f"{root} is being marked by another pca-course. Wait for that one to finish."
            ) from error
        yield Classroom(root)


def digest_of(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.hexdigest()
