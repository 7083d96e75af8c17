"""An instructor's own small course, and ways to hand in to it and mark it."""

import csv
import json
import shutil
import zipfile
from contextlib import contextmanager
from io import BytesIO

import nbformat
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pcacourse.authoring.building import build
from pcacourse.cli import main
from pcacourse.course import Course, installed_course
from pcacourse.files import write_whole
from pcacourse.grading.demo import filled_in, model_answers
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.gradebook import open_gradebook, read_marks
from pcacourse.learner.contents import KERNEL
from pcacourse.notebooks.parsing import read_notebook
from small_course import graded

SYLLABUS = """
notebook = [
  { kind = "lesson", name = "01_means", title = "Means", minutes = 40, prerequisites = [] },
  { kind = "exercise", name = "apples", title = "Weighing apples", minutes = 9, prerequisites = []},
  { kind = "exercise", name = "figs", title = "Weighing figs", minutes = 9, prerequisites = [] },
]
"""
QUESTIONS = """
from pcacourse.checking.vocabulary import Function, Mistake, Value

BY_ROW = Mistake("by_row", "Each row was centred, and not each column.", "01_means")
COLUMNS = Mistake("columns", "That is the number of columns.", "01_means")
HINTS = ["Look at the table.", "Look again."]
QUESTIONS = [
    Function(
        "centre",
        right=lambda X: X - X.mean(axis=0),
        mistakes={BY_ROW: lambda X: X - X.mean(axis=1, keepdims=True)},
        inputs=lambda rng: rng.normal(size=(4, 3)),
        hints=HINTS,
    ),
    Function("total", right=sum, inputs=lambda rng: (rng.normal(size=5),), hints=HINTS),
    Value("count", right=3, mistakes={COLUMNS: 2}, hints=HINTS),
]
"""
SETUP = """import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from pcacourse import check, hint

X = np.arange(6.0).reshape(3, 2)"""
DOUBLE_TEST = """assert double(2) == 4
### BEGIN HIDDEN TESTS
assert double(31337) == 62674
### END HIDDEN TESTS"""
FULL_MARKS = {"centre": 3, "total": 2, "count": 1, "double": 2}
BY_ROW = "def centre(X):\n    return X - X.mean(axis=1, keepdims=True)"


def exercise(name):
    def answer(question, text, header=""):
        indent = "    " if header else ""
        lines = [indent + line for line in ("### BEGIN SOLUTION", text, "### END SOLUTION")]
        source = "\n".join([header, *lines]).strip()
        return graded(new_code_cell(source), f"{question}_answer", solution=True)

    def test(question, source=None):
        cell = new_code_cell(source or f'check("{question}")')
        return graded(cell, question, points=FULL_MARKS[question])

    why = new_markdown_cell("### BEGIN SOLUTION\nThey are ripe.\n### END SOLUTION")
    picture = new_code_cell("plt.figure(figsize=(1, 1)).figimage(X);")
    picture.metadata.tags = ["display-only"]
    cells = [
        new_markdown_cell(
            f"<!-- pca-course exercise: {name} -->\n# Weighing {name}\nIs $x^2$ big?"
        ),
        graded(new_code_cell(SETUP), "setup"),
        answer("centre", "return X - X.mean(axis=0)", "def centre(X):"),
        test("centre"),
        graded(picture, "picture"),
        answer("total", "return sum(values)", "def total(values):"),
        test("total"),
        answer("count", "count = len(X)"),
        test("count"),
        answer("double", "return 2 * x", "def double(x):"),
        test("double", DOUBLE_TEST),
        new_markdown_cell(f"Why {name}?"),
        graded(why, "why", solution=True, points=4),
        new_markdown_cell("Four points for ripeness.", metadata={"tags": ["rubric"]}),
    ]
    metadata = {"kernelspec": KERNEL, "pcacourse": {"exercise": name}}
    return new_notebook(cells=cells, metadata=metadata)


def make_course(root):
    course = Course(root)
    for name in ("apples", "figs"):
        write_whole(course.solution(name), nbformat.writes(exercise(name)).encode())
        (course.solutions / name / "questions.py").write_text(QUESTIONS)
    write_whole(root / "course" / "syllabus.toml", SYLLABUS.encode())
    shutil.copy(installed_course().nbgrader_config, course.nbgrader_config)
    build(root)
    return course


def solved(course, name="apples", *, first=(), last=(), **answers):
    """The solution, with other `answers` by question, and more cells near each end."""
    changes = {cell if cell == "why" else f"{cell}_answer": text for cell, text in answers.items()}
    blank = read_notebook(course.released(name))
    notebook = filled_in(blank, model_answers(course, name) | changes)
    notebook.cells[2:2] = map(new_code_cell, first)
    notebook.cells += map(new_code_cell, last)
    return notebook


def content(file):
    if isinstance(file, dict):
        file = json.dumps(file)
    return file.encode() if isinstance(file, str) else file


def hand_in(folder, files):
    for name, file in files.items():
        write_whole(folder / name, content(file))
    return folder


def zipped(files, when=None):
    """A name may come with its own time, as (name, time)."""
    with zipfile.ZipFile(data := BytesIO(), "w") as archive:
        for name, file in files.items():
            name, time = name if isinstance(name, tuple) else (name, when)
            archive.writestr(zipfile.ZipInfo(name, time) if time else name, content(file))
    return data.getvalue()


def download(folder, files, name="download.zip", when=None):
    return hand_in(folder, {name: zipped(files, when)}) / name


def worksheet(rows, maximum="12.00"):
    """Moodle's, from (number, name, email) for each made-up student."""
    lines = [
        'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
        '"Last modified (grade)","Feedback comments"',
        *(
            f'"Participant {number}","{name}",{email}@example.org,"Submitted -  - ",,"{maximum}",-,'
            for number, name, email in rows
        ),
    ]
    return "\n".join(lines) + "\n"


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run(*arguments):
    """A traceback fails the test."""
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


class MarkedClass:
    def __init__(self, course, root):
        self.course, self.root = course, root

    def arguments(self, submissions, *options):
        return ["grade", submissions, "--out", self.root, "--course", self.course.root, *options]

    def grade(self, submissions, *options):
        result = run(*self.arguments(submissions, *options))
        assert result.exit_code == 0, result.output
        self.summary = result.output
        return self

    def refusal(self, submissions, *options):
        result = run(*self.arguments(submissions, *options))
        assert result.exit_code == 1, result.output
        return result.output

    def doubt(self, submissions, *options):
        """`grade` stops, and the class is as it was."""
        before = snapshot(self.root)
        message = self.refusal(submissions, *options)
        assert "Nothing was changed" in message
        assert snapshot(self.root) == before
        return message

    def rows(self, exercise="apples"):
        rows = [row for row in table(self.root / "grades.csv") if row["exercise"] == exercise]
        assert len({row["student"] for row in rows}) == len(rows)
        return {row["student"]: row for row in rows}

    def marks(self, exercise="apples"):
        """Each student's score, or why they have none."""
        return {
            name: row["status"]
            if row["status"] in ("missing", "unreadable")
            else float(row["score"])
            for name, row in self.rows(exercise).items()
        }

    def id_of(self, name):
        return next(i for i, s in Classroom(self.root).students.items() if s.name == name)

    def file(self, stage, name, exercise="apples", suffix=".ipynb"):
        return Classroom(self.root).place(stage, self.id_of(name), exercise, suffix)

    def page(self, name, exercise="apples"):
        return self.file("feedback", name, exercise, ".html").read_text("utf-8")

    def notebook(self, name):
        return nbformat.read(self.file("autograded", name), as_version=4)

    def scores(self, name, exercise="apples"):
        """The automatic marks, by question."""
        with open_gradebook(self.root / "gradebook.db") as book:
            marks = read_marks(book)
        asked = marks.questions[exercise]
        given = marks.grades[self.id_of(name), exercise]
        return {cell: mark.auto_score for cell, mark in given.items() if asked[cell].automatic}

    @contextmanager
    def gradebook(self):
        with open_gradebook(self.root / "gradebook.db") as book:
            yield book
            book.db.commit()

    def mark_by_hand(self, name, cell, score, comment=None):
        """As Formgrader does it."""
        where = cell, "apples", "apples", self.id_of(name)
        with self.gradebook() as book:
            grade = book.find_grade(*where)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                book.find_comment(*where).manual_comment = comment
