"""The course's own exercises, through `demo-class` and `grade`."""

import pytest

from made_up_class import MarkedClass, run
from pcacourse.course import installed_course

COURSE = installed_course()
COPIED = "Its code is much like the solution's."


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    assert run("demo-class", folder / "in", "--students", 2).exit_code == 0
    return MarkedClass(COURSE, folder / "class").grade(folder / "in")


@pytest.mark.parametrize("exercise", [entry.name for entry in COURSE.entries("exercise")])
def test_the_solution_earns_everything(demo, exercise):
    first = demo.rows(exercise)["Student 001"]
    assert (first["auto_score"], first["note"]) == (first["auto_max"], COPIED)
    assert "<img" in demo.page("Student 001", exercise)


def test_the_other_students_make_named_mistakes(demo):
    assert "The commonest mistakes" in (demo.root / "report.html").read_text("utf-8")


def test_an_instructors_own_exercise_is_covered_too(course, marked, tmp_path):
    arguments = ["demo-class", tmp_path / "in", "--exercise", "figs", "--course", course.root]
    assert run(*arguments, "--students", 12).exit_code == 0
    rows = marked.grade(tmp_path / "in").rows("figs")
    assert [row["status"] == "unreadable" for row in rows.values()] == [False] * 11 + [True]
    assert "That is the number of columns." in (marked.root / "report.html").read_text("utf-8")
    assert "already holds other files" in run(*arguments).output
