"""Try a lesson's task as a learner would: blank, wrong and right."""

import ast
import pickle
from unittest import mock

import numpy as np
import pandas as pd

from pcacourse.checking.encoding import decode
from pcacourse.checking.keys import read_visible
from pcacourse.course import Course
from tools.refresh import ROOT


def try_task(task, lesson, namespace):
    """What is wrong with a task, run in a copy of the variables at its place in the lesson."""
    key = read_visible(Course(ROOT).task_keys(lesson)).keys[task.name]
    before = dict(namespace)
    # The task may reach a generator through one of the lesson's functions.
    watched = names_in(f"{task.blank.source}\n{task.answer}") & before.keys()
    watched |= {name for name, value in before.items() if isinstance(value, np.random.Generator)}
    held = {name: contents(before[name]) for name in watched}

    exec(task.blank.source, namespace)
    if not (said := card(task, namespace)).startswith("○"):
        yield f"the blank gets: {said}"
    if not (said := card(task, namespace | dict.fromkeys(key.variables, "?"))).startswith("✗"):
        yield f"nonsense gets: {said}"
    if not key.is_function:  # `build` has judged a function's mistakes, whose code is not stored.
        for mistake, answers in key.cases[0]["wrong"].items():
            wrong = decode(answers[0])
            given = wrong if len(key.variables) > 1 else {key.variables[0]: wrong}
            if key.mistake(mistake).message not in (said := card(task, namespace | given)):
                yield f"the mistake {mistake} gets: {said}"
    exec(task.answer, namespace)
    if not (said := card(task, namespace)).startswith("✓"):
        yield f"the answer in the box gets: {said}"

    for name, value in before.items():
        if namespace.get(name) is not value or (name in held and contents(value) != held[name]):
            yield f"it changes `{name}`, which is the lesson's: use another name, or a copy"


def card(task, namespace):
    with mock.patch("IPython.display.display") as display:
        exec(task.check.source, namespace)
    return display.call_args.args[0]["text/plain"]


def names_in(source):
    return {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}


def contents(value):
    if isinstance(value, pd.Series | pd.DataFrame):
        return pd.util.hash_pandas_object(value).tolist(), [list(axis) for axis in value.axes]
    if isinstance(value, np.ndarray | np.random.Generator):
        return pickle.dumps(value)
    return repr(value) if isinstance(value, list | dict | set) else None
