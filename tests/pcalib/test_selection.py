"""Stepwise regression, its rivals and relative importance, against plain least squares."""

from itertools import pairwise, permutations

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from made_up_tables import assert_close, correlated, random_weights
from pcalib import fit, r_squared, rankings, relative_importance, stepwise, stepwise_criteria

FITS = [
    fit(correlated(p=4), scale=True),
    fit(correlated(p=4), scale=False, center=False, weights=random_weights(40)),
]


def least_squares_r2(pca, variables):
    if len(variables) == 0:
        return 0
    data = pca.table[list(variables)].to_numpy(), pca.scores["PC2"].to_numpy(), pca.row_weights
    return LinearRegression().fit(*data).score(*data)


@pytest.mark.parametrize("pca", FITS)
def test_each_step_adds_the_most_helpful_variable(pca):
    path, chosen = stepwise(pca, "PC2"), []
    for name, r2 in path["r2"].items():
        rest = pca.table.columns.difference(chosen)
        assert name == max(rest, key=lambda other: least_squares_r2(pca, [*chosen, other]))
        chosen.append(name)
        assert_close(r2, least_squares_r2(pca, chosen))
        assert_close(r2, r_squared(pca, "PC2", chosen[::-1]))
    assert_close(path["gain"].cumsum(), path["r2"])
    assert r_squared(pca, "PC2", []) == 0


def test_bic():
    path = stepwise(FITS[0])
    assert_close(path["bic"].iloc[1], 40 * np.log(1 - path["r2"].iloc[1]) + 3 * np.log(40))
    assert path["bic"].iloc[-1] == -np.inf


@pytest.mark.parametrize("pca", FITS)
def test_the_rivals_follow_the_loadings(pca):
    ranked, squares = rankings(pca, "PC2"), (pca.loadings["PC2"] ** 2).nlargest(4)
    assert list(ranked["loading_variable"]) == list(squares.index)
    assert_close(ranked["squared_loadings"], squares.cumsum())
    assert_close(
        ranked["loading_r2"], [least_squares_r2(pca, squares.index[:k]) for k in (1, 2, 3, 4)]
    )
    sparsity = stepwise_criteria(pca, threshold=0.95).loc["PC2", "sparsity"]
    assert sparsity == (ranked["stepwise_r2"] < 0.95).sum() + 1


@pytest.mark.parametrize("pca", FITS)
def test_relative_importance_averages_over_every_order(pca):
    gains = dict.fromkeys(pca.table.columns, 0)
    for order in permutations(gains):
        path = [least_squares_r2(pca, order[:k]) for k in range(5)]
        for name, (before, after) in zip(order, pairwise(path), strict=True):
            gains[name] += (after - before) / 24
    assert_close(relative_importance(pca, "PC2"), list(gains.values()))
    some = relative_importance(pca, "PC2", ["x3", "x1"])
    assert_close(some.sum(), least_squares_r2(pca, ["x1", "x3"]))


def test_a_repeated_column_adds_nothing_to_stepwise_but_shares_its_importance():
    pca = fit(correlated(p=3).assign(again=lambda t: 2 * t["x0"], fixed=0.1), scale=False)
    assert stepwise(pca)["gain"].iloc[3:].to_dict() == {"again": 0, "fixed": 0}
    assert list(stepwise_criteria(pca).index) == ["PC1", "PC2", "PC3"]
    shares = relative_importance(pca)
    assert_close([shares["again"], shares["fixed"], shares.sum()], [shares["x0"], 0, 1])


def test_a_wide_table_is_explained_in_n_minus_one_steps():
    path = stepwise(fit(correlated(6, 30), scale=True))
    assert len(path) == 5
    assert path["r2"].iloc[-1] == 1
