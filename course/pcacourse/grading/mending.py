"""`pca-course join` and `remove`: mend a class's list of students."""

from collections.abc import Sequence
from pathlib import Path

from pcacourse.course import CourseError
from pcacourse.grading.reports import history
from pcacourse.grading.reports.publishing import current_rows, publish
from pcacourse.grading.store import joining
from pcacourse.grading.store.classroom import Classroom, check_is_class, locked
from pcacourse.notebooks.repair import some


def join_students(root: Path, kept: str, other: str) -> str:
    check_is_class(root, or_empty=False)
    with locked(root) as classroom:
        pair = one_student(classroom, kept), one_student(classroom, other)
        if pair[0] == pair[1]:
            raise CourseError(f"{kept} and {other} are the same row already.")
        names = [classroom.students[student_id].name for student_id in pair]
        history.record_changes(classroom, current_rows(classroom))
        backup = joining.join(classroom, [pair])
        history.note(classroom, [(names[1], "", None, None, f"joined to {names[0]}")])
        return f"Joined. The marks as they were are in {backup.name}.\n{publish(classroom, [])}"


def remove_student(root: Path, name: str, sittings: Sequence[str]) -> str:
    check_is_class(root, or_empty=False)
    with locked(root) as classroom:
        student_id = one_student(classroom, name)
        for sitting in sittings:
            if sitting not in classroom.students[student_id].hand_ins:
                raise CourseError(f"{name} has no work for {sitting}.")
        rows = current_rows(classroom)
        history.record_changes(classroom, rows)
        backup = joining.remove(classroom, student_id, list(sittings))
        lost = [
            (row.student, row.exercise, row.score, None, "removed")
            for row in rows
            if row.student_id == student_id and row.marks
            if row.exercise in (sittings or [row.exercise])
        ]
        history.note(classroom, lost)
        said = f"Removed. The marks are in {backup.name}, and the notebooks in originals/."
        return f"{said}\n{publish(classroom, [])}"


def one_student(classroom: Classroom, name: str) -> str:
    found = classroom.find(name)
    if len(found) != 1:
        names = [f"{classroom.students[each].name} [{each}]" for each in found]
        seen = f"could be {some(names)}" if found else "is not in the class"
        raise CourseError(f"{name} {seen}. Give the name as grades.csv has it, an email or an ID.")
    return found[0]
