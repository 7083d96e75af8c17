"""Protein another way: the other decomposition each time, loops, and other random draws."""

import numpy as np
import pandas as pd

from pcalib import load

protein = load("protein")


def spectrum(table):
    values = np.linalg.eigvalsh(table.cov())[::-1]
    return np.sqrt(values * (len(table) - 1)), pd.Series(values / values.sum()).cumsum()


def biplot_parts(table):
    arrows = pd.DataFrame(np.linalg.eigh(table.cov())[1][:, [-1, -2]], table.columns, ["x", "y"])
    return (table - table.mean()) @ arrows, arrows


def shown(table):
    points, _ = biplot_parts(table)
    return table.corrwith(points["x"]) ** 2 + table.corrwith(points["y"]) ** 2


def scaled_pca(table):
    values = np.asarray(table)
    _, d, Vt = np.linalg.svd((values - values.mean(axis=0)) / values.std(axis=0))
    return d**2 / values.size, -Vt.T


def draw(n, count, rng):
    return [sorted(rng.choice(n, n)) for _ in range(count)]


def refits(table, draws, j):
    shares, loadings = [], []
    for rows in draws:
        resampled_shares, resampled_V = scaled_pca(table.to_numpy()[rows])
        shares.append(resampled_shares[j])
        loadings.append(resampled_V[:, j])
    return shares, pd.DataFrame(loadings, columns=table.columns)


def percentile_interval(values, level):
    cut = round(len(values) * (1 - level) / 2)
    middle = sorted(values)[cut:-cut]
    return middle[0], middle[-1]


def align(loadings, v):
    return [min(row, -row, key=lambda one: np.linalg.norm(one - v)) for row in np.asarray(loadings)]


top_d, top_held = [61.04, 27.14, 19.38], [0.7105, 0.851, 0.9226]
poles = ("Milk", "Cereals")
two_meats, one_resample = "B", "d"
shares, V = scaled_pca(protein)
pc1_share, five_share = 0.445, 0.91

rng = np.random.default_rng(7)
draws = draw(25, 1000, rng)
pc1_shares, pc1_loadings = refits(protein, draws, 0)
share_interval = percentile_interval(pc1_shares, 0.95)
ends = np.percentile(align(pc1_loadings, V[:, 0]), [2.5, 97.5], axis=0)
unsure_foods = protein.columns[ends.prod(axis=0) < 0]

agreement = (refits(protein, draws, 1)[1] @ V[:, 1]).abs()
medians = agreement.groupby(np.array([16 in rows for rows in draws])).median()
with_portugal, without_portugal = medians[True], medians[False]
