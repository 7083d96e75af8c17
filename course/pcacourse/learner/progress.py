"""How far a learner has come, and what to do next."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pcacourse.course import CELL_SECONDS, STATE, Course, CourseError, Entry, find_course
from pcacourse.learner.folder import (
    COPIED,
    find_workspace,
    fingerprint,
    read_record,
    was_opened,
    write_record,
)
from pcacourse.notebooks.matching import is_test
from pcacourse.notebooks.parsing import Unreadable, read_notebook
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
        return f"{total} Next, open {name(step.entry)} ({step.entry.minutes} minutes)."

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

    def __repr__(self) -> str:
        width = max(len(standing.entry.label) for standing in self.standings)
        rows = [f"{s.entry.label:{width}}  {s.points:>8}  {s.status}" for s in self.standings]
        return "\n".join([*rows, "", self.advice(lambda entry: str(self.folder / entry.path))])

    def _repr_markdown_(self) -> str:
        def link(entry: Entry) -> str:
            return f"[{entry.label}]({Path(os.path.relpath(self.folder / entry.path)).as_posix()})"

        rows = [(link(s.entry), s.points, s.status) for s in self.standings]
        return f"**{self.advice(link)}**\n\n{table(['Notebook', 'Points', 'Status'], rows)}"


def progress() -> Progress:
    """Mark your saved exercises afresh, and see what to do next."""
    return measure(find_workspace(), find_course())


def measure(folder: Path, course: Course, seconds: float = CELL_SECONDS) -> Progress:
    if not (folder / COPIED).is_file():
        raise CourseError(
            f"{folder} is not a folder made by pca-course start: name yours, or name a notebook."
        )
    standings = [
        lesson_standing(entry, folder, course)
        if entry.kind == "lesson"
        else exercise_standing(entry, folder, course, seconds)
        for entry in course.entries()
    ]
    return Progress(folder, standings)


def lesson_standing(entry: Entry, folder: Path, course: Course) -> Standing:
    opened = was_opened(folder / entry.path, course.root / entry.path)
    return Standing(entry, "opened" if opened else NOT_STARTED)


def exercise_standing(entry: Entry, folder: Path, course: Course, seconds: float) -> Standing:
    released = read_notebook(course.released(entry.name))
    possible = sum(cell.metadata.nbgrader.points for cell in released.cells if is_test(cell))
    try:
        notebook = read_notebook(folder / entry.path)
    except FileNotFoundError:
        notebook = released
    except Unreadable as cause:
        repair = "rename the file and run `pca-course start` for a new copy"
        return Standing(entry, f"the file {cause}", 0, possible, repair)
    if fingerprint(notebook) == fingerprint(released):
        return Standing(entry, NOT_STARTED, 0, possible)

    answers = (course.exercises / entry.name / "visible.json").read_bytes()
    inputs = [fingerprint(notebook), fingerprint(released), hashlib.sha256(answers).hexdigest()]
    inputs += [version("pca-course"), f"{seconds:g}"]
    marked = read_record(folder / MARKED)
    if marked.get(entry.name, {}).get("inputs") != inputs:
        # Imported late: a table with nothing to run needs neither a kernel nor NumPy.
        from pcacourse.learner.own_marks import mark_notebook

        marks = mark_notebook(notebook, entry.name, course, seconds)
        to_do = [f"work on `{m.verdict.question}`" for m in marks.questions if not m.verdict.right]
        to_do += [
            f"write your answer to `{name}`" for name, done in marks.written.items() if not done
        ]
        marked[entry.name] = {"inputs": inputs, "score": marks.score, "to_do": to_do}
        write_record(folder / MARKED, marked)

    score, to_do = marked[entry.name]["score"], marked[entry.name]["to_do"]
    if not to_do:
        return Standing(entry, "done", score, possible)
    left = f"{len(to_do)} {'question' if len(to_do) == 1 else 'questions'} left"
    return Standing(entry, left, score, possible, to_do[0])
