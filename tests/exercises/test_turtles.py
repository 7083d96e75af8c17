"""The turtles exercise: the verdicts on what learners type, and the numbers that it quotes."""

import numpy as np
import pytest

from learners_answers import assert_verdict, each_answer, eigen, namespace_of, unquoted, verdict
from pcalib import fit, load

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from numpy.linalg import eigh
from pcalib import fit, load

females = np.log(load("turtles").loc[25:].drop(columns="sex"))
with_her, without = fit(females, scale=False), fit(females.drop(34), scale=False)
"""
SVD = "n = len(t); U, d, Vt = svd(t - t.mean(axis=0)); "
LOGS = "logs = np.log(t[t.sex == sex].drop(columns='sex')); "
REFIT = "share_without = without.proportions.PC1; pc2_left = "

ANSWERS = {
    "turtles log_shells(t, sex)": [
        ("right", LOGS + "return logs.add_prefix('log_')"),
        ("lost their labels", LOGS + "return logs.reset_index(drop=True)"),
    ],
    "turtles pc1_share": [
        ("rows_for_variables", "v = eigen(np.cov(females))[0]; pc1_share = v[0] / v.sum()")
    ],
    "turtles scores_of(t)": [
        ("right", SVD + "return pd.DataFrame(-U * d, t.index)"),
        ("lost their labels", SVD + "return pd.DataFrame(U * d)"),
    ],
    "turtles oddest(Z)": [
        ("right", "return (Z / Z.std(ddof=0)).abs().stack().idxmax()[0]"),
        ("scores_combined", "return ((Z / Z.std()) ** 2).sum(axis=1).idxmax()"),
        ("scores_combined", "return (Z / Z.std()).abs().sum(axis=1).idxmax()"),
    ],
    "turtles refit": [
        ("ratio_upside_down", REFIT + "with_her.variances.PC2 / without.variances.PC2"),
        ("shares_for_variances", REFIT + "without.proportions.PC2 / with_her.proportions.PC2"),
    ],
    "turtles angle(u, v)": [("only for unit vectors", "return np.degrees(np.arccos(abs(u @ v)))")],
    "turtles growth(v, factor)": [("sign_taken_for_error", "return factor ** (abs(v) / v[0])")],
    "turtles sexes": [
        (
            "outlier_kept",
            "female_growth = 2 ** (with_her.loadings.PC1 / with_her.loadings.PC1.iloc[0]); "
            "male_growth, apart = [2, 1.68, 1.70], 6.5",
        )
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("pc1_share", 0.9616),
        ("refit", {"share_without": 0.9813, "pc2_left": 0.36}),
    ],
)
def test_a_published_figure_or_another_good_answer_is_right(question, answer):
    assert verdict("turtles", question, answer).right


@pytest.mark.parametrize(
    ("question", "answer", "mistake"),
    [
        ("log_shells", lambda t, sex: np.log1p(t[t["sex"] == sex].iloc[:, 1:]), "other_logarithm"),
        (
            "from_covariance",
            lambda S: eigen(np.cov(S.T)),
            "covariance_taken_twice",
        ),
        ("oddest", lambda Z: (Z / Z.std()).abs().max(axis=1).argmax(), "position_for_label"),
        ("suspect", {"suspect": 10, "odd_measurement": "height"}, "position_for_label"),
        ("angle", lambda u, v: np.degrees(np.arccos(abs(u @ v))), "weights_not_unit_length"),
        ("growth", lambda v, factor: factor * v / v[0], "logs_not_undone"),
    ],
)
def test_a_slip_as_a_learner_writes_it_is_named(question, answer, mistake):
    found = verdict("turtles", question, answer)
    assert found.mistake == mistake, found.text()


def test_the_prose_agrees_with_pcalib():
    logs = np.log(load("turtles").drop(columns="sex"))
    groups = logs.loc[25:], logs.loc[25:].drop(34), logs.loc[:24]
    females, kept, males = (fit(group, scale=False) for group in groups)
    she, he, before = (pca.loadings["PC1"].to_numpy() for pca in (kept, males, females))
    quotations = [
        "PC1 holds {:.2%}, PC2 {:.2%} and PC3 {:.2%}".format(*females.proportions),
        "PC1 is ({:.2f}, {:.2f}, {:.2f})".format(*before),
        f"one is {-females.scores['PC2'][34] / females.variances['PC2'] ** 0.5:.1f} out on PC2",
        f"to {kept.proportions['PC1']:.2%}",
        f"keeps only {kept.variances['PC2'] / females.variances['PC2']:.0%}",
        f"by only {np.degrees(np.arccos(she @ before)):.1f}°",
        "{1:.2f} times as wide and {2:.2f} times as high".format(*2 ** (she / she[0])),
        "{1:.2f} times as wide, but only {2:.2f} times".format(*2 ** (he / he[0])),
        f"an angle of {np.degrees(np.arccos(she @ he)):.1f}°",
    ]
    assert unquoted("turtles", quotations) == []
