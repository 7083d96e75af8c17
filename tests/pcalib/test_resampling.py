"""The bootstrap equals refitting by hand, and its intervals cover as often as they should."""

import numpy as np
import pandas as pd
import pytest

from made_up_tables import assert_close, correlated, named, planted, random_weights
from pcalib import bootstrap, fit, load
from pcalib._numerics import lanczos, reweighting
from pcalib._numerics.pairing import match
from tools import simulated

METHODS = ("percentile", "basic", "normal")


def assert_equals_refitting(table, weights=None, **choices):
    pca = fit(table, weights=weights, **choices)
    resampled, n = bootstrap(pca, 4, seed=3), len(table)
    for b, rows in enumerate(np.random.default_rng(3).integers(n, size=(4, n))):
        again = fit(table.iloc[rows], weights=None if weights is None else weights[rows], **choices)
        k = min(again.rank, len(pca.variances))
        np.testing.assert_allclose(resampled.variances.iloc[b, :k], again.variances[:k], rtol=1e-7)
        assert_close(resampled.proportions.iloc[b, :k], again.proportions[:k])
        assert_close(resampled.unaligned_loadings[b, :, :k], again.loadings.iloc[:, :k], 1e-7)

        found = ~np.isnan(resampled.loadings[b, 0])
        turn = (again.loadings.to_numpy().T @ resampled.loadings[b][:, found]).round(5)
        assert (abs(turn).sum(axis=0) == 1).all()
        correlations = again.correlations.iloc[:, :k] @ turn[:k]
        assert_close(resampled.correlations[b][:, found], correlations, 1e-7)
        assert_close(resampled.scores().loc[b].loc[:, found], again.transform(table) @ turn, 1e-6)


@pytest.mark.parametrize("shape", [(40, 5), (9, 20)])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize(("scale", "ddof"), [(True, 1), (False, 0)])
def test_each_resample_is_a_fresh_fit(shape, weighted, center, scale, ddof):
    weights = random_weights(shape[0]) if weighted else None
    assert_equals_refitting(correlated(*shape), weights, center=center, scale=scale, ddof=ddof)


def test_a_table_too_large_to_keep_its_products(monkeypatch):
    monkeypatch.setattr(reweighting, "MOST_PRODUCTS", 0)
    monkeypatch.setattr(reweighting, "CELLS_AT_ONCE", 120)
    assert_equals_refitting(correlated(), random_weights(40), scale=True)


def test_variances_that_span_twelve_orders_of_magnitude():
    assert_equals_refitting(planted(40, 3, sds=(1e3, 1, 1e-3), noise=0), scale=False)


def test_a_wild_value_does_not_blur_the_resamples_that_lack_it():
    table = correlated()
    table.iloc[:, 0] += 1e6
    table.iloc[0, 1] = 1e12
    assert_equals_refitting(table, scale=True)


def test_components_are_matched_in_order_and_sign_but_variances_stay_sorted():
    pca = fit(planted(60, 6, sds=(3, 3), noise=0.3, seed=2), scale=False)
    resampled = bootstrap(pca, 300, seed=0)
    matched, unmatched = (
        np.einsum("bpk,pk->bk", V, pca.loadings)[:, :2]
        for V in (resampled.loadings, resampled.unaligned_loadings)
    )
    assert unmatched.min() < 0
    assert matched.min() > 0.69
    assert (np.diff(resampled.variances, axis=1) <= 0).all()


def test_two_components_never_share_a_partner():
    order, _ = match(np.eye(3)[:, :2], np.array([[[0.7, 0.6, 0.4], [0.7, -0.4, -0.5], [0, 0, 0]]]))
    assert order.tolist() == [[1, 0]]


def test_a_truncated_fit_is_matched_among_all_components():
    table = planted(60, 6, sds=(3, 3), noise=0.3, seed=2)
    whole, first = (
        bootstrap(fit(table, scale=False, n_components=k), 99, seed=0) for k in (None, 1)
    )
    assert_close(first.loadings[:, :, 0], whole.loadings[:, :, 0])
    assert_close(first.proportions["PC1"], whole.proportions["PC1"])


def test_the_three_intervals_follow_their_formulas():
    pca = fit(correlated(), scale=True)
    resampled = bootstrap(pca, 200, seed=0)
    theta, draws = pca.loadings.loc["x3", "PC2"], resampled.loadings[:, 3, 1]
    low, high = np.quantile(draws, [0.05, 0.95])
    reach = 1.644853627 * draws.std(ddof=1)
    expected = [(low, high), (2 * theta - high, 2 * theta - low), (theta - reach, theta + reach)]
    for method, ends in zip(METHODS, expected, strict=True):
        assert_close(resampled.interval("loadings", 0.9, method).loc["x3", "PC2"], [theta, *ends])


@pytest.mark.parametrize("shape", [(20, 4), (12, 14)])
@pytest.mark.parametrize("method", [*METHODS, "cautious"])
def test_a_column_that_turns_constant_spoils_nothing(shape, method):
    table = correlated(*shape).assign(rare=[7.3] + [0.1] * (shape[0] - 1))
    resampled = bootstrap(fit(table, scale=True, n_components=3), 100, seed=0)
    assert np.isnan(resampled.correlations[:, -1]).any()
    for of in ("variances", "proportions", "loadings", "correlations"):
        assert np.isfinite(resampled.interval(of, method=method)).all(axis=None)


@pytest.mark.parametrize("p", [2, 6])
def test_a_resample_of_one_repeated_row_is_passed_over(p):
    resampled = bootstrap(fit(correlated(3, p), scale=True), 100, seed=0)
    assert resampled.proportions["PC1"].isna().any()
    assert resampled.interval("proportions", method="percentile").loc["PC1"].between(0.5, 1).all()


def test_repeated_measures_are_resampled_by_group():
    people = correlated(30)
    visits = people.loc[people.index.repeat(9)].reset_index(names="person")
    visits = visits.astype({"person": "category"})
    by_person = bootstrap(fit(visits, scale=True), 50, seed=0, groups="person")
    assert_close(by_person.loadings, bootstrap(fit(people, scale=True), 50, seed=0).loadings)


@pytest.mark.parametrize("subsample", [100, 450])
def test_subsampling_gives_intervals_as_wide_as_the_bootstrap(subsample):
    pca = fit(planted(500, 3, sds=(4, 2)), scale=False)
    whole, part = (
        bootstrap(pca, 600, seed=0, subsample=m)
        .interval("variances", method="percentile")
        .eval("upper - lower")
        for m in (None, subsample)
    )
    np.testing.assert_allclose(part, whole, rtol=0.15)


def test_a_seed_repeats_the_result_quietly(capsys):
    pca = fit(correlated(), scale=True)
    first, again, other = (bootstrap(pca, 20, seed=seed) for seed in (1, 1, 2))
    assert first.variances.equals(again.variances)
    assert not first.variances.equals(other.variances)
    assert "95% intervals from 20 resamples" in repr(first)
    assert capsys.readouterr() == ("", "")


def test_intervals_cover_the_truth_about_as_often_as_they_claim():
    rng, variances = np.random.default_rng(0), np.array([9.0, 3.0, 1.0])
    V = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    covered = []
    for _ in range(150):
        pca = fit(named(rng.normal(size=(250, 3)) * np.sqrt(variances) @ V.T), scale=False)
        loadings = V * np.sign((V * pca.loadings.to_numpy()).sum(axis=0))
        truths = {
            "variances": variances,
            "proportions": variances / variances.sum(),
            "loadings": loadings,
            "correlations": loadings * np.sqrt(variances / (V**2 @ variances)[:, None]),
        }
        resampled = bootstrap(pca, 300, seed=rng.integers(10**6))
        covered.append({})
        for method in METHODS:
            for of, truth in truths.items():
                _, low, high = resampled.interval(of, 0.9, method).to_numpy().T
                covered[-1][method, of] = ((low < truth.ravel()) & (truth.ravel() < high)).mean()
    coverage = pd.DataFrame(covered).mean()
    assert coverage.between(0.84, 0.95).all(), coverage


@pytest.mark.parametrize(
    ("name", "n", "widest"), [("wine", 25, 1.6), ("wine", 60, 1.35), ("noise", 50, 2.1)]
)
def test_the_default_interval_covers_a_share_that_the_percentile_interval_misses(name, n, widest):
    rng = np.random.default_rng(0)
    population = load("wine") if name == "wine" else simulated.noise(rng, 20_000, 8, "skewed")
    truth, found = fit(population, scale=True).proportions["PC1"], []
    for seed in range(80):
        pca = fit(population.sample(n, replace=True, random_state=seed), scale=True, n_components=1)
        resampled = bootstrap(pca, 200, seed=seed)
        ends = (resampled.interval("proportions", method=m) for m in ("cautious", "percentile"))
        found.append([end.iloc[0, 1:] for end in ends])
    lower, upper = np.moveaxis(found, 2, 0)
    cautious, percentile = ((lower <= truth) & (truth <= upper)).mean(axis=0)
    # In noise every variance ties, and the percentile interval never covers.
    assert cautious >= (0.85 if name == "noise" else 0.9) > percentile
    assert np.divide(*(upper - lower).mean(axis=0)) < widest


def test_the_default_interval_covers_the_variance_of_a_long_tailed_component():
    rng = np.random.default_rng(0)
    population = simulated.spiked(rng, 200_000, 4, (12, 3), "lognormal")
    truth, covered = fit(population, scale=False).variances["PC1"], []
    for seed in range(150):
        sample = population.iloc[rng.integers(len(population), size=60)]
        resampled = bootstrap(fit(sample, scale=False, n_components=1), 100, seed=seed)
        ends = (resampled.interval("variances", method=m) for m in ("cautious", "percentile"))
        covered.append([end["lower"].iloc[0] <= truth <= end["upper"].iloc[0] for end in ends])
    cautious, percentile = np.mean(covered, axis=0)
    assert cautious >= 0.9 and percentile < 0.8


def test_with_many_rows_caution_costs_almost_nothing():
    resampled = bootstrap(fit(planted(3000, 4, sds=(4, 2)), scale=False, n_components=2), seed=0)
    for of in ("variances", "proportions", "loadings"):
        cautious, percentile = (
            resampled.interval(of, method=method).eval("upper - lower")
            for method in ("cautious", "percentile")
        )
        assert (cautious / percentile).between(1, 1.15).all()


def test_the_default_interval_holds_its_estimate_and_only_what_is_possible():
    resampled = bootstrap(fit(correlated(8, 12), scale=False), 200, seed=0)
    for of, lowest, highest in [
        ("variances", 0, np.inf),
        ("proportions", 0, 1),
        ("loadings", -1, 1),
    ]:
        estimate, lower, upper = resampled.interval(of).to_numpy().T
        assert (
            (lowest <= lower) & (lower <= estimate) & (estimate <= upper) & (upper <= highest)
        ).all()


def resampled_both_ways(monkeypatch, pca):
    assert isinstance(
        reweighting.reweighter_for(pca.recipe, pca.variances.to_numpy(), pca.loadings.to_numpy()),
        reweighting.Follower,
    )
    followed = bootstrap(pca, 6, seed=0)
    monkeypatch.setattr(reweighting, "MANY", np.inf)
    return followed, bootstrap(pca, 6, seed=0)


@pytest.mark.parametrize("shape", [(220, 150), (150, 300)])
@pytest.mark.parametrize(
    ("scale", "center", "weighted", "noise"),
    [
        (True, True, False, 0.1),
        (False, True, True, 0.1),
        (True, False, True, 0.1),
        (False, True, False, 0),
    ],
)
def test_following_a_few_components_equals_refitting_them_all(
    monkeypatch, shape, scale, center, weighted, noise
):
    table = planted(*shape, sds=(9, 6, 5.9), noise=noise) + 0.5
    table["rare"] = (table.index == 0) * 0.1
    weights = random_weights(shape[0]) if weighted else None
    pca = fit(table, scale=scale, center=center, weights=weights, n_components=2)
    followed, refitted = resampled_both_ways(monkeypatch, pca)
    for part in ("variances", "proportions", "centers", "scales"):
        assert_close(getattr(followed, part), getattr(refitted, part), 1e-9)
    for part in ("loadings", "unaligned_loadings", "correlations"):
        assert_close(getattr(followed, part), getattr(refitted, part), 1e-5)


@pytest.mark.parametrize("tolerance", [lanczos.NEAR_ENOUGH, -1])
def test_components_lost_in_noise_are_followed_to_a_few_digits_or_refitted(monkeypatch, tolerance):
    monkeypatch.setattr(lanczos, "NEAR_ENOUGH", tolerance)
    pca = fit(simulated.noise(np.random.default_rng(0), 200, 150), scale=True, n_components=2)
    followed, refitted = resampled_both_ways(monkeypatch, pca)
    assert_close(followed.variances, refitted.variances, 1e-4)
    assert_close(followed.unaligned_loadings, refitted.unaligned_loadings, 0.01)
