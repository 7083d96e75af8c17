"""Centroids, ellipses and supplementary variables."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from matplotlib.quiver import Quiver

from pcalib import fit, load, plots, supplementary_correlations
from pcalib.plots.ellipses import outline

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def birds():
    return load("penguins").dropna(subset="body_mass_g")


def lines_of(ax, length):
    return [line.get_xydata() for line in ax.lines if len(line.get_xydata()) == length]


def centroids(ax):
    return np.array([line.get_xydata()[0] for line in ax.lines if line.get_zorder() == 3.5])


def dashed_tips(ax):
    return np.array([line.get_xydata()[1] for line in ax.lines if line.is_dashed()])


def solid_tips(ax):
    (quiver,) = (artist for artist in ax.collections if isinstance(artist, Quiver))
    return np.column_stack([quiver.U, quiver.V])


@pytest.mark.parametrize(("n", "level"), [(4, 0.95), (10, 0.95), (100, 0.95), (10, 0.5)])
def test_ellipses_cover_a_new_row_and_the_true_mean_as_often_as_they_say(n, level):
    samples = np.random.default_rng(n).normal(size=(2000, n + 1, 2)) @ [[3, 1], [0, 0.5]]
    rows = [Path(outline(s[1:], "rows", level)).contains_point(s[0]) for s in samples]
    means = [Path(outline(s[1:], "mean", level)).contains_point((0, 0)) for s in samples]
    allowed = 3 * np.sqrt(level * (1 - level) / len(samples))
    assert [np.mean(rows), np.mean(means)] == pytest.approx([level, level], abs=allowed)


def test_they_still_cover_when_the_same_rows_chose_the_components(birds):
    rng, covered = np.random.default_rng(0), []
    groups = [group for _, group in birds.select_dtypes("number").groupby(birds["species"])]
    normals = [(group.mean().to_numpy(), group.cov().to_numpy()) for group in groups]
    for _ in range(400):
        samples = np.array([rng.multivariate_normal(*normal, 16) for normal in normals])
        pca = fit(np.vstack(samples[:, 1:]), scale=True, n_components=2)
        for sample, (mean, _) in zip(samples, normals, strict=True):
            true, new, *rows = pca.transform(np.vstack([mean, sample])).to_numpy()
            ellipses = (Path(outline(np.array(rows), kind, 0.95)) for kind in ("rows", "mean"))
            covered.append(list(map(Path.contains_point, ellipses, (new, true))))
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.025)


def test_each_class_gets_its_centroid_and_its_ellipses_in_view(birds):
    pca = fit(birds, scale=True)
    ax = plots.scores(pca, "PC2", "PC3", colour="sex", ellipses=["rows", "mean"], level=0.999)
    groups = pca.scores[["PC2", "PC3"]].groupby(birds["sex"])  # the unsexed are no group
    assert centroids(ax) == pytest.approx(groups.mean().to_numpy())
    expected = [outline(g.to_numpy(), kind, 0.999) for _, g in groups for kind in ("rows", "mean")]
    assert np.array(lines_of(ax, 121)) == pytest.approx(np.array(expected))
    assert all(ax.viewLim.contains(*point) for point in np.vstack(expected))
    assert "99.9% of the rows" in ax.texts[0].get_text()


def test_a_small_group_has_no_ellipse_and_the_plot_says_so(birds):
    ax = plots.scores(fit(birds, scale=True), colour=["a"] * 3 + ["b"] * 339, ellipses="mean")
    assert (len(centroids(ax)), len(lines_of(ax, 121))) == (2, 1)
    assert "no ellipse for under 4 rows" in ax.texts[0].get_text()


def test_centroids_allow_for_weights_and_ellipses_refuse_them(birds):
    pca = fit(birds, scale=True, weights=birds["body_mass_g"] ** 3)
    assert centroids(plots.scores(pca, centroids=True)) == pytest.approx(np.zeros((1, 2)))
    with pytest.raises(ValueError, match="survey weights"):
        plots.scores(pca, ellipses="rows")


def test_a_wide_table_gets_ellipses_for_its_rows_but_not_for_its_means():
    pca = fit(np.random.default_rng(0).normal(size=(10, 11)), scale=False)
    assert len(lines_of(plots.scores(pca, ellipses="rows"), 121)) == 1
    with pytest.raises(ValueError, match="more columns than rows"):
        plots.scores(pca, ellipses="mean")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ellipses": True}, "'rows', 'mean'"),
        ({"ellipses": "rows", "level": 95}, "level must be"),
        ({"centroids": True, "colour": "body_mass_g"}, "need groups"),
    ],
)
def test_bad_options_are_refused(birds, options, cause):
    with pytest.raises(ValueError, match=cause):
        plots.scores(fit(birds, scale=True), **options)


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("scaling", [None, "distance", "correlation"])
def test_a_copy_of_a_variable_in_other_units_lands_on_its_arrow(birds, scale, weighted, scaling):
    pca = fit(birds, scale=scale, weights=birds["bill_depth_mm"] ** 4 if weighted else None)
    kilos = (birds["body_mass_g"] / 1000).rename("kilos").iloc[::-1]
    if scaling:
        ax = plots.biplot(pca, scaling=scaling, supplementary=kilos)
    else:
        ax = plots.correlation_circle(pca, supplementary=kilos)
    assert dashed_tips(ax)[0] == pytest.approx(solid_tips(ax)[-1])
    assert "kilos" in [text.get_text() for text in ax.texts]


def test_a_supplementary_variable_is_used_where_it_has_no_gap():
    pupils = load("abilities")
    pca, grade = fit(pupils, scale=True), pupils["grade"].astype(float)
    expected = pca.scores.corrwith(grade).to_numpy()
    for given in (grade, grade.to_numpy(), list(grade), {"grade": grade.to_numpy()}):
        assert supplementary_correlations(pca, given).iloc[0].to_numpy() == pytest.approx(expected)


def test_bad_supplementary_variables_are_refused(birds):
    pca, mass = fit(birds, scale=True), birds["body_mass_g"]
    many = pd.DataFrame(dict.fromkeys(range(21), mass))
    for given, cause in [
        ("year", "not a name"),
        (birds["year"], "categorical"),
        (mass.iloc[1:], "do not match"),
        ([1, 2, 3], "one value for each"),
        (mass * 0, "does not vary"),
        (many, "the limit is 20"),
    ]:
        with pytest.raises(ValueError, match=cause):
            plots.correlation_circle(pca, supplementary=given)
    with pytest.raises(ValueError, match="center=True"):
        plots.biplot(fit(birds, scale=True, center=False), supplementary=mass)
