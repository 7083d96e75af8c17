"""What must hold for every question of every exercise. A new exercise needs no code here."""

import contextlib
import json
import re
import runpy
import tomllib
from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

from pcacourse.authoring.auditing import as_collected, faults
from pcacourse.authoring.building import exercise_names
from pcacourse.checking.collecting import collect
from pcacourse.checking.encoding import decode, encode
from pcacourse.checking.judging import judge
from pcacourse.checking.keys import read_visible
from pcacourse.checking.loading import load_keys
from pcacourse.checking.releasing import INSTRUCTOR_TAGS

ROOT = Path(__file__).parents[2]
SYLLABUS = [
    entry["name"]
    for entry in tomllib.loads((ROOT / "course/syllabus.toml").read_text("utf-8"))["notebook"]
]

pytestmark = [
    pytest.mark.parametrize("exercise", exercise_names(ROOT)),
    pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive"),
]


@cache
def keys_of(exercise):
    return load_keys(ROOT / "solutions" / exercise)


@cache
def cells_of(folder, exercise):
    return nbformat.read(ROOT / folder / exercise / f"{exercise}.ipynb", as_version=4).cells


def role(cell):
    return cell.metadata.get("nbgrader", {})


def is_written(cell):
    return role(cell).get("grade") and role(cell).get("solution")


def tags(cell):
    return set(cell.metadata.get("tags", []))


def collected_from(key, namespace):
    return json.loads(json.dumps(collect(key.request(), namespace)))


def run(folder, exercise, keys):
    """Each question's verdict. Any error outside a check fails the test, as it stops Run All."""
    namespace, verdicts = {}, {}
    with plt.rc_context(), contextlib.chdir(ROOT / folder / exercise):
        for cell in cells_of(folder, exercise):
            if key := keys.get(role(cell).get("grade_id")):
                verdicts[key.name] = judge(key, collected_from(key, namespace))
            elif cell.cell_type == "code":
                exec(cell.source, namespace)
                plt.close("all")
    assert list(verdicts) == list(keys), "questions.py and the notebook ask in the same order"
    return verdicts


def not_right(verdicts):
    return [verdict.text() for verdict in verdicts if not verdict.right]


def test_the_blank_is_not_attempted(exercise):
    verdicts = run("exercises", exercise, read_visible(ROOT / "exercises" / exercise).keys)
    assert [v.text() for v in verdicts.values() if v.status != "not_attempted"] == []


def test_the_solution_earns_everything(exercise):
    assert not_right(run("solutions", exercise, keys_of(exercise)).values()) == []


def test_a_second_solution_earns_everything_from_the_visible_file_too(exercise):
    namespace = runpy.run_path(ROOT / "tests" / "second_solutions" / f"{exercise}.py")
    visible = read_visible(ROOT / "exercises" / exercise).keys
    keys = [*keys_of(exercise).values(), *visible.values()]
    assert not_right(judge(key, collected_from(key, namespace)) for key in keys) == []


def test_each_mistake_is_named_and_a_remembered_answer_fails(exercise):
    found = [(key.name, fault) for key in keys_of(exercise).values() for fault in faults(key)]
    assert found == []


def flipped(value, rule):
    """The first component turned round."""
    if rule is None:
        return value
    if np.ndim(value) < (1 if rule == "rows" else 2):
        return np.negative(value)
    signs = np.ones(np.shape(value))
    (signs if rule == "rows" else signs.T)[0] = -1
    return value * signs


def is_table(value):
    return isinstance(value, np.ndarray | pd.Series | pd.DataFrame) and value.ndim in (1, 2)


def with_labels(value, _):
    if isinstance(value, np.ndarray) and is_table(value):
        return pd.Series(value) if value.ndim == 1 else pd.DataFrame(value)
    return value


def rows_reversed(value, _):
    if isinstance(value, pd.Series | pd.DataFrame) and value.index.is_unique:
        return value.iloc[::-1]
    return sorted(value, reverse=True) if isinstance(value, set) else value


def rounded(value, _):
    values = np.asarray(value)
    if values.dtype.kind != "f" or not np.nanmax(abs(values), initial=0) > 0:
        return value
    return np.round(value, max(0, 2 - int(np.floor(np.log10(np.nanmax(abs(values)))))))


FORMS = {
    "list": lambda value, _: np.asarray(value).tolist() if is_table(value) else value,
    "array": lambda value, _: np.asarray(value) if is_table(value) else value,
    "labelled": with_labels,
    "rows reversed": rows_reversed,
    "flipped": flipped,
    "three figures": rounded,
}


def in_form(form, key, encoded):
    answer = decode(encoded)
    if not isinstance(answer, dict):
        return encode(form(answer, key.signs))
    signs = key.signs if isinstance(key.signs, dict) else dict.fromkeys(answer, key.signs)
    return encode(tuple(form(part, signs.get(name)) for name, part in answer.items()))


def test_each_equivalent_form_passes(exercise):
    refused = []
    for key in keys_of(exercise).values():
        key = key.visible()
        if key.cases[0]["must"]:
            continue
        for name, form in FORMS.items():
            if name in ("list", "array") and "labelled" in key.cases[0]:
                continue
            answers = [in_form(form, key, case["right"][-1]) for case in key.cases]
            refused += [(name, text) for text in not_right([judge(key, as_collected(answers))])]
    assert refused == []


def test_hints_exist_and_mistakes_point_to_earlier_lessons(exercise):
    earlier = SYLLABUS[: SYLLABUS.index(exercise)]
    for key in keys_of(exercise).values():
        assert 2 <= len(set(key.hints)) <= 3, key.name
        messages = [mistake["message"] for mistake in key.mistakes.values()]
        assert len(set(messages)) == len(messages), key.name
        assert {m["lesson"] for m in key.mistakes.values()} <= {None, *earlier}, key.name


def test_most_points_come_from_functions_and_most_questions_name_a_mistake(exercise):
    keys = keys_of(exercise).values()
    points = {
        role(c).get("grade_id"): role(c).get("points") for c in cells_of("solutions", exercise)
    }
    from_functions = sum(points[key.name] for key in keys if key.is_function)
    assert len(keys) >= 10
    assert from_functions >= 0.6 * sum(points[key.name] for key in keys)
    assert sum(bool(key.mistakes) for key in keys) >= 0.8 * len(keys)


def test_each_question_states_the_points_that_it_carries(exercise):
    stated = None
    for cell in cells_of("exercises", exercise):
        if role(cell).get("grade"):
            assert stated == role(cell)["points"], role(cell)["grade_id"]
            stated = None
        elif found := re.search(r"\((\d+)\s+points?\b", cell.source):
            stated = int(found[1])


def test_written_questions_have_rubrics_and_figures_have_alt_text(exercise):
    cells = cells_of("solutions", exercise)
    written = [position for position, cell in enumerate(cells) if is_written(cell)]
    assert 1 <= len(written) <= 2
    assert all("rubric" in tags(cells[position + 1]) for position in written)
    for cell in cells:
        if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
            assert len(cell.metadata.get("alt", "")) > 40, cell.id


def test_students_get_no_solution_and_no_unseen_input(exercise):
    folder = ROOT / "exercises" / exercise
    names = {path.name for path in folder.iterdir() if path.is_file()}
    assert {name for name in names if name.endswith((".py", ".ipynb"))} == {f"{exercise}.ipynb"}
    assert all(case["visible"] for key in read_visible(folder).keys.values() for case in key.cases)

    released = {cell.id: cell for cell in cells_of("exercises", exercise)}
    assert not any(cell.get("outputs") for cell in released.values())
    for cell in cells_of("solutions", exercise):
        if tags(cell) & INSTRUCTOR_TAGS:
            assert cell.id not in released
        elif role(cell).get("solution"):
            assert re.search("YOUR (CODE|ANSWER) HERE", released[cell.id].source), cell.id
            assert "SOLUTION" not in released[cell.id].source
