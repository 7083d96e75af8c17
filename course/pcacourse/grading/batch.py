"""Mark whatever in a class is not yet marked as it now stands."""

import json
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import asdict, replace

from nbgrader.api import Gradebook
from tqdm import tqdm

from pcacourse.course import Course, CourseError
from pcacourse.files import is_disk_full, write_whole
from pcacourse.grading.executors import as_finished
from pcacourse.grading.exercise import Exercise, load_exercise, questions_of
from pcacourse.grading.intake.id_line import typed_id
from pcacourse.grading.marking import Job, Result, mark
from pcacourse.grading.releases import copy_exercise, is_held, this_release
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.gradebook import (
    open_gradebook,
    read_marks,
    save_exercise,
    save_marks,
    save_student,
)
from pcacourse.notebooks.parsing import parse_notebook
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
    sources = {n: Course(classroom.root) if is_held(classroom, n) else course for n in names}
    loaded = {name: load_exercise(source, name) for name, source in sources.items()}
    exercises = {s: loaded[classroom.exercise_of(s)] for s in classroom.sittings_of(*names)}

    def jobs() -> Iterator[tuple[tuple[str, str], Job]]:
        for sitting, exercise in exercises.items():
            for student_id in stale[sitting]:
                digest = classroom.students[student_id].hand_ins[sitting].digest
                notebook = classroom.original(student_id, sitting, digest).read_bytes()
                declared = questions[exercise.name]
                job = Job(notebook, exercise, declared.keys, time_limits, hidden)
                if declared.assessed:
                    typed = typed_id(parse_notebook(notebook))
                    keys, results = declared.keys_for(typed), declared.results_for(typed)
                    job = replace(job, keys=keys, typed_id=typed, own_results=results)
                yield (student_id, sitting), job

    remarks, marked = [], 0
    executor, threads = workers
    with open_gradebook(classroom.gradebook) as book:
        present = set(read_marks(book).grades)
        stale = {s: to_mark(classroom, s, e, time_limits, present) for s, e in exercises.items()}
        needed = {exercise.name for sitting, exercise in exercises.items() if stale[sitting]}
        questions = {name: questions_of(sources[name], name) for name in needed}
        total = sum(map(len, stale.values()))
        for sitting, exercise in exercises.items():
            copy_exercise(classroom, sources[exercise.name], exercise.name, sitting)
            if backup := save_exercise(book, sitting, exercise.master()):
                remarks.append(f"Cells have left {sitting}; their marks are in {backup.name}.")
        classroom.releases |= {name: this_release() for name in names if sources[name] is course}
        classroom.save()
        finished = as_finished(executor, mark, jobs(), ahead=2 * threads + 2)
        bar = tqdm(finished, "Marking", total, unit=" notebooks", disable=None if total else True)
        for (student_id, sitting), future in bar:
            try:
                result = future.result()
            except Exception as error:  # One notebook must not stop the rest.
                if isinstance(error, CourseError) or is_disk_full(error):
                    raise
                name = classroom.students[student_id].name
                remarks.append(f"{name} ({sitting}) could not be marked: {error!r}")
            else:
                store(classroom, book, (student_id, sitting), exercises[sitting], result)
                marked += 1
    return marked, remarks


def to_mark(
    classroom: Classroom,
    sitting: str,
    exercise: Exercise,
    time_limits: TimeLimits,
    present: set[tuple[str, str]],
) -> list[str]:
    """`present` is the submissions that the gradebook has."""
    is_frozen = is_held(classroom, exercise.name)

    def is_current(student_id: str, digest: str) -> bool:
        record = classroom.record(student_id, sitting)
        return (
            record is not None
            and (student_id, sitting) in present
            and record.digest == digest
            and (is_frozen or record.fingerprint == exercise.fingerprint)
            and record.timed_out_at in (None, time_limits.cell)
        )

    return [
        student_id
        for student_id, student in classroom.students.items()
        if (hand_in := student.hand_ins.get(sitting))
        and hand_in.digest
        and not is_current(student_id, hand_in.digest)
    ]


def store(
    classroom: Classroom,
    book: Gradebook,
    whose: tuple[str, str],
    exercise: Exercise,
    result: Result,
) -> None:
    """Each step can be done twice without harm, and the last one says that all were done."""
    student_id, sitting = whose
    student = classroom.students[student_id]
    hand_in = student.hand_ins[sitting]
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
