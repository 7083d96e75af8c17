"""history.csv: every change of a mark, with its cause."""

import getpass
from dataclasses import asdict, dataclass
from datetime import datetime

from pcacourse.grading.grades import Row, counting
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.tables import write_csv

HISTORY = "history.csv"
COLUMNS = ("when", "who", "student", "exercise", "from", "to", "why")
BY_HAND = "marked by hand"


@dataclass(frozen=True)
class Published:
    """A mark, and what it rests on."""

    score: float
    auto_score: float
    notebook: str
    questions: str
    raw_score: float


@dataclass(frozen=True)
class MarkChange:
    student: str
    exercise: str
    before: float | None
    after: float
    why: str

    def __str__(self) -> str:
        return f"{self.student} ({self.exercise}): {self.before:g} → {self.after:g}, {self.why}."


def record_changes(classroom: Classroom, rows: list[Row], who: str = "") -> list[MarkChange]:
    """Add to the history what differs from its last word. Returns the marks that had a value."""
    earlier = {key: Published(**mark) for key, mark in (classroom.published or {}).items()}
    marked = {f"{row.student_id}/{row.exercise}": row for row in rows if row.marks}
    now = {key: published_of(row) for key, row in marked.items()}
    # What grades.csv showed, for a student whose mark now comes from another sitting.
    shown = {
        (row.student_id, classroom.exercise_of(row.exercise)): row
        for row in counting(classroom, [row for key, row in marked.items() if key in earlier])
    }
    counts = {(row.student_id, row.exercise) for row in counting(classroom, rows)}
    changes = []
    for key, row in marked.items():
        if key in earlier:
            before, why = earlier[key].score, cause(earlier[key], now[key])
        elif (row.student_id, row.exercise) in counts and (
            other := shown.get((row.student_id, classroom.exercise_of(row.exercise)))
        ):
            before, why = other.score, f"later work than in {other.exercise}, which keeps its mark"
        else:
            before, why = None, "marked" if classroom.published is not None else "as it stood"
        if before != now[key].score or key not in earlier:
            changes.append(MarkChange(row.student, row.exercise, before, now[key].score, why))
    note(classroom, [(c.student, c.exercise, c.before, c.after, c.why) for c in changes], who)
    classroom.published = {key: asdict(mark) for key, mark in now.items()}
    return [change for change in changes if change.before not in (None, change.after)]


def note(classroom: Classroom, lines: list[tuple], who: str = "") -> None:
    """Each line has the columns from `student` on."""
    if lines:
        stamp = datetime.now().astimezone().isoformat(timespec="seconds"), who or getpass.getuser()
        stamped = [(*stamp, *line) for line in lines]
        write_csv(classroom.root / HISTORY, COLUMNS, stamped, append=True)


def published_of(row: Row) -> Published:
    digests = (row.record.digest[:12], row.record.fingerprint[:12]) if row.record else ("", "")
    return Published(round(row.score, 6), round(row.auto_score, 6), *digests, row.raw_score)


def cause(before: Published, now: Published) -> str:
    if before.notebook != now.notebook:
        return "new work"
    if before.questions != now.questions:
        return "the questions changed"
    if before.raw_score == now.raw_score:
        return "the policy on lateness or resits"
    return BY_HAND if before.auto_score == now.auto_score else "run again"
