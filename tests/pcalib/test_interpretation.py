"""Contributions, cos² and varimax."""

import numpy as np
import pytest

from made_up_tables import assert_close, correlated, random_weights
from pcalib import contributions, cos2, fit, varimax, varimax_criterion


@pytest.mark.parametrize("weights", [None, random_weights(40)])
def test_shares_add_up(weights):
    pca = fit(correlated(), scale=False, weights=weights)
    w = np.ones(40) if weights is None else weights
    assert_close(contributions(pca, "rows"), pca.scores.pow(2).mul(w, axis=0) / (w @ pca.scores**2))
    assert_close(contributions(pca).sum(), 1)
    assert_close(cos2(pca).sum(axis=1), 1)
    assert_close(cos2(pca, "variables"), pca.correlations**2)


def test_a_row_at_the_centre_has_no_angle():
    shown = cos2(fit([[0, 0], [1, 2], [-1, -2], [2, -1], [-2, 1]], scale=False))
    assert shown.isna().any(axis=1).tolist() == [True, False, False, False, False]


@pytest.mark.parametrize("scale", [True, False])
def test_varimax_is_the_best_turn_and_keeps_the_variance(scale):
    pca = fit(correlated(p=7), scale=scale)
    rotated, before = varimax(pca, 2), pca.correlations.to_numpy()[:, :2]
    turns = [[[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]] for a in np.linspace(0, 1.6, 400)]
    best = max(varimax_criterion(before @ turn) for turn in turns)
    assert best <= varimax_criterion(rotated.correlations) < best + 1e-4
    assert_close(rotated.scores.cov(), np.eye(2))
    assert_close(rotated.correlations["RC2"], pca.table.corrwith(rotated.scores["RC2"]))
    variances = pca.standardised.var()
    assert_close(rotated.proportions, variances @ rotated.correlations**2 / variances.sum())


def test_varimax_leaves_a_symmetric_start():
    # Two standardised variables start at the criterion's minimum, where its gradient is zero.
    rotated = varimax(fit([[1, 2], [2, 1], [3, 4], [4, 3]], scale=True), 2)
    assert_close(np.sort(rotated.correlations, axis=None), np.sqrt([0.1, 0.1, 0.9, 0.9]))
