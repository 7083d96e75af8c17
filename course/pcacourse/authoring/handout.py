"""The course for a class: an installable project with nothing from `solutions/` in it."""

import shutil
import tomllib
from collections.abc import Sequence
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

import tomli_w

from pcacourse.authoring.staging import for_students
from pcacourse.course import Course, installed_course, require_empty
from pcacourse.files import write_whole

CODE = {"pcalib": "pcalib", "pcalib.datasets": "datasets", "pcacourse": "course/pcacourse"}
MARK = "+handout"  # At the end of its version.
SOLUTIONS = "pcacourse.solutions"
# An installed package holds the course's folders, which in a checkout lie beside it.
NOT_CODE = shutil.ignore_patterns(
    ".*", "__pycache__", "course", "datasets", "exercises", "lessons", "solutions", "pyproject.toml"
)

README = """\
# Principal component analysis

Lessons with live figures, and exercises that tell you which mistake you made.

With [uv](https://docs.astral.sh/uv/) installed, run this in the folder that holds this file:

    uv run pca-course start

Or, in any environment with Python {python}: `pip install .` and then `pca-course start`.

For a later week, copy the new handout over this folder, and start it again in the same way.

JupyterLab opens on the contents page. Your work is kept in `pca-notebooks` in your home folder,
and a later handout never overwrites it. Before you hand in an exercise, save it and run the last
cell of the contents page, which marks it afresh.
"""


def make_handout(course: Course, folder: Path, exercises: Sequence[str] = ()) -> None:
    """Write the lessons and the named exercises (by default all) to `folder`.

    If it is an earlier handout, that is brought up to date, and keeps the exercises that it had.
    """
    if not is_handout(folder):
        require_empty(folder)
    elif exercises:
        offered = [entry.name for entry in course.entries("exercise")]
        exercises = [*exercises, *(n for n in offered if Course(folder).released(n).is_file())]
    with for_students(course, exercises) as staged:
        for package, place in CODE.items():
            shutil.copytree(str(files(package)), staged.root / place, ignore=NOT_CODE)
        write_project(staged.root)
        shutil.copytree(staged.root, folder, dirs_exist_ok=True)
        # A module that has moved could hide the one that took its place.
        for module in (path for place in CODE.values() for path in (folder / place).rglob("*.py")):
            if not (staged.root / module.relative_to(folder)).exists():
                module.unlink()


def is_handout(folder: Path) -> bool:
    project = folder / "pyproject.toml"
    return project.is_file() and f'{MARK}"'.encode() in project.read_bytes()


def write_project(root: Path) -> None:
    """The installed course's own pyproject.toml, less its solutions and its developers' tools."""
    ours = tomllib.loads((installed_course().root / "pyproject.toml").read_text(encoding="utf-8"))
    project, layout = ours["project"], ours["tool"]["setuptools"]
    project["version"] = project["version"].partition("+")[0] + MARK
    project.pop("optional-dependencies", None)
    layout["packages"] = [name for name in layout["packages"] if name != SOLUTIONS]
    for table in ("package-dir", "package-data"):
        layout[table].pop(SOLUTIONS, None)
    theirs = {
        "build-system": ours["build-system"],
        "project": project,
        "tool": {"setuptools": layout},
    }
    written = {
        "pyproject.toml": tomli_w.dumps(theirs),
        "README.md": README.format(python=project["requires-python"]),
        "LICENSE": distribution("pca-course").read_text("licenses/LICENSE") or "",
        "lessons/__init__.py": "",
        "exercises/__init__.py": "",
    }
    for name, text in written.items():
        write_whole(root / name, text.encode())
