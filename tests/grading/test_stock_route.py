"""Stock nbgrader, run in a class folder, agrees with `grade`."""

import os
import subprocess
import sys

from made_up_class import BY_ROW, hand_in, solved
from tools.lab_server import private_jupyter


def test_stock_commands_work_in_a_class_and_give_the_same_marks(course, marked, tmp_path):
    notebooks = {
        "ann": solved(course, count="count = 2", double="double = lambda x: 4"),
        "=O'Neil, Bo": solved(course, centre=BY_ROW, total="def total(v):\n    return v[9]"),
    }
    files = {f"{name}/apples/apples.ipynb": notebook for name, notebook in notebooks.items()}
    files["ann/apples/timestamp.txt"] = "2026-03-01 09:30:00.000000 UTC"
    marked.grade(hand_in(tmp_path / "submitted", files))
    ours, table = [marked.scores(name) for name in notebooks], marked.rows()
    assert [sum(scores.values()) for scores in ours] == [5, 3]
    with marked.gradebook() as book:
        assert book.find_submission("apples", "ann").timestamp.hour == 9
        for submitted in book.notebook_submissions("apples", "apples"):
            for grade in submitted.grades:
                grade.auto_score = None

    def nbgrader(*arguments):
        environment = os.environ | private_jupyter(tmp_path)
        command = [sys.executable, "-m", "nbgrader", *arguments]
        done = subprocess.run(command, cwd=marked.root, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    nbgrader("generate_feedback", "apples", "--force", "--student", "ann")
    assert "number of columns" in marked.page("ann")
    assert "31337" not in marked.page("ann")
    nbgrader("autograde", "apples", "--force")
    assert [marked.scores(name) for name in notebooks] == ours
    (marked.root / "grades.csv").unlink()
    nbgrader("export")
    assert marked.rows() == table
