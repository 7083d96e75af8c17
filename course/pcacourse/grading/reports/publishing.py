"""Write all that a person reads from what the gradebook now holds, and sum it up."""

import shlex
from collections import Counter

from pcacourse.course import Course
from pcacourse.grading.grades import Row, grade_rows, may_deduct_itself, write_grades
from pcacourse.grading.intake.account import ACCOUNT
from pcacourse.grading.reports.history import HISTORY, record_changes
from pcacourse.grading.reports.matches import note_matches
from pcacourse.grading.reports.pages import write_feedback, write_report
from pcacourse.grading.reports.returning import write_returns
from pcacourse.grading.reports.sheets import fill_sheet
from pcacourse.grading.reports.totals import TOTALS, on_few_takers, write_questions, write_totals
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.gradebook import open_gradebook, read_marks, rename_students
from pcacourse.grading.store.policy import POLICY, Policy, offer_policy, read_policy
from pcacourse.notebooks.markup import course_markdown
from pcacourse.notebooks.parsing import read_notebook
from pcacourse.notebooks.repair import some
from pcacourse.notebooks.solved import solved_questions


def current_rows(classroom: Classroom) -> list[Row]:
    with open_gradebook(classroom.gradebook) as book:
        rename_students(book, {key: student.name for key, student in classroom.students.items()})
        return grade_rows(classroom, read_marks(book), read_policy(classroom))


def publish(
    classroom: Classroom, remarks: list[str], *, is_read: bool = True, who: str = ""
) -> str:
    """Returns the summary, which ends with `remarks` and all else that needs a person's eye.

    Unless it `is_read`, what it says of a sheet is said again next time. `who` made the
    changes, if not the user.
    """
    offer_policy(classroom)
    policy, rows = read_policy(classroom), current_rows(classroom)
    note_matches(classroom, rows)
    write_grades(classroom.root / "grades.csv", classroom, rows)
    write_totals(classroom, policy, rows)
    write_questions(classroom, rows)
    remarks = remarks + on_lateness(rows, policy) + add_solutions(classroom, rows, policy)
    remarks += on_few_takers(classroom, policy, rows)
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
    if is_read:
        remarks = remarks + write_returns(classroom, rows)
    changes = record_changes(classroom, rows, who)
    classroom.save()

    filled = [classroom.filled_path(name).name for name in classroom.sheets]
    written = ["grades.csv", TOTALS, "report.html", "feedback/", HISTORY, ACCOUNT, *filled]
    lines = [tally(name, [r for r in rows if r.exercise == name]) for name in classroom.exercises]
    lines += ["", f"In {classroom.root}: {', '.join(written)}", ""]
    if changes:
        lines += ["Marks that have changed:", *(f"  - {change}" for change in changes), ""]
    needs = attention(rows, classroom) + remarks
    lines += ["For your eye:", *(f"  - {need}" for need in needs)] if needs else ["All is done."]
    return "\n".join(map(printable, lines))


def on_lateness(rows: list[Row], policy: Policy) -> list[str]:
    remarks = [f"{POLICY} names {name}, who is not one student." for name in policy.strangers]
    if not policy.percent_per_day or policy.platform_deducts:
        return remarks
    if unsure := [label(row) for row in rows if not row.days.are_certain]:
        remarks.append(
            f"Perhaps late, but nothing is taken off until {POLICY} gives their days_late:"
            f" {some(unsure, len(unsure))}."
        )
    if any(
        row.days.least and row.hand_in and may_deduct_itself(row.hand_in, policy) for row in rows
    ):
        remarks.append(
            f"Canvas may take off for lateness itself, so nothing is taken off here until {POLICY}"
            " says platform_deducts = false."
        )
    return remarks


def add_solutions(classroom: Classroom, rows: list[Row], policy: Policy) -> list[str]:
    """Where the policy asks, and nobody may still hand in on time. Rubrics stay out."""
    remarks = []
    for sitting in classroom.exercises:
        if not policy.terms(sitting).explanations:
            continue
        # A resit asks the same questions, so these would be its solutions too.
        resits = [name for name, other in policy.exercises.items() if other.resit_of == sitting]
        if still_open := [name for name in (sitting, *resits) if not policy.terms(name).is_over]:
            whose = "its" if still_open[0] == sitting else f"{still_open[0]}'s"
            remarks.append(
                f"Feedback shows {sitting}'s solutions once {whose} due date has passed."
            )
            continue
        solved = solved_questions(read_notebook(Course(classroom.root).solution(sitting)))
        worked = {
            name: course_markdown("\n\n".join([each.answer, *each.tagged("explanation")]))
            for name, each in solved.items()
        }
        for row in rows:
            if row.exercise == sitting:
                row.worked = worked
    return remarks


def label(row: Row) -> str:
    return f"{row.student} ({row.exercise})"


def printable(line: str) -> str:
    """A name could hold codes that a terminal obeys."""
    return "".join(character if character.isprintable() else " " for character in line)


def tally(exercise: str, rows: list[Row]) -> str:
    statuses = Counter(row.status.replace("_", " ") for row in rows)
    line = f"{exercise}: " + ", ".join(f"{n} {status}" for status, n in sorted(statuses.items()))
    if scores := [row.auto_score for row in rows if row.marks]:
        line += f"; automatic marks average {sum(scores) / len(scores):.1f} of {rows[0].auto_max:g}"
    return line


def attention(rows: list[Row], classroom: Classroom) -> list[str]:
    unreadable = [row for row in rows if row.status == "unreadable"]
    needs = [f"{label(row)}: {row.note}" for row in unreadable[:5]]
    if len(unreadable) > 5:
        needs.append(f"{len(unreadable) - 5} more are unreadable: see grades.csv.")
    # The newest exercise first, or a term's old doubts would crowd out today's.
    newest_first = list(classroom.exercises)[::-1]
    doubted = [r for name in newest_first for r in rows if r.exercise == name and r.doubts]
    needs += [f"{label(row)}: {' '.join(row.doubts)}" for row in doubted[:10]]
    if len(doubted) > 10:
        needs.append(f"{len(doubted) - 10} more IDs are in doubt: see grades.csv.")
    if noted := [label(row) for row in rows if row.notes and row.status != "unreadable"]:
        needs.append(f"See the notes in grades.csv for {some(noted)}.")
    if alike := [label(row) for row in rows if row.match]:
        needs.append(f"Much like other work: {some(alike)}. report.html sets them side by side.")
    if changed := [label(row) for row in rows if row.changed]:
        needs.append(f"Answers have changed since you marked them: {some(changed)}.")
    waiting = {
        (row.exercise, (row.hand_in and row.hand_in.group) or row.student_id, name)
        for row in rows
        for name, mark in row.marks.items()
        if mark.to_review
    }
    if waiting:
        command = f"pca-course review {shlex.quote(str(classroom.root))}"
        needs.append(f"Answers to mark by hand: {len(waiting)}. Run: {command}")
    return needs
