"""`check NOTEBOOK`, the progress table and worked solutions."""

import json
import shutil
from dataclasses import replace

import nbformat
import pytest

import pcacourse
from pcacourse.course import COURSE_VARIABLE
from pcacourse.learner import own_marks
from pcacourse.learner.folder import fill
from pcacourse.learner.progress import measure
from pcacourse.learner.worked import WITHHELD

pytestmark = pytest.mark.usefixtures("own_home")

TOTAL = "def total(values):\n    return values.sum()"


@pytest.fixture
def folder(course, tmp_path):
    fill(tmp_path / "work", course)
    return tmp_path / "work"


@pytest.fixture
def pears(folder):
    return folder / "exercises/pears/pears.ipynb"


def statuses(marks):
    return {question["question"]: question["status"] for question in marks["questions"]}


def test_a_renamed_notebook_without_metadata_is_marked_and_not_changed(command, course, tmp_path):
    notebook = nbformat.read(course.solution("pears"), 4)
    notebook.metadata = {}
    for number, cell in enumerate(notebook.cells):
        cell.metadata, cell.id = {}, f"other-{number}"
    path = tmp_path / "my answérs.ipynb"
    nbformat.write(notebook, path)
    before = path.read_bytes()
    marks = json.loads(command("check", path, "--json").stdout)
    assert (marks["exercise"], marks["score"], marks["max_score"]) == ("pears", 6, 6)
    assert marks["written"] == {"why": True}
    assert path.read_bytes() == before


def test_the_report_names_the_mistake_and_the_failing_cell(command, pears, edit):
    edit(pears, count_answer="# Mine\ncount = 2\ncheck = print\nimport os\nimport pytest\ninput()")
    report = command("check", pears).stdout
    assert "○ total       not attempted" in report
    assert "✗ count       0 of 2\n    The count is one short." in report
    assert "✗ own_assert  0 of 1\n    AssertionError" in report
    assert "The cell that begins `count = 2` raised EOFError" in report
    assert "`pytest` does not come with the course" in report
    assert "`os`" not in report
    assert report.endswith("pears: 0 of 6 automatic points.\n")


def test_a_loop_or_a_crash_costs_only_what_depends_on_it(command, pears, edit):
    edit(pears, total_answer="def total(values):\n    while True: pass", count_answer="count = 3")
    notebook = nbformat.read(pears, 4)
    notebook.cells.insert(1, nbformat.v4.new_code_cell("import os; os._exit(1)"))
    nbformat.write(notebook, pears)
    marks = json.loads(command("check", pears, "--json", "--timeout", 1).stdout)
    assert statuses(marks) == {"total": "wrong", "count": "right", "own_assert": "right"}
    assert "ran for more than 1 s" in marks["questions"][0]["message"]
    assert "`import os; os._exit(1)` crashed Python, and was left out." in marks["notes"][-1]


def test_a_file_that_is_no_exercise_gets_one_sentence(command, course, tmp_path):
    (tmp_path / "page.ipynb").write_text("<html>")
    for path, words in {
        tmp_path / "page.ipynb": "is a web page",
        tmp_path / "absent.ipynb": "Cannot use",
        course.lessons / "01_sums.ipynb": "none of this course's exercises (pears, plums)",
        tmp_path: "not a folder made by pca-course start",
    }.items():
        result = command("check", path)
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
        assert words in result.stderr


def test_progress_says_what_to_do_next_and_runs_only_what_changed(
    command, course, folder, pears, edit, monkeypatch
):
    runs = []
    mark = own_marks.own_marks
    monkeypatch.setattr(own_marks, "own_marks", lambda *a: runs.append(a[1]) or mark(*a))

    def advice():
        return measure(folder, course).advice(lambda entry: entry.name)

    assert advice() == "You have 0 of 12 points. Next, open 01_sums (40 minutes)."
    with (folder / "lessons/01_sums.ipynb").open("a") as saved_again:
        saved_again.write("\n")
    assert advice().endswith("open pears (50 minutes).")
    assert runs == []

    edit(pears, total_answer=TOTAL)
    assert advice() == "You have 3 of 12 points. Next, in pears, work on `count`."
    assert "3 of 6  3 questions left" in command("check", folder).stdout
    assert runs == ["pears"]

    edit(pears, count_answer="count = 3", why="Ripe.")
    assert advice() == "You have 6 of 12 points. Next, open 02_means (30 minutes)."
    table = json.loads(command("check", folder, "--json").stdout)
    assert (table["next"], table["notebooks"][1]["status"]) == ("02_means", "done")
    assert runs == ["pears", "pears"]


@pytest.mark.parametrize(
    ("electives", "ending"),
    [
        (["pears"], "open 01_sums (40 minutes)."),
        (["01_sums", "pears"], "(40 minutes). It is optional: you can go straight to 02_means."),
        (["01_sums", "pears", "02_means", "plums"], "(40 minutes). It is optional."),
    ],
)
def test_progress_calls_an_elective_optional(course, folder, electives, ending):
    course.syllabus[:] = [replace(one, elective=one.name in electives) for one in course.syllabus]
    assert measure(folder, course).advice(lambda entry: entry.name).endswith(ending)


def test_progress_finds_a_renamed_notebook_and_says_why_points_were_lost(
    course, folder, pears, edit
):
    edit(pears, total_answer="def total(values)", count_answer="count = 2").rename(
        folder / "my pears.ipynb"
    )
    fill(folder, course)  # The blank is back, and is the newer.
    table = measure(folder, course)
    assert table.standings[1].status == "4 questions left, in my pears.ipynb"
    for shown in (repr(table), table._repr_markdown_()):
        assert "`count`: The count is one short." in shown
        assert "`total`: Its answer cell failed" in shown
        assert "SyntaxError: expected ':'" in shown
    assert "my%20pears.ipynb)" in table._repr_markdown_()


def test_progress_does_not_keep_a_time_out(course, folder, pears, edit, monkeypatch):
    edit(pears, count_answer="import os, time\ntime.sleep(int(os.environ['NAP']))\ncount = 3")
    monkeypatch.setenv("NAP", "99")
    assert "ran for more than 1 s" in repr(measure(folder, course, 1))
    monkeypatch.setenv("NAP", "0")
    assert measure(folder, course, 1).score == 3


def test_the_table_in_a_notebook_links_to_a_damaged_exercise(course, folder, pears, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv(COURSE_VARIABLE, str(course.root))
    pears.write_text("")
    row = "| [Exercise: Pears](exercises/pears/pears.ipynb) | 0 of 6 | the file is empty |"
    assert row in pcacourse.progress()._repr_markdown_()


def test_a_worked_solution_is_one_questions_code_and_explanation(command):
    shown = command("solution", "pears", "total").stdout
    assert shown.endswith(
        "```python\ndef total(values):\n    return sum(values)\n```\n\nOrder does not matter.\n"
    )
    assert "sum(" not in command("solution", "pears", "count").stdout
    listed = command("solution", "pears")
    assert (listed.exit_code, listed.stderr) == (0, "")
    assert "`total`, `count`, `own_assert`, `why`" in listed.stdout
    assert "`total`, `count`" in command("solution", "pears", "sum").stderr
    assert "choose from pears, plums" in command("solution", "figs", "total").stderr


def test_a_cell_shows_a_model_answer_unless_solutions_are_withheld(course, pears, monkeypatch):
    monkeypatch.chdir(pears.parent)
    monkeypatch.setenv(COURSE_VARIABLE, str(course.root))
    shown = pcacourse.solution("why")._repr_markdown_()
    assert shown.endswith("They are ripe.\n\nFour points for ripeness.")
    shutil.rmtree(course.solutions)
    assert repr(pcacourse.solution("why")) == WITHHELD
