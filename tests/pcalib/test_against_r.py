"""pcalib gives R's numbers. tests/reference/make_reference.R says how each was made."""

import json
from pathlib import Path

import numpy as np
import pytest

import pcalib
from made_up_tables import assert_close, assert_close_up_to_sign
from pcalib import fit, load

R = json.loads((Path(__file__).parents[1] / "reference" / "reference.json").read_text())
MAJOR_MINERALS = ["sodium", "potassium", "calcium", "phosphorus", "magnesium", "choline"]


def wine():
    return load("wine").drop(122)


def turtles():
    return np.log(load("turtles").query("sex == 'female'").drop(columns="sex"))


def hitters():
    table = load("hitters").dropna(subset="salary").drop(columns="salary")
    coded = {"league": "N", "division": "W", "new_league": "N"}
    return table.assign(**{name: table[name] == one for name, one in coded.items()})


def minerals():
    return load("usda_fndds")[MAJOR_MINERALS]


FITS = {
    "wine": lambda: fit(wine(), scale=True),
    "eurojob": lambda: fit(load("eurojob"), scale=True),
    "protein_covariance": lambda: fit(load("protein"), scale=False),
    "protein_correlation": lambda: fit(load("protein"), scale=True),
    "turtles": lambda: fit(turtles(), scale=False),
    "turtles_without_outlier": lambda: fit(turtles().drop(34), scale=False),
    "penguins": lambda: fit(load("penguins").dropna(subset="body_mass_g"), scale=True),
    "hitters": lambda: fit(hitters(), scale=True),
    "minerals": lambda: fit(minerals(), scale=True, center=False),
    "minerals_log": lambda: fit(np.log1p(minerals()), scale=True, center=False),
    "schools": lambda: fit(load("schools").dropna(), scale=True),
    "digits": lambda: fit(load("digits"), scale=False),
    "nci60": lambda: fit(load("nci60"), scale=True),
}


@pytest.mark.parametrize("name", [name for name in R if "sdev" in R[name]])
def test_fit_matches_prcomp(name):
    pca, expected = FITS[name](), R[name]
    assert len(pca.table) == expected["n"]
    assert_close(pca.summary().loc["Standard deviation"][:20], expected["sdev"])
    assert_close(pca.proportions[:20], expected["proportion"])
    assert_close_up_to_sign(pca.scores.iloc[:3, :5], expected["first_scores"])
    if "loadings" in expected:
        assert list(pca.loadings.index) == expected["variables"]
        assert_close_up_to_sign(pca.loadings.iloc[:, :5], expected["loadings"])


@pytest.mark.parametrize(("ddof", "key"), [(1, "divisor_n_minus_1"), (0, "divisor_n")])
def test_a_new_row_matches_prcomp_and_princomp(ddof, key):
    scores = fit(wine(), scale=True, ddof=ddof).transform(R["wine_new_row"]["row"])
    assert_close_up_to_sign(scores.iloc[:, :5], [R["wine_new_row"][key]])


def test_quality_matches_factominer():
    pca, expected = fit(load("protein"), scale=True, n_components=3), R["protein_quality"]
    assert_close_up_to_sign(pca.correlations, expected["correlations"])
    assert_close(100 * pcalib.contributions(pca), expected["variable_contributions"])
    assert_close(pcalib.cos2(pca), expected["row_cos2"])


def test_varimax_matches():
    rotated = pcalib.varimax(FITS["wine"](), 3).correlations
    # R stops when its criterion moves by 1e-12, which leaves it 3e-8 short of the maximum.
    assert_close_up_to_sign(rotated, R["wine_varimax"]["rotated"], 5e-8)


def test_stepwise_matches_leaps():
    pca = FITS["hitters"]()
    for j, expected in enumerate(R["hitters_stepwise"]["components"]):
        path = pcalib.stepwise(pca, f"PC{j + 1}", steps=5)
        assert list(path.index) == expected["order"]
        assert_close(path["r2"], expected["r2"])
        assert_close(path["adjusted_r2"], expected["adjusted_r2"])


def test_weighted_fit_matches_cov_wt():
    schools, expected = load("schools").dropna(), R["schools_weighted"]
    pca = fit(schools[expected["variables"]], scale=True, weights=schools["enrolment"])
    assert_close(pca.variances, expected["eigenvalues"])
    assert_close_up_to_sign(pca.loadings.iloc[:, :3], expected["loadings"])


def test_regression_matches_pls():
    model = pcalib.pcr(load("gasoline"), "octane", scale=False, folds=60)
    assert_close(model.errors.loc[1:10], R["gasoline_pcr"]["rmse"])


def test_the_figures_that_the_course_quotes():
    keep, pca = pcalib.components_to_keep, FITS["wine"]()
    assert [keep(pca, "proportion", threshold=t) for t in (0.8, 0.9, 0.95)] == [5, 8, 10]
    assert [keep(pca, "kaiser"), keep(pca, "jolliffe")] == [3, 5]
    assert keep(FITS["eurojob"](), "kaiser") == 3

    criteria = pcalib.stepwise_criteria(FITS["hitters"](), ["PC1", "PC5"])
    assert criteria.loc["PC1"].round(3).tolist() == [0.843, 0.229, 0.038, 1]
    assert round(criteria.loc["PC5", "efficiency"], 3) == 0.970

    resampled = pcalib.bootstrap(FITS["protein_correlation"](), 4000, seed=0)
    assert_close(
        resampled.interval("proportions", method="percentile").loc["PC1"],
        [0.4452, 0.386, 0.560],
        0.005,
    )
