"""An assessed exercise: each student's own rows, and no answer in what they are given."""

import json
import re

import numpy as np
import pytest
from nbformat.v4 import new_notebook

from new_exercises import DATASETS, assessed_course, cells_of, empty_course, run, statuses
from pcacourse import check, own_rows
from pcacourse.authoring.auditing import faults
from pcacourse.authoring.handout import make_handout
from pcacourse.authoring.new import source_files
from pcacourse.authoring.new_table import prepare
from pcacourse.checking.cells import NotRight
from pcacourse.checking.drawing import draws
from pcacourse.checking.keys import read_visible
from pcacourse.checking.loading import load_questions
from pcacourse.learner.own_marks import mark_file
from pcacourse.notebooks.parsing import parse_notebook, read_notebook
from pcacourse.notebooks.repair import recognise
from pcalib import fit, load


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return assessed_course(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def declared(course):
    return load_questions(course.solutions / "exam")


def worked(course, keys, student_id, **sources):
    return run(course.solution("exam"), keys, student_id=f"STUDENT_ID = {student_id!r}", **sources)


def test_a_draw_is_fixed_for_ever_whatever_the_case_or_spaces():
    def first(student_id):
        return own_rows(load("wine"), student_id, size=40, salt="exam").index[:8].tolist()

    assert first("ab12") == first(" AB 12\u200b") == [5, 15, 17, 20, 22, 23, 28, 39]
    assert first(1234) == first("1234") != first("1235")


def test_an_unfair_draw_is_passed_over():
    table = load("protein").assign(rare=[1] + [0] * 24)
    whole = fit(table, scale=True).loadings["PC1"]
    ids = [f"s{number}" for number in range(20)]
    assert any(next(draws(table, one, 16, "x"))["rare"].sum() == 0 for one in ids)
    for one in ids:
        pca = fit(own_rows(table, one, size=16, salt="x"), scale=True)
        assert pca.variances["PC1"] >= 1.15 * pca.variances["PC2"]
        assert abs(pca.loadings["PC1"] @ whole) >= 0.9


@pytest.mark.parametrize("student_id", ["s1", "Zoë 77"])
def test_own_work_is_right_and_a_classmates_numbers_are_wrong(course, declared, student_id):
    keys = declared.keys_for(student_id.casefold().replace(" ", ""))
    assert set(statuses(worked(course, keys, student_id)[0]).values()) == {"right"}
    personal = [key for key in keys.values() if key.is_personal]
    assert [fault for key in personal for fault in faults(key)] == []
    verdicts = worked(course, keys, "someone else")[0]
    assert [name for name in verdicts if not verdicts[name].right] == [k.name for k in personal]


def test_a_number_must_have_enough_figures_to_be_ones_own(course, declared):
    keys = declared.keys_for("s1")
    right = worked(course, keys, "s1")[1]["first_two"]
    for shown in (keys, read_visible(course.exercises / "exam").keys):
        for decimals, passes in [(1, False), (2, False), (4, True)]:
            typed = "X = standardise(rows, rows); variances, V = principal_axes(X)\n"
            typed += f"first_two = {np.round(right, decimals).tolist()}"
            assert (
                worked(course, shown, "s1", first_two_answer=typed)[0]["first_two"].right is passes
            )


def test_check_tells_only_the_form_of_a_value_or_a_choice(course, monkeypatch):
    monkeypatch.chdir(course.exercises / "exam")

    def said(question, **variables):
        try:
            exec(f"check({question!r})", {"check": check, "STUDENT_ID": "s1"} | variables)
        except NotRight as refusal:
            return str(refusal)
        return "passes"

    assert said("first_two", first_two=[9.87654, 0.12345]) == "passes"
    assert "should be 2 numbers" in said("first_two", first_two=9.87654)
    assert "NaN" in said("first_two", first_two=[np.nan, 1])
    assert "one name" in said("pc1_leader", leader=3, leader_r=0.12345)
    assert "one whole number" in said("how_many", needed=2.5, held=0.12345)
    assert "no ID" in said("first_two", first_two=[9.87654, 0.12345], STUDENT_ID="")
    assert {said("new_unit", new_unit=letter) for letter in "abcd"} == {"passes"}
    assert "Choose one" in said("new_unit", new_unit="a, b")
    assert "percentage" in said("share_held", share_held=lambda v, k: 100 * v[:k].sum() / v.sum())


def test_marking_ones_own_notebook_claims_no_points_for_a_form(course):
    marks = mark_file(course.solution("exam"), course, 20)
    assert (marks.score, marks.max_score) == (17, 17)
    assert "That leaves out the 9" in str(marks)


def test_a_handout_holds_no_answer_no_seed_and_no_template(course, declared, tmp_path):
    make_handout(course, tmp_path)
    cells = {cell.id: cell.source for cell in cells_of(tmp_path / "exercises/exam/exam.ipynb")}
    assert cells["student_id"] == 'STUDENT_ID = ""'
    everything = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    for secret in [str(declared.assessed.seed), "table - reference.mean()", "def questions_on"]:
        assert secret.encode() not in everything
    for question in json.loads((tmp_path / "exercises/exam/visible.json").read_bytes())[
        "questions"
    ]:
        if question["cases"][0]["arguments"] is None:
            assert not (question["mistakes"] or question["remark"])
            assert not re.search(r"[1-9]", json.dumps(question["cases"]))
            assert question["cases"][0]["right"] == []


def test_a_resit_on_the_same_table_is_told_from_the_first_sitting(course):
    files = source_files("resit", "Exam", prepare(DATASETS / "wine.csv"), course, assessed=True)
    first = read_notebook(course.solution("exam"))
    both = {"exam": first, "resit": parse_notebook(files["resit.ipynb"].encode())}
    for name, notebook in both.items():
        bare = new_notebook(cells=notebook.cells[1:])
        assert recognise(bare, both) == name


def test_the_seed_changes_the_unseen_inputs_alone(course, declared, tmp_path):
    other = empty_course(tmp_path / "other")
    source = (course.solutions / "exam/questions.py").read_text("utf-8")
    (folder := other.solutions / "exam").mkdir()
    (folder / "questions.py").write_text(source.replace(str(declared.assessed.seed), "1"), "utf-8")
    (folder / "table.csv").write_bytes((course.solutions / "exam/table.csv").read_bytes())
    cases = [one.keys["standardise"].cases for one in (declared, load_questions(folder))]
    assert [a == b for a, b in zip(*cases, strict=True)] == [c["visible"] for c in cases[0]]
