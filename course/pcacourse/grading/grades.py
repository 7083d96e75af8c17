"""The table of grades: a row for each student and exercise."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from pcacourse.files import write_whole
from pcacourse.grading.store.classroom import Classroom, HandIn, Record
from pcacourse.grading.store.gradebook import Mark, Marks, Question, read_marks
from pcalib.files.writing import safe_cell

COLUMNS = ("student", "exercise", "score", "max_score", "auto_score", "auto_max", "status", "note")


@dataclass
class Row:
    student_id: str
    student: str
    exercise: str
    questions: dict[str, Question]
    marks: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0
    hand_in: HandIn | None = None
    record: Record | None = None

    @property
    def score(self) -> float:
        return max(0, sum(mark.score for mark in self.marks.values()) - self.penalty)

    @property
    def max_score(self) -> float:
        return sum(question.points for question in self.questions.values())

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
        notes = [*(self.hand_in.notes if self.hand_in else ())]
        if self.is_unmarked:
            notes.append("Not marked yet: run pca-course grade again.")
        elif self.record:
            notes += self.record.notes
        if self.changed:
            notes.append(f"Changed since it was marked by hand: {', '.join(self.changed)}.")
        if self.penalty:
            notes.append(f"A late penalty of {self.penalty:g} is taken off.")
        return notes

    @property
    def note(self) -> str:
        return " ".join(self.notes)


def grade_rows(classroom: Classroom, marks: Marks) -> list[Row]:
    # Stock nbgrader may have added students and exercises that the register does not know.
    names = {student_id: student_id for student_id, _ in marks.grades}
    names |= {student_id: student.name for student_id, student in classroom.students.items()}
    exercises = dict.fromkeys([*classroom.exercises, *(exercise for _, exercise in marks.grades)])
    rows = []
    for student_id in sorted(names, key=lambda key: (names[key].casefold(), key)):
        student = classroom.students.get(student_id)
        for exercise in exercises:
            whose = student_id, exercise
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
    return rows


def write_grades(path: Path, rows: Iterable[Row]) -> None:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(COLUMNS)
    for row in rows:
        values = (getattr(row, column) for column in COLUMNS)
        writer.writerow(safe_cell(v) if isinstance(v, str) else f"{v:g}" for v in values)
    text = table.getvalue()
    # Without a byte-order mark, Excel misreads every name that is not plain ASCII.
    write_whole(path, text.encode("ascii" if text.isascii() else "utf-8-sig"))


class Export(ExportPlugin):
    """`nbgrader export`, in a class folder. nbgrader's own writer neither quotes nor escapes."""

    def export(self, gradebook: Gradebook) -> None:
        classroom = Classroom(Path(gradebook.engine.url.database).parent)
        students, exercises = set(map(str, self.student)), set(map(str, self.assignment))
        write_grades(
            Path(self.to or "grades.csv"),
            [
                row
                for row in grade_rows(classroom, read_marks(gradebook))
                if row.student_id in (students or [row.student_id])
                and row.exercise in (exercises or [row.exercise])
            ],
        )
