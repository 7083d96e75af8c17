"""Ties are found where the true variances are equal, and not where they differ."""

import numpy as np
import pytest

from pcalib import fit
from pcalib.ties import tied_runs
from tools import simulated


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("shape", ["normal", "skewed", "five-point"])
def test_equal_variances_tie_and_unequal_ones_do_not(shape, scale):
    rng = np.random.default_rng(0)

    def share_tied(between, tables):
        made = (simulated.factors(rng, 300, 8, shape, 2, between) for _ in range(tables))
        return np.mean([tied_runs(fit(t, scale=scale), 2) == [["PC1", "PC2"]] for t in made])

    assert share_tied(between=0, tables=50) >= 0.88
    assert share_tied(between=0.4, tables=20) <= 0.05


def test_repeating_the_rows_of_a_group_breaks_no_tie():
    table = simulated.factors(np.random.default_rng(0), 100, 8, count=2, between=0)
    groups = table.index.repeat(50).to_numpy()
    pca = fit(table.loc[groups], scale=True, n_components=1)
    assert tied_runs(pca, 1) == [["PC1"]]
    assert tied_runs(pca, 1, groups) == [["PC1", "PC2"]]


def test_a_designed_table_whose_variances_are_exactly_equal():
    corners = np.indices((2, 2, 2)).reshape(3, -1).T
    assert tied_runs(fit(corners, scale=True), 3) == [["PC1", "PC2", "PC3"]]
