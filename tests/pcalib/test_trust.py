"""Stability under perturbation, and loadings carried to another table."""

from itertools import product

import numpy as np
import pandas as pd

from made_up_tables import assert_close, assert_close_up_to_sign, correlated, planted
from pcalib import add_noise, carry_over, fit, stability

AMOUNTS = np.exp(correlated(60) / 8)


def test_each_set_of_judgement_calls_is_a_fit():
    both = [True, False]
    found = stability(AMOUNTS, center=both, scale=both, log=both, component="PC2")
    baseline = fit(np.log1p(AMOUNTS), scale=True)
    for center, scale, log in product(both, repeat=3):
        pca = fit(np.log1p(AMOUNTS) if log else AMOUNTS, center=center, scale=scale)
        sign, cell = (
            np.sign(pca.loadings["PC2"] @ baseline.loadings["PC2"]),
            (center, scale, log, 0),
        )
        assert_close(found.loadings.loc[cell], sign * pca.loadings["PC2"])
        assert_close(found.proportions.loc[cell], pca.proportions["PC2"])
        agreement = pca.scores["PC2"].rank().corr(baseline.scores["PC2"].rank())
        assert_close(found.agreement.loc[cell], sign * agreement)
    assert len(found.summary()) == 8


def test_noise_is_added_before_the_log():
    found = stability(AMOUNTS, scale=True, log=True, noise=0.2, runs=1, seed=4)
    pca = fit(np.log1p(add_noise(AMOUNTS, 0.2, seed=4)), scale=True)
    assert_close_up_to_sign(found.loadings.iloc[0], pca.loadings["PC1"])


def test_a_run_resamples_rows_with_replacement():
    found = stability(AMOUNTS, scale=True, resample=True, runs=1, seed=4)
    pca = fit(AMOUNTS.iloc[np.random.default_rng(4).integers(60, size=60)], scale=True)
    assert_close(found.proportions, pca.proportions["PC1"])


def test_more_noise_means_less_agreement():
    quiet, loud = (stability(AMOUNTS, scale=True, noise=s, runs=20, seed=0) for s in (0.05, 2))
    assert loud.agreement.median() < quiet.agreement.min()


def test_noise_has_the_stated_size_and_only_amounts_are_clipped():
    table = pd.DataFrame({"amount": [0.0, 200.0] * 2000, "signed": [-30.0, 10.0] * 2000})
    noisy = add_noise(table, 0.2, seed=0)
    assert_close((noisy - table)[1::2].std(), [20, 2], 0.04)
    assert noisy["amount"].min() == 0
    assert noisy["signed"].min() < -30


def test_a_table_carried_over_to_itself_agrees_entirely():
    pca = fit(AMOUNTS, scale=True, center=False)
    summary = carry_over(pca, AMOUNTS.iloc[:, ::-1]).summary()
    for column in ("original", "carried", "refitted"):
        assert_close(summary[column], pca.proportions)
    assert_close(summary[["similarity", "correlation"]], 1)


def test_swapped_components_are_matched_and_a_shift_is_not_variance():
    pca = fit(planted(500, sds=(6, 3)), scale=False, n_components=2)
    new = planted(500, sds=(3, 6)) + 100
    checked = carry_over(pca, new)
    summary = checked.summary()
    assert (summary[["similarity", "correlation"]] > 0.99).all(axis=None)
    assert_close(summary["refitted"], fit(new, scale=False).proportions[["PC2", "PC1"]])
    assert_close(summary["carried"], checked.carried_scores.var() / new.var().sum())
