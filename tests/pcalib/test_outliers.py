"""Outlier distances and the robust fit."""

import numpy as np
import pytest

from made_up_tables import assert_close, correlated, planted
from pcalib import fit, outlier_distances, robust_fit
from tools import simulated


def test_the_distances_are_mahalanobis_and_reconstruction_error():
    table = correlated()
    pca, X = fit(table, scale=False), (table - table.mean()).to_numpy()
    whole = outlier_distances(pca, 5).distances
    assert_close(whole["score_distance"] ** 2, (X @ np.linalg.inv(table.cov()) * X).sum(axis=1))
    assert (whole["orthogonal_distance"] == 0).all()
    error = np.linalg.norm(table - pca.reconstruct(2), axis=1)
    assert_close(outlier_distances(pca, 2).distances["orthogonal_distance"], error)


def test_each_cutoff_flags_its_share_of_normal_rows():
    found = outlier_distances(fit(planted(8000), scale=False), 3)
    assert 0.02 < (found.distances["score_distance"] > found.score_cutoff).mean() < 0.03
    assert 0.02 < (found.distances["orthogonal_distance"] > found.orthogonal_cutoff).mean() < 0.035


def test_new_rows_of_each_kind_are_told_apart():
    pca = fit(planted(), scale=False)
    along, off = 50 * pca.loadings["PC1"], 9 * pca.loadings["PC7"]
    found = outlier_distances(
        pca, 3, pca.center.to_numpy() + np.array([0 * off, along, off, along + off])
    )
    assert list(found.distances["kind"]) == ["regular", "far along", "far off", "far along and off"]
    assert list(found.flagged.index) == [1, 2, 3]


@pytest.mark.parametrize("kept", [200, 101])
def test_rows_of_weight_zero_do_not_move_the_cutoff(kept):
    table = planted()
    weighted = fit(table, scale=True, weights=table.index < kept)
    plain = fit(table[:kept], scale=True)
    assert_close(*(outlier_distances(pca, 3).orthogonal_cutoff for pca in (weighted, plain)))


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(("n", "p", "bad"), [(200, 6, 1), (200, 6, 40), (60, 100, 10), (40, 2, 8)])
def test_a_cluster_of_wild_rows_steers_the_plain_fit_only(n, p, bad, scale):
    table = planted(n, p, sds=(8,), noise=0.5, seed=1)
    clean = fit(table[bad:], scale=scale)
    table.iloc[:bad] += 400 * clean.loadings.iloc[:, -1].to_numpy()
    robust, truth = robust_fit(table, 1, scale=scale), clean.loadings["PC1"]
    assert abs(fit(table, scale=scale).loadings["PC1"] @ truth) < 0.97
    assert abs(robust.loadings["PC1"] @ truth) > 0.99
    assert robust.table.index.min() >= bad
    assert set(range(bad)) <= set(outlier_distances(robust, 1, table).flagged.index)


def test_clean_rows_are_nearly_all_kept_with_their_labels():
    table = planted(1000).assign(kind="a").astype({"kind": "category"})
    robust = robust_fit(table, 3, scale=True)
    assert len(robust.table) > 960
    assert robust.labels.index.equals(robust.table.index)


def test_a_column_that_only_outliers_vary_is_named():
    table = planted().assign(rare=0.0)
    table.iloc[0] = 500
    with pytest.raises(ValueError, match="'rare' varies only among the outliers"):
        robust_fit(table, 2, scale=True)


@pytest.mark.parametrize(
    ("n", "p", "shape", "tables"),
    [
        (25, 9, "normal", 40),
        (25, 9, "skewed", 40),
        (30, 600, "normal", 12),
        (300, 6, "lognormal", 8),
    ],
)
def test_few_clean_rows_are_flagged_when_new_or_set_aside_by_a_robust_fit(n, p, shape, tables):
    rng, flagged, dropped = np.random.default_rng(0), [], []
    for _ in range(tables):
        table = simulated.factors(rng, n + 200, p, shape, count=2)
        flagged.append(
            len(outlier_distances(fit(table[:n], scale=True), 2, table[n:]).flagged) / 200
        )
        dropped.append(1 - len(robust_fit(table[:n], 2, scale=True).table) / n)
    assert 0.02 < np.mean(flagged) < 0.08
    assert np.mean(dropped) < (0.08 if shape == "lognormal" else 0.05)


@pytest.mark.parametrize(("n", "p"), [(60, 5), (300, 10)])
def test_a_robust_fit_keeps_a_lognormal_tail_and_still_finds_a_group_apart(n, p):
    rng, clean, found = np.random.default_rng(0), [], []
    for turn in range(20):
        table = simulated.factors(rng, n, p, "lognormal", count=2)
        clean.append(1 - len(robust_fit(table, 2, scale=turn % 2 == 0).table) / n)
        table.iloc[: n // 10] += rng.choice([-5, 5], p)
        found.append(robust_fit(table, 2, scale=turn % 2 == 0).table.index.min() >= n // 10)
    assert np.mean(clean) < 0.04 and np.mean(found) >= 0.9


def test_a_wild_fitted_row_does_not_hide_new_ones():
    table = planted(40)
    table.iloc[0] += 8 * fit(table, scale=False).loadings["PC9"]
    assert len(outlier_distances(fit(table, scale=False), 3, table[:1]).flagged) == 1


def test_rows_of_weight_zero_do_not_move_the_cutoffs_for_new_rows():
    table = planted(60)
    fits = fit(table, scale=True, weights=table.index < 40), fit(table[:40], scale=True)
    weighted, plain = (outlier_distances(pca, 3, table) for pca in fits)
    assert_close(weighted.orthogonal_cutoff, plain.orthogonal_cutoff)
    assert_close(weighted.score_cutoff, plain.score_cutoff)


@pytest.mark.parametrize(("n", "p", "k"), [(3, 3, 2), (6, 9, 5), (30, 3, 3)])
def test_new_rows_can_be_judged_by_the_smallest_and_the_fullest_fits(n, p, k):
    table = correlated(n, p)
    found = outlier_distances(fit(table, scale=True), k, table[:1] + 1e4)
    assert np.isfinite([found.score_cutoff, found.orthogonal_cutoff]).all()
    assert len(found.flagged) == 1


def test_rows_that_are_not_all_zeros_are_usual_if_there_are_many_of_them():
    table = np.random.default_rng(0).random((1000, 4)) < 0.05
    assert len(outlier_distances(fit(table[:500], scale=True), 1, table[500:]).flagged) < 40
