"""The rules for how many components to keep."""

import numpy as np
import pytest

from made_up_tables import assert_close, correlated, named, planted, random_weights
from pcalib import (
    RULES,
    components_to_keep,
    cross_validation_errors,
    fit,
    parallel_analysis,
    rule_thresholds,
)


@pytest.mark.parametrize("shape", [(300, 20), (40, 90)])
@pytest.mark.parametrize("rule", RULES)
def test_every_rule_finds_a_clear_signal_even_in_a_truncated_fit(rule, shape):
    table = planted(*shape, sds=(6, 5.5, 5), noise=0.15)
    assert components_to_keep(fit(table, scale=False, n_components=1), rule, threshold=0.9) == 3


@pytest.mark.parametrize("rule", ["parallel", "cross_validation", "broken_stick"])
def test_noise_leaves_nothing_to_keep(rule):
    noise = np.random.default_rng(1).normal(size=(200, 10))
    assert components_to_keep(fit(noise, scale=True), rule) == 0


@pytest.mark.parametrize("rule", RULES)
def test_a_single_column_gets_an_answer(rule):
    assert components_to_keep(fit(correlated(p=1), scale=True), rule) in (0, 1)


def test_kaiser_and_jolliffe_compare_with_the_average_variable():
    table = correlated()
    pca = fit(table, scale=False)
    assert_close(rule_thresholds(pca, "kaiser"), table.var().mean())
    assert_close(rule_thresholds(pca, "jolliffe"), 0.7 * table.var().mean())
    assert_close(rule_thresholds(fit(correlated(5, 20), scale=True), "kaiser"), 1)


def test_the_broken_stick_is_the_average_of_sticks_broken_at_random():
    pieces = np.sort(np.random.default_rng(0).dirichlet(np.ones(5), 20_000))[:, ::-1]
    expected = 5 * pieces.mean(axis=0)
    assert_close(rule_thresholds(fit(correlated(), scale=True), "broken_stick"), expected, 0.01)


def test_a_threshold_that_is_met_exactly_counts():
    pca = fit([[1, 2], [2, 1], [3, 4], [4, 3]], scale=True)
    assert [components_to_keep(pca, "proportion", threshold=t) for t in (0.8, 0.81, 1)] == [1, 2, 2]


@pytest.mark.parametrize(
    ("shape", "scale", "center"),
    [((30, 5), True, True), ((6, 15), False, True), ((30, 5), True, False), ((4, 9), True, False)],
)
def test_parallel_analysis_equals_simulating_whole_tables(shape, scale, center):
    table = correlated(*shape).to_numpy()
    noise = np.random.default_rng(5).normal(size=(4000, *shape))
    noise = (noise - noise.mean(axis=1, keepdims=True)) / noise.std(axis=1, ddof=1, keepdims=True)
    sd = table.std(axis=0, ddof=1)
    X = (noise * sd + (0 if center else table.mean(axis=0))) / (sd if scale else 1)
    found = parallel_analysis(fit(table, scale=scale, center=center), 4000)
    expected = np.linalg.svdvals(X)[:, : found.shape[1]] ** 2 / (shape[0] - 1)
    np.testing.assert_allclose(found.mean(), expected.mean(axis=0), rtol=0.02)
    np.testing.assert_allclose(found.quantile(0.95), np.quantile(expected, 0.95, axis=0), rtol=0.04)


def test_parallel_analysis_allows_for_what_weights_cost():
    rng, weights = np.random.default_rng(0), random_weights(150) ** 3
    noise = [fit(rng.normal(size=(150, 6)), scale=True, weights=weights) for _ in range(150)]
    expected = np.mean([pca.variances for pca in noise], axis=0)
    np.testing.assert_allclose(parallel_analysis(noise[0], 1000).mean(), expected, rtol=0.03)


@pytest.mark.parametrize("weighted", [False, True])
def test_cross_validation_equals_hiding_each_cell_by_hand(weighted):
    table = correlated(12, 4)
    w = random_weights(12) if weighted else np.ones(12)
    errors = np.zeros(4)
    for i in table.index:
        others = fit(table.drop(i), scale=True, weights=np.delete(w, i))
        x = ((table.loc[i] - others.center) / others.scale).to_numpy()
        for k, j in np.ndindex(4, 4):
            V, seen = others.loadings.to_numpy()[:, :k], np.arange(4) != j
            errors[k] += w[i] * (x[j] - V[j] @ np.linalg.lstsq(V[seen], x[seen])[0]) ** 2
    pca = fit(table, scale=True, weights=w if weighted else None)
    assert_close(cross_validation_errors(pca, folds=12), errors / (4 * w.sum()), 1e-6)


def test_cross_validation_stops_at_the_rank_of_an_exact_table():
    assert components_to_keep(fit(planted(noise=0), scale=True), "cross_validation") == 3


def test_cross_validation_survives_a_column_that_is_constant_in_a_fold():
    table = named(np.c_[correlated(), np.arange(40) == 0])
    assert np.isfinite(cross_validation_errors(fit(table, scale=True))).all()
