"""The prediction exercise: the verdicts on what learners type, and the numbers that it quotes."""

import numpy as np
import pytest

from learners_answers import assert_verdict, each_answer, namespace_of, unquoted, verdict
from pcalib import fit, load, pcr

EARLIER_CELLS = """
import numpy as np
import pandas as pd

def svd(table, k):
    U, d, Vt = np.linalg.svd(table - table.mean(axis=0), full_matrices=False)
    return -U[:, :k], d[:k], -Vt[:k].T

def formula(table, y, k):
    U, d, V = svd(table, k)
    w = V @ (y @ U / d)
    return w, y.mean() - table.mean(axis=0) @ w

def by_fold(table, y, k, folds, labels, centre=0):
    guesses = np.zeros(len(y))
    for out in (folds == label for label in labels):
        w, c = formula(table[~out], y[~out], k)
        guesses[out] = (table[out] - centre * table[~out].mean(axis=0)) @ w + c
    return guesses
"""
TOP = "return np.argsort(-np.nan_to_num(abs(np.corrcoef(t.T, y)[-1, :-1])))[:m]"

ANSWERS = {
    "prediction explained(t, y, k)": [
        ("correlation_for_r2", "return [np.corrcoef(u, y)[0, 1] for u in svd(t, k)[0].T]"),
        ("response_not_centred", "return (y @ svd(t, k)[0]) ** 2 / (y @ y)"),
    ],
    "prediction pcr_formula(t, y, k)": [
        ("right", "return formula(t, y, k)"),
        ("slopes_left_on_scores", "U, d, V = svd(t, k); return y @ U / d, y.mean()"),
        ("u_for_scores", "U, d, V = svd(t, k); w = V @ (y @ U); return w, np.mean(y - t @ w)"),
    ],
    "prediction cv_predictions(t, y, k, folds)": [
        ("right", "return by_fold(t, y, k, folds, set(folds))"),
        ("fold_missed", "return by_fold(t, y, k, folds, range(folds.max()))"),
        ("fold_missed", "return by_fold(t, y, k, folds, range(len(set(folds))))"),
        ("centred_twice", "return by_fold(t, y, k, folds, set(folds), centre=1)"),
        ("folds_ignored", "return by_fold(t, y, k, np.arange(len(y)), range(len(y)))"),
    ],
    "prediction rmse(a, b)": [("mean_before_square", "return np.sqrt(np.mean(a - b) ** 2)")],
    "prediction simplest(errors, slack)": [
        ("slack_added", "return np.argmax(errors <= errors.min() + slack) + 1"),
        ("not the value", "return np.argmax(errors < errors.min() * (1 + slack)) + 1"),
    ],
    "prediction final_model": [("position_for_label", "chosen_k, key_wavelength = 4, 153")],
    "prediction strongest(t, y, m)": [
        ("right", TOP),
        ("positions_after_dropping", "t = t[:, t.std(axis=0) > 0]; " + TOP),
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


def strongest_with_nan(table, y, m):
    return np.argsort(np.abs(np.corrcoef(table.T, y)[-1, :-1]))[::-1][:m]


@pytest.mark.parametrize(
    ("question", "answer", "mistake"),
    [
        ("strongest", strongest_with_nan, "constant_column_carried_through"),
    ],
)
def test_a_slip_as_a_learner_writes_it_is_named(question, answer, mistake):
    found = verdict("prediction", question, answer)
    assert found.mistake == mistake, found.text()


def test_the_prose_agrees_with_pcalib():
    gasoline = load("gasoline")
    model = pcr(gasoline, "octane", scale=False, k=4, folds=60)
    scaled = pcr(gasoline, "octane", scale=True, folds=60)
    pca = fit(gasoline.drop(columns="octane"), scale=False)
    r2 = pca.scores.corrwith(gasoline["octane"]) ** 2
    quotations = [
        f"PC1 holds {pca.proportions['PC1']:.0%}",
        f"PC4 holds {pca.proportions['PC4']:.1%} of the spectra's variance",
        f"explains {r2['PC4']:.0%} of octane's. PC1 explains {r2['PC1']:.0%}",
        f"three components the error is {model.errors[3]:.3f}",
        f"With four it is {model.errors[4]:.3f}",
        f"lowest error, {model.errors[9]:.3f}",
        f"reach {scaled.errors[6]:.3f} with six",
        f"is at {model.coefficients.idxmin().removeprefix('nm_')} nm",
    ]
    assert unquoted("prediction", quotations) == []
