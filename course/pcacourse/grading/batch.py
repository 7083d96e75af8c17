"""Mark whatever in a class is not yet marked as it now stands."""

import json
import shutil
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import asdict
from importlib.resources import files

from nbgrader.api import Gradebook
from tqdm import tqdm

from pcacourse.course import Course, CourseError
from pcacourse.files import write_whole
from pcacourse.grading.executors import as_finished
from pcacourse.grading.exercise import Exercise, keys_of, load_exercise
from pcacourse.grading.marking import Job, Result, mark
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.gradebook import (
    open_gradebook,
    save_exercise,
    save_marks,
    save_student,
)
from pcacourse.notebooks.running.allowances import TimeLimits


def mark_class(
    classroom: Classroom,
    course: Course,
    workers: tuple[Executor, int],
    time_limits: TimeLimits,
    hidden: tuple[str, ...] | None,
) -> tuple[int, list[str]]:
    """Returns how many notebooks were marked, and what the instructor should be told."""
    # An exercise that has left the course keeps the marks it has.
    names = [e.name for e in course.entries("exercise") if e.name in classroom.exercises]
    exercises = [load_exercise(course, name) for name in names]
    stale = {e.name: to_mark(classroom, e, time_limits) for e in exercises}
    keys = {name: keys_of(course, name) for name in names if stale[name]}

    def jobs() -> Iterator[tuple[tuple[str, Exercise], Job]]:
        for exercise in exercises:
            for student_id in stale[exercise.name]:
                digest = classroom.students[student_id].hand_ins[exercise.name].digest
                notebook = classroom.original(student_id, exercise.name, digest).read_bytes()
                job = Job(notebook, exercise, keys[exercise.name], time_limits, hidden)
                yield (student_id, exercise), job

    remarks = []
    marked, total = 0, sum(map(len, stale.values()))
    executor, threads = workers
    with open_gradebook(classroom.gradebook) as book:
        for exercise in exercises:
            copy_course(classroom, course, exercise.name)
            if backup := save_exercise(book, exercise.name, exercise.master()):
                remarks.append(
                    f"Cells have left {exercise.name}; their marks are in {backup.name}."
                )
        finished = as_finished(executor, mark, jobs(), ahead=2 * threads + 2)
        bar = tqdm(finished, "Marking", total, unit=" notebooks", disable=None if total else True)
        for (student_id, exercise), future in bar:
            try:
                result = future.result()
            except CourseError:
                raise
            except Exception as error:  # One notebook must not stop the rest.
                name = classroom.students[student_id].name
                remarks.append(f"{name} ({exercise.name}) could not be marked: {error!r}")
            else:
                store(classroom, book, student_id, exercise, result)
                marked += 1
    return marked, remarks


def to_mark(classroom: Classroom, exercise: Exercise, time_limits: TimeLimits) -> list[str]:
    def is_current(student_id: str, digest: str) -> bool:
        record = classroom.record(student_id, exercise.name)
        return (
            record is not None
            and (record.digest, record.fingerprint) == (digest, exercise.fingerprint)
            and record.timed_out_at in (None, time_limits.cell)
        )

    return [
        student_id
        for student_id, student in classroom.students.items()
        if (hand_in := student.hand_ins.get(exercise.name))
        and hand_in.digest
        and not is_current(student_id, hand_in.digest)
    ]


def copy_course(classroom: Classroom, course: Course, exercise: str) -> None:
    """With these, stock nbgrader works in the class folder."""
    copy = Course(classroom.root)
    for source in (course.nbgrader_config, *course.solutions.glob("*.py")):
        write_whole(copy.root / source.relative_to(course.root), source.read_bytes())
    for ours, theirs in [(course.solutions, copy.solutions), (course.exercises, copy.exercises)]:
        shutil.copytree(
            ours / exercise,
            theirs / exercise,
            copy_function=shutil.copyfile,
            ignore=shutil.ignore_patterns(".*", "__pycache__"),
            dirs_exist_ok=True,
        )
    if not (config := classroom.root / "nbgrader_config.py").exists():
        write_whole(config, (files(__package__) / "store" / "class_config.txt").read_bytes())


def store(
    classroom: Classroom, book: Gradebook, student_id: str, exercise: Exercise, result: Result
) -> None:
    """Each step can be done twice without harm, and the last one says that all were done."""
    student, whose = classroom.students[student_id], (student_id, exercise.name)
    hand_in = student.hand_ins[exercise.name]
    for stage, notebook in [("submitted", result.repaired), ("autograded", result.autograded)]:
        path = classroom.place(stage, *whose)
        write_whole(path, notebook.encode())
        if hand_in.timestamp:
            write_whole(path.with_name("timestamp.txt"), hand_in.timestamp.encode())
    write_whole(classroom.cells_path(*whose), json.dumps(result.page_cells).encode())
    before, now = classroom.record(*whose), result.record
    save_student(book, student_id, student.name)
    save_marks(
        book,
        *whose,
        timestamp=hand_in.timestamp,
        scores=result.scores,
        unanswered=result.unanswered,
        changed={
            name: cells
            for name, cells in exercise.answer_cells().items()
            if before and before.answers.get(name) != now.answers[name]
        },
    )
    write_whole(classroom.record_path(*whose), json.dumps(asdict(now)).encode())
