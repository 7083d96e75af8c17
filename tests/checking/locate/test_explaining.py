"""What `check` says of a learner's own code, in notebooks small enough to read here."""

import os
import subprocess
import sys
import threading
import time

import matplotlib.pyplot as plt
import numpy as np
import pytest

from pcacourse.checking.collecting import collect
from pcacourse.checking.judging import judge
from pcacourse.checking.loading import make_key
from pcacourse.checking.locate import troubles
from pcacourse.checking.locate.explaining import explain
from pcacourse.checking.locate.guarding import THREAD, Abandoned, Deadline
from pcacourse.checking.vocabulary import Function, Mistake, Value

DATA = np.array([[1.0, 7.0], [2.0, 3.5], [4.0, 9.0], [8.5, 2.0]])
SETUP = f"import numpy as np\ndata = np.array({DATA.tolist()})"
RIGHT = "def scale(X):\n    return (X - X.mean(axis=0)) / X.std(axis=0)"
WRONG = RIGHT.replace("std", "var")


def scale(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)


QUESTIONS = [
    Value("row", right=3, hints=["."]),
    Function(
        "scale",
        inputs=lambda rng: rng.normal(3, 2, size=(12, 3)),
        right=scale,
        by_hand=np.array([[1.0], [5.0]]),
        hints=["."],
    ),
    Value(
        "top",
        right=scale(DATA)[3, 0],
        mistakes={Mistake("percent", "A percentage."): 100 * scale(DATA)[3, 0]},
        hints=["."],
    ),
    Value("count", right=2, hints=["."]),
]
KEYS = {question.name: make_key(question) for question in QUESTIONS}


def checked(question, *cells, namespace=None):
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    for cell in (SETUP, *cells):
        exec(cell, namespace)
    verdict = judge(KEYS[question], collect(KEYS[question].request(), namespace))
    return explain(verdict, KEYS, [SETUP, *cells], namespace, Deadline(3, time.process_time))


@pytest.mark.parametrize(
    ("line", "trouble"),
    [
        ("Z = (X - m) / X.var(axis=0)", troubles.FUNCTION),
        ("Z = X - m / X.std(axis=0)", troubles.BRACKETS),
        ("Z = (X - m) / X.std(axis=1)", troubles.AXIS),
        ("Z = (X + m) / X.std(axis=0)", troubles.OPERATOR),
        ("Z = (X - m) / np.log(X.std(axis=0))", troubles.LOG),
        ("Z = (X - m) / data.std(axis=0)", troubles.VARIABLE),
    ],
)
def test_the_line_and_the_kind_of_trouble_are_given_but_not_the_mend(line, trouble):
    verdict = checked("scale", f"def scale(X):\n    m = X.mean(axis=0)\n    {line}\n    return Z")
    assert (verdict.status, verdict.lines) == ("located", line)
    assert trouble.advice in verdict.message
    assert "(X - m) / X.std(axis=0)" not in verdict.text()


def test_a_value_is_traced_into_an_earlier_cell():
    verdict = checked("top", RIGHT, "first = scale(data)[:, 1]", "top = first[3]")
    assert verdict.lines == "first = scale(data)[:, 1]"


def test_where_several_lines_could_be_mended_none_is_singled_out():
    two = checked("scale", "def scale(X):\n    Z = (X - X.mean(0)).T\n    return Z.T.T / X.std(0)")
    assert len(two.lines.splitlines()) == 2
    assert "either of these lines" in two.message
    three = checked("top", RIGHT, "Z = -scale(data)\nlast = -Z[3]\ntop = -last[0]")
    assert three.status == "wrong"


@pytest.mark.parametrize("code", ["count = 3", "big = data[:, 0] > 1.5\ncount = int(big.sum())"])
def test_a_count_that_a_nudge_would_put_right_gets_no_pointer(code):
    assert checked("count", code).status == "wrong"


def test_an_edit_that_passes_only_as_a_rounding_is_no_pointer():
    keys = {"share": make_key(Value("share", right=998.1 / 1000, hints=["."]))}
    cell = "sizes = [998.1, 1.9]\nshares = [size / sum(sizes) for size in sizes]\nshare = shares[1]"
    exec(cell, namespace := {"__name__": "__main__"})
    verdict = judge(keys["share"], collect(keys["share"].request(), namespace))
    verdict = explain(verdict, keys, [cell], namespace, Deadline(3, time.process_time))
    assert verdict.lines == "share = shares[1]"


def test_a_failing_input_is_small_enough_for_paper():
    detail = checked("scale", WRONG).detail
    assert "scale(np.array([[1.0], [5.0]]))" in detail
    assert "[[-1]\n [1]]" in detail
    assert "[[-0.5]\n [0.5]]" in detail


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([WRONG, "top = scale(data)[3, 0]"], "scale"),
        ([RIGHT, "row = 2", "top = scale(data)[row, 0]"], "row"),
    ],
)
def test_right_code_on_a_wrong_answer_follows_from_it(cells, cause):
    verdict = checked("top", *cells)
    assert (verdict.status, verdict.follows) == ("follows", cause)
    assert "Your code here is right" in verdict.message


def test_a_slip_of_its_own_is_not_put_down_to_an_earlier_answer():
    assert checked("top", WRONG, "top = 100 * scale(data)[3, 0]").mistake == "percent"
    assert checked("top", WRONG, "top = data[3, 0]").follows is None


def test_a_value_from_before_a_mend_is_said_to_be_out_of_date():
    verdict = checked("top", WRONG, "top = scale(data)[3, 0]", RIGHT)
    assert "before you last changed `scale`" in verdict.message


def test_nothing_of_the_learners_is_changed_printed_or_drawn(capsys):
    namespace = {"__name__": "__main__"}
    helper = "calls = []\ndef note():\n    calls.append(np.random.rand())\n    print('hello')"
    drawn = "import matplotlib.pyplot as plt\ndef draw():\n    return plt.figure().number * 0"
    cell = "data[0, 0] = 1\ntop = scale(data)[2, 0] + draw() + (note() or 0)"
    np.random.seed(0)  # noqa: NPY002
    figures = len(plt.get_fignums())
    verdict = checked("top", RIGHT, helper, drawn, cell, namespace=namespace)
    assert verdict.status == "located"
    assert len(namespace["calls"]) == 1
    assert namespace["top"] == scale(DATA)[2, 0]
    assert np.array_equal(namespace["data"], DATA)
    assert np.random.rand() == np.random.RandomState(0).rand(2)[1]  # noqa: NPY002
    assert capsys.readouterr().out == "hello\n"
    assert len(plt.get_fignums()) == figures + 1
    plt.close()


@pytest.mark.parametrize("writer", ["open(path, 'a').write('x')", "record(path)"])
def test_code_that_touches_a_file_is_not_run_again(tmp_path, writer):
    def record(path):
        with path.open("a") as file:
            return file.write("x")

    namespace = {"__name__": "__main__", "path": tmp_path / "log", "record": record}
    verdict = checked("top", RIGHT, f"top = scale(data)[2, 0] * {writer}", namespace=namespace)
    assert verdict.status == "wrong"
    assert (tmp_path / "log").read_text() == "x"


def test_an_endless_trial_is_stopped():
    """This rests on CPython's PyThreadState_SetAsyncExc."""

    def endless():
        while True:
            pass

    with pytest.raises(Abandoned):
        Deadline(0.05).run(endless)
    for thread in threading.enumerate():
        if thread.name == THREAD:
            thread.join(10)
            assert not thread.is_alive()


def test_lapacks_complaints_do_not_reach_the_notebook():
    code = """
import contextlib, numpy as np
from pcacourse.checking.locate.guarding import lapack_silenced
with lapack_silenced(), contextlib.suppress(np.linalg.LinAlgError):
    np.linalg.lstsq(np.full((3, 2), np.nan), np.ones(3))
print("after")
"""
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    ran = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, env=buffered, check=True
    )
    assert ran.stdout.split() == [b"after"]
