"""Write all that a person reads from what the gradebook now holds, and sum it up."""

from collections import Counter
from pathlib import Path

from pcacourse.files import write_whole
from pcacourse.grading.grades import Row, grade_rows, write_grades
from pcacourse.grading.reports.pages import write_feedback, write_report
from pcacourse.grading.reports.sheets import Entry, Sheet
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.gradebook import open_gradebook, read_marks
from pcacourse.notebooks.repair import some


def publish(classroom: Classroom, remarks: list[str]) -> str:
    """Returns the summary, which ends with `remarks` and all else that needs a person's eye."""
    with open_gradebook(classroom.gradebook) as book:
        rows = grade_rows(classroom, read_marks(book))
    write_grades(classroom.root / "grades.csv", rows)
    for row in rows:
        if row.record and row.marks:
            write_feedback(classroom, row)
    write_report(classroom, rows)
    for name, plan in classroom.sheets.items():
        remarks = remarks + fill_sheet(classroom, name, plan, rows)

    written = ["grades.csv", "report.html", "feedback/", *map(filled_name, classroom.sheets)]
    lines = [tally(name, [r for r in rows if r.exercise == name]) for name in classroom.exercises]
    lines += ["", f"In {classroom.root}: {', '.join(written)}", ""]
    needs = attention(rows, classroom.root) + remarks
    lines += ["For your eye:", *(f"  - {need}" for need in needs)] if needs else ["All is done."]
    # A name could hold codes that a terminal obeys.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def filled_name(sheet: str) -> str:
    return f"filled-{sheet}"


def fill_sheet(
    classroom: Classroom, name: str, plan: dict[str, list[str]], rows: list[Row]
) -> list[str]:
    sheet = Sheet.read(classroom.root / "sheets" / name)
    remarks = []
    for heading, exercises in plan.items():
        by_student: dict[str, list[Row]] = {}
        for row in rows:
            if row.exercise in exercises:
                by_student.setdefault(row.student_id, []).append(row)
        entries = []
        for student_id, theirs in by_student.items():
            if keys := [row.hand_in.key for row in theirs if row.hand_in and row.marks]:
                student = classroom.students[student_id]
                score, most = sum(r.score for r in theirs), sum(r.max_score for r in theirs)
                entries.append(Entry(student.platform, keys[0], student.name, score, most))
        remarks += sheet.fill(heading, entries)
        if any(row.status == "to_review" for theirs in by_student.values() for row in theirs):
            remarks.append(
                f"{name} lacks the marks that are still to review: do not upload it yet."
            )
    write_whole(classroom.root / filled_name(name), sheet.to_bytes())
    return remarks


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
        needs.append(f'Answers to mark by hand: {waiting}. Run: pca-course review "{root}"')
    return needs
