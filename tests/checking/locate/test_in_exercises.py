"""Slips in the course's own exercises, each of a kind that is easy to miss or to misread."""

import pytest

from pcacourse.checking.locate import troubles
from tools.benchmarks.slips import tried


def checked(exercise, question, code):
    return tried({"exercise": exercise, "question": question, "code": code}, seconds=10)[0]


@pytest.mark.parametrize(
    ("exercise", "signature", "line", "trouble"),
    [
        ("wine", "standardise(t)", "return (t - t.mean()) / t.sem()", troubles.FUNCTION),
        ("eurojob", "column_shares(t)", "return t.var() / t.sum(axis=1).var()", troubles.BRACKETS),
        (
            "prediction",
            "simplest(e, slack)",
            "return np.argmax(e <= (1 + slack) * e[-1]) + 1",
            troubles.INDEX,
        ),
    ],
)
def test_the_advice_fits_the_slip(exercise, signature, line, trouble):
    verdict = checked(exercise, signature.partition("(")[0], f"def {signature}:\n    {line}")
    assert verdict.lines == line
    assert trouble.advice in verdict.message


def test_a_step_that_one_of_two_like_lines_lacks_is_not_called_a_step_too_many():
    code = """def card_guesses(train, test):
    w, c = pc1_formula(train[MEASURES])
    order, cuts = cut_points(train[MEASURES] @ w + c, train["species"])
    return classify(test[MEASURES] @ w, order, cuts)"""
    verdict = checked("penguins", "card_guesses", code)
    assert "return classify" in verdict.lines
    assert troubles.EXTRA.advice not in verdict.message


def test_a_right_part_with_either_divisor_is_not_blamed_for_the_wrong_one():
    for ddof in (0, 1):
        weights = f"fit(t, scale=True).loadings['PC1'] / t.std(ddof={ddof})"
        verdict = checked("penguins", "pc1_formula", f"def pc1_formula(t): return {weights}, 7.5")
        assert "Look at `constant`" in verdict.message
        assert "of the right one" not in verdict.message


def test_a_relation_that_holds_for_one_input_alone_is_not_stated():
    verdict = checked("turtles", "growth", "def growth(v, f): return np.exp(f * v / v[0])")
    assert not verdict.right
    assert "`exp` of the right one" not in verdict.message


def test_a_wrong_number_in_a_name_is_located_and_not_called_a_misspelling():
    line = "backwards += against_anchor(answers.filter(like=trait), trait + '_2')"
    verdict = checked(
        "personality", "backwards", f"backwards = []\nfor trait in TRAITS:\n    {line}"
    )
    assert verdict.lines == line
    assert "spelt" not in verdict.message


@pytest.mark.parametrize(
    ("exercise", "question", "code", "words"),
    [
        (
            "foundations",
            "rebuild",
            "def rebuild(t, k):\n    Vt = np.linalg.svd(centre(t))[2][:k]\n"
            "    return t @ Vt.T @ Vt + t.mean(axis=0)",
            "or the scores",
        ),
        (
            "penguins",
            "remeasure",
            "def remeasure(t, errors, rng): return t + rng.random(t.shape) * errors.values",
            "not `rng.random`",
        ),
        (
            "personality",
            "misfit",
            "def misfit(R, L): return np.std((R - L @ L.T)[~np.eye(len(R), dtype=bool)])",
            "standard deviation of the differences",
        ),
        (
            "mites",
            "second_try",
            "shares, V, Z = components(hellinger(counts))\n"
            "top_two, largest_part = shares[:2], contributions(V[:, 0]).max()",
            "from the loadings",
        ),
        (
            "mites",
            "without_it",
            "rest_share, rest_leader = components(counts.drop(columns='LCIL'))[0][0], 'ONOV'",
            "A species was left out",
        ),
    ],
)
def test_a_mistake_is_named_in_words_that_are_true_of_it(exercise, question, code, words):
    verdict = checked(exercise, question, code)
    assert verdict.status == "mistake"
    assert words in verdict.message
