"""Wine another way: eigenvectors, loops, divisor n and the other signs."""

import numpy as np
import pandas as pd

from pcalib import load

wine = load("wine")
outlier = wine.index[wine["flavanoids"] > 4.5]


def measurements(table, row):
    kept = table[table.index != row].copy()
    del kept["cultivar"]
    return kept[sorted(kept.columns)]


def components(X):
    values, vectors = np.linalg.eigh(X.cov())
    names = [f"PC{j}" for j in range(1, len(values) + 1)]
    return pd.Series(values[::-1], names), pd.DataFrame(-vectors[:, ::-1], X.columns, names)


def standardise(X):
    values = X.to_numpy()
    return pd.DataFrame((values - values.mean(axis=0)) / values.std(axis=0), X.index, X.columns)


def enough_for(variances, threshold):
    return next(k for k in range(1, 99) if sum(variances[:k]) >= threshold * sum(variances))


def above_mean(variances, fraction):
    return len([value for value in variances if value > fraction * np.mean(variances)])


def correlations(V, variances):
    return V @ np.diag(variances**0.5)


def score_new(new, X, V):
    rows = [[(row[c] - X[c].mean()) / np.std(X[c]) for c in X] for _, row in new.iterrows()]
    return np.dot(rows, V).tolist()


X = measurements(wine, outlier[0])
raw_variances, raw_V = components(X)
unscaled_share = round(raw_variances["PC1"] / X.var().sum(), 3)
unscaled_leader = "Proline"
matrix = "C"

variances, V = components(standardise(X))
pc1_share = 0.368
by_share = tuple(enough_for(list(variances), share) for share in (0.8, 0.9, 0.95))
by_kaiser, by_jolliffe = above_mean(variances, 1), above_mean(variances, 0.7)
pc1_leaders = (V["PC1"] ** 2).sort_values().tail(3)
pc3_reading = "(b)"
opposite_signs = "d"

bottle = pd.DataFrame(
    [[12, 4, 3, 25, 100, 2, 1, 0.4, 2, 4, 1, 2, 600]], columns=wine.columns.drop("cultivar")
)
bottle_pc1 = score_new(bottle, X, V)[0][0]
