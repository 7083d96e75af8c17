"""Judge what a learner types, from a table of questions and answers.

Under each question is a list of pairs: the verdict, and the code. A verdict is "right", the id of
a mistake, or words from the message; "right, but" is followed by words from a right answer's
message. The code is the body of the function, or sets the variables.
"""

from functools import cache
from pathlib import Path
from textwrap import indent

import nbformat
import numpy as np

from pcacourse.checking.collecting import collect
from pcacourse.checking.judging import judge
from pcacourse.checking.keys import read_visible
from pcacourse.course import Course

ROOT = Path(__file__).parents[1]


@cache
def keys_of(name):
    """Of an exercise, or of a lesson's tasks."""
    tasks = Course(ROOT).task_keys(name)
    return read_visible(tasks if tasks.is_dir() else ROOT / "exercises" / name).keys


def svd(X):
    return np.linalg.svd(X, full_matrices=False)


def largest_first(values, vectors):
    return values[::-1], vectors[:, ::-1]


def eigen(S, sort=largest_first):
    return sort(*np.linalg.eigh(S))


@cache
def namespace_of(earlier_cells):
    """What those cells define, with `svd` and `eigen` as shorthand."""
    namespace = {"svd": svd, "eigen": eigen}
    exec(earlier_cells, namespace)
    return namespace


def verdict(exercise, question, answer):
    """`answer` is the one value or function that is asked for, or a dict of variables."""
    key = keys_of(exercise)[question]
    namespace = answer if isinstance(answer, dict) else {question: answer}
    return judge(key, collect(key.request(), namespace))


def unquoted(exercise, quotations):
    """The quotations that the worked notebook's prose does not hold."""
    cells = nbformat.read(ROOT / "solutions" / exercise / f"{exercise}.ipynb", as_version=4).cells
    prose = " ".join(" ".join(c.source for c in cells if c.cell_type == "markdown").split())
    return [words for words in quotations if words not in prose]


def each_answer(table):
    return [(question, *answer) for question, answers in table.items() for answer in answers]


def assert_verdict(earlier, question, expected, code):
    exercise, signature = question.split(" ", 1)
    key = keys_of(exercise)[signature.partition("(")[0]]
    namespace = dict(earlier)
    exec(f"def {signature}:\n{indent(code, '    ')}" if key.is_function else code, namespace)
    verdict = judge(key, collect(key.request(), namespace))
    outcome, _, caveat = expected.partition(", but ")
    assert verdict.right == (outcome == "right"), verdict.text()
    words = caveat if verdict.right else expected
    assert words == verdict.mistake or words in verdict.message, verdict.text()
