"""The bootstrap: how much would the components change in another sample of rows?"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcalib import inputs
from pcalib.decomposition import conventional_signs
from pcalib.inputs import Array
from pcalib.intervals import Bootstrap
from pcalib.matching import match, rearrange
from pcalib.moments import ratio
from pcalib.pca import PCA, check_fitted
from pcalib.progress import progress
from pcalib.reweighting import Reweighter

MOST_LOADINGS = 30_000_000


def bootstrap(
    pca: PCA,
    resamples: int = 1000,
    seed: int | None = None,
    groups: str | ArrayLike | None = None,
    *,
    subsample: int | None = None,
) -> Bootstrap:
    """Draw rows with replacement, many times over, and repeat the whole analysis on each draw.

    `groups`, a label column's name or one label to a row, draws whole groups in place of rows.
    `subsample` draws only that many rows or groups, without replacement.

    >>> from pcalib import fit, load
    >>> resampled = bootstrap(fit(load("food_groups"), scale=True), seed=1)
    >>> resampled.interval("proportions").loc["PC1"].round(2).to_dict()
    {'estimate': 0.42, 'lower': 0.39, 'upper': 0.54}
    """
    check_fitted(pca)
    inputs.check_count("resamples", resamples, 2)
    p, k = pca.loadings.shape
    if resamples * p * k > MOST_LOADINGS:
        raise ValueError(
            f"{resamples:,} resamples of {p:,} × {k:,} loadings are more than the limit of "
            f"{MOST_LOADINGS:,} numbers. Fit with a smaller n_components, or take fewer resamples."
        )
    group_of_row = None if groups is None else _group_numbers(pca, groups)
    units = len(pca.table) if group_of_row is None else int(group_of_row.max()) + 1
    if subsample is not None:
        inputs.check_count("subsample", subsample, 2, units - 1)

    rng, reweighter = np.random.default_rng(seed), Reweighter(pca)
    variances, proportions = np.empty((2, resamples, k))
    centers, scales = np.empty((2, resamples, p))
    unaligned, loadings, correlations = np.empty((3, resamples, p, k))
    for start in progress(range(0, resamples, reweighter.batch), "Resampling"):
        these = slice(start, min(start + reweighter.batch, resamples))
        counts = _draw_counts(rng, these.stop - start, units, subsample)
        fits = reweighter.refit(counts if group_of_row is None else counts[:, group_of_row])
        centers[these], scales[these] = fits.center, fits.scale
        variances[these] = fits.variances[:, :k]
        proportions[these] = ratio(variances[these], fits.variances.sum(axis=1, keepdims=True))
        first = fits.loadings[:, :, :k]
        unaligned[these] = first * conventional_signs(first)[:, None]
        order, signs = match(pca.loadings.to_numpy(), fits.loadings)
        # A component that a resample lacks is all zeros there, and must not count as a result.
        signs[~np.take_along_axis(fits.loadings.any(axis=1), order, axis=1)] = np.nan
        loadings[these] = rearrange(fits.loadings, order, signs)
        correlations[these] = rearrange(fits.correlations, order, signs)

    numbered, components = pd.RangeIndex(resamples, name="resample"), pca.loadings.columns
    return Bootstrap(
        pca=pca,
        variances=pd.DataFrame(variances, numbered, components),
        proportions=pd.DataFrame(proportions, numbered, components),
        loadings=loadings,
        unaligned_loadings=unaligned,
        correlations=correlations,
        centers=centers,
        scales=scales,
        stretch=1.0 if subsample is None else (subsample / (units - subsample)) ** 0.5,
    )


def _group_numbers(pca: PCA, groups: str | ArrayLike) -> np.ndarray:
    if isinstance(groups, str):
        if groups not in pca.labels:
            raise ValueError(
                f"The fitted table has no categorical column {groups!r}. "
                "Make it one with .astype('category'), or pass one label for each row."
            )
        groups = pca.labels[groups]
    numbers, names = pd.factorize(inputs.one_per_row(groups, pca.table.index, "groups"))
    if len(names) < 2:
        raise ValueError("All the rows are in one group. Resampling needs at least 2 groups.")
    return numbers


def _draw_counts(rng: np.random.Generator, draws: int, units: int, subsample: int | None) -> Array:
    """Give how many times each row or group comes up in each draw."""
    if subsample is not None:
        return rng.permuted(np.tile(np.arange(units) < subsample, (draws, 1)), axis=1).astype(float)
    counts = np.empty((draws, units))
    for row, drawn in zip(counts, rng.integers(units, size=(draws, units)), strict=True):
        row[:] = np.bincount(drawn, minlength=units)
    return counts
