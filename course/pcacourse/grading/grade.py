"""`pca-course grade`, from a download to the summary."""

import os
from contextlib import ExitStack
from pathlib import Path

from pcacourse.course import SYLLABUS, Course, CourseError
from pcacourse.files import write_whole
from pcacourse.grading import executors
from pcacourse.grading.intake.choosing import take_in
from pcacourse.grading.intake.uploads import may_be_notebook, read_uploads
from pcacourse.grading.reports.sheets import Sheet
from pcacourse.grading.sandbox.launcher import private_folders, shared_launcher
from pcacourse.grading.store.classroom import Classroom, check_is_class, locked
from pcacourse.notebooks.repair import released_notebooks
from pcacourse.notebooks.running.allowances import TimeLimits


def grade(
    submissions: Path,
    out: Path,
    course: Course,
    *,
    sheet: Path | None,
    column: str | None,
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
    uploads = read_uploads(submissions, [entry.name for entry in course.entries("exercise")])
    if not any(may_be_notebook(upload) for theirs in uploads.values() for upload in theirs):
        raise CourseError(
            f"There is nothing to mark: {submissions} holds no notebook. Give a folder of"
            " students' folders, or a zip from Canvas, Moodle or Blackboard."
        )
    blank_sheet = Sheet.read(sheet) if sheet else None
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
        from pcacourse.grading.reports.publishing import publish

        classroom.save()
        handed_in = take_in(classroom, uploads, released_notebooks(course))
        note_course(classroom, course, handed_in)
        if blank_sheet:
            titles = {name: classroom.exercises[name] for name in handed_in}
            classroom.sheets[blank_sheet.name] = blank_sheet.plan(titles, column)
            write_whole(out / "sheets" / blank_sheet.name, blank_sheet.to_bytes())
        classroom.save()
        time_limits = TimeLimits.of(timeout)
        marked, remarks = mark_class(classroom, course, workers, time_limits, hidden)
        summary = publish(classroom, remarks)
    return f"Marked {marked} new or changed notebook{'s' * (marked != 1)}.\n{summary}"


def check_same_course(classroom: Classroom, course: Course) -> None:
    """A forgotten --course would mark the whole class again, by other questions."""
    earlier = Path(classroom.course or course.root)
    if earlier != course.root and (earlier / SYLLABUS).is_file():
        raise CourseError(
            f"This class was marked with the course in {earlier}. Name that course with --course,"
            " or name another to mark everyone again by its questions."
        )


def note_course(classroom: Classroom, course: Course, handed_in: list[str]) -> None:
    classroom.course = str(course.root)
    known = {*classroom.exercises, *handed_in}
    listed = {entry.name: entry.title for entry in course.syllabus if entry.name in known}
    classroom.exercises = listed | classroom.exercises | listed
    classroom.lessons = {e.name: e.label for e in course.syllabus if e.kind == "lesson"}
