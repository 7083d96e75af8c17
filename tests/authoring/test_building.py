"""Building the students' copy, on a course of one small exercise."""

import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pcacourse.authoring.building import build, stale_files
from pcacourse.checking.cells import SOLUTIONS_VARIABLE
from pcacourse.checking.keys import QuestionError
from pcacourse.course import SYLLABUS, CourseError

ROOT = Path(__file__).parents[2]

QUESTIONS = """\
from pcacourse.checking.vocabulary import Function, Mistake, Value

from ..common import THIRD

SLIP = Mistake("slip", "You slipped.", "01_projection")
QUESTIONS = [
    Value("third", right=THIRD, mistakes={SLIP: 3}, hints=["Divide."]),
    Function(
        "double",
        inputs=lambda rng: rng.normal(size=3),
        right=lambda x: 2 * x,
        hints=["Multiply."],
    ),
]
"""
ANSWERS = {
    "third": "### BEGIN SOLUTION\nthird = 1 / 3\n### END SOLUTION",
    "double": "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION",
}


def graded(source, grade_id, test):
    role = {"grade": test, "locked": test, "solution": not test, "grade_id": grade_id}
    role |= {"schema_version": 3, "task": False} | ({"points": 1} if test else {})
    tags = ["raises-exception"] if test else []
    return new_code_cell(source, id=grade_id, metadata={"nbgrader": role, "tags": tags})


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "my côurse"
    source = root / "solutions" / "tiny"
    source.mkdir(parents=True)
    (root / "course").mkdir()
    shutil.copy(ROOT / "course" / "nbgrader_config.py", root / "course")
    shutil.copy(ROOT / SYLLABUS, root / "course")
    (root / "solutions" / "common.py").write_text("THIRD = 1 / 3\n")
    (source / "questions.py").write_text(QUESTIONS)
    (source / "table.csv").write_text("x\n1\n")
    cells = [new_markdown_cell("<!-- pca-course exercise: tiny -->\n# Tiny")]
    for name, answer in ANSWERS.items():
        cells += [graded(answer, f"{name}_answer", False), graded(f'check("{name}")', name, True)]
    cells.append(new_markdown_cell("The secret.", metadata={"tags": ["explanation"]}))
    notebook = new_notebook(cells=cells, metadata={"pcacourse": {"exercise": "tiny"}})
    nbformat.write(notebook, source / "tiny.ipynb")
    return root


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_the_copy_has_blanks_and_rebuilds_byte_for_byte(root):
    assert len(stale_files(root)) == 4
    assert not (root / "exercises").exists()
    first = {path: path.read_bytes() for path in build(root)}
    released = root / "exercises" / "tiny"
    assert sorted(p.name for p in released.iterdir()) == ["table.csv", "tiny.ipynb", "visible.json"]
    assert [cell.source for cell in nbformat.read(released / "tiny.ipynb", 4).cells[1:]] == [
        "# YOUR CODE HERE\nthird = ...",
        'check("third")',
        "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()",
        'check("double")',
    ]
    assert build(root) == []
    for path in first:
        path.unlink()
    assert {path: path.read_bytes() for path in build(root)} == first
    assert SOLUTIONS_VARIABLE not in os.environ
    assert {p.name for p in (root / "course").iterdir()} == {"nbgrader_config.py", SYLLABUS.name}


def test_last_digits_may_differ_but_an_answer_may_not(root):
    build(root)
    edit(root / "solutions" / "common.py", "1 / 3", "1 / 3 + 1e-8")
    assert stale_files(root) == []
    edit(root / "solutions" / "common.py", "1e-8", "0.0001")
    assert [path.name for path in stale_files(root)] == ["visible.json", "visible.json"]
    build(root)
    visible = json.loads((root / "exercises" / "tiny" / "visible.json").read_text())
    assert visible["questions"][0]["cases"][0]["right"] == [0.333433333]


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("questions.py", "right=THIRD", "right=FOURTH", 'line 7.*question "third".*NameError'),
        ("questions.py", 'hints=["Multiply."],', "", "question \"double\".*'hints'"),
        ("questions.py", "2 * x", "x[7]", 'line 11, question "double": IndexError'),
        ("questions.py", "2 * x", "x.sum", 'question "double".*must be data'),
        ("questions.py", "2 * x", "2", 'question "double".*vary the inputs'),
        ("questions.py", "SLIP: 3", "SLIP: 0.333", 'question "third".*gives a right answer'),
        ("questions.py", '"double"', '"third"', "same name"),
        ("questions.py", '"double"', '"twice it"', "Python variable"),
        ("questions.py", '["Divide."]', '"Divide."', "hints must be a list"),
        ("questions.py", "right=THIRD", 'signs="each", right=THIRD', "signs must be"),
        ("questions.py", "right=THIRD", 'signs={"V": "rows"}, right=THIRD', "names a part"),
        ("questions.py", "2 * x", "(x, x)", "as a dict"),
        ("questions.py", "2 * x", '{"x": x}', "two or more parts"),
        ("questions.py", "QUESTIONS = [", "QUESTIONS = [[", "SyntaxError.*line 6"),
        ("questions.py", "QUESTIONS =", "ASKED =", "must set QUESTIONS"),
        ("questions.py", "SLIP: 3", '"You slipped.": 3', 'question "third".*must be a Mistake'),
        ("questions.py", "lambda x: 2 * x", "2", 'question "double".*must be functions'),
        ("questions.py", "01_projection", "01", '"01" is not the name of a lesson'),
        ("tiny.ipynb", '"explanation"', '"Explanations"', "cell 6: give it the tag explanation"),
        ("tiny.ipynb", "third_answer", "thirds", 'question "third" needs an answer cell'),
        ("tiny.ipynb", 'check(\\"third\\")', "pass", "must hold check"),
        ("tiny.ipynb", "raises-exception", "other", "needs the tag"),
        ("tiny.ipynb", "exercise: tiny", "exercise: wine", "first cell"),
        ("tiny.ipynb", '"exercise": "tiny"', '"exercise": "wine"', "metadata"),
        ("tiny.ipynb", "### END SOLUTION", "", "no end solution statement"),
        ("tiny.ipynb", '"cells"', "cells", "cannot be read"),
    ],
)
def test_a_fault_names_its_file_and_changes_nothing(root, file, old, new, said):
    edit(root / "solutions" / "tiny" / file, old, new)
    with pytest.raises(QuestionError, match=f"{file}.*{said}"):
        build(root)
    assert not list(root.rglob("visible.json"))


def test_a_rubric_without_its_tag_is_not_released(root):
    notebook = root / "solutions" / "tiny" / "tiny.ipynb"
    edit(notebook, '"explanation"', "")
    edit(notebook, "The secret.", r"**Rubric**\nOne point for a third.")
    with pytest.raises(QuestionError, match="cell 6: give it the tag rubric"):
        build(root)


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("exercises/tiny/tiny-Copy1.ipynb", "Nothing in solutions/ builds .*tiny-Copy1.ipynb"),
        ("exercises/tiny/old/table.csv", "Nothing in solutions/ builds .*table.csv"),
        ("exercises/removed/visible.json", "Nothing in solutions/ builds .*removed"),
        ("solutions/tiny/questions.py~", "questions.py~ would be released"),
        ("solutions/tiny/questions-Copy1.py", "Copy1.py would be released"),
    ],
)
def test_a_file_that_students_should_not_get_is_named_and_kept(root, file, said):
    (root / file).parent.mkdir(parents=True, exist_ok=True)
    (root / file).write_text("Mine.")
    for step in (stale_files, build):
        with pytest.raises(CourseError, match=said):
            step(root)
    assert (root / file).read_text() == "Mine."


def test_caches_and_hidden_files_are_not_surplus(root):
    for file in ("__pycache__/a.pyc", "tiny/.ipynb_checkpoints/a.ipynb", "removed/.DS_Store"):
        (root / "exercises" / file).parent.mkdir(parents=True)
        (root / "exercises" / file).touch()
    assert len(build(root)) == 4
