"""`build` lets a cell be left out of marking only if nothing can depend on it."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from small_course import graded


@pytest.fixture
def build_with(course, command):
    def build(source, given="pass", **role):
        notebook = nbformat.read(course.solution("pears"), 4)
        picture = graded(new_code_cell(source), "picture", **role)
        picture.metadata.tags = ["display-only"]
        notebook.cells[2:2] = [graded(new_code_cell(given), "given"), picture]
        nbformat.write(notebook, course.solution("pears"))
        return command("build", "pears")

    return build


def test_the_tag_reaches_the_students_copy(build_with, course):
    assert build_with("print([2 * x for x in pears])\nmax(pears, key=lambda x: -x)").exit_code == 0
    released = nbformat.read(course.released("pears"), 4)
    assert released.cells[3].metadata.tags == ["display-only"]


@pytest.mark.parametrize(
    "line",
    [
        "x = 1",
        "pears[0] += 1",
        "del pears",
        "import os",
        "for x in pears: print(x)",
        "print([y := x for x in pears])",
        "%time x = 1",
    ],
)
def test_a_cell_that_binds_is_refused(build_with, line):
    result = build_with(f"print(pears)\n{line}")
    assert result.exit_code == 1
    assert f"cell 4 is tagged display-only, but `{line}`" in result.output


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("pears.sort(reverse=True)", "changes `pears`"),
        ("print(rng.normal())", "changes `rng`"),
        ("print(count)", "fails in the blank notebook: NameError"),
    ],
)
def test_a_call_that_changes_a_value_or_needs_an_answer_is_refused(build_with, source, fault):
    result = build_with(source, given="import numpy as np\nrng = np.random.default_rng(0)")
    assert result.exit_code == 1
    assert f'"picture" is tagged display-only, but {fault}' in result.output


def test_only_a_given_cell_can_have_the_tag(build_with):
    assert "must be a read-only code cell" in build_with("print(1)", points=1).output
