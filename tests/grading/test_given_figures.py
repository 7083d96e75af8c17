"""A figure is shared only where leaving out its drawing cannot change a mark."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from pcacourse.grading.given_figures import draw_once, usable
from pcacourse.grading.sandbox.allowances import TimeLimits
from pcacourse.grading.sandbox.launcher import shared_launcher
from pcacourse.grading.sandbox.process import Sandbox
from small_course import graded

CELLS = {
    "setup": "import matplotlib.pyplot as plt, numpy as np\nx = np.arange(3.0)\n"
    "rng = np.random.default_rng(1)\nplt.rcParams['figure.figsize'] = 1, 1",
    "plain": "y = 2 * x\nfig, ax = plt.subplots()\nax.plot(y);",
    "changes_its_data": "plt.plot(x)\nx[0] = 9",
    "moves_a_generator": "plt.plot(rng.normal(size=3));",
    "moves_the_global_generator": "plt.plot(np.random.rand(3));",
    "writes_a_file": "plt.plot(x)\nnp.save('x', x)",
    "calls_the_notebooks_function": "def f():\n    return x\nplt.plot(f());",
}


@pytest.fixture(scope="module")
def figures():
    cells = [graded(new_code_cell(source), name) for name, source in CELLS.items()]
    return draw_once(
        new_notebook(cells=cells), Sandbox(shared_launcher(()), {}, TimeLimits(20, 60))
    )


def test_only_a_drawing_with_no_other_effect_is_shared(figures):
    assert list(figures) == ["plain"]


@pytest.mark.parametrize(
    ("code", "shared"),
    [
        ("print(y)", True),
        ("fig, ax = plt.subplots()\nax.plot(y)", True),
        ("def f(ax):\n    return ax", True),
        ("for ax in axes:\n    ax.plot(y)", True),
        ("ax.plot(y)", False),
        ("ax = ax.twinx()", False),
        ("def f():\n    return fig", False),
        ("if y:\n    ax = 1\nprint(ax)", False),
        ("del fig", False),
        ("%time ax.plot(y)", False),
    ],
)
def test_it_is_drawn_for_a_student_whose_code_needs_its_names(figures, code, shared):
    assert bool(usable(figures, [code])) == shared
