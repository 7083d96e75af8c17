"""Which questions mark an exercise. An upgrade of the course changes no mark unless asked to.

The class folder has a copy of each exercise as it was last marked. After an upgrade, that copy
marks late work too, so that everyone is held to the same questions.
"""

import shutil
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import pcacourse
import pcalib
from pcacourse.course import Course
from pcacourse.files import write_whole
from pcacourse.grading.store.classroom import Classroom, digest_of

NOT_CODE = ("solutions", "lessons", "exercises", "course")


@cache
def this_release() -> str:
    """The code counts as well as the version, which a `git pull` may leave as it was."""
    code = [
        path.read_bytes()
        for folder in map(Path, (*pcacourse.__path__, *pcalib.__path__))
        for path in sorted(folder.rglob("*.py"))
        if path.relative_to(folder).parts[0] not in NOT_CODE
    ]
    return f"{version('pca-course')}+{digest_of(*code)[:8]}"


def is_held(classroom: Classroom, exercise: str) -> bool:
    """It was marked before an upgrade, and the class has its own copy of the questions."""
    release = classroom.releases.get(exercise, this_release())
    return release != this_release() and Course(classroom.root).solution(exercise).is_file()


def copy_exercise(classroom: Classroom, course: Course, exercise: str, sitting: str) -> None:
    """With these, stock nbgrader works in the class folder too."""
    copy = Course(classroom.root)
    if copy == course and sitting == exercise:
        return
    for source in (course.nbgrader_config, *course.solutions.glob("*.py")):
        write_whole(copy.root / source.relative_to(course.root), source.read_bytes())
    for ours, theirs in [(course.solutions, copy.solutions), (course.exercises, copy.exercises)]:
        shutil.copytree(
            ours / exercise,
            theirs / sitting,
            copy_function=shutil.copyfile,
            ignore=shutil.ignore_patterns(".*", "__pycache__"),
            dirs_exist_ok=True,
        )
        (theirs / sitting / f"{exercise}.ipynb").replace(theirs / sitting / f"{sitting}.ipynb")
    if not (config := classroom.root / "nbgrader_config.py").exists():
        write_whole(config, (files(__package__) / "store" / "class_config.txt").read_bytes())
