from io import BytesIO
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.quiver import Quiver
from matplotlib.text import Annotation, Text

import pcalib
from pcalib import fit, load, plots

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def foods():
    return fit(load("food_groups"), scale=True)


@pytest.fixture(scope="module")
def penguins():
    return fit(load("penguins").dropna(subset="body_mass_g"), scale=True)


def names(ax):
    return [text for text in ax.texts if isinstance(text, Annotation)]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def arrows(ax):
    (quiver,) = (artist for artist in ax.collections if isinstance(artist, Quiver))
    return np.column_stack([quiver.U, quiver.V])


EVERY_PLOT = {
    "scree": lambda pca, ax: plots.scree(pca, ["kaiser"], ax=ax),
    "scores": lambda pca, ax: plots.scores(pca, colour=pca.labels.columns[0], ax=ax),
    "loadings": lambda pca, ax: plots.loadings(pca, ax=ax),
    "circle": lambda pca, ax: plots.correlation_circle(pca, ax=ax),
    "biplot": lambda pca, ax: plots.biplot(pca, colour=pca.table.columns[0], ax=ax),
    "outliers": lambda pca, ax: plots.outlier_map(pca, 1, names=3, ax=ax),
    "mosaic": lambda pca, ax: plots.mosaic(pca, ax=ax),
    "heatmap": lambda pca, ax: plots.correlation_heatmap(pca.table, ax=ax),
}


@pytest.mark.parametrize("plot", EVERY_PLOT)
def test_a_plot_draws_silently_on_the_given_axes_and_labels_stay_text(plot, capsys, caplog):
    # Read as mathematics, any of these labels would stop the drawing with a syntax error.
    rows, columns = ([f"$\\{kind}{i}^$" for i in range(6)] for kind in ("row", "column"))
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 3)), rows, columns[:3])
    table[columns[3]] = pd.Categorical(columns[4:] * 3)
    figure, ax = plt.subplots()
    assert EVERY_PLOT[plot](fit(table, scale=True), ax) is ax
    figure.savefig(BytesIO())
    assert plt.get_fignums() == [figure.number]
    assert capsys.readouterr() == ("", "")
    assert not caplog.records


@pytest.mark.parametrize("plot", ["scree", "loadings", "circle", "biplot", "heatmap"])
def test_thousands_of_variables_get_few_labels(plot):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 2000))).add_prefix("gene ")
    ax = EVERY_PLOT[plot](fit(table, scale=False), None)
    assert 0 < len([*ax.texts, *ax.get_xticklabels(), *ax.get_yticklabels()]) <= 40


@pytest.mark.parametrize(
    ("plot", "table", "scale"),
    [
        (plots.scores, "food_groups", True),
        (plots.biplot, "eurojob", True),
        (plots.biplot, "protein", False),
    ],
)
def test_names_sit_at_their_own_points_and_do_not_overlap(plot, table, scale):
    pca = fit(load(table), scale=scale)
    ax = plot(pca)
    ax.figure.draw_without_rendering()
    anchors = {name.get_text(): name.xy for name in names(ax)}
    np.testing.assert_allclose([anchors[row] for row in pca.scores.index], pca.scores.iloc[:, :2])
    boxes = [Text.get_window_extent(name) for name in names(ax)]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert ax.get_aspect() == 1


@pytest.mark.parametrize("table", ["food_groups", "wine"])
@pytest.mark.parametrize("plot", [plots.correlation_circle, plots.biplot])
def test_an_arrows_name_lies_beyond_its_tip_and_stays_clear_of_the_others(plot, table):
    pca = fit(load(table), scale=True)
    ax = plot(pca)
    ax.figure.draw_without_rendering()
    written = [name for name in names(ax) if name.get_text() in pca.loadings.index]
    assert len(written) == len(pca.loadings)
    for name in written:
        assert np.dot(name.xyann, name.xy) > 0, name.get_text()
    boxes = [Text.get_window_extent(name) for name in written]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_name_of_a_stub_among_long_arrows_needs_no_leader(foods):
    (fat,) = (name for name in names(plots.correlation_circle(foods)) if name.get_text() == "fat")
    assert fat.arrow_patch is None


def test_names_are_placed_alike_each_time(foods):
    first, second = ([name.xyann for name in names(plots.scores(foods))] for _ in range(2))
    assert first == second


def test_names_can_be_chosen(foods, penguins):
    assert not names(plots.scores(penguins))
    assert not names(plots.scores(foods, names=False))
    assert [name.get_text() for name in names(plots.scores(foods, names=1))] == ["Spices"]
    assert [name.get_text() for name in names(plots.scores(penguins, names=[7]))] == ["7"]
    heaviest = penguins.table["body_mass_g"] > 6200
    assert [name.get_text() for name in names(plots.scores(penguins, names=heaviest))] == ["170"]


def test_each_class_gets_its_own_rows_and_gaps_are_kept(penguins):
    ax = plots.scores(penguins, "PC3", "PC1", colour="sex")
    assert legend(ax) == ["female", "male", "missing"]
    males = penguins.scores.loc[penguins.labels["sex"] == "male", ["PC3", "PC1"]]
    np.testing.assert_allclose(ax.lines[1].get_xydata(), males)
    assert len(ax.lines[2].get_xydata()) == 9
    assert ax.get_ylabel() == "PC1 (68.8% of variance)"


def test_a_series_of_colours_is_matched_by_row_name(penguins):
    ax = plots.scores(penguins, colour=load("penguins")["body_mass_g"][::-1])
    np.testing.assert_array_equal(ax.collections[0].get_array(), penguins.table["body_mass_g"])
    assert ax.child_axes[0].get_ylabel() == "body_mass_g"


def test_very_many_classes_are_pooled_and_no_row_is_lost():
    pca = fit(load("usda_fndds"), scale=True)
    ax = plots.scores(pca, colour="category")
    assert legend(ax)[10:] == ["others"]
    assert sum(len(line.get_xydata()) for line in ax.lines[:11]) == len(pca.table)


def test_new_rows_are_scored_by_the_fit(penguins):
    ax = plots.scores(penguins, new=penguins.table.iloc[:2])
    (stars,) = (line for line in ax.lines if line.get_marker() == "*")
    np.testing.assert_allclose(stars.get_xydata(), penguins.scores.iloc[:2, :2])


def test_an_uncentred_share_is_not_called_variance():
    ax = plots.scores(fit(load("food_groups"), scale=True, center=False), names=False)
    assert ax.get_xlabel().endswith("of the sum of squares)")


@pytest.mark.parametrize("scaling", ["distance", "correlation"])
def test_a_biplot_read_on_its_axes_rebuilds_the_table(penguins, scaling):
    ax = plots.biplot(penguins, scaling=scaling)
    ax.figure.draw_without_rendering()
    tips = arrows(ax) * ax.child_axes[0].get_xlim()[1] / ax.get_xlim()[1]
    expected = penguins.loadings if scaling == "distance" else penguins.correlations
    np.testing.assert_allclose(tips, expected[["PC1", "PC2"]])
    rebuilt = (penguins.reconstruct(2) - penguins.center) / penguins.scale
    np.testing.assert_allclose(ax.lines[0].get_xydata() @ tips.T, rebuilt, atol=1e-10)


def test_the_circle_shows_correlations_even_for_an_unscaled_fit():
    pca = fit(load("food_groups"), scale=False)
    expected = np.corrcoef(pca.table.T, pca.scores.T)[:8, 8:10]
    np.testing.assert_allclose(arrows(plots.correlation_circle(pca)), expected)


def test_scree_rings_what_each_rule_keeps(foods):
    ax = plots.scree(foods, pcalib.RULES, threshold=0.8)
    kept = [pcalib.components_to_keep(foods, rule, threshold=0.8) for rule in pcalib.RULES]
    assert [int(label.split()[-1]) for label in legend(ax)] == kept
    assert legend(ax)[0].startswith("80%")
    rings = [line.get_xydata()[0] for line in ax.lines if len(line.get_xydata()) == 1]
    np.testing.assert_allclose(rings, [(k, foods.variances.iloc[k - 1]) for k in kept if k])


def test_a_cumulative_scree_is_of_the_whole_variance_even_if_the_fit_is_cut_short(foods):
    ax = plots.scree(fit(foods.table, scale=True, n_components=2), cumulative=True)
    np.testing.assert_allclose(ax.lines[0].get_ydata(), foods.proportions.cumsum())


def test_bars_are_the_loadings_beside_their_names(foods):
    rotated = pcalib.varimax(foods, 2).correlations
    for ax, expected in [
        (plots.loadings(foods, "PC2"), foods.loadings["PC2"].nlargest(8)),
        (plots.loadings(foods, "PC2", of="correlations"), foods.correlations["PC2"].nlargest(8)),
        (plots.loadings(rotated), rotated["RC1"].nlargest(8)),
        (plots.loadings(rotated).figure.axes[1], rotated["RC2"].nlargest(8)),
        (plots.loadings(rotated, together=True), rotated["RC1"]),
    ]:
        np.testing.assert_allclose(ax.containers[0].datavalues, expected)
        assert [tick.get_text() for tick in ax.get_yticklabels()] == list(expected.index)


def test_panels_of_loadings_are_named_and_keep_one_scale(foods):
    ax = plots.loadings(foods, ["PC1", "PC2", "PC3", "PC4"])
    ax.set_xlim(0, 0.5)
    panels = [(panel.get_title("right")[:3], panel.get_xlim()) for panel in ax.figure.axes]
    assert panels == [(f"PC{j}", (0, 0.5)) for j in range(1, 5)]


def test_an_interval_that_includes_zero_is_set_apart():
    index = pd.MultiIndex.from_product([["a", "b"], ["PC1", "PC2"]])
    rows = [[9, 8, 10], [0.5, 0.2, 0.7], [9, 8, 10], [0.1, -0.3, 0.4]]
    ax = plots.intervals(pd.DataFrame(rows, index, ["estimate", "lower", "upper"]), "PC2")
    sure, unsure = (np.array(lines.get_segments()).tolist() for lines in ax.collections)
    assert sure == [[[0.2, 0], [0.7, 0]]]
    assert unsure == [[[-0.3, 1], [0.4, 1]]]


def test_the_outlier_map_names_the_rows_past_its_cut_offs(foods):
    found = pcalib.outlier_distances(foods, 2)
    ax = plots.outlier_map(foods, 2)
    assert {name.get_text() for name in names(ax)} == set(found.flagged.index)
    across, along = (line for line in ax.lines if line.get_linestyle() == "--")
    assert across.get_xdata()[0] == found.score_cutoff
    assert along.get_ydata()[0] == found.orthogonal_cutoff


@pytest.mark.parametrize("of", ["stepwise", "loadings"])
def test_a_mosaics_areas_are_shares_of_the_variance(foods, of):
    ax = plots.mosaic(foods, 3, of=of)
    areas = [[tile.get_width() * tile.get_height() for tile in bar] for bar in ax.containers]
    np.testing.assert_allclose(np.sum(areas, axis=1), foods.proportions[:3])
    best = ((foods.correlations if of == "stepwise" else foods.loadings)["PC1"] ** 2).max()
    assert areas[0][0] == pytest.approx(best * foods.proportions["PC1"])


def test_a_mosaic_leaves_out_components_without_variance(foods):
    table = foods.table[["fat", "zinc"]].assign(twice=2 * foods.table["fat"])
    assert len(plots.mosaic(fit(table, scale=True)).containers) == 2


def test_pairs_and_the_heatmap_cope_with_gaps_and_constant_columns():
    table = load("penguins").assign(constant=1.0)
    numbers = table.select_dtypes("number")
    axes = plots.pairs(table)
    np.testing.assert_array_equal(axes[3, 1].lines[0].get_xydata(), numbers.iloc[:, [1, 3]])
    assert axes[3, 1].get_ylabel() == "" and axes[3, 0].get_ylabel() == "body_mass_g"
    assert [axes[i, 2].texts[0].get_text() for i in (3, 4)] == ["r = 0.87", "r = n/a"]
    shades = plots.correlation_heatmap(table).images[0].get_array()
    np.testing.assert_allclose(shades[:4, :4], np.corrcoef(numbers.dropna().iloc[:, :4].T))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda pca: plots.scores(pca, "PC9"), "x must be one of 'PC1'"),
        (lambda pca: plots.scores(pca, colour="red"), "colour must be one of 'species'"),
        (lambda pca: plots.scores(pca, colour=[1, 2]), "one value for each"),
        (lambda pca: plots.scores(pca, names=["Tux"]), "no row 'Tux'"),
        (lambda pca: plots.scores(pca, names=True), "342 names will not fit"),
        (lambda pca: plots.scores(fit(pca.table, scale=True, n_components=1)), "two components"),
        (lambda pca: plots.biplot(pca, scaling="both"), "scaling must be one of"),
        (lambda pca: plots.scree(pca, "guess"), "rule must be one of"),
        (lambda pca: plots.intervals(pca.loadings), "estimate, lower and upper"),
        (lambda pca: plots.pairs(load("wine")), "2 to 10 numeric columns, not 13"),
    ],
)
def test_a_wrong_call_is_explained_and_leaves_no_empty_figure(penguins, call, message):
    with pytest.raises(ValueError, match=message):
        call(penguins)
    assert not plt.get_fignums()
