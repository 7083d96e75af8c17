"""The wine exercise through nbgrader's own commands, from release to export."""

import csv
import os
import shutil
import stat
import subprocess
import sys
import sysconfig

import nbformat
import pytest

from pcacourse.checking.keys import read_visible
from pcacourse.course import Course, installed_course
from pcacourse.notebooks.matching import is_test

pytestmark = pytest.mark.usefixtures("own_home")

# Returns the stored answer to whichever visible call it recognises, else to the first.
PARROT = """
def {name}(*arguments):
    from pathlib import Path
    from pcacourse.checking.encoding import decode, encode
    from pcacourse.checking.keys import read_visible

    cases = read_visible(Path.cwd()).keys["{name}"].cases
    seen = [case for case in cases if encode(decode(case["arguments"])) == encode(list(arguments))]
    return decode((seen or cases)[0]["right"][0])
"""


def test_from_release_to_export(tmp_path, edit):
    real, course = installed_course(), Course(tmp_path / "our course")
    shutil.copytree(real.solutions / "wine", course.solutions / "wine")
    shutil.copy(real.solutions / "common.py", course.solutions)
    course.nbgrader_config.parent.mkdir()
    shutil.copy(real.nbgrader_config, course.nbgrader_config)
    state, home = course.nbgrader_config.parent, tmp_path / "student"
    home.mkdir()
    variables = {
        "JUPYTER_CONFIG_PATH": str(state),
        "OPENBLAS_NUM_THREADS": "1",
        # As in an activated environment: nbgrader runs `alembic` by name.
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
    }

    def nbgrader(*arguments, cwd=course.root):
        result = subprocess.run(
            [sys.executable, "-m", "nbgrader", *arguments],
            cwd=cwd,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    nbgrader("generate_assignment", "wine")
    assert course.released("wine").read_text("utf-8") == real.released("wine").read_text("utf-8")
    nbgrader("release_assignment", "wine")
    nbgrader("fetch_assignment", "wine", cwd=home)
    assert {path.name for path in (home / "wine").iterdir()} == {"wine.ipynb", "visible.json"}

    # The parrot's functions pass the visible cases, and know nothing else.
    solved = {
        cell.id: cell.source
        for cell in nbformat.read(real.solution("wine"), 4).cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }
    functions = [key.name for key in read_visible(home / "wine").keys.values() if key.is_function]
    parroted = {f"{name}_answer": PARROT.format(name=name) for name in functions}
    edit(home / "wine/wine.ipynb", **parroted)
    validated = nbgrader("validate", "wine/wine.ipynb", cwd=home)
    assert "Not attempted" in validated
    assert not [name for name in functions if f'check("{name}")' in validated]
    nbgrader("submit", "wine", "--student", "parrot", cwd=home)
    assert not (state / "exchange").stat().st_mode & (stat.S_IWOTH | stat.S_IXOTH)
    nbgrader("collect", "wine")

    for student, answers in {"solver": solved, "blank": {}}.items():
        folder = shutil.copytree(course.exercises / "wine", state / "submitted" / student / "wine")
        edit(folder / "wine.ipynb", **answers)
    nbgrader("autograde", "wine")
    nbgrader("generate_feedback", "wine", "--student", "parrot")
    nbgrader("export", "--to", tmp_path / "grades.csv")

    cells = nbformat.read(course.released("wine"), 4).cells
    automatic = sum(cell.metadata.nbgrader.points for cell in cells if is_test(cell))
    with (tmp_path / "grades.csv").open() as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == {"solver": automatic, "blank": 0, "parrot": 0}
    assert "Not right yet" in (state / "feedback/parrot/wine/wine.html").read_text("utf-8")
