"""How far a learner has come, and what to do next."""

import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pcacourse.course import CELL_SECONDS, STATE, Course, CourseError, Entry, find_course
from pcacourse.learner.attempts import latest_attempts
from pcacourse.learner.folder import (
    COPIED,
    find_workspace,
    fingerprint,
    read_record,
    was_opened,
    write_record,
)
from pcacourse.learner.task_counts import passed_tasks, task_count
from pcacourse.notebooks.matching import is_test
from pcacourse.notebooks.parsing import Unreadable, read_notebook
from pcacourse.notebooks.repair import require_markable
from pcacourse.overview import table

MARKED = Path(STATE, "marked.json")
NOT_STARTED = "not started"


@dataclass(frozen=True)
class Standing:
    """Where the learner stands with one notebook. `to_do` is set while it is under way."""

    entry: Entry
    status: str
    score: float | None = None
    max_score: float | None = None
    to_do: str | None = None
    file: str | None = None  # in the learner's folder, if it is not the usual one
    why: list[str] = field(default_factory=list)  # where points were lost
    tasks_right: int = 0
    tasks: int = 0

    @property
    def points(self) -> str:
        return "" if self.score is None else f"{self.score:g} of {self.max_score:g}"


@dataclass(frozen=True, repr=False)
class Progress:
    folder: Path
    standings: list[Standing]

    @property
    def score(self) -> float:
        return sum(standing.score or 0 for standing in self.standings)

    @property
    def max_score(self) -> float:
        return sum(standing.max_score or 0 for standing in self.standings)

    def next_step(self) -> Standing | None:
        """The latest exercise under way; else the first new notebook past those already seen."""
        if under_way := [standing for standing in self.standings if standing.to_do]:
            return under_way[-1]
        new = [i for i, standing in enumerate(self.standings) if standing.status == NOT_STARTED]
        furthest = max(set(range(len(self.standings))) - set(new), default=-1)
        ahead = [i for i in new if i > furthest] or new
        return self.standings[ahead[0]] if ahead else None

    def advice(self, name: Callable[[Entry], str]) -> str:
        total = f"You have {self.score:g} of {self.max_score:g} points."
        if (step := self.next_step()) is None:
            return f"{total} You have finished the course."
        if step.to_do:
            return f"{total} Next, in {name(step.entry)}, {step.to_do}."
        advice = f"{total} Next, open {name(step.entry)} ({step.entry.minutes} minutes)."
        if not step.entry.elective:
            return advice
        later = self.standings[self.standings.index(step) + 1 :]
        required = [s.entry for s in later if s.status == NOT_STARTED and not s.entry.elective]
        way_on = f": you can go straight to {name(required[0])}" if required else ""
        return f"{advice} It is optional{way_on}."

    def to_json(self) -> dict[str, Any]:
        step = self.next_step()
        notebooks = [
            asdict(standing) | {"entry": standing.entry.name} for standing in self.standings
        ]
        return {
            "score": self.score,
            "max_score": self.max_score,
            "notebooks": [{"name": row.pop("entry")} | row for row in notebooks],
            "next": step and step.entry.name,
        }

    def path_of(self, entry: Entry) -> Path:
        file = next(standing.file for standing in self.standings if standing.entry == entry)
        return self.folder / (file or entry.path)

    def __repr__(self) -> str:
        width = max(len(standing.entry.label) for standing in self.standings)
        rows = []
        for s in self.standings:
            rows.append(f"{s.entry.label:{width}}  {s.points:>8}  {s.status}")
            rows += [f"    {reason}" for reason in s.why]
        return "\n".join([*rows, "", self.advice(lambda entry: str(self.path_of(entry)))])

    def _repr_markdown_(self) -> str:
        def link(entry: Entry) -> str:
            return (
                f"[{entry.label}]({quote(Path(os.path.relpath(self.path_of(entry))).as_posix())})"
            )

        rows = [(link(s.entry), s.points, as_text(s.status)) for s in self.standings]
        parts = [f"**{self.advice(link)}**", table(["Notebook", "Points", "Status"], rows)]
        for s in filter(lambda s: s.why, self.standings):
            parts.append(f"Where points were lost in {link(s.entry)}:")
            parts.append("\n".join(f"- {as_text(reason)}" for reason in s.why))
        return "\n\n".join(parts)


def as_text(message: str) -> str:
    """In Markdown, with only its `code` marked up."""
    return re.sub(r"(`[^`]*`)|[\\<*_\[$]", lambda found: found[1] or f"&#{ord(found[0])};", message)


def progress() -> Progress:
    """Mark your saved exercises afresh, and see what to do next.

    >>> "Lesson 01" in str(progress())
    True
    """
    return measure(find_workspace(), find_course())


def measure(folder: Path, course: Course, seconds: float = CELL_SECONDS) -> Progress:
    if not (folder / COPIED).is_file():
        raise CourseError(
            f"{folder} is not a folder made by pca-course start: name yours, or name a notebook."
        )
    attempts = latest_attempts(folder, course)
    passed = passed_tasks(folder)
    standings = [
        lesson_standing(entry, folder, course, passed)
        if entry.kind == "lesson"
        else exercise_standing(entry, attempts.get(entry.name), folder, course, seconds)
        for entry in course.entries()
    ]
    return Progress(folder, standings)


def lesson_standing(entry: Entry, folder: Path, course: Course, passed: set[str]) -> Standing:
    opened = was_opened(folder / entry.path, course.root / entry.path)
    right, tasks = task_count(entry.name, passed, course)
    status = "opened" if opened or right else NOT_STARTED
    if tasks and status != NOT_STARTED:
        status = f"{'done' if right == tasks else status}, {right} of {tasks} tasks right"
    return Standing(entry, status, tasks_right=right, tasks=tasks)


def exercise_standing(
    entry: Entry, attempt: Path | None, folder: Path, course: Course, seconds: float
) -> Standing:
    released, usual = read_notebook(course.released(entry.name)), folder / entry.path
    possible = sum(cell.metadata.nbgrader.points for cell in released.cells if is_test(cell))
    try:
        notebook = require_markable(read_notebook(attempt or usual))
    except FileNotFoundError:
        notebook = released
    except Unreadable as cause:
        repair = "rename the file and run `pca-course start` for a new copy"
        return Standing(entry, f"the file {cause}", 0, possible, repair)
    if attempt is None:
        return Standing(entry, NOT_STARTED, 0, possible)

    file = attempt.relative_to(folder).as_posix()
    answers = (course.exercises / entry.name / "visible.json").read_bytes()
    inputs = [fingerprint(notebook), fingerprint(released), hashlib.sha256(answers).hexdigest()]
    inputs += [version("pca-course"), f"{seconds:g}", file]
    marked = read_record(folder / MARKED)
    result = marked.get(entry.name, {})
    if result.get("inputs") != inputs:
        # Imported late: a table with nothing to run does not need NumPy.
        from pcacourse.learner.own_marks import own_marks

        marks = own_marks(notebook, entry.name, course, seconds)
        result = {"inputs": inputs, "score": marks.score, "to_do": marks.to_do, "why": marks.why}
        if marks.is_settled:
            write_record(folder / MARKED, marked | {entry.name: result})

    to_do = result["to_do"]
    status = f"{len(to_do)} question{'s' * (len(to_do) != 1)} left" if to_do else "done"
    return Standing(
        entry,
        status if attempt == usual else f"{status}, in {file}",
        result["score"],
        possible,
        to_do[0] if to_do else None,
        None if attempt == usual else file,
        result["why"],
    )
