"""Personality another way: the SVD, loops, divisor n, and scikit-learn's own defaults."""

import itertools
import math

import numpy as np
import pandas as pd
from sklearn.decomposition import FactorAnalysis
from sklearn.preprocessing import StandardScaler

from pcalib import fit, load, parallel_analysis, varimax


def complete_items(table):
    items = table[[name for name in table if name != "age"]]
    return items[items.notna().all(axis=1)].astype(int).reset_index(drop=True)


def svd(table):
    return np.linalg.svd(StandardScaler().fit_transform(table), full_matrices=False)


def spectrum(table):
    return [d**2 / len(table) for d in svd(table)[1]]


def beats_noise(observed, noise):
    bar = [sorted(column)[int(0.95 * len(column))] for column in noise.T]
    return bar, next(j for j, value in enumerate(observed) if value <= bar[j])


def against_anchor(block, anchor):
    positive = pd.Series(svd(block)[2][0] > 0, block.columns)
    return block.columns[positive != positive[anchor]]


def reverse(table, names, lowest, highest):
    scale = range(lowest, highest + 1)
    mirror = dict(zip(scale, reversed(scale), strict=True))
    return table.apply(lambda column: column.map(mirror) if column.name in names else column)


def item_correlations(table, k):
    U = svd(table)[0]
    return pd.DataFrame({j: table.corrwith(pd.Series(-U[:, j], table.index)) for j in range(k)})


def variance_held(A):
    return np.diag(A @ A.T), np.diag(A.T @ A) / len(A)


def factor_loadings(table, k):
    model = FactorAnalysis(n_components=k).fit(StandardScaler().fit_transform(table))
    return pd.DataFrame(-model.components_.T, table.columns)


def misfit(R, L):
    pairs = list(itertools.combinations(range(len(R)), 2))
    return math.sqrt(sum((R[i, j] - L[i] @ L[j]) ** 2 for i, j in pairs) / len(pairs))


def rotated_scores(new, old, B):
    return StandardScaler().fit(old).transform(new) @ np.linalg.pinv(B).T


answers = complete_items(load("personality"))
n_complete, top_eight = answers.shape[0], np.round(spectrum(answers)[:8], 3)
noise = parallel_analysis(fit(answers, scale=True), seed=5).to_numpy()
by_kaiser = sum(value > 1 for value in spectrum(answers))
by_share = np.searchsorted(np.cumsum(spectrum(answers)), 0.8 * 25) + 1
by_parallel = beats_noise(spectrum(answers), noise)[1]
kaisers_bar, after_reversing, rotation_keeps = "B", "(c)", "c and a"

blocks = [answers.iloc[:, start : start + 5] for start in range(0, 25, 5)]
backwards = {name for block in blocks for name in against_anchor(block, block.columns[2])}
keyed = reverse(answers, backwards, 1, 6)
B = varimax(fit(keyed, scale=True), 5).correlations.to_numpy()
rc_names = ["Neuroticism", "Extraversion", "Conscientiousness", "Agreeableness", "Openness"]

L, R = factor_loadings(keyed, 5).to_numpy(), np.corrcoef(keyed.T)
pca_held, factor_held = (variance_held(loadings)[0].mean() for loadings in (B, L))
pca_misfit, factor_misfit = round(misfit(R, B), 3), misfit(R, L)

ticks = [2, 5, 5, 5, 4, 6, 5, 6, 1, 1, 6, 5, 2, 2, 3, 3, 3, 3, 4, 2, 5, 2, 4, 6, 2]
volunteer = pd.DataFrame([ticks], columns=keyed.columns)
profile = rotated_scores(reverse(volunteer, backwards, 1, 6), keyed, B)
