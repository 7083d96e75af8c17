"""A small course of its own, so that these tests are quick and do not follow the real lessons."""

import shutil
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from pcacourse.authoring.building import build
from pcacourse.cli import main
from pcacourse.course import COURSE_VARIABLE, Course, installed_course
from pcacourse.learner.contents import KERNEL
from pcalib.widgets import quick_question
from small_course import graded
from tools.lab_server import private_jupyter

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501

SYLLABUS = """
notebook = [
  { kind = "lesson", name = "01_sums", title = "Sums", minutes = 40, prerequisites = [] },
  { kind = "exercise", name = "pears", title = "Pears", minutes = 50, prerequisites = [] },
  { kind = "lesson", name = "02_means", title = "Means", minutes = 30, prerequisites = [] },
  { kind = "exercise", name = "plums", title = "Plums", minutes = 60, prerequisites = [] },
]
path = [
  { title = "Brief", outcome = "Add.", notebooks = ["01_sums", "pears"] },
  { title = "Whole", outcome = "Add and divide." },
]
"""

QUESTIONS = """
from pcacourse.checking.vocabulary import Function, Mistake, Value

OFF_BY_ONE = Mistake("off_by_one", "The count is one short.", "01_sums")
QUESTIONS = [
    Function(
        "total", right=sum, inputs=lambda rng: (rng.normal(size=5),), hints=["Add.", "Use sum."]
    ),
    Value("count", right=3, mistakes={OFF_BY_ONE: 2}, hints=["Count.", "Use len."]),
]
"""


def exercise(name):
    def region(text, indent=""):
        return f"{indent}### BEGIN SOLUTION\n{indent}{text}\n{indent}### END SOLUTION"

    total = "def total(values):\n" + region("return sum(values)", "    ")
    cells = [
        new_markdown_cell(f"<!-- pca-course exercise: {name} -->\n# {name.title()}"),
        graded(new_code_cell(f"from pcacourse import check, hint\n{name} = [4, 5, 6]"), "setup"),
        graded(new_code_cell(total), "total_answer", solution=True),
        graded(new_code_cell('check("total")'), "total", points=3),
        new_markdown_cell("Order does not matter.", metadata={"tags": ["explanation"]}),
        graded(new_code_cell(region(f"count = len({name})")), "count_answer", solution=True),
        graded(new_code_cell('check("count")'), "count", points=2),
        graded(new_code_cell("assert count == 3"), "own_assert", points=1),
        new_markdown_cell(f"Why {name}?"),
        graded(new_markdown_cell(region("They are ripe.")), "why", solution=True, points=4),
        new_markdown_cell("Four points for ripeness.", metadata={"tags": ["rubric"]}),
    ]
    metadata = {"kernelspec": KERNEL, "pcacourse": {"exercise": name}}
    return new_notebook(cells=cells, metadata=metadata)


def lessons():
    question = quick_question("Is $1 + 1 = 2$?", {"Yes": "Count them.", "No": "Alas."}, right="A")
    sums = [
        new_markdown_cell("# Sums\n\n$$\\sum_i x_i$$\n\nSee [means](02_means.ipynb#The-Centroid)."),
        new_code_cell(
            "draw()",
            metadata={"alt": "One dot."},
            outputs=[new_output("display_data", {"image/png": DOT})],
        ),
        new_code_cell(
            'quick_question(right="A")',
            metadata={"jupyter": {"source_hidden": True}},
            outputs=[new_output("display_data", {"text/html": question._repr_html_()})],
        ),
        new_markdown_cell(
            "Try [pears](../exercises/pears/pears.ipynb) "
            "and [plums](../exercises/plums/plums.ipynb)."
        ),
    ]
    means = [new_markdown_cell("# Means"), new_markdown_cell("## The Centroid\n\nA barycentre.")]
    return {"01_sums": sums, "02_means": means}


def write(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


@pytest.fixture(scope="session")
def built_course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    for name, cells in lessons().items():
        notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        write(notebook, course.lessons / f"{name}.ipynb")
    for name in ("pears", "plums"):
        write(exercise(name), course.solution(name))
        (course.solutions / name / "questions.py").write_text(QUESTIONS)
    course.nbgrader_config.parent.mkdir()
    shutil.copy(installed_course().nbgrader_config, course.nbgrader_config)
    (course.root / "course" / "syllabus.toml").write_text(SYLLABUS)
    build(course.root)
    return course


@pytest.fixture
def course(built_course, tmp_path):
    return Course(Path(shutil.copytree(built_course.root, tmp_path / "our cöurse")))


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """No test may touch the user's notebooks or Jupyter's settings."""
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.setenv(COURSE_VARIABLE, "")
    for name, value in private_jupyter(tmp_path / "home").items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def command(course, own_home):
    """Run a subcommand on the small course. A traceback fails the test."""

    def run(*arguments):
        arguments = [*map(str, arguments), "--course", str(course.root)]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


@pytest.fixture
def edit():
    """Replace the sources of a saved notebook's cells, by id."""

    def replace(path, **sources):
        notebook = nbformat.read(path, as_version=4)
        cells = {cell.id: cell for cell in notebook.cells}
        for name, source in sources.items():
            cells[name].source = source
        nbformat.write(notebook, path)
        return path

    return replace
