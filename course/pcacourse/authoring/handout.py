"""The course for a class: an installable project with nothing from `solutions/` in it."""

import re
import shutil
import tomllib
from collections.abc import Sequence
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import tomli_w

from pcacourse.authoring.building import stale_files
from pcacourse.course import SYLLABUS, Course, CourseError, installed_course, require_empty
from pcacourse.files import write_whole

CODE = {"pcalib": "pcalib", "pcalib.datasets": "datasets", "pcacourse": "course/pcacourse"}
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

JupyterLab opens on the contents page. Your work is kept in `pca-notebooks` in your home folder,
and a later handout never overwrites it. Before you hand in an exercise, save it and run the last
cell of the contents page, which marks it afresh.
"""


def make_handout(course: Course, folder: Path, exercises: Sequence[str] = ()) -> None:
    """Write the lessons and the named exercises (by default all) to a new or empty `folder`."""
    require_empty(folder)
    available = [entry.name for entry in course.entries("exercise")]
    for name in exercises:
        course.require_exercise(name)
    left_out = [name for name in available if exercises and name not in exercises]
    require_built(course, [name for name in available if name not in left_out])

    with TemporaryDirectory() as scratch:
        staged = Path(scratch, "handout")
        for package, place in CODE.items():
            shutil.copytree(str(files(package)), staged / place, ignore=NOT_CODE)
        for path in (course.root / SYLLABUS, *course.student_files()):
            if any(path.is_relative_to(course.exercises / name) for name in left_out):
                continue
            copy = staged / path.relative_to(course.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
            if left_out and copy.suffix == ".ipynb":
                drop_links(copy, left_out)
        write_project(staged)
        shutil.copytree(staged, folder, dirs_exist_ok=True)


def require_built(course: Course, names: list[str]) -> None:
    """A released notebook that differs from a fresh build may be old, or hold someone's answers."""
    sourced = [name for name in names if course.solution(name).is_file()]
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


def write_project(root: Path) -> None:
    """The installed course's own pyproject.toml, less its solutions and its developers' tools."""
    ours = tomllib.loads((installed_course().root / "pyproject.toml").read_text(encoding="utf-8"))
    project, layout = ours["project"], ours["tool"]["setuptools"]
    project["version"] = project["version"].partition("+")[0] + "+handout"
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
