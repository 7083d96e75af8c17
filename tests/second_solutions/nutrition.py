"""Nutrition another way: arrays, eigenvectors, a merge, base-10 logarithms and divisor n."""

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from pcalib import load

foods = load("usda_fndds")
trace = foods[["iron", "zinc", "selenium", "copper"]]


def top_share(table, m):
    squares = np.sort((table.to_numpy() - table.to_numpy().mean(axis=0)) ** 2, axis=0)
    return squares[-m:].sum(axis=0) / squares.sum(axis=0)


def prepare(table, log, center):
    X = np.log10(table + 1) if log else table
    return (X - center * X.mean()) / X.std(ddof=0)


def share_of_means(X):
    return 1 - X.var(ddof=0).sum() / np.mean(np.sum(X.to_numpy() ** 2, axis=1))


def correlations(v, variance, sds):
    return {name: variance * v[name] / (variance**0.5 * sds[name]) for name in sorted(v.index)}


def quartile_profile(table, scores):
    ranked = table.to_numpy()[np.argsort(scores.to_numpy())]
    return [np.median(quarter, axis=0) for quarter in np.array_split(ranked, 4)]


def remembered(logs):
    values = logs.to_numpy()
    mean, sd = values.mean(axis=0), values.std(axis=0)
    U, d, Vt = np.linalg.svd((values - mean) / sd, full_matrices=False)
    return mean + sd * (U[:, :1] * d[0] @ Vt[:1])


def agreement(a, b):
    return np.abs(spearmanr(a, b).statistic)


def independent(other, original):
    merged = other.dropna().merge(original.drop_duplicates(), how="left", indicator=True)
    return merged[merged.pop("_merge") == "left_only"]


def carried_scores(new, old):
    new, old = np.log(new.to_numpy() + 1), np.log(old.to_numpy() + 1)
    v = np.linalg.eigh(np.corrcoef(old.T))[1][:, -1]
    return (new - old.mean(axis=0)) / old.std(axis=0) @ v * -np.sign(v[0])


def first_share(X):
    values = np.linalg.eigvalsh(X.T @ X)
    return values[-1] / values.sum()


heavy_mineral, heavy_food, heavy_share = "Selenium", "brazil nuts", 0.83
four_shares = [round(first_share(prepare(trace, j % 2, j // 2)), 3) for j in range(4)]
largest_share = "(b)"

logged = np.log(trace + 1)
unscaled_correlations = logged.corrwith(logged @ np.linalg.eigh(logged.cov())[1][:, -1])

richness = carried_scores(trace, trace)
converted = trace * [1, 1, 1, 1000]
microgram_share = first_share(prepare(converted, True, True))
microgram_agreement = agreement(carried_scores(converted, converted), richness)

rng = np.random.default_rng(5)
noisy = (trace + rng.normal(0, trace.mean() / 5, trace.shape) for _ in range(50))
resamples = (t.clip(lower=0).sample(frac=1, replace=True, random_state=rng) for t in noisy)
noisy_share = np.median([first_share(prepare(table, True, True)) for table in resamples])

fresh = independent(load("usda_sr28")[trace.columns], trace)
n_independent = fresh.shape[0]
carried_agreement = agreement(carried_scores(fresh, fresh), carried_scores(fresh, trace))

others = foods.select_dtypes("number").columns.difference(trace.columns)
ranking = pd.Series({name: agreement(foods[name], richness) for name in others}).sort_values()
lookalike, lookalike_agreement = ranking.index[-1], round(ranking.iloc[-1], 2)
