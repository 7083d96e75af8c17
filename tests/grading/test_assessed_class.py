"""A made-up class hands in an assessed exercise."""

import os
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from made_up_class import MarkedClass, hand_in
from new_exercises import assessed_course, run
from pcacourse.grading.demo import filled_in, model_answers
from pcacourse.grading.intake.id_line import typed_id
from pcacourse.grading.reports.publishing import current_rows
from pcacourse.grading.review.rubrics import Rubrics
from pcacourse.grading.review.written import for_the_page, written_questions
from pcacourse.grading.store.classroom import Classroom, HandIn, Student
from pcacourse.grading.typed_ids import doubts_about
from pcacourse.notebooks.parsing import read_notebook
from tools.lab_server import private_jupyter

SHEET = """\
Last Name,First Name,Username,Student ID,exam [Total Pts: 32 Score] |1
Ash,Ann,ann,1001,
Birch,Bo,bo,1002,
Cedar,Cy,cy,1003,
Damson,Di,di,1004,
Elm,Ed,ed,1005,
"""
NO_ID = {"student_id": 'STUDENT_ID = ""'}
BORROWED = """
def principal_axes(table):
    pca = fit(table, scale=False)
    return pca.variances.to_numpy(), pca.loadings.to_numpy()
"""


def as_student(course, student_id):
    return run(course.solution("exam"), {}, student_id=f"STUDENT_ID = {student_id!r}")[1]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    course, folder = assessed_course(tmp_path_factory.getbasetemp()), tmp_path_factory.mktemp("x")
    blank, right = read_notebook(course.released("exam")), model_answers(course, "exam")
    anns = as_student(course, "1001")["first_two"].round(4).tolist()
    work = {
        "ann": {"student_id": 'STUDENT_ID = "1001"'},
        "bo": {
            "student_id": "STUDENT_ID = 1002",
            "first_two_answer": f"{right['first_two_answer']}\nfirst_two = {anns}",
            "principal_axes_answer": BORROWED,
        },
        "cy": {"student_id": 'STUDENT_ID = "1001"'},
        "di": NO_ID,
        "ed": {"student_id": 'STUDENT_ID = " ED"  # my login'},
    }
    files = {
        f"exam_{login}_attempt_2026-03-01-09-30-00_exam.ipynb": filled_in(blank, right | answers)
        for login, answers in work.items()
    }
    (folder / "sheet.csv").write_text(SHEET)
    download = hand_in(folder / "download", files)
    return MarkedClass(course, folder / "class").grade(download, "--sheet", folder / "sheet.csv")


def test_each_student_is_marked_on_their_own_rows(marked):
    rows = marked.rows("exam")
    scores = {name: float(row["auto_score"]) for name, row in rows.items()}
    assert scores == {"ann": 26, "bo": 26 - 1 - 4, "cy": 26, "di": 26 - 7, "ed": 26}
    assert "comes from a ready-made PCA" in marked.page("bo", "exam")


def test_a_doubtful_id_is_put_before_the_instructor_and_no_classmate(marked):
    rows = marked.rows("exam")
    doubts = {
        "ann": "The ID 1001 was also used by cy.",
        "cy": "The ID 1001 was also used by ann. Typed the ID 1001, but is listed as 1003.",
        "di": "No ID could be read",
    }
    assert {name for name, row in rows.items() if "ID" in row["note"]} == set(doubts)
    for name, words in doubts.items():
        assert rows[name]["note"].startswith(words)
        assert f"{name} (exam): {words}" in marked.summary
    assert not any("also used" in marked.page(name, "exam") for name in ("ann", "cy"))


def test_mending_an_id_leaves_the_work_as_late_as_it_was(marked, tmp_path):
    course = marked.course
    blank, right = read_notebook(course.released("exam")), model_answers(course, "exam")
    sent = {"exam_di_attempt_2026-03-01-09-30-00_exam.ipynb": filled_in(blank, right | NO_ID)}
    download = hand_in(tmp_path / "download", sent)
    late = MarkedClass(course, tmp_path / "class").grade(download)
    policy = "[late]\npercent_per_day = 25\n[exercises.exam]\ndue = 2026-03-01T00:00:00"
    (late.root / "policy.toml").write_text(policy)

    mended = right | {"student_id": 'STUDENT_ID = "di"'}
    file = hand_in(tmp_path, {"di.ipynb": filled_in(blank, mended)}) / "di.ipynb"
    for arguments in ([file, "--student", "di"], [file, "--student", "di"], [download]):
        assert float(late.grade(*arguments).rows("exam")["di"]["score"]) == 26 - 8
        assert "Perhaps late" not in late.summary

    hand_in(tmp_path, {"di.ipynb": filled_in(blank, mended | {"conclusion": "Second thoughts."})})
    assert "Perhaps late" in late.grade(file, "--student", "di").summary


def test_a_marker_sees_each_students_own_results(marked):
    classroom = Classroom(marked.root)
    question = written_questions(classroom, current_rows(classroom), Rubrics("secret", {}))[0]
    answers = for_the_page(classroom, question, list(question.answers), named=True)["answers"]
    for name, student_id in [("ann", "1001"), ("bo", "1002")]:
        share = as_student(marked.course, student_id)["first_two"][0] / 13
        shown = next(answer["results"] for answer in answers if name in answer["who"])
        assert f"Standardised, PC1 holds {share:.1%}" in shown


def test_stock_nbgrader_gives_the_same_marks(marked, tmp_path):
    names = ["bo", "di"]
    ours = [marked.scores(name, "exam") for name in names]
    for name in names:
        with marked.gradebook() as book:
            for grade in book.find_submission_notebook("exam", "exam", marked.id_of(name)).grades:
                grade.auto_score = None
        arguments = ["autograde", "exam", "--force", "--student", marked.id_of(name)]
        done = subprocess.run(
            [sys.executable, "-m", "nbgrader", *arguments],
            cwd=marked.root,
            env=os.environ | private_jupyter(tmp_path),
            capture_output=True,
        )
        assert done.returncode == 0, done.stderr.decode()
    assert [marked.scores(name, "exam") for name in names] == ours


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["%time x = 1\nSTUDENT_ID='Ab 1'"], "ab1"),
        (['STUDENT_ID = "a"', 'STUDENT_ID = "b"', 'STUDENT_ID = ""'], "b"),
        (['# STUDENT_ID = "a"', "STUDENT_ID = input()", "STUDENT_ID = ...", "STUDENT_ID == 1"], ""),
    ],
)
def test_the_id_is_the_last_one_typed(sources, expected):
    assert typed_id(new_notebook(cells=list(map(new_code_cell, sources)))) == expected


def doubted(tmp_path, typed, groups=()):
    """Those in doubt, in a class that is known only by its email addresses."""
    classroom = Classroom(tmp_path)
    for name in typed:
        hand_ins = {"exam": HandIn(group="team" if name in groups else "")}
        classroom.students[name] = Student(name, [f"email:{name}@example.org"], hand_ins=hand_ins)
    return {name for name, doubts in doubts_about(classroom, "exam", typed).items() if doubts}


def test_an_address_counts_as_the_id_only_if_the_class_takes_it_so(tmp_path):
    assert doubted(tmp_path, {"ann": "1", "bo": "2", "cy": "3"}) == set()
    assert doubted(tmp_path, {"ann": "1", "bo": "2", "cy": "bo"}) == {"cy"}
    assert doubted(tmp_path, {"ann": "ann", "bo": "bo@example.org", "cy": "3"}) == {"cy"}


def test_a_group_may_share_one_members_id(tmp_path):
    assert doubted(tmp_path, {"ann": "bo", "bo": "bo", "cy": "cy"}, ["ann", "bo"]) == set()
