"""What learners type in the last four exercises, and the verdict that each answer must get."""

import pytest

from learners_answers import assert_verdict, each_answer, namespace_of

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from numpy.linalg import lstsq
from pcalib import fit, load, stability

birds = load("penguins").dropna(subset="body_mass_g").select_dtypes("number")
train = birds.sample(frac=0.7, random_state=7)

def card(table, sign=1, ddof=1):
    pca = fit(table, scale=True, ddof=ddof)
    weights = sign * pca.loadings.PC1 / pca.scale
    return weights, -weights @ pca.center

def nearest(pca, species, Z):
    means = pca.scores.groupby(species).mean()
    return means.index[((np.array(Z)[:, None] - means.values) ** 2).sum(axis=2).argmin(axis=1)]

trace = load("usda_fndds")[["iron", "zinc", "selenium", "copper"]]
logged = np.log1p(trace)
unscaled, summary = fit(logged, scale=False), fit(logged, scale=True)
v, variance, share = unscaled.loadings.PC1, unscaled.variances.PC1, unscaled.proportions.PC1

def in_units(factors):
    pca = fit(np.log1p(trace * factors), scale=True)
    return pca.proportions.PC1, pca.scores.PC1.rank().corr(summary.scores.PC1.rank())

def noisy(table, log):
    refits = stability(table, scale=True, log=log, resample=True, noise=0.2, runs=50, seed=1)
    return refits.proportions.median()

def fitted(columns, z):
    A = np.column_stack([np.ones(len(z)), columns])
    return A @ lstsq(A, z)[0]

def r_squared(columns, z):
    return fitted(columns, z).var(ddof=1) / z.var()

def svd(table, k):
    U, d, Vt = np.linalg.svd(table - table.mean(axis=0), full_matrices=False)
    return -U[:, :k], d[:k], -Vt[:k].T

def formula(table, y, k):
    U, d, V = svd(table, k)
    w = V @ (y @ U / d)
    return w, y.mean() - table.mean(axis=0) @ w

def by_fold(table, y, k, folds, labels, centre=0):
    guesses = np.zeros(len(y))
    for out in (folds == label for label in labels):
        w, c = formula(table[~out], y[~out], k)
        guesses[out] = (table[out] - centre * table[~out].mean(axis=0)) @ w + c
    return guesses
"""
REST = "; return t.drop(test.index), test"
MEANS = "m = z.groupby(species).mean().sort_values(); return m.index, "
FIT = "pca = fit(old, scale=scale, n_components=k); return nearest(pca, species, "
SHAKEN = "shaken = [0.87, 0.63, 0.86, 0.78]"
LOG = "t = np.log1p(raw) if log else raw; "
MICROGRAMS = "microgram_share, microgram_agreement = "
SHARED = "o = other.dropna(); most = np.array([(r == old).sum(axis=1).max() for r in o.values]); "
CODED = "t = h.dropna().drop(columns='salary'); codes = dict(N=1, A=0, W=1, E=0); "
LETTERS = " for c in ['league', 'division', 'new_league']})"
RANKED = "names = v.abs().sort_values(ascending=False).index; "
TOP = "return np.argsort(-np.nan_to_num(abs(np.corrcoef(t.T, y)[-1, :-1])))[:m]"

ANSWERS = {
    "penguins which_birds": [("right", "which_birds = 'C.'")],
    "penguins split(t, share, rng)": [
        ("right", "test = t.sample(frac=share, random_state=rng)" + REST),
        ("right", "test = t.groupby('species').sample(frac=share, random_state=rng)" + REST),
        ("right, but never draws", "test = t.sample(frac=share, random_state=0)" + REST),
        ("whatever `share` is", "test = t.sample(frac=0.3, random_state=rng)" + REST),
        ("tossing a coin", "test = t[rng.random(len(t)) < share]" + REST),
        ("leakage", "test = t.loc[rng.choice(t.index, round(share * len(t)))]" + REST),
    ],
    "penguins card": [
        ("right", "weights, constant = card(train, sign=-1)"),
        ("right", "weights, constant = card(train.iloc[:, ::-1])"),
        ("right", "weights, constant = card(train); weights = dict(weights)"),
        ("leakage", "weights, constant = card(birds)"),
        ("leakage", "weights, constant = card(birds, sign=-1, ddof=0)"),
    ],
    "penguins cut_points(z, species)": [
        ("right", MEANS + "m.rolling(2).mean().dropna()"),
        ("an error", MEANS + "[(m.iloc[j] + m.iloc[j + 1]) / 2 for j in (0, 1)]"),
        ("lined_up_by_label", MEANS + "(m[1:] + m[:-1]) / 2"),
        ("half_gap_for_midpoint", MEANS + "np.diff(m) / 2"),
    ],
    "penguins classify(z, order, cuts)": [
        ("right", "return pd.cut(z, [-np.inf, *cuts, np.inf], labels=order)"),
        ("an error", "return [order[(s > cuts[0]) + (s > cuts[1])] for s in z]"),
    ],
    "penguins accuracy": [("a count of birds", "accuracy = 93")],
    "penguins muddled": [("right", "muddled = 'Chinstrap, Adelie'")],
    "penguins nearest_species(old, species, new, k, scale)": [
        ("right", FIT + "pca.transform(new))"),
        ("new_rows_own_fit", FIT + "fit(new, scale=scale, n_components=k).scores)"),
        ("new_rows_not_centred", FIT + "new @ pca.loadings)"),
        ("The shape is right", "return ['Adelie'] * len(new)"),
    ],
    "penguins remeasure(t, sd, rng)": [
        ("right", "return t.apply(lambda column: rng.normal(column, sd[column.name]))"),
        ("one_error_for_a_row", "return t + rng.normal(size=(len(t), 1)) * sd.values"),
        ("noise_of_wrong_size", "return t + rng.uniform(-sd, sd, t.shape)"),
        ("Add the errors to the table", "return rng.normal(0, sd, t.shape)"),
    ],
    "penguins shaken": [
        ("right", SHAKEN),
        ("percent_for_proportion", SHAKEN + "; shaken = 100 * np.array(shaken)"),
    ],
    "penguins all_birds": [
        ("right", "pc1_share, by_k = 0.69, {1: 0.88, 2: 0.88, 3: 0.97}"),
        ("variances_for_shares", "pc1_share, by_k = 2.754, [0.88, 0.88, 0.97]"),
    ],
    "nutrition top_share(t, m)": [
        (
            "variance_for_sum_of_squares",
            "return np.sort((t - t.mean()) ** 2, axis=0)[-m:].sum(axis=0) / t.var()",
        )
    ],
    "nutrition prepare(raw, log, center)": [
        ("right", LOG + "return fit(t, scale=True, center=center).standardised"),
        ("switches_not_independent", LOG + "return (t - t.mean()) / t.std() if center else t"),
        ("switches_not_independent", LOG + "return (t - (center > log) * t.mean()) / t.std()"),
        ("scaled_before_log", LOG + "return (t - center * raw.mean()) / t.std()"),
        ("wrong_axis", LOG + "return (t - center * np.mean(t)) / t.std()"),
    ],
    "nutrition four_shares": [("wrong order", "four_shares = [0.514, 0.429, 0.848, 0.626]")],
    "nutrition unscaled_correlations": [
        ("right", "unscaled_correlations = -v * variance**0.5 / logged.std(ddof=0)"),
        ("shares_for_variances", "unscaled_correlations = v * share**0.5 / logged.std()"),
        ("taken to be 1", "unscaled_correlations = v * variance**0.5 / unscaled.scale"),
    ],
    "nutrition agreement(a, b)": [
        ("ties_broken", "return abs(a.argsort().argsort().corr(b.argsort().argsort()))")
    ],
    "nutrition micrograms": [
        ("right", MICROGRAMS + "in_units([1, 1, 1, 1000])"),
        ("unit_converted_wrongly", MICROGRAMS + "in_units([1, 1, 1, 0.001])"),
        ("unit_converted_wrongly", MICROGRAMS + "in_units(1000)"),
    ],
    "nutrition noisy_share": [
        ("right", "noisy_share = noisy(trace, log=True)"),
        ("percent_for_proportion", "noisy_share = 58.8"),
        ("noise_after_transform", "noisy_share = noisy(logged, log=False)"),
        ("not_logged", "noisy_share = noisy(trace, log=False)"),
    ],
    "nutrition independent(other, old)": [
        ("right", SHARED + "return o[most < o.shape[1]]"),
        ("matched_by_column", SHARED + "return o[most <= 3]"),
        ("wrong order", SHARED + "return o[most < o.shape[1]].values[::-1]"),
    ],
    "nutrition carried_scores(new, old)": [
        (
            "new_rows_not_centred",
            "return np.log1p(new) @ fit(np.log1p(old), scale=True).loadings.PC1",
        )
    ],
    "hitters statistics(h)": [
        ("right", CODED + "return t.assign(**{c: t[c].map(codes).astype(int)" + LETTERS),
        ("numbers_left_as_categories", CODED + "return t.assign(**{c: t[c].map(codes)" + LETTERS),
        ("labels include `division_W`", CODED + "return pd.get_dummies(t, drop_first=True)"),
    ],
    "hitters first_look": [("variances_for_shares", "n_players, pc1_share = 263, 7.28")],
    "hitters r_squared(t, z)": [
        ("right", "return np.corrcoef(fitted(t, z), z)[0, 1] ** 2"),
        ("mixed_divisors", "return fitted(t, z).var() / z.var()"),
        (
            "no_intercept",
            "return 1 - sum((z - t @ lstsq(t, z)[0]) ** 2) / sum((z - z.mean()) ** 2)",
        ),
    ],
    "hitters criteria(r2, v)": [
        (
            "position_for_label",
            "return r2[1], np.mean(r2 - np.sort(v**2)[::-1].cumsum()), sum(r2 < 0.8) + 1",
        )
    ],
    "hitters rival(t, z, v)": [
        ("off_by_one", RANKED + "return [r_squared(t[names[:m]], z) for m in range(len(v))]"),
        ("ranked_alone", RANKED + "return [r_squared(t[[name]], z) for name in names]"),
    ],
    "prediction explained(t, y, k)": [
        ("correlation_for_r2", "return [np.corrcoef(u, y)[0, 1] for u in svd(t, k)[0].T]"),
        ("response_not_centred", "return (y @ svd(t, k)[0]) ** 2 / (y @ y)"),
    ],
    "prediction pcr_formula(t, y, k)": [
        ("right", "return formula(t, y, k)"),
        ("slopes_left_on_scores", "U, d, V = svd(t, k); return y @ U / d, y.mean()"),
        ("u_for_scores", "U, d, V = svd(t, k); w = V @ (y @ U); return w, np.mean(y - t @ w)"),
    ],
    "prediction cv_predictions(t, y, k, folds)": [
        ("right", "return by_fold(t, y, k, folds, set(folds))"),
        ("fold_missed", "return by_fold(t, y, k, folds, range(folds.max()))"),
        ("fold_missed", "return by_fold(t, y, k, folds, range(len(set(folds))))"),
        ("centred_twice", "return by_fold(t, y, k, folds, set(folds), centre=1)"),
        ("folds_ignored", "return by_fold(t, y, k, np.arange(len(y)), range(len(y)))"),
    ],
    "prediction rmse(a, b)": [("mean_before_square", "return np.sqrt(np.mean(a - b) ** 2)")],
    "prediction simplest(errors, slack)": [
        ("slack_added", "return np.argmax(errors <= errors.min() + slack) + 1"),
        ("not the value", "return np.argmax(errors < errors.min() * (1 + slack)) + 1"),
    ],
    "prediction final_model": [("position_for_label", "chosen_k, key_wavelength = 4, 153")],
    "prediction strongest(t, y, m)": [
        ("right", TOP),
        ("positions_after_dropping", "t = t[:, t.std(axis=0) > 0]; " + TOP),
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)
