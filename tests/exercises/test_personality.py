"""The personality exercise: the verdicts on what learners type, and the numbers that it quotes."""

import numpy as np
import pytest

from learners_answers import assert_verdict, each_answer, namespace_of, unquoted, verdict
from pcalib import parallel_analysis

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from numpy.linalg import eig, eigh, eigvalsh, inv, svd
from sklearn.decomposition import PCA, FactorAnalysis
from pcalib import fit, load, varimax

def z(table, ddof=1):
    return (table - table.mean()) / table.std(ddof=ddof)

def factors(X, k, **options):
    return FactorAnalysis(k, **{"svd_method": "lapack", "tol": 1e-8} | options).fit(X)

def off(M):
    return np.asarray(M)[~np.eye(len(M), dtype=bool)]

def rms(values):
    return np.sqrt(np.mean(np.asarray(values) ** 2))

def turned(table):
    return table.assign(**{name: 7 - table[name] for name in REVERSED})

def scored(new, old, B):
    return ((new - old.mean()) / old.std()).to_numpy() @ inv(old.corr()) @ np.asarray(B)

REVERSED = ["agreeable_1", "conscientious_4", "conscientious_5", "extravert_1", "extravert_2"]
REVERSED += ["open_2", "open_5"]
personality = load("personality")
items = personality.drop(columns="age")
answers = items.dropna()
keyed = turned(answers)
pca = fit(keyed, scale=True)
A, B = pca.correlations.iloc[:, :5], varimax(pca, 5).correlations
model = factors(z(keyed), 5)
L, R = model.components_.T, keyed.corr().to_numpy()
ticks = [2, 5, 5, 5, 4, 6, 5, 6, 1, 1, 6, 5, 2, 2, 3, 3, 3, 3, 4, 2, 5, 2, 4, 6, 2]
volunteer = pd.DataFrame([ticks], columns=keyed.columns)
"""
BAR = "bar = np.percentile(noise, 95, axis=0); "
PC1 = "v = fit(t, scale=True).loadings.PC1; "
EIGH = "w, V = eigh(t.corr()); "
SVD = "U, d, Vt = svd(z(t), full_matrices=False); "
CONTEST = "pca_held, factor_held, pca_misfit, factor_misfit = 0.537, 0.423, 0.056, 0.029; "
NEW = "X = (new - old.mean()) / old.std(); "

ANSWERS = {
    "personality complete_items(t)": [
        ("right", "return t.dropna(subset=[c for c in t if c != 'age']).drop('age', axis=1)"),
        ("dropped_for_unused_column", "return t.dropna().drop(columns='age')"),
        ("label_analysed", "return t.dropna()"),
        ("gaps_carried_through", "return t.drop(columns='age').dropna(how='all')"),
        ("gaps_filled_unasked", "t = t.drop(columns='age'); return t.fillna(t.mean())"),
        ("returned nothing", "return t.drop(columns='age').dropna(inplace=True)"),
    ],
    "personality spectrum(t)": [
        ("right", "return sorted(eig(t.corr())[0], reverse=True)"),
        ("right", "return svd(t.corr())[1]"),
        ("eigh_ascending", "return eigvalsh(t.corr())"),
        ("eig_unsorted", "return eig(t.corr())[0]"),
        ("no_scaling", "return eigvalsh(t.cov())[::-1]"),
        ("mixed_divisors", "return PCA().fit(z(t, 0)).explained_variance_"),
        ("squares_for_variances", SVD + "return d**2"),
        ("singular_values_for_variances", SVD + "return d"),
        ("rows_for_variables", "return eigvalsh(np.corrcoef(t))[::-1]"),
        ("eigenvalues_squared", "return svd(t.corr())[1] ** 2"),
        ("matrix_analysed_as_data", "return PCA().fit(t.corr()).explained_variance_"),
    ],
    "personality first_look": [
        ("gaps_carried_through", "n_complete, top_eight = 2800, pca.variances[:8]"),
        ("Look at `n_complete`", "n_complete, top_eight = answers.size, pca.variances[:8]"),
        ("sequence of 8", "n_complete, top_eight = 2436, pca.variances[:7]"),
    ],
    "personality beats_noise(observed, noise)": [
        ("right", BAR + "return bar, np.argmin(observed > bar)"),
        (
            "right",
            "bar = pd.DataFrame(noise).quantile(0.95); return bar, (observed > bar).idxmin()",
        ),
        ("counted_past_first_failure", BAR + "return bar, (observed > bar).sum()"),
        ("counted_past_first_failure", BAR + "return bar, np.where(observed > bar)[0][-1] + 1"),
        ("off_by_one", BAR + "return bar, np.argmin(observed > bar) + 1"),
        ("parts_swapped", BAR + "return np.argmin(observed > bar), bar"),
        ("mean_for_percentile", "b = noise.mean(axis=0); return b, np.argmin(observed > b)"),
        (
            "wrong_percentile",
            "b = np.percentile(noise, 0.95, 0); return b, np.argmin(observed > b)",
        ),
        ("wrong_axis", "b = np.quantile(noise, 0.95); return b, np.argmin(observed > b)"),
    ],
    "personality three_rules": [
        ("off_by_one", "by_kaiser, by_share, by_parallel = 6, 13, 5"),
        ("Look at `by_parallel`", "by_kaiser, by_share, by_parallel = 6, 14, 6"),
    ],
    "personality against_anchor(t, anchor)": [
        ("right", "r = t.corr()[anchor]; return r[r < 0].index.tolist()"),
        ("right", PC1 + "return v[np.sign(v) != np.sign(v[anchor])]"),
        ("sign_taken_for_error", PC1 + "return list(v.index[v < 0])"),
        ("sign_taken_for_error", PC1 + "return list(v.index[v * v.iloc[0] < 0])"),
        ("forward_items_for_reversed", PC1 + "return list(v.index[v * v[anchor] > 0])"),
        ("Names are asked for", PC1 + "return np.flatnonzero(v * v[anchor] < 0)"),
        ("eigh_ascending", EIGH + "v = pd.Series(V[:, 0], t.columns); return v[v * v[anchor] < 0]"),
    ],
    "personality backwards": [
        ("right", "backwards = pd.Index(REVERSED)"),
        ("only_last_pass_kept", "backwards = ['open_2', 'open_5']"),
        ("different sizes", "backwards = [REVERSED[:1], REVERSED[1:3], REVERSED[3:5], []]"),
    ],
    "personality reverse(t, names, low, high)": [
        ("right", "return t.assign(**{n: high - (t[n] - low) for n in names})"),
        ("right, but changes the data", "t[names] = low + high - t[names]; return t"),
        ("reversed_off_the_scale", "return t.assign(**{n: high - t[n] for n in names})"),
        ("reversed_off_the_scale", "return t.assign(**{n: high + 1 - t[n] for n in names})"),
        ("reversed_off_the_scale", "return t.assign(**{n: 7 - t[n] for n in names})"),
        ("every_item_reversed", "return low + high - t"),
        ("other_columns_lost", "return low + high - t[names]"),
    ],
    "personality item_correlations(t, k)": [
        ("right", SVD + "return Vt[:k].T * d[:k] / np.sqrt(len(t) - 1)"),
        ("loadings_for_correlations", SVD + "return Vt[:k].T"),
        ("squares_for_variances", SVD + "return Vt[:k].T * d[:k]"),
        ("vt_for_v", SVD + "return Vt[:, :k] * d[:k] / np.sqrt(len(t) - 1)"),
        ("transposed", SVD + "return (Vt[:k].T * d[:k] / np.sqrt(len(t) - 1)).T"),
        ("eigh_ascending", EIGH + "return V[:, :k] * np.sqrt(w[:k])"),
        ("eigh_ascending", EIGH + "return V[:, -k:] * np.sqrt(w[-k:])"),
        ("rows_sorted", EIGH + "return V[::-1, :k] * np.sqrt(w[::-1][:k])"),
        ("eig_unsorted", "w, V = eig(t.corr()); return V[:, :k] * np.sqrt(w[:k])"),
        ("variance_for_sd", EIGH + "return (V * w)[:, ::-1][:, :k]"),
    ],
    "personality variance_held(A)": [
        ("right", "return np.linalg.norm(A, axis=1) ** 2, (A * A).mean(0)"),
        ("variances_for_shares", "return (A**2).sum(1), (A**2).sum(0)"),
        ("share_of_kept_components", "return (A**2).sum(1), (A**2).sum(0) / (A**2).sum()"),
        ("correlation_for_r2", "return A.sum(1), A.sum(0) / len(A)"),
        ("communality_averaged", "return (A**2).mean(1), (A**2).mean(0)"),
    ],
    "personality rc_names": [
        ("right", "rc_names = {rc: item[:-2] for rc, item in B.idxmax().items()}"),
        ("right", "rc_names = B.groupby(lambda item: item[:-2]).mean().idxmax()"),
        ("item_for_trait", "rc_names = list(B.idxmax())"),
        ("wrong order", "rc_names = 'extravert neurotic conscientious agreeable open'.split()"),
    ],
    "personality factor_loadings(t, k)": [
        ("right", "return factors(z(t, 0), k).components_.T"),
        ("right", "return FactorAnalysis(k).fit(z(t)).components_.T"),
        ("no_scaling", "return factors(t, k).components_.T"),
        ("transposed", "return factors(z(t), k).components_"),
        ("scores_for_factor_loadings", "return factors(z(t), k).transform(z(t))"),
        ("rotated_unasked", "return factors(z(t), k, rotation='varimax').components_.T"),
        ("components_for_factors", "return PCA(k).fit(z(t)).components_.T"),
    ],
    "personality misfit(R, L)": [
        ("right", "return rms((R - L @ L.T)[np.triu_indices(len(R), 1)])"),
        ("right", "D = R - L @ L.T; np.fill_diagonal(D, np.nan); return np.nanmean(D**2) ** 0.5"),
        ("diagonal_kept", "return rms(R - L @ L.T)"),
        ("zeroed_diagonal_counted", "D = R - L @ L.T; np.fill_diagonal(D, 0); return rms(D)"),
        ("mse_for_rmse", "return np.mean(off(R - L @ L.T) ** 2)"),
        ("mean_absolute_for_rmse", "return np.sqrt(off(R - L @ L.T) ** 2).mean()"),
    ],
    "personality contest": [
        ("right", CONTEST + "factor_held = 1 - model.noise_variance_.mean()"),
        ("right", "pca_held, factor_held, pca_misfit, factor_misfit = 0.54, 0.42, 0.056, 0.029"),
        ("uniqueness_for_communality", CONTEST + "factor_held = model.noise_variance_.mean()"),
        ("items_not_reversed", CONTEST + "pca_misfit = rms(off(answers.corr() - B @ B.T))"),
    ],
    "personality rotated_scores(new, old, B)": [
        ("right", NEW + "return X @ B @ inv(B.T @ B)"),
        ("right", NEW + "return X @ (inv(np.corrcoef(old.T)) @ B)"),
        ("correlations_for_score_weights", NEW + "return X @ B"),
        ("matrix_not_inverted", NEW + "return X @ (old.corr() ** -1) @ B"),
        ("covariance_for_correlation", NEW + "return X @ inv(old.cov()) @ B"),
        ("new_rows_own_centre", "return z(new) @ inv(old.corr()) @ B"),
        ("new_rows_not_centred", "return new @ inv(old.corr()) @ B"),
    ],
    "personality profile": [
        (
            "right",
            "B = varimax(fit(answers, scale=True), 5).correlations; "
            "profile = scored(volunteer, answers, B)",
        ),
        ("items_not_reversed", "profile = scored(volunteer, keyed, B)"),
        ("old_rows_not_reversed", "profile = scored(volunteer, answers, B)"),
        ("unrotated_for_rotated", "profile = scored(turned(volunteer), keyed, A)"),
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


def test_the_published_figures_are_right():
    top_eight = [5.134, 2.752, 2.143, 1.852, 1.548, 1.074, 0.840, 0.799]
    assert verdict("personality", "first_look", {"n_complete": 2436, "top_eight": top_eight}).right


def test_the_prose_agrees_with_pcalib():
    made = namespace_of(EARLIER_CELLS)
    items, keyed, pca, A, B, L, R = (
        made[name] for name in ["items", "keyed", "pca", "A", "B", "L", "R"]
    )
    noise = parallel_analysis(pca)
    before, after, lost = (A**2).mean(), (B**2).mean(), len(items) - len(keyed)
    misfits = [made["rms"](made["off"](R - M @ M.T)) for M in (A.to_numpy(), L)]
    averages = keyed.T.groupby(lambda item: item[:-2]).mean().T.corr()
    profile = made["scored"](made["turned"](made["volunteer"]), keyed, B)[0]
    quoted = [
        f"only {items.isna().sum().sum()} answers",
        f"cost {lost} people, or {lost / len(items):.0%}",
        f"There are {len(keyed):,} people",
        "begin " + ", ".join(f"{value:.3f}" for value in pca.variances[:6]),
        f"seventh is {pca.variances['PC7']:.3f}",
        f"keeps {(pca.variances > 1).sum()}, the 80% rule "
        f"{(pca.proportions.cumsum() < 0.8).sum() + 1},",
        f"sixth eigenvalue, {pca.variances['PC6']:.2f}",
        f"noise, which is {noise['PC6'].quantile(0.95):.2f}",
        f"correlate at {abs(pca.scores['PC6'].corr(items.mean(axis=1))):.2f} with a person's",
        f"would keep {(noise > 1).sum(axis=1).median():.0f} components",
        f"The five hold {after.sum():.1%} before and after",
        f"from {before.max():.1%} down to {before.min():.1%}",
        f"from {after.max():.1%} to {after.min():.1%}",
        f"has {B['RC4']['agreeable_5']:.2f} with its own axis and {B['RC2']['agreeable_5']:.2f}",
        f"hold {before.sum():.1%} of the variance and the factors {(L**2).sum() / 25:.1%}",
        f"by {misfits[0]:.3f}, and the factors by {misfits[1]:.3f}",
        f"{(A**2).sum(axis=1).iloc[0]:.0%} of `agreeable_1` and the factors {L[0] @ L[0]:.0%}",
        f"scores −{-profile[1]:.1f} on the extravert axis and {profile[2]:.1f}",
        f"correlate at {averages['agreeable']['extravert']:.2f}",
    ]
    assert unquoted("personality", quoted) == []
    assert abs(profile[[0, 3, 4]]).max() < 0.5
    assert np.argmax((A**2).sum(axis=1) - (L**2).sum(axis=1)) == 0


def test_every_item_goes_with_the_trait_for_which_it_was_written():
    homes = namespace_of(EARLIER_CELLS)["B"].abs().idxmax(axis=1)
    assert homes.tolist() == np.repeat(["RC4", "RC3", "RC2", "RC1", "RC5"], 5).tolist()
