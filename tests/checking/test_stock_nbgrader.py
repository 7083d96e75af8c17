"""Wine from release to export, with nbgrader's own commands and the course's configuration."""

import csv
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from pcacourse.checking.keys import read_visible

ROOT = Path(__file__).parents[2]


def answer_with(path, answers):
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    nbformat.write(notebook, path)


def test_from_release_to_export(tmp_path):
    root, home = tmp_path / "course copy", tmp_path / "student"
    shutil.copytree(ROOT / "solutions" / "wine", root / "solutions" / "wine")
    shutil.copy(ROOT / "solutions" / "common.py", root / "solutions")
    state = root / "course"
    state.mkdir()
    home.mkdir()
    shutil.copy(ROOT / "course" / "nbgrader_config.py", state)

    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "JUPYTER_CONFIG_PATH": str(state),
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"),
    }

    def nbgrader(*arguments, folder=root):
        command = [sys.executable, "-m", "nbgrader", *arguments]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    nbgrader("generate_assignment", "wine")
    nbgrader("release_assignment", "wine")
    assert not (state / "exchange").stat().st_mode & stat.S_IRWXO
    nbgrader("fetch_assignment", "wine", folder=home)
    assert sorted(path.name for path in (home / "wine").iterdir()) == ["visible.json", "wine.ipynb"]
    fetched = home / "wine" / "wine.ipynb"
    assert fetched.read_text("utf-8") == (ROOT / "exercises/wine/wine.ipynb").read_text("utf-8")

    # The student leaves all blank but one mistake, and one function that recites visible answers.
    cases = read_visible(home / "wine").keys["enough_for"].cases
    recited = {tuple(case["arguments"][0]["array"]): case["right"][0] for case in cases}
    answers = {
        "outlier_answer": "outlier = 121",
        "enough_for_answer": f"enough_for = lambda values, _: {recited}.get(tuple(values), 1)",
    }
    answer_with(fetched, answers)
    validated = nbgrader("validate", "wine.ipynb", folder=home / "wine")
    assert "confused with its position" in validated
    assert 'check("enough_for")' not in validated
    nbgrader("submit", "wine", "--student", "reciter", folder=home)
    nbgrader("collect", "wine")

    solver = shutil.copytree(root / "exercises" / "wine", state / "submitted" / "solver" / "wine")
    solution = nbformat.read(root / "solutions" / "wine" / "wine.ipynb", as_version=4)
    answer_with(solver / "wine.ipynb", {cell.id: cell.source for cell in solution.cells})
    nbgrader("autograde", "wine")
    nbgrader("generate_feedback", "wine")
    nbgrader("export", "--to", "grades.csv")

    with Gradebook(f"sqlite:///{state / 'gradebook.db'}", "pca") as gradebook:
        automatic = gradebook.find_assignment("wine").max_code_score
    with (root / "grades.csv").open() as file:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert automatic > 0
    assert scores == {"reciter": 0, "solver": automatic}
    feedback = (state / "feedback" / "reciter" / "wine" / "wine.html").read_text("utf-8")
    assert "confused with its position" in feedback
    assert "not on other inputs" in feedback
