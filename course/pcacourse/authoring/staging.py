"""The part of a course that students may have. The handout and the site are both made from it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from pcacourse.authoring.building import lessons_with_tasks, stale_files
from pcacourse.course import SYLLABUS, Course, CourseError
from pcacourse.files import write_whole


@contextmanager
def for_students(course: Course, exercises: Sequence[str] = ()) -> Iterator[Course]:
    """A temporary course of the lessons and the named exercises (by default all), blank."""
    available = [entry.name for entry in course.entries("exercise")]
    for name in exercises:
        course.require_exercise(name)
    left_out = [name for name in available if exercises and name not in exercises]
    require_built(course, [name for name in available if name not in left_out])

    with TemporaryDirectory() as scratch:
        staged = Course(Path(scratch, "course"))
        for path in (course.root / SYLLABUS, *course.student_files()):
            if any(path.is_relative_to(course.exercises / name) for name in left_out):
                continue
            copy = staged.root / path.relative_to(course.root)
            write_whole(copy, path.read_bytes())
            if left_out and copy.suffix == ".ipynb":
                drop_links(copy, left_out)
        yield staged


def require_built(course: Course, names: list[str]) -> None:
    """A released notebook that differs from a fresh build may be old, or hold someone's answers."""
    sourced = [name for name in names if course.solution(name).is_file()]
    sourced += lessons_with_tasks(course.root)
    if sourced and (stale := stale_files(course.root, sourced)):
        raise CourseError(f"{stale[0]} is not what its solution builds: run pca-course build.")


def drop_links(path: Path, exercises: list[str]) -> None:
    """Keep the words of each link to an exercise that is left out."""
    names = "|".join(map(re.escape, exercises))
    link = re.compile(rf"\[([^\[\]]*)\]\([./\w]*/({names})/\2\.ipynb[^)]*\)")
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = link.sub(r"\1", cell.source)
    nbformat.write(notebook, path)
