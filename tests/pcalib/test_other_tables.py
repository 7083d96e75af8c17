"""Any data frame, and columns with any kind of name, go through every function and plot."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import pcalib
from made_up_tables import correlated
from pcalib import fit, plots
from pcalib.preparing import Prepared, describe_columns, describe_table
from pcalib.reporting import draft_report
from pcalib.widgets.explorer import explore

TABLE = (correlated(40, 4) ** 2).assign(site=pd.Categorical(list("abcde") * 8))
NAMES = {
    "years": pd.Index([2005, 2010, 2015, 2020, 1]),
    "positions": pd.Index([3, 2, 1, 0, 4]),
    "two levels": pd.MultiIndex.from_tuples([*zip("bbaac", "yxyxz", strict=True)]),
}


def pca(table):
    return fit(table, scale=True)


def resampled(table, groups=None):
    return pcalib.bootstrap(pca(table), 20, seed=0, groups=groups)


# Each takes the table, the name of its first column, and that of its label.
CALLS = {
    "fit": lambda t, x, g: pca(t).correlations,
    "transform": lambda t, x, g: pca(t).transform(t[list(t.columns)[::-1]]),
    "reconstruct": lambda t, x, g: pca(t).reconstruct(2, t),
    "add_noise": lambda t, x, g: pca(pcalib.add_noise(t, seed=0)).scores,
    "bootstrap": lambda t, x, g: resampled(t, g).interval("loadings"),
    "carry_over": lambda t, x, g: pcalib.carry_over(pca(t), t[list(t.columns)[::-1]]).summary(),
    "components_to_keep": lambda t, x, g: pcalib.components_to_keep(pca(t), "sequential"),
    "contributions": lambda t, x, g: pcalib.contributions(pca(t)),
    "cos2": lambda t, x, g: pcalib.cos2(pca(t)),
    "cross_validation_errors": lambda t, x, g: pcalib.cross_validation_errors(pca(t)),
    "fill_missing": lambda t, x, g: pca(pcalib.fill_missing(t, 1, scale=True)).scores,
    "outlier_distances": lambda t, x, g: pcalib.outlier_distances(pca(t), 2, t).distances.iloc[
        :, :2
    ],
    "parallel_analysis": lambda t, x, g: pcalib.parallel_analysis(pca(t)),
    "pcr": lambda t, x, g: pcalib.pcr(t, x, scale=True, k=2).predict(t),
    "r_squared": lambda t, x, g: pcalib.r_squared(pca(t), "PC1", x),
    "rankings": lambda t, x, g: pcalib.rankings(pca(t)).select_dtypes("float"),
    "relative_importance": lambda t, x, g: pcalib.relative_importance(pca(t)),
    "robust_fit": lambda t, x, g: pcalib.robust_fit(t, 2, scale=True).loadings,
    "stability": lambda t, x, g: pcalib.stability(t, scale=True, log=[True, False]).summary(),
    "stepwise": lambda t, x, g: pcalib.stepwise(pca(t)).select_dtypes("float"),
    "stepwise_criteria": lambda t, x, g: pcalib.stepwise_criteria(pca(t)).select_dtypes("float"),
    "varimax": lambda t, x, g: pcalib.varimax(pca(t), 2).correlations,
    "describe_columns": lambda t, x, g: describe_columns(t)["sd"],
    "describe_table": lambda t, x, g: len(describe_table(t)),
    "Prepared": lambda t, x, g: Prepared(t).hellinger().logged(x).within(g).without(x).numbers,
    "transposed": lambda t, x, g: pca(Prepared(t).transposed().table).scores,
    "draft_report": lambda t, x, g: draft_report(
        "", [], pca(t), "kaiser", 2, resampled(t, g), g
    ).count("PC"),
}
PLOTS = {
    "biplot": lambda t, x, g: plots.biplot(pca(t), colour=g),
    "correlation_circle": lambda t, x, g: plots.correlation_circle(pca(t)),
    "correlation_heatmap": lambda t, x, g: plots.correlation_heatmap(t),
    "intervals": lambda t, x, g: plots.intervals(resampled(t).interval("loadings")),
    "loadings": lambda t, x, g: plots.loadings(pca(t)),
    "mosaic": lambda t, x, g: plots.mosaic(pca(t)),
    "outlier_map": lambda t, x, g: plots.outlier_map(pca(t), 2, colour=x),
    "pairs": lambda t, x, g: plots.pairs(t, colour=g),
    "scores": lambda t, x, g: plots.scores(pca(t), colour=x, new=t.head(2)),
    "scree": lambda t, x, g: plots.scree(pca(t), "parallel"),
}


def version(kind):
    if kind == "polars":
        frame = pl.DataFrame(TABLE.astype({"site": object}).to_dict("list"))
        return frame.with_columns(pl.col("site").cast(pl.Categorical)), "x0", "site"
    return TABLE.set_axis(NAMES[kind], axis=1), NAMES[kind].tolist()[0], NAMES[kind].tolist()[-1]


@pytest.mark.parametrize("kind", [*NAMES, "polars"])
@pytest.mark.parametrize("call", CALLS)
def test_the_numbers_do_not_depend_on_the_kind_of_table(call, kind):
    np.testing.assert_allclose(CALLS[call](*version(kind)), CALLS[call](TABLE, "x0", "site"))


@pytest.mark.parametrize("kind", ["years", "two levels"])
@pytest.mark.parametrize("plot", PLOTS)
def test_every_plot_takes_any_name(plot, kind):
    table, x, g = version(kind)
    PLOTS[plot](table, x, g)
    figure = plt.gcf()
    texts = {text.get_text() for text in figure.findobj(plt.Text)}
    plt.close(figure)
    assert plot == "scree" or any({"years": "2005", "two levels": "b y"}[kind] in t for t in texts)


@pytest.mark.parametrize("kind", NAMES)
def test_the_explorer_and_the_files_take_any_name(kind, tmp_path):
    table, *_ = version(kind)
    assert explore(pca(table))._repr_mimebundle_()
    for name in ["a.csv", "a.xlsx"]:
        pcalib.write_table(pca(table).loadings, tmp_path / name)
        assert pcalib.read_table(tmp_path / name).shape == (4, 4)


def test_a_polars_frame_is_matched_by_name_and_can_be_saved(tmp_path):
    frame, *_ = version("polars")
    fitted = pca(frame.lazy())
    assert list(fitted.loadings.index) == ["x0", "x1", "x2", "x3"]
    with pytest.raises(ValueError, match="lack 'x1'"):
        fitted.transform(frame.rename({"x1": "other"}))
    with pytest.raises(ValueError, match="missing in column 'x1'"):
        pca(frame.with_columns(x1=pl.Series([None, *range(39)])))
    pcalib.write_table(frame, tmp_path / "a.csv")
    assert list(pcalib.read_table(tmp_path / "a.csv")) == frame.columns


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.coo_array])
def test_a_sparse_matrix_is_refused(kind):
    for call in (pca, pca(TABLE).transform):
        with pytest.raises(ValueError, match=r"sparse matrix.*toarray"):
            call(kind(np.eye(4)))
