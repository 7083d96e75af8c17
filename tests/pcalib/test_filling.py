"""Iterative filling of missing values."""

import numpy as np
import pandas as pd
import pytest

from made_up_tables import assert_close, planted
from pcalib import components_to_keep, fill_missing, filling, fit
from pcalib.filling import components_to_fill_from
from pcalib.preparing import Prepared
from tools import simulated


def with_gaps(table, share=0.1):
    return table.mask(np.random.default_rng(0).random(table.shape) < share)


@pytest.mark.parametrize("shape", [(90, 5), (10, 30)])
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("shrink", [True, False])
def test_each_round_fits_the_filled_table_and_rebuilds_the_gaps(shape, scale, shrink):
    table = with_gaps(planted(*shape) + 50)
    filled = table.fillna(table.mean())
    assert_close(fill_missing(table, 0, scale=scale), filled)
    for _ in range(3):
        pca = fit(filled, scale=scale)
        damping = 1 - shrink * pca.variances[2:].mean() / pca.variances[:2]
        X = (pca.scores.iloc[:, :2] * damping) @ pca.loadings.iloc[:, :2].T
        filled = table.fillna(X * pca.scale + pca.center)
    assert_close(fill_missing(table, 2, scale=scale, shrink=shrink, rounds=3), filled)


@pytest.mark.parametrize("unit", [1, 1e-12])
@pytest.mark.parametrize("scale", [True, False])
def test_an_exact_table_is_recovered(unit, scale):
    table = planted(noise=0)
    assert_close(fill_missing(with_gaps(table) * unit, 3, scale=scale) / unit, table, 0.01)


def test_components_fill_better_than_means():
    table = planted()
    errors = [
        ((fill_missing(with_gaps(table, 0.3), k, scale=True) - table) ** 2).mean(axis=None)
        for k in (0, 3)
    ]
    assert errors[1] < errors[0] / 4


def test_everything_but_the_gaps_is_left_as_it_was():
    table = with_gaps(planted().assign(fixed=0.1))
    table.iloc[0] = np.nan
    table.insert(2, "kind", pd.Categorical(["a", None] * 100))
    table.index = ["same name"] * 200
    before = table.copy()
    filled = fill_missing(table, 3, scale=True)
    assert table.equals(before)
    assert filled.mask(table.isna().to_numpy()).equals(table)
    assert_close(filled["fixed"], 0.1)
    assert not filled.drop(columns="kind").isna().any(axis=None)


def test_values_that_do_not_settle_are_reported(monkeypatch):
    monkeypatch.setattr(filling, "MOST_ROUNDS", 2)
    with pytest.warns(UserWarning, match="still moving"):
        fill_missing(with_gaps(planted()), 3, scale=True)


@pytest.mark.parametrize("shape", ["normal", "lognormal"])
def test_filling_invents_no_component_in_noise(shape):
    rng = np.random.default_rng(0)
    tables = (simulated.with_gaps(rng, simulated.noise(rng, 60, 8, shape)) for _ in range(40))
    fits = (fit(Prepared(table).without_gaps("fill").table, scale=True) for table in tables)
    assert np.mean([components_to_keep(pca, "parallel") > 0 for pca in fits]) < 0.12


def test_hiding_cells_finds_the_planted_components_and_the_record_says_so():
    rng = np.random.default_rng(0)
    table = simulated.with_gaps(rng, simulated.factors(rng, 200, 12))
    assert "with k = 3" in Prepared(table).without_gaps("fill").record[-1]


def test_a_column_with_one_value_keeps_it_while_cells_are_hidden():
    table = planted(30, 8).assign(once=[1.0] + [np.nan] * 29, same=2.0)
    assert components_to_fill_from(table, scale=False) == 3
