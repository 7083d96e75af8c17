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
from pcalib._numerics import shuffling
from tools import simulated


@pytest.mark.parametrize("shape", [(300, 20), (40, 90)])
@pytest.mark.parametrize("rule", RULES)
def test_every_rule_finds_a_clear_signal_even_in_a_truncated_fit(rule, shape):
    table = planted(*shape, sds=(6, 5.5, 5), noise=0.15)
    assert components_to_keep(fit(table, scale=False, n_components=1), rule, threshold=0.9) == 3


@pytest.mark.parametrize("rule", ["parallel", "sequential", "cross_validation", "broken_stick"])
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
def test_parallel_analysis_equals_shuffling_whole_tables(shape, scale, center):
    table = correlated(*shape).to_numpy()
    noise = np.random.default_rng(5).permuted(np.tile(table, (4000, 1, 1)), axis=1)
    X = (noise - center * table.mean(axis=0)) / (table.std(axis=0, ddof=1) if scale else 1)
    found = parallel_analysis(fit(table, scale=scale, center=center), 4000)
    expected = np.linalg.svdvals(X)[:, : found.shape[1]] ** 2 / (shape[0] - 1)
    np.testing.assert_allclose(found.mean(), expected.mean(axis=0), rtol=0.02)
    np.testing.assert_allclose(found.quantile(0.95), np.quantile(expected, 0.95, axis=0), rtol=0.04)


def test_parallel_analysis_allows_for_what_weights_cost():
    rng, weights = np.random.default_rng(0), random_weights(150) ** 3
    noise = [fit(rng.normal(size=(150, 6)), scale=True, weights=weights) for _ in range(150)]
    expected = np.mean([pca.variances for pca in noise], axis=0)
    np.testing.assert_allclose(
        np.mean([parallel_analysis(pca, 9).mean() for pca in noise], axis=0), expected, rtol=0.03
    )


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


@pytest.mark.parametrize("rule", ["parallel", "sequential"])
def test_long_tailed_noise_keeps_a_component_about_one_time_in_twenty(rule):
    rng = np.random.default_rng(0)
    tables = (simulated.noise(rng, 60, 10, "lognormal") ** 3 for _ in range(400))
    kept = [components_to_keep(fit(table, scale=True), rule) > 0 for table in tables]
    assert 0.015 < np.mean(kept) < 0.09


@pytest.mark.parametrize(
    ("n", "shape", "loadings"),
    [(200, "normal", (0.8, 0.8)), (200, "lognormal", (0.8, 0.8)), (1500, "normal", (0.5, 0.9))],
)
def test_the_sequential_rule_finds_factors_behind_a_large_first_component(n, shape, loadings):
    rng = np.random.default_rng(0)
    tables = [simulated.factors(rng, n, 12, shape, 3, 0.75, loadings) for _ in range(10)]
    fits = [fit(table, scale=True) for table in tables]
    assert sum(components_to_keep(pca, "sequential") == 3 for pca in fits) >= 8
    assert sum(components_to_keep(pca, "parallel") == 3 for pca in fits) <= 2


@pytest.mark.parametrize("rule", ["parallel", "sequential"])
def test_the_noise_tests_pass_over_empty_components_and_rows_of_no_weight(rule):
    assert (
        components_to_keep(fit(planted(sds=(5, 5, 5), noise=0).assign(c=0.1), scale=False), rule)
        == 3
    )
    table = simulated.noise(np.random.default_rng(1), 80, 6)
    table.iloc[60:] = 50 * table.iloc[60:, [0]].to_numpy()
    assert components_to_keep(fit(table, scale=True, weights=table.index < 60), rule) == 0


def test_a_large_table_gets_the_same_count_from_its_leading_thresholds(monkeypatch):
    pca = fit(planted(150, 160, sds=(6, 5)), scale=True)
    whole = parallel_analysis(pca, 3).to_numpy()
    monkeypatch.setattr(shuffling, "LARGE", 100)
    assert_close(shuffling.Shuffler(pca.recipe, 0).variances(4, 3), whole[:, :4], 1e-4)
    monkeypatch.setattr("pcalib.rules.LARGE", 100)
    monkeypatch.setattr("pcalib.rules.BUDGET", 0)
    assert components_to_keep(pca, "parallel") == 2


def test_cross_validation_is_not_fooled_by_a_wide_table():
    rng = np.random.default_rng(0)
    for table, k in [(simulated.noise(rng, 40, 2000), 0), (simulated.factors(rng, 40, 2000), 3)]:
        assert components_to_keep(fit(table, scale=True), "cross_validation") == k


def test_horns_normal_columns_are_there_by_name():
    rng = np.random.default_rng(0)
    pca = fit(rng.lognormal(sigma=2, size=(40, 6)), scale=True)
    plain = [fit(rng.normal(size=(40, 6)), scale=True).variances for _ in range(300)]
    horn = parallel_analysis(pca, 2000, noise="normal")
    np.testing.assert_allclose(horn.mean(), np.mean(plain, axis=0), atol=0.02)
    assert horn["PC1"].quantile(0.95) < parallel_analysis(pca, 2000)["PC1"].quantile(0.95) - 0.1
