"""The hitters exercise: the verdicts on what learners type, and the numbers that it quotes."""

import numpy as np
import pandas as pd
import pytest

from learners_answers import assert_verdict, each_answer, namespace_of, unquoted, verdict
from pcalib import fit, load, r_squared, rankings, stepwise_criteria

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from numpy.linalg import lstsq

def fitted(columns, z):
    A = np.column_stack([np.ones(len(z)), columns])
    return A @ lstsq(A, z)[0]

def r_squared(columns, z):
    return fitted(columns, z).var(ddof=1) / z.var()
"""
CODED = "t = h.dropna().drop(columns='salary'); codes = dict(N=1, A=0, W=1, E=0); "
LETTERS = " for c in ['league', 'division', 'new_league']})"
RANKED = "names = v.abs().sort_values(ascending=False).index; "

ANSWERS = {
    "hitters statistics(h)": [
        ("right", CODED + "return t.assign(**{c: t[c].map(codes).astype(int)" + LETTERS),
        ("numbers_left_as_categories", CODED + "return t.assign(**{c: t[c].map(codes)" + LETTERS),
        ("labels include `division_W`", CODED + "return pd.get_dummies(t, drop_first=True)"),
    ],
    "hitters first_look": [("variances_for_shares", "n_players, pc1_share = 263, 7.28")],
    "hitters r_squared(t, z)": [
        ("right", "return np.corrcoef(fitted(t, z), z)[0, 1] ** 2"),
        ("mixed_divisors", "return fitted(t, z).var() / z.var()"),
        (
            "no_intercept",
            "return 1 - sum((z - t @ lstsq(t, z)[0]) ** 2) / sum((z - z.mean()) ** 2)",
        ),
    ],
    "hitters criteria(r2, v)": [
        (
            "position_for_label",
            "return r2[1], np.mean(r2 - np.sort(v**2)[::-1].cumsum()), sum(r2 < 0.8) + 1",
        )
    ],
    "hitters rival(t, z, v)": [
        ("off_by_one", RANKED + "return [r_squared(t[names[:m]], z) for m in range(len(v))]"),
        ("ranked_alone", RANKED + "return [r_squared(t[[name]], z) for name in names]"),
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


def r_squared_through_origin(columns, z):
    return 1 - (z - columns @ np.linalg.lstsq(columns, z, rcond=None)[0]).var() / z.var()


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("first_look", {"n_players": 263, "pc1_share": 0.3831}),
        ("first_two_steps", {"first_two": ["career_rbi", "runs"], "first_two_r2": [0.843, 0.970]}),
        ("contest", {"efficacy": 0.229, "fair_efficacy": 0.038, "rival_needs": 8}),
        ("lone_component", {"loner": "PC5", "loner_variable": "division", "loner_r2": 0.970}),
    ],
)
def test_a_published_figure_or_another_good_answer_is_right(question, answer):
    assert verdict("hitters", question, answer).right


@pytest.mark.parametrize(
    ("question", "answer", "mistake"),
    [
        ("r_squared", r_squared_through_origin, "no_intercept"),
    ],
)
def test_a_slip_as_a_learner_writes_it_is_named(question, answer, mistake):
    found = verdict("hitters", question, answer)
    assert found.mistake == mistake, found.text()


def test_the_prose_agrees_with_pcalib():
    table = pd.get_dummies(load("hitters").dropna(), drop_first=True, dtype=int)
    salary = table.pop("salary")
    pca = fit(table, scale=True)
    ranked, criteria = rankings(pca), stepwise_criteria(pca, ["PC1"]).loc["PC1"]
    best = r_squared(pca, "PC1", ["rbi", "career_runs"])
    quotations = [
        f"correlate {pca.scores['PC1'].corr(salary):.2f} with salary",
        f"manages {table.corrwith(salary).max():.2f}",
        f"only to {ranked['loading_r2'][2]:.3f}",
        f"efficacy is {criteria['efficacy']:.3f}",
        f"the gap is {criteria['fair_efficacy']:.3f}",
        f"with {ranked['squared_loadings'][1]:.3f} of a component",
        f"{best:.4f} to {ranked['stepwise_r2'][2]:.4f}",
        f"PC5's variance is {pca.variances['PC5']:.3f}",
    ]
    assert unquoted("hitters", quotations) == []
