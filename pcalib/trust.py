"""Can a component be trusted? Shake the rows, values and choices, or carry it to a new table."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from pcalib._display import progress
from pcalib._numerics import inputs
from pcalib._numerics.decomposition import decompose, project
from pcalib._numerics.inputs import Array, Table
from pcalib._numerics.moments import correlate, ratio
from pcalib._numerics.pairing import match
from pcalib.pca import PCA, fit

CALLS = ["center", "scale", "log"]
Options = bool | Sequence[bool]


@dataclass(frozen=True, eq=False)
class Stability:
    """One component in every refit, indexed by (center, scale, log, run)."""

    loadings: pd.DataFrame  # refits × variables, with the sign that agrees with the baseline
    proportions: pd.Series
    agreement: pd.Series  # rank correlation of the original rows' scores with the baseline's

    def summary(self) -> pd.DataFrame:
        """Give the typical and the extreme results under each set of judgement calls."""
        proportions = self.proportions.groupby(CALLS, sort=False)
        agreement = self.agreement.groupby(CALLS, sort=False)
        columns = {
            "median proportion": proportions.median(),
            "lowest proportion": proportions.min(),
            "highest proportion": proportions.max(),
            "median agreement": agreement.median(),
            "lowest agreement": agreement.min(),
        }
        return pd.DataFrame(columns)


@dataclass(frozen=True, eq=False)
class CarriedOver:
    """A second table, seen through the first one's components and through its own."""

    pca: PCA
    carried_scores: pd.DataFrame  # from the original centre, scale and loadings
    refitted_scores: pd.DataFrame  # from the new table's own, matched in order and sign
    refitted_loadings: pd.DataFrame
    carried_proportions: pd.Series
    refitted_proportions: pd.Series

    def summary(self) -> pd.DataFrame:
        """Give each component's three shares of variance, and how alike its two versions are.

        `similarity` is the cosine between the loadings, `correlation` that between the scores.
        """
        components = self.refitted_loadings.columns
        varies = components[self.carried_scores.std() * self.refitted_scores.std() > 0]
        columns = {
            "original": self.pca.proportions[components],
            "carried": self.carried_proportions,
            "refitted": self.refitted_proportions,
            "similarity": (self.pca.loadings[components] * self.refitted_loadings).sum(),
            "correlation": pd.Series(
                {
                    name: self.carried_scores[name].corr(self.refitted_scores[name])
                    for name in varies
                }
            ),
        }
        return pd.DataFrame(columns, components)


def stability(
    table: Table,
    *,
    scale: Options,
    center: Options = True,
    log: Options = False,
    resample: bool = False,
    noise: float = 0.0,
    runs: int = 50,
    component: str = "PC1",
    seed: int | None = None,
) -> Stability:
    """Refit a raw table under every combination of judgement calls, on perturbed copies of it.

    `scale`, `center` and `log`, which takes log(x + 1), are each True, False or a list of both. The
    first of each, on the untouched table, is the baseline. Each of the `runs` resamples the rows,
    adds noise as `add_noise` does, or both; with neither, there is one run.

    >>> from pcalib import load
    >>> stability(load("food_groups"), scale=[True, False]).proportions.round(2).tolist()
    [0.42, 0.62]
    """
    numbers, _ = inputs.split_table(table)
    inputs.check_count("runs", runs, 1)
    _check_noise(noise)
    grid = list(product(*map(_options, CALLS, (center, scale, log))))
    raw = numbers.to_numpy()
    versions = {logged: _log(numbers) if logged else numbers for _, _, logged in grid}
    fits = [fit(versions[logged], center=c, scale=s) for c, s, logged in grid]
    j = max(pca.position(component) for pca in fits)
    baseline = fits[0].loadings[component].to_numpy()
    baseline_ranks = fits[0].scores[[component]].rank().to_numpy()

    rng, runs = np.random.default_rng(seed), runs if resample or noise else 1
    loadings = np.empty((len(grid), runs, raw.shape[1]))
    proportions, agreement = np.empty((2, len(grid), runs))
    for run in progress(range(runs), "Refitting"):
        values = _noisy(raw, noise, rng) if noise else raw
        if resample:
            values = np.asfortranarray(values[rng.integers(len(raw), size=len(raw))])
        perturbed = {logged: np.log1p(values) if logged else values for logged in versions}
        scores = np.empty((len(raw), len(grid)))
        for cell, (c, s, logged) in enumerate(grid):
            count = len(fits[cell].variances)
            (centres, scales, _), squares, V = decompose(
                perturbed[logged], count, center=c, scale=s
            )
            v = V[:, [j]] * (1 if V[:, j] @ baseline >= 0 else -1)
            loadings[cell, run], proportions[cell, run] = (
                v[:, 0],
                ratio(squares[j], squares.sum()),
            )
            scores[:, cell] = project(versions[logged].to_numpy(), centres, scales, v)[:, 0]
        agreement[:, run] = correlate(pd.DataFrame(scores).rank().to_numpy(), baseline_ranks)[:, 0]

    # Levels numbered in the order given keep look-ups free of pandas' warning about sorting.
    levels = [*map(_options, CALLS, (center, scale, log)), range(runs)]
    codes = np.indices([len(level) for level in levels]).reshape(4, -1)
    index = pd.MultiIndex(levels, codes, names=[*CALLS, "run"])
    return Stability(
        pd.DataFrame(loadings.reshape(len(index), -1), index, numbers.columns),
        pd.Series(proportions.ravel(), index, name="proportion"),
        pd.Series(agreement.ravel(), index, name="agreement"),
    )


def add_noise(table: Table, share: float = 0.2, seed: int | None = None) -> pd.DataFrame:
    """Add normal noise whose standard deviation is a share of each column's mean.

    A column with no negative value is taken to be an amount, and is clipped at zero.

    >>> noisy = add_noise(pd.DataFrame({"sodium": [0.0] * 50 + [500.0] * 50}), seed=1)
    >>> float(noisy["sodium"].min()), bool(noisy["sodium"].max() > 500)
    (0.0, True)
    """
    numbers, labels = inputs.split_table(table)
    _check_noise(share)
    values = _noisy(numbers.to_numpy(), share, np.random.default_rng(seed))
    return inputs.with_values(table, numbers, labels, values)


def carry_over(pca: PCA, new: Table) -> CarriedOver:
    """Score another table with a fit's loadings, and compare with the same analysis made afresh.

    Give `new` whatever transform the fitted table had, such as logs. Its rows count equally.

    >>> from pcalib import load
    >>> schools = load("schools").dropna()
    >>> checked = carry_over(fit(schools.iloc[::2], scale=True), schools.iloc[1::2])
    >>> bool(checked.summary().loc["PC1", "similarity"] > 0.9)
    True
    """
    numbers = inputs.matching_columns(new, pca.table.columns)
    refit = fit(numbers, scale=pca.scaled, center=pca.centred, ddof=pca.ddof)
    reference = pca.loadings.iloc[:, : len(refit.variances)]
    components = reference.columns
    (order,), (signs,) = match(reference.to_numpy(), refit.loadings.to_numpy()[None])

    # A shift between the two tables' means is not variance that a component explains.
    X = (numbers - refit.center) / pca.scale
    return CarriedOver(
        pca=pca,
        carried_scores=pca.transform(numbers)[components],
        refitted_scores=refit.scores.iloc[:, order].set_axis(components, axis=1) * signs,
        refitted_loadings=refit.loadings.iloc[:, order].set_axis(components, axis=1) * signs,
        carried_proportions=((X @ reference) ** 2).sum() / np.sum(X.to_numpy() ** 2),
        refitted_proportions=refit.proportions.iloc[order].set_axis(components),
    )


def _noisy(values: Array, share: float, rng: np.random.Generator) -> Array:
    noisy = values + rng.standard_normal(values.shape) * share * abs(values.mean(axis=0))
    return np.maximum(noisy, np.where(values.min(axis=0) >= 0, 0, -np.inf), order="F")


def _check_noise(share: float) -> None:
    if not 0 <= share < np.inf:
        raise ValueError(f"The noise is a share of each column's mean, such as 0.2, not {share!r}.")


def _options(name: str, options: Options) -> list[bool]:
    chosen: Sequence[object] = np.ravel(options).tolist()
    for option in chosen or [options]:
        inputs.check_choice(name, option, (True, False))
    return list(dict.fromkeys(map(bool, chosen)))


def _log(numbers: pd.DataFrame) -> pd.DataFrame:
    negative = numbers.columns[numbers.min() < 0]
    if len(negative):
        raise ValueError(
            f"Column {inputs.listed(negative)} has negative values, so log(x + 1) does not suit "
            "it. Use log=False."
        )
    return np.log1p(numbers)
