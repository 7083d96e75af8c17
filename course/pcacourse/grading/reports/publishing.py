"""Write all that a person reads from what the gradebook now holds, and sum it up."""

import shlex
from collections import Counter
from pathlib import Path

from pcacourse.grading.grades import Row, grade_rows, write_grades
from pcacourse.grading.intake.account import ACCOUNT
from pcacourse.grading.reports.history import HISTORY, record_changes
from pcacourse.grading.reports.pages import write_feedback, write_report
from pcacourse.grading.reports.sheets import fill_sheet
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.gradebook import open_gradebook, read_marks, rename_students
from pcacourse.notebooks.repair import some


def current_rows(classroom: Classroom) -> list[Row]:
    with open_gradebook(classroom.gradebook) as book:
        rename_students(book, {key: student.name for key, student in classroom.students.items()})
        return grade_rows(classroom, read_marks(book))


def publish(classroom: Classroom, remarks: list[str], *, is_read: bool = True) -> str:
    """Returns the summary, which ends with `remarks` and all else that needs a person's eye.

    Unless it `is_read`, what it says of a sheet is said again next time.
    """
    rows = current_rows(classroom)
    write_grades(classroom.root / "grades.csv", classroom, rows)
    for row in rows:
        if row.record and row.marks:
            write_feedback(classroom, row)
    write_report(classroom, rows)
    for name, kept in classroom.sheets.items():
        marks, said = fill_sheet(classroom, name, rows)
        # Last month's sheet is not news, unless something in it has changed.
        if marks != kept.told or name == list(classroom.sheets)[-1]:
            remarks = remarks + said
        if is_read:
            kept.told = marks
    changes = record_changes(classroom, rows)
    classroom.save()

    filled = [classroom.filled_path(name).name for name in classroom.sheets]
    written = ["grades.csv", "report.html", "feedback/", HISTORY, ACCOUNT, *filled]
    lines = [tally(name, [r for r in rows if r.exercise == name]) for name in classroom.exercises]
    lines += ["", f"In {classroom.root}: {', '.join(written)}", ""]
    if changes:
        lines += ["Marks that have changed:", *(f"  - {change}" for change in changes), ""]
    needs = attention(rows, classroom.root) + remarks
    lines += ["For your eye:", *(f"  - {need}" for need in needs)] if needs else ["All is done."]
    return "\n".join(map(printable, lines))


def printable(line: str) -> str:
    """A name could hold codes that a terminal obeys."""
    return "".join(character if character.isprintable() else " " for character in line)


def tally(exercise: str, rows: list[Row]) -> str:
    statuses = Counter(row.status.replace("_", " ") for row in rows)
    line = f"{exercise}: " + ", ".join(f"{n} {status}" for status, n in sorted(statuses.items()))
    if scores := [row.auto_score for row in rows if row.marks]:
        line += f"; automatic marks average {sum(scores) / len(scores):.1f} of {rows[0].auto_max:g}"
    return line


def attention(rows: list[Row], root: Path) -> list[str]:
    def label(row: Row) -> str:
        return f"{row.student} ({row.exercise})"

    unreadable = [row for row in rows if row.status == "unreadable"]
    needs = [f"{label(row)}: {row.note}" for row in unreadable[:5]]
    if len(unreadable) > 5:
        needs.append(f"{len(unreadable) - 5} more are unreadable: see grades.csv.")
    if noted := [label(row) for row in rows if row.notes and row.status != "unreadable"]:
        needs.append(f"See the notes in grades.csv for {some(noted)}.")
    if changed := [label(row) for row in rows if row.changed]:
        needs.append(f"Answers have changed since you marked them: {some(changed)}.")
    if waiting := sum(mark.to_review for row in rows for mark in row.marks.values()):
        needs.append(
            f"Answers to mark by hand: {waiting}. Run: pca-course review {shlex.quote(str(root))}"
        )
    return needs
