"""One slip in wine's `score_new`, as the instructor and the learner each hear of it."""

import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from pcacourse.cli import main
from pcacourse.course import installed_course

SLIP = "return (new[old.columns] + old.mean()).div(old.std()).to_numpy() @ V"


@pytest.fixture
def notebook(tmp_path, own_home):
    worked = nbformat.read(installed_course().solution("wine"), 4)
    for cell in worked.cells:
        if cell.metadata.get("nbgrader", {}).get("grade_id") == "score_new_answer":
            cell.source = f"def score_new(new, old, V):\n    {SLIP}"
    # Not even a `check` of the student's own may try edits while a class is being marked.
    worked.cells.append(nbformat.v4.new_code_cell('check("score_new")'))
    path = tmp_path / "in" / "ann" / "wine.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(worked, path)
    return path


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_the_report_counts_a_follow_on_apart_and_no_line_is_sought(notebook, tmp_path):
    command("grade", tmp_path / "in", "--out", tmp_path / "class")
    report = BeautifulSoup((tmp_path / "class/report.html").read_text(), "html.parser")
    rows = {code.text: code.find_parent("tr").text for code in report.select("th > code")}
    assert next(iter(rows)) == "score_new"
    assert "1 wrong through an earlier answer" in rows["bottle_pc1"]
    assert "0 of 1" in rows["bottle_pc1"]
    feedback = next((tmp_path / "class/feedback").rglob("wine.html")).read_text()
    assert "Follows from an earlier answer" in feedback
    assert "Look at this line" not in feedback


def test_the_learners_own_command_points_at_the_line(notebook):
    marks = json.loads(command("check", notebook, "--json").stdout)
    verdicts = {question["question"]: question for question in marks["questions"]}
    assert verdicts["score_new"]["lines"] == SLIP
    assert verdicts["bottle_pc1"]["follows"] == "score_new"
    assert verdicts["score_new"]["score"] == verdicts["bottle_pc1"]["score"] == 0
