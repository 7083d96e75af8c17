"""What every fit promises, on easy numbers and hard ones."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA as ScikitPCA
from threadpoolctl import threadpool_limits

from made_up_tables import (
    assert_close,
    assert_close_up_to_sign,
    correlated,
    named,
    planted,
    random_weights,
)
from pcalib import fit
from pcalib._numerics import threads as blocks

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
tables = st.builds(correlated, st.integers(4, 14), st.integers(1, 14), st.integers(0, 10_000))
choices = st.fixed_dictionaries(
    {"scale": st.booleans(), "center": st.booleans(), "ddof": st.integers(0, 1)}
)


@seeded
@given(tables, choices, st.booleans())
def test_a_fit_is_a_rotation(table, choice, weighted):
    n, p = table.shape
    w = random_weights(n) if weighted else np.ones(n)
    pca = fit(table, weights=w if weighted else None, **choice)
    V, w = pca.loadings.to_numpy(), w / w.sum()
    divisor = 1 - choice["ddof"] * w @ w
    Z = pca.scores.to_numpy()

    assert V.shape == (p, min(n - choice["center"], p))
    assert_close(V.T @ V, np.eye(V.shape[1]))
    assert_close(Z.T * w @ Z / divisor, np.diag(pca.variances), 1e-7)
    assert_close(pca.variances.sum(), (w @ pca.standardised**2).sum() / divisor)
    assert pca.variances.is_monotonic_decreasing
    assert_close(pca.reconstruct(V.shape[1]), table)
    assert (V.max(axis=0) > -V.min(axis=0) - 1e-9).all()

    covariances = np.cov(table, Z, rowvar=False, aweights=w)
    sd = np.sqrt(np.diag(covariances))
    assert_close(pca.correlations, (covariances / np.outer(sd, sd))[:p, p:])


@seeded
@given(tables, choices)
def test_the_order_of_rows_and_columns_does_not_matter(table, choice):
    pca = fit(table, **choice)
    mixed = fit(table.sample(frac=1, random_state=0).iloc[:, ::-1], **choice)
    assert_close(mixed.variances, pca.variances)
    assert_close_up_to_sign(mixed.loadings.loc[table.columns], pca.loadings, 1e-7)
    assert_close_up_to_sign(mixed.scores.loc[table.index], pca.scores, 1e-7)


@seeded
@given(tables, st.booleans())
def test_units_do_not_matter_when_scaled(table, center):
    converted = table * np.logspace(-12, 12, table.shape[1])
    before, after = (fit(t, scale=True, center=center) for t in (table, converted))
    assert_close(after.scores, before.scores, 1e-7)


@pytest.mark.parametrize("shape", [(5000, 7), (12, 5000)])
@pytest.mark.parametrize("k", [3, None])
@pytest.mark.parametrize("threads", [1, 2])
def test_agrees_with_scikit_learn_when_worked_in_blocks(shape, k, threads, monkeypatch):
    monkeypatch.setattr(blocks, "CELLS", 100)
    monkeypatch.setattr(blocks, "THINNEST", 16)
    table = planted(*shape) + 3
    with threadpool_limits(threads):
        pca = fit(table, scale=False, n_components=k)
        scores = pca.scores
    other = ScikitPCA(len(pca.variances), svd_solver="full").fit(table)
    assert_close(pca.proportions, other.explained_variance_ratio_)
    assert_close(scores, other.transform(table))


def test_a_tie_goes_to_the_first_variable():
    assert (fit([[1, 4], [2, 3], [3, 1], [4, 2]], scale=True).loadings.iloc[0] > 0).all()


def test_only_the_proportions_among_weights_matter():
    table, w = correlated(), random_weights(40)
    assert_close(*(fit(table, scale=True, weights=w * c).scores for c in (1e-9, 1e9)))
    assert_close(fit(table, scale=True, weights=[7] * 40).scores, fit(table, scale=True).scores)


def test_a_weight_of_zero_drops_the_row():
    table = correlated(8, 10)
    weighted = fit(table, scale=True, weights=[1] * 5 + [0] * 3)
    assert_close(weighted.scores[:5], fit(table[:5], scale=True).scores)


def test_weights_are_matched_by_row_name():
    table, w = correlated(), pd.Series(random_weights(40))
    assert_close(*(fit(table, scale=True, weights=v).variances for v in (w[::-1], w.to_numpy())))


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("shape", [(200, 3), (6, 30)])
def test_a_billion_added_to_every_value(shape, scale):
    table = (correlated(*shape) * 64).round() / 64  # still exact after the shift
    far, near = fit(table + 1e9, scale=scale), fit(table, scale=scale)
    assert_close(far.variances, near.variances)
    assert_close(far.scores, near.scores, 1e-5)


def test_tiny_units():
    tiny, plain = fit(correlated() * 1e-12, scale=False), fit(correlated(), scale=False)
    assert_close(tiny.variances * 1e24, plain.variances)
    assert_close(tiny.correlations, plain.correlations)


@pytest.mark.parametrize("kind", ["float32", "int8", "uint8", "Int64", "Float32", "object"])
def test_every_kind_of_number(kind):
    table = named(np.random.default_rng(0).integers(0, 128, (50, 4)))
    expected = fit(table.astype(float), scale=True).scores
    assert_close(fit(table.astype(kind), scale=True).scores, expected, 1e-12)


def test_repeated_and_constant_columns_leave_empty_components():
    pca = fit(correlated(p=3).assign(again=lambda t: t["x0"], fixed=0.1), scale=False)
    assert pca.rank == 3
    assert_close(pca.loadings.T @ pca.loadings, np.eye(5))
    assert_close(pca.reconstruct(3), pca.table)
    assert pca.correlations.loc["fixed"].isna().all()
    assert pca.correlations[["PC4", "PC5"]].isna().all(axis=None)


@pytest.mark.parametrize(("n", "p"), [(200, 7), (8, 50)])
def test_variances_that_span_twelve_orders_of_magnitude(n, p):
    rng, variances = np.random.default_rng(0), np.logspace(6, -6, 7)
    centred = rng.normal(size=(n, 7))
    U = np.linalg.qr(centred - centred.mean(axis=0))[0]
    V = np.linalg.qr(rng.normal(size=(p, 7)))[0]
    pca = fit(U * np.sqrt(variances * (n - 1)) @ V.T, scale=False)
    np.testing.assert_allclose(pca.variances, variances, rtol=1e-8)
    assert_close_up_to_sign(pca.loadings, V)


@pytest.mark.parametrize("shape", [(20, 3), (3, 20)])
def test_the_fit_and_its_input_leave_each_other_alone(shape):
    values = correlated(*shape).to_numpy(copy=True)
    original = values.copy()
    pca = fit(values, scale=False, center=False)
    assert (values == original).all()
    values[:] = 0
    assert_close(pca.reconstruct(3), original)


def test_adding_a_column_to_the_scores_leaves_the_fit_alone():
    pca = fit(correlated(), scale=True)
    scores = pca.scores
    scores.insert(0, "name", "a")
    assert_close(pca.reconstruct(5), pca.table)


def test_labels_ride_along():
    table = correlated().assign(kind=pd.Categorical(["a", "b", None, "b"] * 10))
    pca = fit(table, scale=True)
    assert "kind" not in pca.loadings.index
    assert pca.labels["kind"].equals(table["kind"])


def test_new_rows_in_every_form():
    table = correlated()
    pca, row = fit(table, scale=True), table.iloc[3]
    forms = [table.iloc[[3], ::-1].assign(note="new"), row[::-1], row.to_dict(), row.tolist()]
    for new in forms:
        assert_close(pca.transform(new), pca.scores.iloc[[3]])
    assert_close(pca.reconstruct(2, table[:4]), pca.reconstruct(2)[:4])
    assert_close(pca.reconstruct(0).iloc[0], table.mean())


def test_a_fit_shows_its_choices_and_its_first_components():
    pca = fit(correlated(p=10), scale=False, weights=random_weights(40))
    for shown in (repr(pca), pca._repr_html_()):
        assert "40 rows and 10 variables (centred, not scaled, weighted)" in shown
        assert "the first 8 of 10" in shown
        assert f"{pca.proportions['PC1']:.4f}" in shown


def test_importing_pcalib_is_light():
    code = "import sys, pcalib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "pcalib.pca" in loaded
    assert not {"matplotlib", "scipy", "sklearn", "tqdm"} & set(loaded)


@pytest.mark.parametrize(
    "kinds", [(float, float), (float, int), ("Float64", "Float64"), ("Float64",)]
)
def test_a_fit_never_shares_memory_with_the_table(kinds):
    table = pd.DataFrame({j: pd.array([1, 2, 4 + j], kind) for j, kind in enumerate(kinds)})
    for source in (table, table.copy()):
        pca = fit(source, scale=False)
        source.iloc[0, 0] = 99
        assert pca.table.iloc[0, 0] == 1


def test_blocks_with_different_means_and_no_weight_add_up(monkeypatch):
    table = correlated(90).sort_values("x0") + 1e6
    weights = np.repeat([0, 1, 0, 3, 2, 0], 15)
    whole = fit(table, scale=True, weights=weights)
    monkeypatch.setattr("pcalib._numerics.threads.CELLS", 1)
    monkeypatch.setattr("pcalib._numerics.threads.THINNEST", 15)
    in_blocks = fit(table, scale=True, weights=weights)
    assert_close(in_blocks.variances, whole.variances)
    assert_close(in_blocks.scores, whole.scores)
