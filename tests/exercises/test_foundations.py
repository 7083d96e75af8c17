"""The foundations exercise: the verdicts on what learners type, and the numbers that it quotes."""

import numpy as np
import pytest

from learners_answers import assert_verdict, each_answer, eigen, namespace_of, unquoted, verdict
from pcalib import fit, load

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from numpy.linalg import eigh, norm
"""
SVD = "n = len(t); U, d, Vt = svd(t - t.mean(axis=0)); "
KEPT = "kept = (X @ w / norm(w)).var(ddof=1); "

ANSWERS = {
    "foundations project(X, w)": [("count_for_length", "return X @ w / len(w)")],
    "foundations kept_and_lost(X, w)": [
        ("right", KEPT + "return kept, X.var(axis=0, ddof=1).sum() - kept"),
        ("mixed_divisors", KEPT + "return kept, X.var(axis=0).sum() - kept"),
        ("wrong_axis", KEPT + "return kept, X.var(ddof=1) - kept"),
    ],
    "foundations pca_by_eigen(t)": [
        ("rows_for_variables", "return eigen(np.cov(t))"),
        ("wrong_axis", "X = t - t.mean(); return eigen(X.T @ X / (len(t) - 1))"),
        ("eigenvalues_squared", "d, V = eigen(np.cov(t.T)); return d**2 / (len(t) - 1), V"),
        ("eigh_ascending", "values, V = eigh(np.cov(t.T)); return values, V[:, ::-1]"),
        ("nothing to transpose", "values, V = eigen(np.cov(t.T)); return values, V.T"),
    ],
    "foundations printout": [
        ("singular_values_for_variances", "printed_variances, printed_share = [160, 40, 10], 4/7"),
        ("wrong_divisor", "printed_variances, printed_share = [800, 200, 50], 0.762"),
    ],
    "foundations pca_by_svd(t)": [
        ("wrong_axis", "U, d, _ = svd(t - t.mean()); return d**2 / (len(t) - 1), U * d"),
        ("wrong_divisor", SVD + "return d**2 / n - 1, U * d"),
        ("wrong_divisor", SVD + "return d**2 / (len(d) - 1), U * d"),
        ("singular_values_for_variances", SVD + "return d, U"),
    ],
    "foundations imaginary": [("right", "imaginary = 'B.'")],
    "foundations true_claims": [("right", "true_claims = ['a, d']")],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


def centred(table):
    return table - table.mean(axis=0)


def svd(table):
    return np.linalg.svd(centred(table), full_matrices=False)


def with_columns_of_vt(table, k):
    Vt = svd(table).Vh
    return centred(table) @ Vt[:, :k] @ Vt[:, :k].T + table.mean(axis=0)


@pytest.mark.parametrize(
    ("question", "answer", "mistake"),
    [
        ("centre", lambda t: t - t.mean(), "wrong_axis"),
        ("project", lambda X, w: X @ w, "weights_not_unit_length"),
        ("score_covariance", lambda t, V: np.cov(centred(t) @ V), "rows_for_variables"),
        ("pca_by_eigen", lambda t: np.linalg.eigh(np.cov(t.T)), "eigh_ascending"),
        (
            "pca_by_eigen",
            lambda t: eigen(np.cov(t.T), lambda a, V: (a[::-1], V[::-1])),
            "rows_sorted",
        ),
        ("pca_by_svd", lambda t: (svd(t).S ** 2 / (len(t) - 1), svd(t).U), "u_for_scores"),
        (
            "pca_by_svd",
            lambda t: (svd(t).S ** 2 / (len(t) - 1), centred(t) @ svd(t).Vh),
            "vt_for_v",
        ),
        ("real_variances", lambda t: svd(t).S ** 2 / (len(t) - 1), "n_components_expected"),
        (
            "real_variances",
            lambda t: np.linalg.eigvalsh(np.cov(t.T))[::-1],
            "p_components_expected",
        ),
        ("rebuild", with_columns_of_vt, "vt_for_v"),
    ],
)
def test_a_slip_as_a_learner_writes_it_is_named(question, answer, mistake):
    found = verdict("foundations", question, answer)
    assert found.mistake == mistake, found.text()


def test_the_prose_agrees_with_pcalib():
    B = np.array([[2, 0, 1], [0, 1, 3], [4, 2, 0], [1, 5, 2], [3, 3, 7]])
    images = fit(load("digits").head(10), scale=False)
    quotations = [
        "variances are {:.2f}, {:.2f} and {:.2f}".format(*fit(B, scale=False).variances),
        "variances {:.2f} and {:.2f}".format(*fit(B.T, scale=False).variances),
        f"both totals are {B.var(axis=0, ddof=1).sum():.1f}",
        f"first three hold {images.proportions.iloc[:3].sum():.1%}",
        f"Here {64 - len(images.variances)} eigenvalues",
    ]
    assert unquoted("foundations", quotations) == []
