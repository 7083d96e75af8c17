"""Work like the solution's or a classmate's is put before the instructor, and nobody else."""

import pytest

from made_up_class import MarkedClass, hand_in
from pcacourse.course import installed_course
from pcacourse.grading.demo import filled_in, model_answers
from pcacourse.notebooks.parsing import read_notebook
from tools.benchmarks.copies import WORK, Class, copies_of


def test_in_a_large_class_honest_work_is_left_alone_and_renamed_copies_are_found():
    honest = Class("protein", WORK["honest"]["protein"])
    assert len(honest.works) == 180 and honest.flagged() < 0.02 * 180
    assert [honest.finds(copy) for copy in copies_of("protein", "lazy", True)] == [True] * 10


@pytest.mark.parametrize("exercise", ["wine", "turtles", "eurojob", "foundations"])
def test_in_a_small_class_respelt_and_reordered_copies_are_found(exercise):
    honest = Class(exercise, WORK["honest"][exercise])
    found = [honest.finds(copy) for copy in copies_of(exercise, "middling", False)]
    assert len(found) >= 3 and all(found)
    # One student of turtles wrote, unaided, almost exactly the worked solution.
    assert honest.flagged() == (exercise == "turtles")


def test_the_solution_is_known_with_a_few_answers_left_out():
    answers = list(model_answers(installed_course(), "wine").items())
    assert Class("wine", [dict(answers[:-4])]).flagged() == 1
    assert Class("wine", [dict(answers[:4])]).flagged() == 0


def test_a_match_is_a_note_and_a_page_but_never_feedback(tmp_path):
    course, honest = installed_course(), WORK["honest"]["wine"]
    copy = next(copy for copy in WORK["disguised"] if copy["exercise"] == "wine")
    other = honest[copy["of"] + 1]
    public = {name: f"# Mine\n{text}" for name, text in model_answers(course, "wine").items()}
    answers = {"ann": honest[copy["of"]], "<b>bo": copy["answers"], "cy": other, "di": public}
    blank = read_notebook(course.released("wine"))
    files = {f"{name}/wine.ipynb": filled_in(blank, theirs) for name, theirs in answers.items()}
    marked = MarkedClass(course, tmp_path / "class").grade(hand_in(tmp_path / "in", files))

    notes = {name: row["note"] for name, row in marked.rows("wine").items()}
    assert "Its code is much like <b>bo's." in notes["ann"]
    assert "much like ann's" in notes["<b>bo"]
    assert "much like" not in notes["cy"]
    assert "much like the solution's" in notes["di"]
    assert marked.rows("wine")["di"]["auto_score"] == "27"
    assert not any("much like" in marked.page(name, "wine") for name in answers)
    (page,) = marked.root.glob("matches/wine-ann-*.html")
    assert page.name in (marked.root / "report.html").read_text("utf-8")
    assert "&lt;b&gt;bo" in page.read_text("utf-8")
