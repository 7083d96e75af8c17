"""The eurojob exercise: the verdicts on what learners type, and the numbers that it quotes."""

import pandas as pd
import pytest

from learners_answers import assert_verdict, each_answer, eigen, namespace_of, unquoted, verdict
from pcalib import fit, load

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from numpy.linalg import eigh
"""
REFITS = "rows = [eigh(t.drop(name).corr())[0] for name in t.index]; "

ANSWERS = {
    "eurojob first_two": [("share_of_kept_components", "first_two = [0.621, 0.379]")],
    "eurojob leave_one_out(t)": [
        ("right", REFITS + "return pd.DataFrame(rows, t.index).iloc[:, ::-1]"),
        ("lost their labels", REFITS + "return np.fliplr(rows)"),
        ("lost their labels", REFITS + "return pd.DataFrame(np.fliplr(rows))"),
    ],
    "eurojob alarm": [
        ("right", "alarm = [35.5, 8.6]"),
        ("rounded_before_comparing", "alarm = [33.9, 8.2]"),
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("first_two", [0.3875, 0.2367]),
        ("three_rules", {"by_share": 5, "by_kaiser": 3, "by_stick": 2}),
        ("without_turkey", {"share_without": 0.3091, "kaiser_without": 4, "tippers": 8}),
        ("new_scores", [[0.97, -0.75], [1.44, -1.35]]),
        ("strongest_pair", lambda t: t.corr().abs().unstack().sort_values().index[-len(t.T) - 1]),
    ],
)
def test_a_published_figure_or_another_good_answer_is_right(question, answer):
    assert verdict("eurojob", question, answer).right


@pytest.mark.parametrize(
    ("question", "answer", "mistake"),
    [
        ("strongest_pair", lambda t: t.corr().abs().stack().idxmax(), "diagonal_kept"),
        ("correlation_pca", lambda t: eigen(t.cov()), "no_scaling"),
        (
            "correlation_pca",
            lambda t: eigen((t / t.std(ddof=0)).cov()),
            "mixed_divisors",
        ),
        ("formula", lambda t, v: (v / t.std(), -t.mean() @ v), "no_centring"),
    ],
)
def test_a_slip_as_a_learner_writes_it_is_named(question, answer, mistake):
    found = verdict("eurojob", question, answer)
    assert found.mistake == mistake, found.text()


def test_the_prose_agrees_with_pcalib():
    eurojob = load("eurojob")
    pca, unscaled = fit(eurojob, scale=True), fit(eurojob, scale=False)
    without = pd.Series(
        {name: fit(eurojob.drop(name), scale=True).proportions["PC1"] for name in eurojob.index}
    )
    others, squares = without.drop("Turkey"), pca.scores["PC1"] ** 2
    weights = pca.loadings["PC9"] / pca.scale
    quotations = [
        f"Agriculture has {eurojob['agriculture'].var() / eurojob.var().sum():.0%}",
        f"its PC1 holds {unscaled.proportions['PC1']:.0%}",
        "PC1 holds {:.2%} and PC2 {:.2%}".format(*pca.proportions),
        f"fourth variance is {pca.variances['PC4']:.4f}",
        f"supplies {squares['Turkey'] / squares.sum():.0%}",
        f"from {pca.proportions['PC1']:.2%} to {without['Turkey']:.2%}",
        f"between {others.min():.1%} and {others.max():.1%}",
        f"that of PC9 is {pca.variances['PC9']:.5f}",
        f"between {weights.min():.3f} and {weights.max():.3f}",
    ]
    assert unquoted("eurojob", quotations) == []
