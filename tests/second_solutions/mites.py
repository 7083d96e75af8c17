"""Mites another way: eigenvectors, loops, and correspondence analysis as a weighted PCA."""

import numpy as np
import pandas as pd

from pcalib import load

mites = load("mites")
counts = mites.iloc[:, 4:]


def components(table):
    values, vectors = np.linalg.eigh(table.cov())
    V = pd.DataFrame(-vectors[:, ::-1], table.columns)
    return list(values[::-1] / values.sum()), V, (table - table.mean()) @ V


def contributions(z):
    return [score**2 / (len(z) - 1) / np.var(z, ddof=1) for score in z]


def hellinger(table):
    roots = table**0.5
    return roots.apply(lambda row: row / np.linalg.norm(row), axis=1)


def supplementary(Z, variable):
    return pd.DataFrame(Z, variable.index).corrwith(variable)


def departures(table):
    total = table.sum().sum()
    expected = table.sum(axis=1).to_frame().dot(table.sum().to_frame().T) / total
    return (table - expected) / (expected * total) ** 0.5


def correspondence(table):
    sizes, average = table.sum(axis=1), table.sum() / table.sum().sum()
    X = (table.div(sizes, axis=0) - average) / average**0.5
    values, vectors = np.linalg.eigh(np.cov(X.T, aweights=sizes, ddof=0))
    return values[[-1, -2]], X @ vectors[:, [-1, -2]]


def within(table, groups):
    pieces = [table[groups == name] for name in groups.unique()]
    return pd.concat([piece - piece.mean() for piece in pieces])


def between_share(table, groups):
    offsets = table.groupby(groups).mean() - table.mean()
    between = (offsets**2).sum(axis=1) @ groups.value_counts()
    return between / ((table - table.mean()) ** 2).sum().sum()


shares, V, Z = components(counts)
raw_share, raw_leader = round(shares[0], 3), V[0].abs().idxmax().lower()
culprit, culprit_part = Z[0].abs().idxmax(), max(contributions(Z[0]))
shares, V, Z = components(counts[counts.index != culprit])
rest_share, rest_leader = shares[0], (V[0] ** 2).idxmax()
same_place, why_outside = "B", "d."

H = hellinger(counts)
shares, V, Z = components(H)
top_two, largest_part = tuple(shares[:2]), round(max(contributions(Z[0])), 3)
water_r, density_r = (supplementary(Z[[0, 1]], mites[name]) for name in ("water", "density"))
dry_species, *_, wet_species = V[0].sort_values(ascending=bool(water_r[0] > 0)).index

ca_inertias, F = correspondence(counts)
ca_share = ca_inertias[0] / (departures(counts) ** 2).sum().sum()
ca_water = -F[0].corr(mites["water"])

between = between_share(H, mites["topography"])
shares, V, Z = components(within(H, mites["topography"]))
within_share, within_water = shares[0], Z[0].corr(within(mites["water"], mites["topography"]))
