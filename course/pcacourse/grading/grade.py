"""`pca-course grade`, from a download to the summary."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from pcacourse.course import SYLLABUS, Course, CourseError
from pcacourse.grading import executors
from pcacourse.grading.intake.archives import list_files, tidy
from pcacourse.grading.intake.findings import may_be_notebook
from pcacourse.grading.intake.platforms import read_sheet
from pcacourse.grading.releases import is_held
from pcacourse.grading.sandbox.launcher import private_folders, shared_launcher
from pcacourse.grading.store.classroom import Classroom, check_is_class, locked
from pcacourse.grading.store.policy import POLICY, read_policy
from pcacourse.notebooks.repair import some
from pcacourse.notebooks.running.allowances import TimeLimits


def grade(
    submissions: Path,
    out: Path,
    course: Course,
    *,
    sheet: Path | None,
    column: str | None,
    exercises: Sequence[str],
    students: Sequence[str],
    remark: bool,
    jobs: int | None,
    scheduler: str | None,
    timeout: float,
    no_isolation: bool,
    course_is_named: bool,
) -> str:
    """Returns the summary."""
    submissions, out = submissions.resolve(), out.resolve()
    if out.is_relative_to(submissions) or (
        submissions.is_dir() and submissions.is_relative_to(out)
    ):
        raise CourseError("The submissions are only read, so keep them and --out apart.")
    check_is_class(out, or_empty=True)
    for name in exercises:
        course.require_exercise(name)
    files = list_files(submissions)
    if not any(may_be_notebook(file) or file.name.lower().endswith(".zip") for file in files):
        raise CourseError(
            f"There is nothing to mark: {submissions} holds no notebook. Give a platform's zip, a"
            " folder of students' folders, or one notebook."
        )
    blank_sheet = read_sheet(sheet) if sheet else None
    private = (*private_folders(course), str(submissions), str(out), str(sheet or out))
    hidden = None if no_isolation else private

    with ExitStack() as stack:
        if scheduler:
            workers = stack.enter_context(executors.cluster(scheduler))
        else:
            shared_launcher(hidden)
            workers = stack.enter_context(executors.this_machine(jobs or os.cpu_count() or 1))
        classroom = stack.enter_context(locked(out))
        if not course_is_named:
            check_same_course(classroom, course)
        # nbgrader takes seconds to import. By now every quick refusal has been made, and the
        # warm process is starting on another core.
        from pcacourse.grading.batch import mark_class
        from pcacourse.grading.intake.taking import Request, make_plan, take_in
        from pcacourse.grading.reports.history import record_changes
        from pcacourse.grading.reports.publishing import current_rows, publish

        check_policy(classroom, course)
        said = dict(map(sender_and_student, students))
        request = Request(submissions, files, blank_sheet, column, exercises, said)
        plan = make_plan(classroom, course, request)
        if classroom.published is None:
            record_changes(classroom, current_rows(classroom))
        remarks = take_in(classroom, course, plan)
        if remark:
            for name in exercises or list(classroom.releases):
                classroom.releases.pop(name, None)
        time_limits = TimeLimits.of(timeout)
        marked, troubles = mark_class(classroom, course, workers, time_limits, hidden)
        summary = publish(classroom, remarks + troubles)
    done = f"Marked {marked} new or changed notebook{'s' * (marked != 1)}."
    if held := [name for name in classroom.releases if is_held(classroom, name)]:
        done += (
            f"\nThe course has been upgraded since {some(held)} was first marked. Those marks and"
            " questions stand; --remark marks it again by the new ones."
        )
    return f"{done}\n{summary}"


def sender_and_student(option: str) -> tuple[str, str]:
    """SENDER=STUDENT, or only STUDENT."""
    sender, sign, student = option[1:].partition("=")
    return (tidy(option[0] + sender), tidy(student)) if sign else ("", tidy(option))


def check_policy(classroom: Classroom, course: Course) -> None:
    """A misspelt exercise would leave its deadline or its cap out in silence."""
    known = {*classroom.exercises, *(entry.name for entry in course.syllabus)}
    for name, terms in read_policy(classroom).exercises.items():
        for each in filter(None, (name, terms.resit_of, terms.instead_of)):
            if re.sub(r"-\d+$", "", each) not in known and each not in known:
                raise CourseError(f"{classroom.root / POLICY} names {each}, which is no exercise.")


def check_same_course(classroom: Classroom, course: Course) -> None:
    """A forgotten --course would mark the whole class again, by other questions."""
    earlier = Path(classroom.course or course.root)
    if earlier != course.root and (earlier / SYLLABUS).is_file():
        raise CourseError(
            f"This class was marked with the course in {earlier}. Name that course with --course,"
            " or name another to mark everyone again by its questions."
        )
