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
    with for_students(course, exercises) as staged:
        for package, place in CODE.items():
            shutil.copytree(str(files(package)), staged.root / place, ignore=NOT_CODE)
        write_project(staged.root)
        shutil.copytree(staged.root, folder, dirs_exist_ok=True)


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
