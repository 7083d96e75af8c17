"""Find the learner's work on each exercise, whatever its file is now called."""

from contextlib import suppress
from pathlib import Path

from pcacourse.course import Course
from pcacourse.files import files_in
from pcacourse.notebooks.parsing import Unreadable, read_notebook
from pcacourse.notebooks.repair import effort, recognise, released_notebooks, repair


def latest_attempts(folder: Path, course: Course) -> dict[str, Path]:
    """Of several copies the newest that was worked on counts, as when they are handed in."""
    released = released_notebooks(course)
    lessons = {folder / entry.path for entry in course.entries("lesson")}
    paths = [path for path in files_in(folder) if path.suffix == ".ipynb" and path not in lessons]
    latest = {}
    for path in sorted(paths, key=lambda path: path.stat().st_mtime):
        with suppress(Unreadable, OSError):
            notebook = read_notebook(path)
            name = recognise(notebook, released)
            if name and effort(repair(notebook, released[name]).notebook, released[name]):
                latest[name] = path
    return latest
