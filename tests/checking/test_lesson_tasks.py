"""A task, from its declaration to the learner's progress table."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from pcacourse import tasks
from pcacourse.authoring.building import build
from pcacourse.authoring.site import adapt
from pcacourse.checking.keys import QuestionError
from pcacourse.course import COURSE_VARIABLE
from pcacourse.learner.folder import fill
from pcacourse.learner.progress import measure

DECLARED = """
from pcacourse.checking.vocabulary import Mistake, Value

SUMMED = Mistake("summed", "That is the sum.", "01_sums")
QUESTIONS = [
    Value("mean", right=5.0, mistakes={SUMMED: 15.0}, hints=["Add.", "Divide."]),
    Value("middle", right=4.0, hints=["Sort."]),
]
"""


def declare(course, text):
    course.declared_tasks("02_means").parent.mkdir(exist_ok=True)
    course.declared_tasks("02_means").write_text(text)
    return build(course.root, ["02_means"])


@pytest.fixture
def folder(course, tmp_path, own_home, monkeypatch):
    assert declare(course, DECLARED) == [course.task_keys("02_means") / "visible.json"]
    fill(tmp_path / "mine", course)
    monkeypatch.chdir(tmp_path / "mine" / "lessons")
    return tmp_path / "mine"


@pytest.fixture
def run(monkeypatch):
    """Run a cell of the lesson, and give the output that Jupyter would save."""
    outputs = []
    monkeypatch.setattr(
        "IPython.display.display",
        lambda data, metadata, raw: outputs.append(
            new_output("display_data", data, metadata=metadata or {})
        ),
    )
    check, hint = tasks("02_means")

    def run(source):
        exec(source, {"check": check, "hint": hint})
        return outputs[-1]

    return run


def test_every_outcome_is_a_card_and_needs_no_solutions(course, folder, run):
    shutil.rmtree(course.root)
    assert run("mean = ...; check('mean')").data["text/plain"].startswith("○ Not attempted")
    wrong = run("mean = 15; check('mean')").data["text/html"]
    assert "That is the sum." in wrong and 'href="./01_sums.ipynb"' in wrong
    assert '"mean", "middle"' in run("check('maen')").data["text/plain"]
    assert "Open the answer" in run("hint('middle')").data["text/plain"]
    (folder / "lessons/tasks/02_means/visible.json").write_text("{")
    assert "pca-course start" in run("check('mean')").data["text/plain"]


def test_a_notebook_taken_elsewhere_is_still_checked(course, folder, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(COURSE_VARIABLE, str(course.root))
    assert run("mean = 5; check('mean')").data["text/plain"].startswith("✓")


def test_an_upgrade_refreshes_the_keys(course, folder, run):
    declare(course, DECLARED.replace("right=5.0", "right=60.0"))
    fill(folder, course)
    assert run("mean = 60; check('mean')").data["text/plain"].startswith("✓")


def test_a_mistake_that_cannot_be_told_from_the_answer_is_not_built(course):
    with pytest.raises(QuestionError, match=r'02_means.py, question "mean"'):
        declare(course, DECLARED.replace("15.0", "5.0"))


def test_progress_counts_the_right_cards_even_in_a_renamed_lesson(course, folder, run):
    def status(*sources):
        cells = [new_code_cell(source, outputs=[run(source)]) for source in sources]
        nbformat.write(new_notebook(cells=cells), folder / "lessons" / "my means.ipynb")
        return measure(folder, course).standings[2].status

    (folder / "lessons" / "broken.ipynb").write_text("[")
    mean = "mean = 5; check('mean')"
    assert status() == "not started"
    assert status(mean, mean, "middle = 9; check('middle')") == "opened, 1 of 2 tasks right"
    assert status(mean, "middle = 4; check('middle')") == "done, 2 of 2 tasks right"


def test_the_site_drops_the_card_and_links_to_its_own_contents(folder, run):
    check = new_code_cell('check("mean")', outputs=[run('check("mean")')])
    link = nbformat.v4.new_markdown_cell("[Contents](../contents.ipynb)")
    adapt(check)
    adapt(link)
    assert (check.metadata.tags, link.source) == (["remove-cell"], "[Contents](../index.md)")
