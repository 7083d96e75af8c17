"""Penguins another way: no pcalib, the other sign, divisor n, and a draw within each species."""

import numpy as np
import pandas as pd

from pcalib import load

raw = load("penguins_raw")
MEASURES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def clean(raw):
    table = raw.loc[:, "Culmen Length (mm)":"Body Mass (g)"].set_axis(MEASURES, axis=1)
    table["species"] = pd.Categorical([name.split(" ")[0] for name in raw["Species"]])
    return table[table.notna().all(axis=1)].reset_index(drop=True)


def split(table, share, rng):
    test = table.groupby("species", observed=True).sample(frac=share, random_state=rng)
    return table.drop(test.index), test


def pc1_formula(table):
    v = np.linalg.eigh(table.corr())[1][:, -1]
    w = -v * np.sign(v[0]) / np.std(table.to_numpy(), axis=0)
    return w.tolist(), -(table @ w).mean()


def cut_points(scores, species):
    means = sorted((scores[species == name].mean(), name) for name in set(species))
    cuts = [(means[j][0] + means[j + 1][0]) / 2 for j in range(len(means) - 1)]
    return pd.Index([name for _, name in means]), pd.Series(cuts)


def classify(scores, order, cuts):
    return pd.cut(scores, [-np.inf, *cuts, np.inf], labels=list(order))


def card_guesses(train, test):
    old, new = (part.drop(columns="species") for part in (train, test))
    return nearest_species(old, train["species"], new, 1, True)


def nearest_species(old, species, new, k, scale):
    old, new, species = old.to_numpy(), new.to_numpy(), np.array(species)
    spread = old.std(axis=0) if scale else 1
    W = np.linalg.eigh(np.cov(old / spread, rowvar=False))[1][:, -k:].T / spread
    means = {name: old[species == name].mean(axis=0) for name in set(species)}
    return [min(means, key=lambda name: sum((W @ (row - means[name])) ** 2)) for row in new]


def remeasure(table, errors, rng):
    noisy = table.copy()
    for column in table:
        noisy[column] += errors[column] * rng.standard_normal(len(table))
    return noisy


def hits(train, test, k, scale, change=np.positive):
    old, new = change(train[MEASURES]), change(test[MEASURES])
    guesses = nearest_species(old, train["species"], new, k, scale)
    return np.mean(np.array(test["species"]) == guesses)


birds = clean(raw)
n_birds, n_hurried = birds.shape[0], raw.notna().all(axis=1).sum()
which_birds = "C"

rng = np.random.default_rng(2027)
train, test = split(birds, 0.3, rng)
weights, constant = pc1_formula(train[MEASURES])
order, cuts = cut_points(train[MEASURES] @ weights + constant, train["species"])
guesses = classify(test[MEASURES] @ weights + constant, order, cuts).astype(str)
accuracy = round(sum(guesses == test["species"]) / len(test), 2)
muddled = ("chinstrap", "adelie")

errors = pd.Series([1, 0.5, 3, 150], MEASURES)
shaken = np.zeros(4)
for _ in range(30):
    parts = split(birds.assign(**remeasure(birds[MEASURES], errors, rng)), 0.3, rng)
    shaken += [hits(*parts, 1, s, f) / 30 for f in (np.positive, np.log) for s in (True, False)]

pc1_share = np.linalg.eigvalsh(birds[MEASURES].corr()).max() / 4
by_k = np.round([hits(birds, birds, k, True) for k in (1, 2, 3)], 3)
why_third = "a"
