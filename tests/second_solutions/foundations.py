"""Foundations another way: pandas, loops, `eig`, Pythagoras, and sums done on paper."""

import numpy as np
import pandas as pd

from pcalib import load


def centre(table):
    return pd.DataFrame(table).apply(lambda column: column - column.mean())


def project(X, w):
    return [sum(row * w) / sum(w**2) ** 0.5 for row in X]


def kept_and_lost(X, w):
    kept = pd.Series(project(X, w)).var()
    return [kept, pd.DataFrame(X).var().sum() - kept]


def score_covariance(table, V):
    return V.T @ pd.DataFrame(table).cov().to_numpy() @ V


def pca_by_eigen(table):
    values, vectors = np.linalg.eig(np.cov(table.T))
    order = np.argsort(-values)
    return values[order], -vectors[:, order]


def pca_by_svd(table):
    Z = centre(table) @ np.linalg.svd(centre(table))[2].T
    return Z.var(), Z


def real_variances(table):
    values = np.linalg.eigvalsh(np.cov(table.T))
    return sorted(values[values > 1e-9], reverse=True)


def rebuild(table, k):
    U, d, Vt = np.linalg.svd(centre(table))
    return table.mean(axis=0) + sum(d[j] * np.outer(U[:, j], Vt[j]) for j in range(k))


three_lines = (1.67, 2.67, 0.67)
sound = "Oak"
printed_variances, printed_share = [160, 40, 10], 16 / 21
printed_scores = [5, 8, -3]
never_centres, never_transposes, never_sorts = "Ash", "Elm", "Yew"
imaginary = "B"
spectrum = real_variances(load("digits").iloc[:10].filter(like="pixel").to_numpy())
image_components, image_share = 9, round(sum(spectrum[:3]) / sum(spectrum), 3)
true_claims = "d and a"
