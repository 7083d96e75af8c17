"""Eurojob another way: the SVD, loops, divisor n and the other signs."""

import numpy as np
import pandas as pd

from pcalib import load

eurojob = load("eurojob")


def strongest_pair(table):
    pairs = [[a, b] for a in table for b in table if a > b]
    return max(pairs, key=lambda pair: table[pair[0]].corr(table[pair[1]]) ** 2)


def column_shares(table):
    squares = ((table - table.mean()) ** 2).to_numpy()
    return squares.sum(axis=0) / squares.sum()


def correlation_pca(table):
    values = table.to_numpy()
    _, d, Vt = np.linalg.svd((values - values.mean(axis=0)) / values.std(axis=0))
    names = [f"PC{j}" for j in range(1, len(d) + 1)]
    return pd.Series(d**2 / len(table), names), pd.DataFrame(-Vt.T, table.columns, names)


def broken_stick(p):
    pieces = [1 / p**2]
    for i in range(p - 1, 0, -1):
        pieces.insert(0, pieces[0] + 1 / (i * p))
    return pieces


def formula(table, v):
    weights = np.asarray(v) / table.to_numpy().std(axis=0)
    return weights, -(table.to_numpy() @ weights).mean()


def leave_one_out(table):
    refits = {name: correlation_pca(table[table.index != name])[0] for name in sorted(table.index)}
    return pd.DataFrame(refits).T


def score(component):
    weights, constant = formula(eurojob, V[component])
    return np.dot(newcomers, weights) + constant


newcomers = [
    [5.1, 0.5, 32.3, 0.8, 8.1, 16.7, 4.3, 21.2, 6.3],
    [4.2, 0.7, 25.4, 0.7, 9.3, 15.0, 5.8, 31.0, 6.9],
]
variances, V = correlation_pca(eurojob)
matrix = "D"
first_two = (variances / 9).head(2).round(3)
by_share, by_kaiser, by_stick = 5, 3, 2
odd_one_out = "yugoslavia"
new_scores = np.column_stack([score("PC1"), -score("PC2")])
share_without, kaiser_without = 0.309, 4
tippers = len(leave_one_out(eurojob).query("PC4 > 1"))
last_component = "c"
alarm = score("PC9") / variances["PC9"] ** 0.5
