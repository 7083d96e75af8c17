"""Bad input gets a ValueError that names the cause."""

import numpy as np
import pandas as pd
import pytest

import pcalib
from made_up_tables import correlated
from pcalib import fit

TABLE = pd.DataFrame({"a": [1.0, 2, 4, 8], "b": [3, 1, 4, 1]}, index=list("wxyz"))
PCA = fit(correlated(), scale=True)
REPEATS = fit(TABLE.assign(c=TABLE["a"]), scale=True)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.assign(c=list("pqrs")), "'c' is not numeric.*astype"),
        (TABLE.assign(c=["1", "2", "n/a", "4"]), "'c' is not numeric: row y holds 'n/a'"),
        (TABLE.assign(c=pd.date_range("2020", periods=4)), "'c' is not numeric"),
        (TABLE.assign(c=pd.to_timedelta([1, 2, 3, 4], "D")), "'c' is not numeric"),
        (TABLE.assign(c=[1j, 2, 3, 4]), "'c' is not numeric"),
        (TABLE.assign(c=[1, None, 3, 4]), "missing in column 'c'.*row x.*dropna"),
        (TABLE.assign(c=pd.array([1, None, 3, 4], "Int64")), "missing in column 'c'"),
        (TABLE.assign(c=pd.array([1, pd.NA, 3, 4], "object")), "missing in column 'c'"),
        (TABLE.assign(c=[1, 2, -np.inf, 4]), "infinite in column 'c'.*row y"),
        (TABLE.assign(c=TABLE["a"] * 1e200), "too large to square in column 'c'"),
        (TABLE.assign(c=0.1), "'c' is constant.*scale=False"),
        (TABLE.assign(c=[0.3, 0.1 + 0.2, 0.3, 0.3]), "'c' is constant"),
        (correlated(50_000, 2).assign(c=0.1).to_numpy().copy(), "'2' is constant"),
        (TABLE[["a", "b", "a"]], "More than one column is named 'a'"),
        (TABLE[:1], "at least 2 rows"),
        (TABLE[:0], "at least 2 rows"),
        (TABLE.astype("category"), "no numeric column"),
        (TABLE["a"], "rows and columns"),
        ("wine.csv", "read_table"),
    ],
)
def test_bad_tables(table, message):
    with pytest.raises(ValueError, match=message):
        fit(table, scale=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": "no"}, "scale must be one of True, False"),
        ({"ddof": 2}, "ddof"),
        ({"n_components": 3}, "from 1 to 2"),
        ({"n_components": 0.9}, "whole number"),
        ({"weights": [1, 2]}, "each of the table's 4 rows"),
        ({"weights": [1, -1, 1, 1]}, "'x' has a negative weight"),
        ({"weights": [1, np.nan, 1, 1]}, "missing in row 'x'"),
        ({"weights": [1, np.inf, 1, 1]}, "infinite in row 'x'"),
        ({"weights": [0, 0, 0, 0]}, "All the weights are 0"),
        ({"weights": [0, 0, 0, 1]}, "at least 2 rows"),
        ({"weights": pd.Series([1, 2, 3, 4])}, "row names of weights"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        fit(TABLE, **{"scale": True, **options})


def test_scale_has_no_default():
    with pytest.raises(TypeError, match="scale"):
        fit(TABLE)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit(TABLE * 0 + 0.1, scale=False), "Every column is constant"),
        (lambda: PCA.transform(correlated(p=4)), "lack 'x4'"),
        (lambda: PCA.transform([1, 2]), "needs 5 values"),
        (lambda: PCA.transform([1, 2, 3, 4, np.nan]), "missing in column 'x4'"),
        (lambda: PCA.transform(correlated().astype({"x0": "category"})), "'x0' is categorical"),
        (lambda: PCA.reconstruct(6), "from 0 to 5"),
        (lambda: pcalib.components_to_keep(TABLE, "kaiser"), "pcalib.fit"),
        (lambda: pcalib.components_to_keep(PCA, "scree"), "'cross_validation', not 'scree'"),
        (lambda: pcalib.components_to_keep(PCA, "proportion", threshold=90), "0.9 for 90%"),
        (lambda: pcalib.cross_validation_errors(fit(TABLE[:2], scale=True)), "too few"),
        (lambda: pcalib.bootstrap(TABLE), "pcalib.fit"),
        (lambda: pcalib.bootstrap(PCA, 10**7), "limit of 30,000,000"),
        (lambda: pcalib.bootstrap(PCA, groups="school"), "no categorical column 'school'"),
        (lambda: pcalib.bootstrap(PCA, groups=[1] * 40), "one group"),
        (lambda: pcalib.bootstrap(PCA, subsample=40), "from 2 to 39"),
        (lambda: pcalib.bootstrap(PCA, 9).interval("scores"), "of must be one of"),
        (lambda: pcalib.bootstrap(PCA, 9).interval("loadings", 95), "such as 0.95"),
        (lambda: pcalib.bootstrap(PCA, 9).scores(["nobody"]), "no row 'nobody'"),
        (lambda: pcalib.stepwise(PCA, "PC9"), "component must be one of"),
        (lambda: pcalib.stepwise(REPEATS, "PC3"), "PC3 has no variance"),
        (lambda: pcalib.outlier_distances(REPEATS, 3), "no further than PC2"),
        (lambda: pcalib.r_squared(PCA, "PC1", ["x9"]), "not 'x9'"),
        (lambda: pcalib.relative_importance(fit(correlated(p=23), scale=True)), "at most 22"),
        (lambda: pcalib.varimax(fit(TABLE, scale=True, center=False), 2), "center=True"),
        (lambda: pcalib.robust_fit(TABLE, 1, scale=True), "at least 5 rows"),
        (lambda: pcalib.fill_missing(TABLE.assign(c=np.nan), 1, scale=True), "'c' has no values"),
        (lambda: pcalib.fill_missing(TABLE, 2, scale=True), "from 0 to 1"),
        (lambda: pcalib.stability(-TABLE, scale=True, log=True), "'a', 'b' has negative"),
        (lambda: pcalib.stability(TABLE, scale=[]), "scale must be"),
        (lambda: pcalib.add_noise(TABLE, -1), "such as 0.2"),
        (lambda: pcalib.pcr(TABLE, "c", scale=True), "response must be one of"),
        (lambda: pcalib.pcr(TABLE, TABLE["b"], scale=True), "'b' is the response itself"),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("kind", [np.array, pd.DataFrame])
def test_changing_a_table_afterwards_leaves_its_fit_alone(kind):
    table = kind(np.random.default_rng(0).normal(size=(6, 3)))
    pca = fit(table, scale=True)
    scores = pca.scores.copy()
    getattr(table, "iloc", table)[0, 0] = 99
    pd.testing.assert_frame_equal(pca.scores, scores)
