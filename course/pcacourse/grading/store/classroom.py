"""The class folder: where everything is kept, and the register of who handed in what."""

import fcntl
import hashlib
import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pcacourse.course import CourseError, require_empty
from pcacourse.files import write_whole
from pcacourse.grading.store.migrations import FORMAT, SHORT_DIGEST, brought_up_to_date
from pcacourse.grading.store.people import PARTICIPANT, Directory, Person

REGISTER = "class.json"
LOCK = ".lock"


@dataclass
class HandIn:
    """The file that counts as one student's work in one sitting."""

    # Where on the platform the mark goes: a participant's number, or a sheet's column.
    key: str = ""
    status: str = ""  # "missing" or "unreadable" if there is nothing to mark.
    digest: str = ""
    platform: str = ""
    assignment: str = ""  # As the platform's file names have it.
    by_itself: bool = False  # It came outside any download, as by email.
    sequence: float | None = None  # The platform's own order of handing in.
    modified: float | None = None
    timestamp: str | None = None
    group: str = ""
    group_number: str = ""
    # By the platform's word, in seconds: at least, and at most (None: it did not say).
    late_by: tuple[float, float | None] | None = None
    extended: bool = False  # That is counted from an extension.
    exempt: bool = False  # The sheet says that they are excused.
    standing: list[str] = field(default_factory=list)  # Late, or only a draft.
    notes: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # Short digests of other versions.


@dataclass
class Student:
    name: str
    ids: list[str]
    anonymous: bool = False
    hand_ins: dict[str, HandIn] = field(default_factory=dict)

    def person(self, sittings: Collection[str] = ()) -> Person:
        """With the numbers that Moodle gave them in `sittings`."""
        keys = {hand_in.key for name, hand_in in self.hand_ins.items() if name in sittings}
        numbers = {key for key in keys if key.startswith(PARTICIPANT)}
        return Person(self.name, frozenset(self.ids) | numbers, self.anonymous)


@dataclass
class KeptSheet:
    """A grade sheet in `sheets/`, of which a filled copy is kept up to date."""

    given_as: str
    plan: dict[str, list[str]]  # For each column to fill, the sittings that may go in it.
    # The marks that it held when the instructor was last told of it, by row.
    told: dict[str, str] = field(default_factory=dict)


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
    # In an assessed exercise: the ID, which may be empty, and its results as Markdown.
    typed_id: str | None = None
    own_results: str = ""


class Classroom:
    """A *sitting* is one assignment of an exercise. The first has the exercise's own name."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.gradebook = self.root / "gradebook.db"
        saved = self.read_register()
        self.students = {
            student_id: Student(
                **entry | {"hand_ins": {n: HandIn(**h) for n, h in entry["hand_ins"].items()}}
            )
            for student_id, entry in saved.get("students", {}).items()
        }
        # The folder of the course that it was last marked with.
        self.course: str | None = saved.get("course")
        # Each sitting's title, in the syllabus's order. Feedback then needs no course.
        self.exercises: dict[str, str] = saved.get("exercises", {})
        self.lessons: dict[str, str] = saved.get("lessons", {})
        # The exercise of each later sitting, such as a resit.
        self.repeats: dict[str, str] = saved.get("repeats", {})
        # Exercises that one assignment let the class choose from.
        self.choices: list[list[str]] = saved.get("choices", [])
        # For each exercise, the release of the course whose questions it is marked by.
        self.releases: dict[str, str] = saved.get("releases", {})
        self.sheets = {name: KeptSheet(**kept) for name, kept in saved.get("sheets", {}).items()}
        # By name, the short digests of the notebooks of each row that was removed.
        self.removed: dict[str, list[str]] = saved.get("removed", {})
        # Each mark as history.csv last has it. None: this class has no history yet.
        self.published: dict[str, dict[str, Any]] | None = saved.get("published")
        # What each file was found to be, by its digest: the exercise, and the answers worked on.
        self.seen: dict[str, list[Any]] = saved.get("seen", {})

    def read_register(self) -> dict[str, Any]:
        path = self.root / REGISTER
        if not path.exists():
            return {"published": {}}
        try:
            return brought_up_to_date(json.loads(path.read_bytes()), self.root)
        except (ValueError, KeyError, TypeError) as error:
            raise CourseError(f"{path} is damaged. Restore it from a backup.") from error

    def save(self) -> None:
        register = {
            "format": FORMAT,
            "course": self.course,
            "exercises": self.exercises,
            "lessons": self.lessons,
            "repeats": self.repeats,
            "choices": self.choices,
            "releases": self.releases,
            "sheets": {name: asdict(kept) for name, kept in self.sheets.items()},
            "students": {key: asdict(student) for key, student in self.students.items()},
            "removed": self.removed,
            "published": self.published,
            "seen": self.seen,
        }
        write_whole(self.root / REGISTER, json.dumps(register, indent=1).encode())

    def exercise_of(self, sitting: str) -> str:
        return self.repeats.get(sitting, sitting)

    def sittings_of(self, *exercises: str) -> list[str]:
        return [name for name in self.exercises if self.exercise_of(name) in exercises]

    def find(self, name: str) -> list[str]:
        """The students whom an instructor means by a name in grades.csv, an email or an ID."""
        exact = [key for key, student in self.students.items() if student.name == name]
        people = {key: student.person() for key, student in self.students.items()}
        return exact or ([name] if name in people else sorted(Directory(people).called(name)))

    def is_worked(self, hand_in: HandIn) -> bool:
        return bool(hand_in.digest and self.seen[hand_in.digest][1])

    def recency(self, hand_in: HandIn | None) -> tuple[int, float, float]:
        """Ranks one student's work on one exercise, from different sittings or rows."""
        if hand_in is None or not hand_in.digest:
            return 0, 0, 0
        return 1 + self.is_worked(hand_in), hand_in.sequence or 0, hand_in.modified or 0

    def place(self, stage: str, student_id: str, exercise: str, suffix: str = ".ipynb") -> Path:
        """A file in nbgrader's layout, where `stage` is submitted, autograded or feedback."""
        return self.root.joinpath(stage, student_id, exercise, exercise + suffix)

    def original(self, student_id: str, exercise: str, digest: str) -> Path:
        """Every version that was handed in is kept, byte for byte."""
        return self.place("originals", student_id, exercise, f"-{digest[:SHORT_DIGEST]}.ipynb")

    def sheet_path(self, name: str) -> Path:
        return self.root / "sheets" / name

    def filled_path(self, name: str) -> Path:
        return self.root / f"filled-{name}"

    def feedback_path(self, student_id: str, exercise: str) -> Path:
        return self.place("feedback", student_id, exercise, ".html")

    def record_path(self, student_id: str, exercise: str) -> Path:
        return self.place("records", student_id, exercise, ".json")

    def cells_path(self, student_id: str, exercise: str) -> Path:
        """The notebook's cells as HTML, from which its feedback page is put together."""
        return self.place("records", student_id, exercise, ".cells.json")

    def record(self, student_id: str, exercise: str) -> Record | None:
        path = self.record_path(student_id, exercise)
        return Record(**json.loads(path.read_bytes())) if path.exists() else None

    def enrol(self, person: Person) -> str:
        """Add a student under an id of [a-z0-9_-]. An nbgrader id stays as it is."""
        student_id = name = person.name
        is_folder = name in person.of_kind("folder")
        if not (is_folder and re.fullmatch(r"[a-z0-9_][a-z0-9_-]{0,63}", name)):
            letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
            stem = "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:40] or "student"
            student_id = f"{stem}-{digest_of(sorted(person.ids))[:6]}"
        while student_id in self.students:
            student_id += "_"
        self.students[student_id] = Student(name, [], person.anonymous)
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
    is_new = not root.exists()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (root / LOCK).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise CourseError(
                f"{root} is being marked by another pca-course. Wait for that one to finish."
            ) from error
        try:
            yield Classroom(root)
        finally:
            if is_new and list(root.iterdir()) == [root / LOCK]:  # The download was refused.
                (root / LOCK).unlink()
                root.rmdir()


def digest_of(*parts: object) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.hexdigest()
