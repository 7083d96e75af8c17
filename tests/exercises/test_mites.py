"""The mites exercise: the verdicts on what learners type, and the numbers that it quotes."""

import numpy as np
import pytest

from learners_answers import assert_verdict, each_answer, namespace_of, unquoted, verdict
from pcalib import fit

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from numpy.linalg import eig, eigh
from sklearn.decomposition import PCA
from pcalib import fit, load
from pcalib.preparing import Prepared

def expected(P):
    return np.outer(P.sum(axis=1), P.sum(axis=0))

def departures(table):
    P = table.to_numpy() / table.to_numpy().sum()
    return (P - expected(P)) / np.sqrt(expected(P))

def less_means(table, groups):
    return table - table.groupby(groups).transform("mean")

mites = load("mites")
counts, water, ground = mites.loc[:, "Brachy":], mites["water"], mites["topography"]
H = Prepared(counts).hellinger().table
raw, pca = fit(counts, scale=False), fit(H, scale=False)
inner = fit(Prepared(H.join(ground)).within("topography").table, scale=False)
"""
SVD = "X = t - t.mean(); U, d, Vt = svd(X); s = d**2 / sum(d**2); "
EIGH = "X = t - t.mean(); w, V = eigh(t.cov()); "
SHARES = "P = t / t.values.sum(); E = expected(P); "
CA = "U, d, Vt = svd(departures(t)); U, d = U[:, :2], d[:2]; n = t.sum(axis=1).values[:, None]; "
CA += "r = n / n.sum(); "
OPINION = "ca_inertias, ca_share, ca_water = [0.525, 0.227], 0.31, 0.80; "
INSIDE = "between, within_share, within_water = 0.164, 0.341, 0.752; "

ANSWERS = {
    "mites components(t)": [
        (
            "right",
            "p = PCA(); Z = p.fit_transform(t); "
            "return p.explained_variance_ratio_, p.components_.T, Z",
        ),
        ("right", SVD + "return s, Vt.T, X @ Vt.T"),
        ("no_centring", "U, d, Vt = svd(t); return d**2 / sum(d**2), Vt.T, U * d"),
        ("singular_values_for_variances", SVD + "return d / d.sum(), Vt.T, U * d"),
        ("variances_for_shares", SVD + "return d**2 / (len(t) - 1), Vt.T, U * d"),
        ("vt_for_v", SVD + "return s, Vt, X @ Vt"),
        ("vt_for_v", SVD + "return s, Vt, U * d"),
        ("u_for_scores", SVD + "return s, Vt.T, U"),
        ("new_rows_not_centred", SVD + "return s, Vt.T, t @ Vt.T"),
        ("parts_swapped", SVD + "return s, U * d, Vt.T"),
        ("eigh_ascending", EIGH + "return w / w.sum(), V, X @ V"),
        ("rows_sorted", EIGH + "return w[::-1] / w.sum(), V[::-1], X @ V[::-1]"),
        ("eig_unsorted", "w, V = eig(t.cov()); return w / w.sum(), V, (t - t.mean()) @ V"),
    ],
    "mites first_try": [
        ("percent_for_proportion", "raw_share, raw_leader = 87.4, 'LCIL'"),
        ("ranked_with_signs", "raw_share, raw_leader = 0.874, (-raw.loadings.PC1).idxmax()"),
        ("Names are asked for", "raw_share, raw_leader = 0.874, 15"),
    ],
    "mites contributions(z)": [
        ("right", "return (z / np.linalg.norm(z)) ** 2"),
        ("deviations_not_squared", "return abs(z) / abs(z).sum()"),
        ("squares_over_variance", "return z**2 / z.var()"),
        ("mixed_divisors", "return z**2 / (len(z) - 1) / z.var()"),
    ],
    "mites one_core": [("position_for_label", "culprit, culprit_part = 66, 0.864")],
    "mites without_it": [
        (
            "position_for_label",
            "p = fit(counts.drop(counts.index[67]), scale=False); "
            "rest_share, rest_leader = p.proportions.PC1, 'LCIL'",
        )
    ],
    "mites hellinger(t)": [
        ("right", "return np.sqrt(t.values / t.values.sum(axis=1, keepdims=True))"),
        ("right", "return ((t.T / t.T.sum()) ** 0.5).T"),
        ("lined_up_by_label", "return np.sqrt(t / t.sum(axis=1))"),
        ("shares_of_wrong_total", "return np.sqrt(t / t.sum())"),
        ("hellinger_without_root", "return t.div(t.sum(axis=1), axis=0)"),
        ("root_before_shares", "return np.sqrt(t).div(t.sum(axis=1), axis=0)"),
    ],
    "mites supplementary(Z, v)": [
        ("right", "return [v.corr(pd.Series(z, v.index)) for z in Z.T]"),
        ("right", "return np.corrcoef(Z.T, v)[-1, :-1]"),
        ("lined_up_by_label", "return pd.DataFrame(Z).corrwith(v)"),
        ("lined_up_by_label", "return [v.corr(pd.Series(z)) for z in Z.T]"),
        ("covariance_for_correlation", "return [np.cov(z, v)[0, 1] for z in Z.T]"),
        ("mixed_divisors", "return [np.cov(z, v)[0, 1] / z.std() / v.std() for z in Z.T]"),
        ("sizes_for_correlations", "return abs(np.corrcoef(Z.T, v)[-1, :-1])"),
    ],
    "mites environment": [
        ("right", "water_r, density_r = [-0.79, -0.12], [-0.09, -0.49]"),
        (
            "counts_not_transformed",
            "water_r, density_r = map(raw.scores.iloc[:, :2].corrwith, (water, mites.density))",
        ),
    ],
    "mites two_ends": [("ends_swapped", "wet_species, dry_species = 'TVEL', 'LCIL'")],
    "mites departures(t)": [
        ("right", SHARES + "return (P / E - 1) * np.sqrt(E)"),
        ("counts_for_shares", "E = expected(t) / t.values.sum(); return (t - E) / E**0.5"),
        ("expected_without_root", SHARES + "return (P - E) / E"),
        ("expected_not_subtracted", SHARES + "return P - E / np.sqrt(E)"),
        ("shares_not_of_grand_total", "P = t / t.sum(); E = expected(P); return (P - E) / E**0.5"),
        ("counts_for_shares", "E = expected(t); return (t - E) / E**0.5"),
    ],
    "mites correspondence(t)": [
        ("right", CA + "return d**2, departures(t) @ Vt[:2].T / r**0.5"),
        ("singular_values_for_variances", CA + "return d, U * d / r**0.5"),
        ("inertia_divided_by_n", CA + "return d**2 / (len(t) - 1), U * d / r**0.5"),
        ("row_weights_not_undone", CA + "return d**2, U * d"),
        ("row_weights_wrongly_undone", CA + "return d**2, U * d / n**0.5"),
        ("row_weights_wrongly_undone", CA + "return d**2, U * d / r"),
        ("u_for_scores", CA + "return d**2, U / r**0.5"),
        ("Look at `inertias`", CA + "return svd(departures(t))[1] ** 2, U * d / r**0.5"),
    ],
    "mites second_opinion": [
        ("right", OPINION + "ca_water = -0.8016"),
        ("share_of_kept_components", OPINION + "ca_share = 0.698"),
    ],
    "mites within(t, g)": [
        ("right", "return t.groupby(g).transform(lambda column: column - column.mean())"),
        ("right", "return t - t.groupby(g).mean().loc[g].to_numpy()"),
        ("rows_regrouped", "return t.groupby(g).apply(lambda rows: rows - rows.mean())"),
        ("pooled_for_within", "return t - t.mean()"),
        ("group_means_returned", "return t.groupby(g).transform('mean')"),
        ("lined_up_by_label", "return t - t.groupby(g).mean()"),
    ],
    "mites between_share(t, g)": [
        ("right", "return t.groupby(g).transform('mean').var().sum() / t.var().sum()"),
        ("complement_of_share", "return less_means(t, g).var().sum() / t.var().sum()"),
        ("groups_not_weighted", "return t.groupby(g).mean().var().sum() / t.var().sum()"),
        ("ratios_averaged", "return (1 - less_means(t, g).var() / t.var()).mean()"),
        ("variances_for_shares", "return t.var().sum() - less_means(t, g).var().sum()"),
    ],
    "mites inside": [
        ("right", INSIDE + "within_water = -0.75"),
        ("variable_left_pooled", INSIDE + "within_water = inner.scores.PC1.corr(water)"),
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("first_try", {"raw_share": 0.874, "raw_leader": "LCIL"}),
        ("second_try", {"top_two": [0.4265, 0.1296], "largest_part": 0.036}),
        ("second_try", {"top_two": [0.427, 0.130], "largest_part": 0.036}),
        ("environment", {"water_r": [0.79, -0.12], "density_r": [0.09, -0.49]}),
        ("second_opinion", {"ca_inertias": [0.525, 0.227], "ca_share": 0.31, "ca_water": 0.8}),
    ],
)
def test_a_published_figure_is_right(question, answers):
    assert verdict("mites", question, answers).right


def test_the_prose_agrees_with_pcalib():
    made = namespace_of(EARLIER_CELLS)
    mites, counts, H, raw, pca, inner = (
        made[n] for n in ["mites", "counts", "H", "raw", "pca", "inner"]
    )
    water, totals = mites["water"], counts.sum(axis=1)
    rest, H_rest = fit(counts.drop(67), scale=False), fit(H.drop(67), scale=False)
    raw_parts, parts = (p.scores["PC1"] ** 2 / (69 * p.variances["PC1"]) for p in (raw, pca))
    r, r_density = (pca.scores.corrwith(mites[name]).abs() for name in ("water", "density"))
    v = pca.loadings["PC1"].map(lambda loading: f"({loading:.2f})".replace("-", "−"))
    U, d, _ = made["svd"](made["departures"](counts))
    axis = U[:, 0] / np.sqrt(totals)
    wetter = made["less_means"](water, mites["topography"])
    with_water = fit(H.join(water), scale=False).scores["PC1"].corr(water)
    quoted = [
        f"{totals.sum():,} animals, of {counts.shape[1]} species",
        f"PC1 holds {raw.proportions['PC1']:.1%} of the variance",
        f"loading on `LCIL` is {raw.loadings['PC1']['LCIL']:.3f}",
        f"had {counts['LCIL'].var() / counts.var().sum():.1%} of the variance before",
        f"Core {raw_parts.idxmax()} supplies {raw_parts.max():.0%}",
        f"held {counts['LCIL'][67]} `LCIL`",
        f"more than {counts['LCIL'].drop(67).max()}.",
        f"still holds {rest.proportions['PC1']:.1%}",
        f"loading of {rest.loadings['PC1']['LCIL']:.2f}",
        f"core of {totals.min()} mites",
        f"PC1 holds {pca.proportions['PC1']:.1%} and PC2 {pca.proportions['PC2']:.1%}",
        f"more than {parts.max():.1%}",
        f"would hold {H_rest.proportions['PC1']:.1%}",
        f"at {r['PC1']:.2f} with PC1 and only {r['PC2']:.2f}",
        f"with {r_density['PC1']:.2f} and {r_density['PC2']:.2f}",
        f"with a correlation of {abs(with_water):.2f}",
        *(f"`{name}` {v[name]}" for name in ("LCIL", "LRUG", "TVEL", "ONOV", "SUCT")),
        f"are {d[0] ** 2:.3f} and {d[1] ** 2:.3f}, of a total of {d @ d:.3f}",
        f"first axis holds {d[0] ** 2 / (d @ d):.1%}",
        f"at {abs(axis.corr(water)):.2f} with water",
        f"at {abs(axis.corr(pca.scores['PC1'])):.2f} with PC1 of `H`",
        f"core 67 supplies {U[66, 0] ** 2:.0%} of its first axis",
        f"accounts for {1 - inner.variances.sum() / pca.variances.sum():.1%}",
        f"PC1 holds {inner.proportions['PC1']:.1%}, and it correlates at "
        f"{abs(inner.scores['PC1'].corr(wetter)):.2f}",
    ]
    assert unquoted("mites", quoted) == []


@pytest.mark.parametrize("kind", ["blanket", "hummock"])
def test_the_gradient_is_there_on_each_kind_of_ground_alone(kind):
    made = namespace_of(EARLIER_CELLS)
    alone = fit(made["H"][made["ground"] == kind], scale=False)
    assert abs(alone.scores["PC1"].corr(made["water"])) > 0.6
