"""The table of grades: a row for each student and exercise."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from pcacourse.grading.lateness import ON_TIME, Days, days_late
from pcacourse.grading.store.classroom import Classroom, HandIn, Record
from pcacourse.grading.store.gradebook import CellMark, GradebookContents, MarkedCell, read_marks
from pcacourse.grading.store.policy import Policy, read_policy
from pcacourse.grading.store.tables import write_csv
from pcacourse.grading.typed_ids import doubts_about

COLUMNS = ("student", "exercise", "score", "max_score", "auto_score", "auto_max", "status", "note")
PENALTY_COLUMNS = ("raw_score", "taken_off")


@dataclass(frozen=True)
class Match:
    """For the instructor only, so it is never among a row's `notes`."""

    note: str
    page: str


@dataclass
class Row:
    student_id: str
    student: str
    exercise: str  # Or a later sitting of one.
    questions: dict[str, MarkedCell]
    marks: dict[str, CellMark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0
    hand_in: HandIn | None = None
    record: Record | None = None
    days: Days = ON_TIME
    cap: float | None = None
    excused: bool = False
    worked: Mapping[str, str] = field(default_factory=dict)  # Solutions to show, as HTML.
    doubts: list[str] = field(default_factory=list)  # For the instructor alone.
    match: Match | None = None
    elsewhere: str = ""  # A note on the student's other sittings of the exercise.

    @property
    def raw_score(self) -> float:
        return sum(mark.score for mark in self.marks.values())

    @property
    def score(self) -> float:
        less_penalty = max(0, self.raw_score - self.penalty)
        return less_penalty if self.cap is None else min(less_penalty, self.cap)

    @property
    def taken_off(self) -> float:
        return round(self.raw_score - self.score, 6)

    @property
    def is_excused(self) -> bool:
        return self.excused or bool(self.hand_in and self.hand_in.exempt)

    @property
    def max_score(self) -> float:
        return sum(question.points for question in self.questions.values())

    @property
    def share(self) -> float:
        return self.score / (self.max_score or 1)

    @property
    def auto_score(self) -> float:
        return sum(mark.auto_score or 0 for mark in self.marks.values())

    @property
    def auto_max(self) -> float:
        return sum(question.points for question in self.questions.values() if question.automatic)

    @property
    def is_unmarked(self) -> bool:
        """The notebook that counts is not the one whose marks are in the gradebook."""
        marked = self.record.digest if self.record else ""
        return self.hand_in is not None and self.hand_in.digest != marked

    @property
    def status(self) -> str:
        if self.excused:
            return "excused"
        if self.is_unmarked or any(mark.to_review for mark in self.marks.values()):
            return "to_review"
        if self.marks:
            return "done"
        return self.hand_in.status if self.hand_in else "missing"

    @property
    def changed(self) -> list[str]:
        """Answers that are no longer what a person marked or commented on."""
        return [
            name
            for name, mark in self.marks.items()
            if mark.to_review and (mark.by_hand or mark.auto_score is not None)
        ]

    @property
    def notes(self) -> list[str]:
        notes = [*self.hand_in.standing, *self.hand_in.notes] if self.hand_in else []
        if self.is_unmarked:
            notes.append("Not marked yet: run pca-course grade again.")
        elif self.record:
            notes += self.record.notes
        if self.changed:
            notes.append(f"Changed since it was marked by hand: {', '.join(self.changed)}.")
        is_told = self.hand_in and self.hand_in.standing and not self.penalty
        if (days := self.days.least) and self.days.are_certain and not is_told:
            notes.append(f"Counted as {days:g} day{'s' * (days != 1)} late.")
        if self.penalty:
            notes.append(f"A late penalty of {self.penalty:g} is taken off.")
        if self.cap is not None and self.raw_score - self.penalty > self.cap:
            notes.append(f"A resit earns {self.cap:g} at most.")
        return notes

    @property
    def note(self) -> str:
        alike = self.match.note if self.match else ""
        return " ".join(filter(None, [*self.doubts, *self.notes, self.elsewhere, alike]))


def grade_rows(classroom: Classroom, marks: GradebookContents, policy: Policy) -> list[Row]:
    # Stock nbgrader may have added students and exercises that the register does not know.
    names = {student_id: student_id for student_id, _ in marks.grades}
    names |= {student_id: student.name for student_id, student in classroom.students.items()}
    exercises = dict.fromkeys([*classroom.exercises, *(exercise for _, exercise in marks.grades)])
    rows = []
    for student_id in sorted(names, key=lambda key: (names[key].casefold(), key)):
        student = classroom.students.get(student_id)
        for exercise in exercises:
            whose = student_id, exercise
            # Not everyone resits, and an anonymous row stands for one assignment only.
            is_optional = exercise in classroom.repeats or (student and student.anonymous)
            if is_optional and student and exercise not in student.hand_ins:
                continue
            questions, given = marks.questions.get(exercise, {}), marks.grades.get(whose, {})
            rows.append(
                Row(
                    student_id,
                    names[student_id],
                    exercise,
                    questions,
                    {name: given[name] for name in sorted(given)},
                    marks.comments.get(whose, {}),
                    marks.penalties.get(whose, 0),
                    student.hand_ins.get(exercise) if student else None,
                    classroom.record(*whose),
                )
            )
    rows = [row for row in rows if not is_resit_not_taken(row, policy)]
    share_within_groups(rows)
    add_doubts(classroom, rows)
    for row in rows:
        apply_policy(row, policy, marks)
    return rows


def is_resit_not_taken(row: Row, policy: Policy) -> bool:
    """A resit's sheet lists the whole class, most of whom owe nothing."""
    return bool(policy.terms(row.exercise).resit_of) and row.status == "missing" and not row.notes


def add_doubts(classroom: Classroom, rows: list[Row]) -> None:
    for sitting in classroom.exercises:
        marked = [r for r in rows if r.exercise == sitting and r.hand_in and not r.is_unmarked]
        typed = {r.student_id: r.record.typed_id for r in marked if r.record}
        doubts = doubts_about(classroom, sitting, {k: v for k, v in typed.items() if v is not None})
        for row in marked:
            row.doubts = doubts.get(row.student_id, [])


def apply_policy(row: Row, policy: Policy, book: GradebookContents) -> None:
    """Only days that are certain cost anything, and nothing is taken off twice."""
    terms, whose = policy.terms(row.exercise), (row.student_id, row.exercise)
    row.excused = terms.excused.get(row.student_id, False)
    if terms.resit_of:
        row.cap = row.max_score * policy.cap_percent / 100
    if not (row.hand_in and row.marks):
        return
    due = terms.due or book.due.get(row.exercise)
    extension = terms.extensions.get(row.student_id)
    if due and not extension and whose in book.extensions:
        extension = due + book.extensions[whose]
    row.days = days_late(row.hand_in, due, extension)
    if (said := terms.days_late.get(row.student_id)) is not None:
        row.days = Days(said, said)
    if row.days.are_certain and not row.penalty and not may_deduct_itself(row.hand_in, policy):
        percent = min(row.days.least * policy.percent_per_day, policy.most_percent)
        row.penalty = round(row.max_score * percent / 100, 6)


def may_deduct_itself(hand_in: HandIn, policy: Policy) -> bool:
    """Canvas has a late policy of its own, and a download does not say whether it is on."""
    said = policy.platform_deducts
    return hand_in.platform == "canvas" if said is None else said


def share_within_groups(rows: list[Row]) -> None:
    """A group's notebook is marked by hand once. A member's own mark or comment comes first."""
    groups = defaultdict(list)
    for row in rows:
        if row.hand_in and row.hand_in.group and row.record:
            groups[row.exercise, row.hand_in.group, row.record.digest].append(row)
    for members in groups.values():
        given = [(name, m) for row in members for name, m in row.marks.items() if m.by_hand]
        # One that has been looked at since the answer changed is preferred.
        marks = dict(sorted(given, key=lambda item: not item[1].to_review))
        comments = {name: text for row in members for name, text in row.comments.items()}
        for row in members:
            row.marks |= {name: mark for name, mark in marks.items() if not row.marks[name].by_hand}
            row.comments = comments | row.comments


def sittings_by_exercise(classroom: Classroom, rows: Iterable[Row]) -> list[list[Row]]:
    """Each student's rows for each exercise, with the latest work last."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.student_id, classroom.exercise_of(row.exercise)].append(row)
    return [sorted(each, key=lambda r: classroom.recency(r.hand_in)) for each in grouped.values()]


def counting(classroom: Classroom, rows: Iterable[Row]) -> list[Row]:
    return [sittings[-1] for sittings in sittings_by_exercise(classroom, rows)]


def write_grades(path: Path, classroom: Classroom, rows: Iterable[Row]) -> None:
    """One line for each student and exercise, however often the exercise was set."""
    lines = []
    for *earlier, row in sittings_by_exercise(classroom, rows):
        others = ", ".join(
            f"{other.score:g} in {other.exercise}" for other in earlier if other.marks
        )
        note = f"This is the latest work, from {row.exercise}. Earlier: {others}." if others else ""
        shown = replace(row, exercise=classroom.exercise_of(row.exercise), elsewhere=note)
        lines.append(shown)
    columns = COLUMNS + PENALTY_COLUMNS * any(line.taken_off for line in lines)
    write_csv(path, columns, ([getattr(line, name) for name in columns] for line in lines))


class Export(ExportPlugin):
    """`nbgrader export`, in a class folder. nbgrader's own writer neither quotes nor escapes."""

    def export(self, gradebook: Gradebook) -> None:
        classroom = Classroom(Path(gradebook.engine.url.database).parent)
        students, exercises = set(map(str, self.student)), set(map(str, self.assignment))
        write_grades(
            Path(self.to or "grades.csv"),
            classroom,
            [
                row
                for row in grade_rows(classroom, read_marks(gradebook), read_policy(classroom))
                if row.student_id in (students or [row.student_id])
                and (not exercises or classroom.exercise_of(row.exercise) in exercises)
            ],
        )
