"""The checker's vocabulary, tried with the answers that learners give."""

import json
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pcacourse.authoring.auditing import faults
from pcacourse.checking.collecting import MAX_BYTES, collect
from pcacourse.checking.encoding import decode, encode
from pcacourse.checking.judging import UNSEEN, judge
from pcacourse.checking.keys import Key
from pcacourse.checking.loading import make_key
from pcacourse.checking.vocabulary import Between, Choice, Function, Mistake, Must, OneOf, Value

HINTS = ["A nudge.", "The method."]
SLIP = Mistake("slip", "You slipped.", "02_svd")
V = np.array([[0.8, 0.36], [0.6, -0.48], [0.0, 0.8]])
SERIES = pd.Series([1.5, 2.5, 4.25], ["ash", "hue", "alcohol"])
TABLE = pd.DataFrame(V, SERIES.index, ["PC1", "PC2"])


def verdict_on(question, namespace):
    key = make_key(question)
    key = Key(**json.loads(json.dumps(vars(key))))
    return judge(key, json.loads(json.dumps(collect(key.request(), namespace))))


def value(right, answer, **options):
    return verdict_on(Value("x", right=right, hints=HINTS, **options), {"x": answer})


@pytest.mark.parametrize(
    ("right", "answer"),
    [
        (0.36762, 0.37),
        (0.36762, np.float32(0.36762)),
        (0.36762, np.array([[0.36762]])),
        (0.36762, 0.36762 + 0j),
        (0.104, 0.10),
        (5, 5.0),
        (0.0, 1e-17),
        ("colour_intensity", " Colour intensity"),
        (["ash", "hue"], pd.Index(["ash", "hue"])),
        (["alcohol", "hue"], SERIES.nlargest(2)),
        ({"ash", "hue"}, ("hue", "ash")),
        ({"ash", "hue"}, {"hue": 1, "ash": 2}.keys()),
        ({3, 7}, np.array([7.0, 3.0])),
        (SERIES, SERIES.sort_index()),
        (SERIES, SERIES.sort_index().to_dict()),
        (SERIES, SERIES.sort_index().to_frame()),
        (SERIES, SERIES.reset_index(drop=True)),
        (SERIES, SERIES.astype("Float64")),
        (SERIES, SERIES.to_numpy()[:, None]),
        (pd.Series([5.5, 6.5, 7.5], [2, 0, 1]), pd.Series([5.5, 6.5, 7.5])),
        (TABLE, TABLE.iloc[::-1, ::-1]),
        (TABLE, TABLE.set_axis([0, 1], axis=1).sort_index()),
        (TABLE.assign(kind=list("aba")), TABLE.assign(kind=pd.Categorical(list("aba")))[::-1]),
        ([1.5, np.nan], [1.5, np.nan]),
        (OneOf(3, "PC3"), "pc3"),
        ("od280_od315", "OD280/OD315"),
        (pd.DataFrame(V), pd.DataFrame(V[:, ::-1]).iloc[:, ::-1]),
    ],
)
def test_another_form_of_the_right_answer_passes(right, answer):
    assert value(right, answer).right


@pytest.mark.parametrize(
    ("right", "answer", "said"),
    [
        (0.36762, 0.4, "more digits"),
        (0.36762, 0.36, "not the value"),
        (0.36762, 0.3677, "not the value"),
        (0.36762, -0.36762, "not the value"),
        (122, 120, "not the value"),
        (1_000_001, 1_000_000, "not the value"),
        (5e-5, 0, "not the value"),
        (0.36762, "36%", "other than numbers"),
        (0.36762, SERIES.mean, "brackets"),
        (0.36762, np.nan, "NaN"),
        (V, V[:, 0], "a table of 3 × 2, not a sequence of 3"),
        (V, [[1, 2], [3]], "different sizes"),
        (V, V * [1, -1], "counting from 0: `1`"),
        (TABLE, TABLE * [1, 2], "`PC2`"),
        (SERIES, SERIES.set_axis(SERIES.index[::-1]), "wrong order"),
        (SERIES, SERIES.rename({"hue": "proline"}), "`proline`"),
        ([1000.5, 0.312], [1000.5, 0.0], "1 of the 2"),
        ([99201.8, 0.0082], [99201.8, 0.05], "1 of the 2"),
        (["ash", "hue"], ["hue", "ash"], "wrong order"),
        (["ash", "hue"], {"hue", "ash"}, "a set"),
        ({"ash", "hue"}, ["ash", "hue", "alcohol"], "You give 3"),
        ({"ash", "hue"}, ["ash", "hew"], "spelt"),
        ({"ash", "hue"}, np.array([2, 10]), "not numbers"),
        ("proline", 12, "not numbers"),
        (pd.DataFrame(V), pd.DataFrame(V).iloc[:, ::-1], "the values are not"),
        (TABLE, TABLE - TABLE.mean(axis=1), "lining up labels"),
        (1.5, np.zeros(10**6), "too large"),
    ],
)
def test_a_wrong_answer_is_told_what_can_be_said(right, answer, said):
    verdict = value(right, answer)
    assert verdict.status == "wrong"
    assert said in verdict.message


@pytest.mark.parametrize(
    ("right", "answer", "signs", "mistake"),
    [
        (V, V * [1, -1], "columns", None),
        (V.T, (V * [1, -1]).T, "rows", None),
        (V[0], V[0] * [1, -1], "rows", None),
        (1.8469, -1.85, "columns", None),
        (V[0], V[0] * [1, -1], "columns", "mixed_signs"),
        (V, abs(V), "columns", "mixed_signs"),
        (V, -V.T, "columns", "transposed"),
        (V, V + 1e-9j, "columns", "complex_numbers"),
    ],
)
def test_signs_belong_to_whole_components(right, answer, signs, mistake):
    verdict = value(right, answer, signs=signs)
    assert (verdict.right, verdict.mistake) == (mistake is None, mistake)


def test_scores_must_flip_with_their_loadings():
    question = Value("x", right={"V": V, "Z": 2 * V[:2]}, signs="columns", hints=HINTS)
    assert verdict_on(question, {"V": V * [1, -1], "Z": V[:2] * [2, -2]}).right
    assert verdict_on(question, {"V": V * [1, -1], "Z": 2 * V[:2]}).mistake == "signs_disagree"
    assert "Look at `Z`" in verdict_on(question, {"V": V, "Z": 3 * V[:2]}).message
    assert "`Z`" in verdict_on(question, {"V": V, "Z": ...}).message


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ({"share": 0.571, "V": V, "k": 3}, "slip"),
        ({"share": 0.571, "V": 7 * V, "k": 1}, "slip"),
        ({"share": 0.762, "V": -2 * V, "k": 3}, "slip"),
        ({"share": 0.123, "V": 2 * V, "k": 3}, None),
        ({"share": 0.762, "V": 3 * V, "k": 3}, None),
        ({"share": 0.762, "V": V, "k": 4}, None),
    ],
)
def test_a_mistake_is_named_if_it_alone_explains_the_first_wrong_part(answer, mistake):
    question = Value(
        "x",
        right={"share": 0.762, "V": V, "k": 3},
        signs={"V": "columns"},
        mistakes={
            SLIP: {"share": 0.571, "V": 2 * V, "k": 4},
            Mistake("one", "One."): {"share": 0.25, "V": 3 * V, "k": 5},
            Mistake("other", "Other."): {"share": 0.35, "V": 3 * V, "k": 6},
        },
        hints=HINTS,
    )
    verdict = verdict_on(question, answer)
    assert (verdict.right, verdict.mistake) == (False, mistake)
    assert verdict.message.startswith("Look at")


def test_a_right_answer_rounded_too_far_is_not_taken_for_a_mistake():
    assert "more digits" in value(0.36762, 0.4, mistakes={SLIP: 0.398}).message
    assert value(0.36762, 0.398, mistakes={SLIP: 0.398}).mistake == "slip"


def test_row_labels_can_be_required():
    question = Function(
        "f", inputs=lambda rng: TABLE * rng.random(), right=abs, labelled=True, hints=HINTS
    )
    assert verdict_on(question, {"f": lambda table: abs(table).sort_index()}).right
    for lose in (np.asarray, lambda table: table.reset_index(drop=True)):
        verdict = verdict_on(question, {"f": lambda table, lose=lose: lose(abs(table))})
        assert "lost their labels" in verdict.message
    with pytest.raises(TypeError, match="labelled"):
        make_key(Function("f", inputs=lambda rng: V, right=abs, labelled=True, hints=HINTS))


def test_a_tolerance_and_a_rounded_mistake():
    assert value(38.6, 39.21, tolerance=1).right
    assert not value(38.6, 39.71, tolerance=1).right
    verdict = value(0.36762, 36.8, mistakes={SLIP: 36.762})
    assert (verdict.status, verdict.mistake, verdict.lesson) == ("mistake", "slip", "02_svd")


@pytest.mark.parametrize(
    ("right", "answer", "status", "said"),
    [
        ("a", "(A)", "right", ""),
        ("a", "A.", "right", ""),
        ({"a", "c"}, ["a, c"], "right", ""),
        ({"a", "c"}, "a c", "right", ""),
        ("a", "b", "mistake", "Not b."),
        ("a", "z", "wrong", "`a` and `b`"),
        ("a", ["a", "b"], "wrong", "one option"),
        ({"a", "c"}, "c and a", "right", ""),
        ({"a", "c"}, ["a"], "wrong", "more to choose"),
        ({"a", "c"}, {"a", "b", "c"}, "mistake", "Not b."),
        ({"a", "c"}, [], "wrong", "options are"),
        (True, np.True_, "right", ""),
        (False, False, "right", ""),
    ],
)
def test_choices(right, answer, status, said):
    question = Choice("x", right=right, wrong={"b": "Not b."}, hints=HINTS)
    verdict = verdict_on(question, {"x": answer})
    assert verdict.status == status
    assert said in verdict.message


CENTRE = Function(
    "centre",
    inputs=lambda rng: rng.normal(5, size=(rng.integers(4, 9), 3)),
    right=lambda X: X - X.mean(axis=0),
    mistakes={SLIP: lambda X: X - X.mean()},
    hints=HINTS,
)


def centring(function):
    return verdict_on(CENTRE, {"centre": function})


def test_a_noisy_function_that_changes_its_input_is_right_and_lets_nothing_out(capsys):
    figures = plt.get_fignums()

    def centre(X):
        print("x" * 10**6)
        warnings.warn("careful", stacklevel=1)
        plt.figure()
        X -= X.mean(axis=0) + 1 / np.log(0)
        return X

    verdict = centring(centre)
    assert verdict.right
    assert "changes the data" in verdict.message
    assert capsys.readouterr() == ("", "")
    assert plt.get_fignums() == figures
    assert centring(CENTRE.right).message == ""


def test_an_error_shows_the_students_own_line_and_what_they_printed(monkeypatch):
    def centre(X):
        print("got here")
        return X - np.linalg.inv(X)

    monkeypatch.setitem(globals(), "centre", centre)
    verdict = verdict_on(CENTRE, globals())
    assert "return X - np.linalg.inv(X)" in verdict.detail
    assert "got here" in verdict.detail
    assert "LinAlgError" in verdict.detail
    assert "pcacourse" not in verdict.text()


def test_functions_that_are_not_finished():
    def blank(X):
        raise NotImplementedError

    def leaves(X):
        raise SystemExit

    assert centring(blank).status == "not_attempted"
    assert verdict_on(CENTRE, {}).status == "not_attempted"
    assert "`return`" in centring(lambda X: None).message
    assert "should be a function" in centring(3).message
    assert "argument" in centring(lambda: 1).detail
    assert centring(leaves).status == "wrong"
    assert centring(lambda X: V).mistake == "ignores_input"
    assert "NaN" in centring(lambda X: V * np.nan).message
    assert centring(lambda X: X - X.mean()).mistake == "slip"


def test_nothing_of_an_unseen_input_reaches_the_verdict():
    calls = []

    def centre(X):
        calls.append(X)
        if len(calls) > 2:
            print(X)
            raise ValueError(X)
        return X - X.mean(axis=0)

    verdict = centring(centre)
    assert (verdict.status, verdict.message, verdict.detail) == ("wrong", UNSEEN, "")


def test_what_is_collected_is_bounded():
    endless = []
    endless.append(endless)
    for answer in (endless, range(10**12), ["é" * 10**4] * 10**4, 10**5000, iter(int, 1)):
        collected = collect(make_key(CENTRE).request(), {"centre": lambda X, a=answer: a})
        assert len(json.dumps(collected)) < MAX_BYTES
        assert not judge(make_key(CENTRE), collected).right


WORDS = ["results", "value", "array", "shape", "table", "missing", "error", "tuple", "set", "seed"]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(JSON)
def test_malformed_json_is_never_right_and_never_raises(junk):
    key = make_key(Value("x", right=V, hints=HINTS))
    for collected in (junk, {"results": junk}, {"results": [{"value": junk}]}, {"results": []}):
        assert not judge(key, collected).right


RESAMPLE = Function(
    "resample",
    inputs=lambda rng: (pd.DataFrame(rng.normal(size=(40, 3))), rng),
    right=lambda X, rng: X.iloc[rng.integers(len(X), size=len(X))],
    must=lambda X, rng: [
        Must("rows", len(X), "As many rows."),
        Must("share_from", 1, "Whole rows.", given=X),
        Must("distinct_rows", Between(len(X) / 3, len(X) - 1), SLIP),
    ],
    mistakes={SLIP: lambda X, rng: X.iloc[rng.permutation(len(X))]},
    hints=HINTS,
)


@pytest.mark.parametrize(
    ("resample", "said"),
    [
        (lambda X, rng: X.sample(frac=1, replace=True, random_state=rng), ""),
        (lambda X, rng: rng.choice(X.to_numpy(), len(X)), ""),
        (lambda X, rng: X.sample(frac=1, random_state=rng), "You slipped."),
        (lambda X, rng: X.apply(lambda column: rng.choice(column, len(X))), "Whole rows."),
        (lambda X, rng: X.head(), "As many rows."),
        (lambda X, rng: "text", "As many rows."),
    ],
)
def test_a_random_answer_is_judged_by_its_properties(resample, said):
    verdict = verdict_on(RESAMPLE, {"resample": resample})
    assert verdict.right == (not said)
    assert verdict.message.endswith(said)
    assert list(faults(make_key(RESAMPLE))) == []


def test_an_open_answer_in_parts():
    question = Value(
        "split",
        right={"train": [1, 2, 3], "test": [4]},
        must=[
            Must("rows", 1, "Hold one out.", part="test"),
            Must("distinct_rows", 4, "Use each once."),
            Must("max", Between(1, 4), "No such row."),
        ],
        hints=HINTS,
    )
    assert verdict_on(question, {"train": {4, 2, 3}, "test": 1}).right
    assert verdict_on(question, {"train": [1, 2, 3], "test": [3]}).message == "Use each once."
    assert verdict_on(question, {"train": [1, 2, 3], "test": [5]}).message == "No such row."


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("value", V),
        ("size", abs(V)),
        ("columns", 2),
        ("distinct_labels", 3),
        ("distinct_values", 5),
        ("min", [0, -0.48]),
        ("mean", V.mean(axis=0)),
        ("sd", V.std(axis=0, ddof=1)),
        ("lengths", 1),
        ("times", np.eye(2)),
    ],
)
def test_each_measure(measure, expected):
    must = [Must(measure, expected, "No.", given=V.T)]
    assert value(V, V, must=must).right
    assert value(V, [[0.1], [0.2]], must=must).message == "No."


def test_a_function_gets_its_tables_as_they_were_made():
    table = TABLE.assign(n=[1, 2, 3], kind=pd.Categorical(list("aba")), name=["x", None, "z"])
    table.index.name = "variable"
    for made in (table, table.set_index("n", append=True)):
        pd.testing.assert_frame_equal(decode(json.loads(json.dumps(encode(made)))), made)


def test_a_students_text_stays_text():
    def centre(X):
        raise ValueError("<script>`</code><img src=x>`\x1b[2J")

    verdict = centring(centre)
    assert "&lt;script&gt;" in verdict.html()
    assert "<img" not in verdict.html()
    assert "\x1b" not in verdict.text()
    assert "<b>" not in value(SERIES, SERIES.rename({"hue": "<b>"})).html()


def test_repeats_are_counted_within_each_row():
    must = [Must("repeats_in_rows", 1.5, "No.")]
    assert value(V, [[1, 2, 1], [3, 3, 3]], must=must).right
    assert not value(V, [[1, 2, 3], [1, 2, 3]], must=must).right
