"""What learners type in the first five exercises, and the verdict that each answer must get."""

import pytest

from learners_answers import assert_verdict, each_answer, namespace_of

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from numpy.linalg import eigh, norm
from pcalib import fit, load

def svd(X):
    return np.linalg.svd(X, full_matrices=False)

def eigen(S):
    values, V = eigh(S)
    return values[::-1], V[:, ::-1]

wine, eurojob, protein = load("wine"), load("eurojob"), load("protein")
kept = wine.drop(index=122, columns="cultivar")
wine_pc1 = fit(kept, scale=True).loadings["PC1"].to_numpy()
females = np.log(load("turtles").loc[25:].drop(columns="sex"))
with_her, without = fit(females, scale=False), fit(females.drop(34), scale=False)

draws = np.random.default_rng(7).integers(25, size=(1000, 25))
values, vectors = eigh([np.corrcoef(rows.T) for rows in protein.to_numpy()[draws]])
pc1_shares = values[:, -1] / 9
agreement = abs(vectors[:, :, -2] @ eigen(protein.corr())[1][:, 1])
has_portugal = (draws == protein.index.get_loc("Portugal")).any(axis=1)

def by_portugal(average, agreement):
    return average(agreement[has_portugal]), average(agreement[~has_portugal])
"""
SVD = "n = len(t); U, d, Vt = svd(t - t.mean(axis=0)); "
KEPT = "kept = (X @ w / norm(w)).var(ddof=1); "
REFITS = "rows = [eigh(t.drop(name).corr())[0] for name in t.index]; "
LOGS = "logs = np.log(t[t.sex == sex].drop(columns='sex')); "
REFIT = "share_without = without.proportions.PC1; pc2_left = "
PORTUGAL = "with_portugal, without_portugal = by_portugal"

ANSWERS = {
    "foundations project(X, w)": [("count_for_length", "return X @ w / len(w)")],
    "foundations kept_and_lost(X, w)": [
        ("right", KEPT + "return kept, X.var(axis=0, ddof=1).sum() - kept"),
        ("mixed_divisors", KEPT + "return kept, X.var(axis=0).sum() - kept"),
        ("wrong_axis", KEPT + "return kept, X.var(ddof=1) - kept"),
    ],
    "foundations pca_by_eigen(t)": [
        ("rows_for_variables", "return eigen(np.cov(t))"),
        ("wrong_axis", "X = t - t.mean(); return eigen(X.T @ X / (len(t) - 1))"),
        ("eigenvalues_squared", "d, V = eigen(np.cov(t.T)); return d**2 / (len(t) - 1), V"),
        ("eigh_ascending", "values, V = eigh(np.cov(t.T)); return values, V[:, ::-1]"),
        ("nothing to transpose", "values, V = eigen(np.cov(t.T)); return values, V.T"),
    ],
    "foundations printout": [
        ("singular_values_for_variances", "printed_variances, printed_share = [160, 40, 10], 4/7"),
        ("wrong_divisor", "printed_variances, printed_share = [800, 200, 50], 0.762"),
    ],
    "foundations pca_by_svd(t)": [
        ("wrong_axis", "U, d, _ = svd(t - t.mean()); return d**2 / (len(t) - 1), U * d"),
        ("wrong_divisor", SVD + "return d**2 / n - 1, U * d"),
        ("wrong_divisor", SVD + "return d**2 / (len(d) - 1), U * d"),
        ("singular_values_for_variances", SVD + "return d, U"),
    ],
    "foundations imaginary": [("right", "imaginary = 'B.'")],
    "foundations true_claims": [("right", "true_claims = ['a, d']")],
    "wine components(t)": [
        ("mixed_divisors", SVD + "return d**2 / n, Vt"),
        ("rows_for_variables", "return eigen(np.cov(t))"),
        ("eigenvalues_squared", "_, d, Vt = svd(t.cov()); return d**2 / (len(t) - 1), Vt.T"),
        ("wrong_axis", "_, d, Vt = svd(t - t.values.mean()); return d**2 / (len(t) - 1), Vt.T"),
    ],
    "wine unscaled": [("not numbers", "unscaled_share, unscaled_leader = 0.998, 12")],
    "wine standardise(t)": [("lining up", "return (t - t.mean(axis=1)) / t.std(axis=1)")],
    "wine pc1_share": [("more digits", "pc1_share = 0.4")],
    "wine enough_for(v, share)": [
        ("right", "return np.searchsorted(np.cumsum(v / v.sum()), share) + 1"),
        ("tie_on_the_wrong_side", "return np.argmax(v.cumsum() / v.sum() > share) + 1"),
    ],
    "wine above_mean(v, fraction)": [
        ("tie_on_the_wrong_side", "return (v >= fraction * v.mean()).sum()"),
        ("comparisons_counted", "return len(v > fraction * v.mean())"),
    ],
    "wine pc1_leaders": [
        ("right", "pc1_leaders = ['Total phenols', 'Flavanoids', 'OD280/OD315']"),
        ("spelt", "pc1_leaders = ['total_phenols', 'flavonoids', 'od280_od315']"),
        ("not numbers", "pc1_leaders = np.argsort(-abs(wine_pc1))[:3]"),
        ("smallest_for_largest", "pc1_leaders = kept.columns[np.argsort(abs(wine_pc1))[:3]]"),
        ("by one place", "pc1_leaders = wine.columns[np.argsort(-abs(wine_pc1))[:3]]"),
    ],
    "wine score_new(new, old, V)": [
        ("new_rows_own_centre", "new = new[old.columns]; return (new - old.mean()) / new.std() @ V")
    ],
    "eurojob first_two": [("share_of_kept_components", "first_two = [0.621, 0.379]")],
    "eurojob leave_one_out(t)": [
        ("right", REFITS + "return pd.DataFrame(rows, t.index).iloc[:, ::-1]"),
        ("lost their labels", REFITS + "return np.fliplr(rows)"),
        ("lost their labels", REFITS + "return pd.DataFrame(np.fliplr(rows))"),
    ],
    "eurojob alarm": [
        ("right", "alarm = [35.5, 8.6]"),
        ("rounded_before_comparing", "alarm = [33.9, 8.2]"),
    ],
    "turtles log_shells(t, sex)": [
        ("right", LOGS + "return logs.add_prefix('log_')"),
        ("lost their labels", LOGS + "return logs.reset_index(drop=True)"),
    ],
    "turtles pc1_share": [
        ("rows_for_variables", "v = eigen(np.cov(females))[0]; pc1_share = v[0] / v.sum()")
    ],
    "turtles scores_of(t)": [
        ("right", SVD + "return pd.DataFrame(-U * d, t.index)"),
        ("lost their labels", SVD + "return pd.DataFrame(U * d)"),
    ],
    "turtles oddest(Z)": [
        ("right", "return (Z / Z.std(ddof=0)).abs().stack().idxmax()[0]"),
        ("scores_combined", "return ((Z / Z.std()) ** 2).sum(axis=1).idxmax()"),
        ("scores_combined", "return (Z / Z.std()).abs().sum(axis=1).idxmax()"),
    ],
    "turtles refit": [
        ("ratio_upside_down", REFIT + "with_her.variances.PC2 / without.variances.PC2"),
        ("shares_for_variances", REFIT + "without.proportions.PC2 / with_her.proportions.PC2"),
    ],
    "turtles angle(u, v)": [("only for unit vectors", "return np.degrees(np.arccos(abs(u @ v)))")],
    "turtles growth(v, factor)": [("sign_taken_for_error", "return factor ** (abs(v) / v[0])")],
    "turtles sexes": [
        (
            "outlier_kept",
            "female_growth = 2 ** (with_her.loadings.PC1 / with_her.loadings.PC1.iloc[0]); "
            "male_growth, apart = [2, 1.68, 1.70], 6.5",
        )
    ],
    "protein shown(t)": [
        ("lining up", SVD + "return pd.DataFrame(U[:, :2] * d[:2] @ Vt[:2]).var() / t.var()"),
        ("wrong_axis", SVD + "return (U[:, :2] * d[:2] @ Vt[:2]).var(ddof=1) / t.var()"),
    ],
    "protein draw(n, count, rng)": [
        ("right", "return np.floor(n * rng.random((count, n)))"),
        ("right", "return [sorted(rng.choice(n, n)) for _ in range(count)]"),
        ("row_never_drawn", "return rng.integers(0, n - 1, (count, n))"),
        ("row_never_drawn", "return rng.integers(1, n, (count, n))"),
        ("position_for_label", "return rng.integers(1, n + 1, (count, n))"),
        ("without_replacement", "return [rng.choice(n, n, replace=False) for _ in range(count)]"),
        ("generator_seeded_afresh", "return [np.random.default_rng(0).choice(n, n)] * count"),
        ("a row for each", "return rng.integers(n, size=(n, count))"),
    ],
    "protein percentile_interval(v, level)": [
        ("right", "return [sorted(v)[int(len(v) * (1 + side * level) / 2)] for side in (-1, 1)]"),
        ("percent_for_proportion", "return np.percentile(v, [50 - level / 2, 50 + level / 2])"),
    ],
    "protein share_interval": [
        ("right", "share_interval = np.percentile(pc1_shares, [2.5, 97.5]).round(2)"),
        ("tails_not_halved", "share_interval = np.percentile(pc1_shares, [5, 95])"),
    ],
    "protein portugal": [
        ("right", PORTUGAL + "(np.median, agreement)"),
        ("right", "with_portugal, without_portugal = 0.92, 0.24"),
        ("not means", PORTUGAL + "(np.mean, agreement)"),
        ("signs_not_aligned", PORTUGAL + "(np.median, agreement * np.resize([1, -1], 1000))"),
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)
