"""Hitters another way: R² from the correlation matrix, eigenvectors and the other sign."""

import numpy as np
import pandas as pd

from pcalib import load


def statistics(hitters):
    paid = hitters[hitters["salary"] > 0]
    table = pd.get_dummies(paid, drop_first=True).drop(columns="salary")
    return table.rename(columns=lambda name: name.removesuffix("_N").removesuffix("_W"))


def r_squared(columns, z):
    R = np.corrcoef(np.column_stack([z, columns]).astype(float), rowvar=False)
    return R[0, 1:] @ np.linalg.solve(R[1:, 1:], R[0, 1:])


def forward(table, z):
    path = {}
    for _ in table:
        tries = [(r_squared(table[[*path, name]], z), name) for name in table if name not in path]
        path[max(tries)[1]] = max(tries)[0]
    return tuple(path), list(path.values())


def stand_in(old, z, new):
    A, B = (np.column_stack([np.ones(len(rows)), rows]) for rows in (old, new))
    return B @ np.linalg.solve(A.T @ A, A.T @ np.asarray(z))


def criteria(r2, v):
    squares = sorted((loading**2 for loading in v), reverse=True)
    gaps = [r2[k] - sum(squares[: k + 1]) for k in range(len(v))]
    sparsity = next(k for k, value in enumerate(r2, start=1) if value >= 0.8)
    return {"sparsity": sparsity, "efficiency": r2[0], "efficacy": sum(gaps) / len(gaps)}


def rival(table, z, v):
    return pd.Series(
        {k: r_squared(table[(v**2).nlargest(k).index], z) for k in range(1, len(v) + 1)}
    )


def best_pair(table, z):
    marks = {(a, b): r_squared(table[[a, b]], z) for a in table for b in table if a < b}
    return list(pd.Series(marks).idxmax())


def efficiencies(table, scores):
    return [max(r_squared(table[[name]], scores[pc]) for name in table) for pc in scores]


table = statistics(load("hitters")).astype(float)
values, vectors = np.linalg.eigh(table.corr())
V = pd.DataFrame(vectors[:, ::-1], table.columns, range(1, 20))
V *= -np.sign(V.sum())
scores = (table - table.mean()) / table.std(ddof=0) @ V
n_players, pc1_share = table.shape[0], values.max() / 19

order, r2 = forward(table, scores[1])
first_two, first_two_r2 = order[:2], np.round(r2[:2], 3)

two = list(first_two)
everyone = statistics(load("hitters").fillna(1)).astype(float)
unpaid = everyone.drop(table.index)
full = (unpaid - table.mean()) / table.std() @ V[1]
unpaid_r2 = r_squared(stand_in(table[two], scores[1], unpaid[two]), full)
pay = load("hitters")["salary"].dropna()
pay_correlation = np.corrcoef(stand_in(table[two], scores[1], table[two]), pay)[0, 1]

efficacy = criteria(r2, V[1])["efficacy"]
rival_r2 = rival(table, scores[1], V[1])
fair_efficacy, rival_needs = np.mean(r2) - rival_r2.mean(), (rival_r2 >= 0.95).idxmax()
winners = best_pair(table, scores[1])

best = efficiencies(table, scores)
loner, loner_r2 = np.argmax(best) + 1, max(best)
loner_variable = V[loner].abs().idxmax()
why_alone = "d"
