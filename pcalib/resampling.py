"""The bootstrap: how much would the components change in another sample of rows?"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcalib._display import as_html, as_text, progress
from pcalib._numerics import inputs
from pcalib._numerics.decomposition import conventional_signs
from pcalib._numerics.inputs import Array, as_list, check_choice, check_level, listed
from pcalib._numerics.intervals import (
    TEXTBOOK_METHODS,
    cautious_ends,
    skewed_reach,
    textbook_ends,
)
from pcalib._numerics.moments import effective_rows, ratio
from pcalib._numerics.pairing import match, rearrange
from pcalib._numerics.reweighting import reweighter_for
from pcalib.pca import PCA, check_fitted

MOST_LOADINGS = 30_000_000
MOST_SCORES = 30_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap:
    """The analysis of every resample, as `bootstrap` returns it."""

    pca: PCA  # the original fit
    variances: pd.DataFrame  # resamples × components, largest first in each resample
    proportions: pd.DataFrame
    loadings: Array  # resamples × variables × components, matched to the original in order and sign
    unaligned_loadings: Array  # as `fit` would give each resample's
    correlations: Array  # matched like the loadings
    centers: Array  # resamples × variables
    scales: Array
    stretch: float  # turns the scatter of subsamples into that of whole samples; otherwise 1
    group_of_row: np.ndarray  # numbers what was drawn: each row's group, or else the row itself

    def interval(self, of: str, level: float = 0.95, method: str = "cautious") -> pd.DataFrame:
        """Give confidence intervals for "variances", "proportions", "loadings" or "correlations".

        - "percentile": the middle `level` of the resampled values.
        - "basic": that interval reflected in the estimate θ, (2θ − upper, 2θ − lower).
        - "normal": θ ± z standard deviations of the resampled values.
        - "cautious": the span of the first two, widened for few rows and moved against a strong
          bias. The others can cover the truth far less often than they claim; this seldom does.

        "basic" and "normal" can pass what is possible, such as 0 for a variance.

        >>> from pcalib import bootstrap, fit, load
        >>> resampled = bootstrap(fit(load("food_groups"), scale=True), seed=1)
        >>> bool(resampled.interval("loadings").loc[("fiber", "PC1"), "lower"] > 0)
        True
        """
        check_choice("of", of, ("variances", "proportions", "loadings", "correlations"))
        check_choice("method", method, ("cautious", *TEXTBOOK_METHODS))
        check_level(level)
        original = getattr(self.pca, of)
        estimate = original.to_numpy().ravel()
        draws = np.asarray(getattr(self, of)).reshape(-1, len(estimate))
        if self.stretch != 1:
            draws = estimate + self.stretch * (draws - estimate)
        if method == "cautious":
            lower, upper = self._cautious_ends(of, estimate, draws, level)
        else:
            lower, upper = textbook_ends(estimate, draws, level, method)

        index = original.index.to_flat_index().rename("component")
        if original.ndim == 2:
            levels = [original.index.to_flat_index(), original.columns]
            # Numbering the levels in the table's order keeps look-ups quick and free of warnings.
            codes = np.indices(original.shape).reshape(2, -1)
            index = pd.MultiIndex(levels, codes, names=["variable", "component"])
        return pd.DataFrame({"estimate": estimate, "lower": lower, "upper": upper}, index)

    def scores(self, rows: Sequence[Hashable] | None = None) -> pd.DataFrame:
        """Project the original rows, or those named, on each resample's components.

        >>> from pcalib import bootstrap, fit, load
        >>> resampled = bootstrap(fit(load("food_groups"), scale=True), 200, seed=1)
        >>> resampled.scores(["Beef"]).xs("Beef", level="row").shape
        (200, 8)
        """
        table = self.pca.table
        if rows is not None:
            names = as_list(rows)
            if unknown := [name for name in names if name not in table.index]:
                raise ValueError(f"The fitted table has no row {listed(unknown)}.")
            table = table.loc[names]
        resamples, _, k = self.loadings.shape
        if resamples * len(table) * k > MOST_SCORES:
            raise ValueError(
                f"That would be more than {MOST_SCORES:,} scores. Name a few rows to project."
            )
        origin = self.pca.center.to_numpy()
        V = self.loadings / self.scales[:, :, None]
        Z = (table.to_numpy() - origin) @ V - (self.centers - origin)[:, None] @ V
        levels = [self.variances.index, table.index.to_flat_index()]
        index = pd.MultiIndex.from_product(levels, names=["resample", "row"])
        return pd.DataFrame(Z.reshape(-1, k), index, self.variances.columns, copy=False)

    def _cautious_ends(self, of: str, estimate: Array, draws: Array, level: float) -> Array:
        sizes = np.bincount(self.group_of_row, self.pca.row_weights).astype(float)
        n, ranked = effective_rows(len(sizes), sizes), of in ("variances", "proportions")
        lower, upper = cautious_ends(estimate, draws, level, n, ranked=ranked)
        if ranked and not self.pca.scaled:
            below, above = self._long_tailed_ends(of, estimate, level, n)
            lower, upper = np.fmin(lower, below), np.fmax(upper, above)
        return np.clip([lower, upper], 0 if ranked else -1, np.inf if of == "variances" else 1)

    def _long_tailed_ends(self, of: str, estimate: Array, level: float, n: float) -> Array:
        """Unscaled, a variance is a mean of squares, and a share's odds are a ratio of two."""
        squares = self.pca.scores.to_numpy() ** 2
        if of == "variances":
            return estimate * (1 + skewed_reach(self._pulls(squares), level, n))
        X = self.pca.standardised.to_numpy()
        rest = np.maximum(np.vecdot(X, X)[:, None] - squares, 0)
        odds = estimate * np.exp(skewed_reach(self._pulls(squares) - self._pulls(rest), level, n))
        return ratio(odds, 1 - estimate + odds)

    def _pulls(self, squares: Array) -> Array:
        """Give each row's or group's part of the squares, less its part of the weight."""
        w = np.ones(len(squares)) if self.pca.row_weights is None else self.pca.row_weights
        parts = (ratio(squares, w @ squares) - 1 / w.sum()) * w[:, None]
        return np.column_stack([np.bincount(self.group_of_row, part) for part in parts.T])

    def __repr__(self) -> str:
        return as_text(self._headline(), self.interval("proportions").T)

    def _repr_html_(self) -> str:
        return as_html(self._headline(), self.interval("proportions").T)

    def _headline(self) -> str:
        return f"Proportions of variance, with 95% intervals from {len(self.variances):,} resamples"


def bootstrap(
    pca: PCA,
    resamples: int = 1000,
    seed: int | None = None,
    groups: Hashable | ArrayLike | None = None,
    *,
    subsample: int | None = None,
) -> Bootstrap:
    """Draw rows with replacement, many times over, and repeat the whole analysis on each draw.

    `groups`, a label column's name or one label to a row, draws whole groups in place of rows.
    `subsample` draws only that many rows or groups, without replacement. On a large table, fit with
    a small `n_components`: only those are then followed, which is many times quicker.

    >>> from pcalib import fit, load
    >>> resampled = bootstrap(fit(load("food_groups"), scale=True), seed=1)
    >>> resampled.interval("proportions").loc["PC1"].round(2).to_dict()
    {'estimate': 0.42, 'lower': 0.29, 'upper': 0.53}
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

    rng = np.random.default_rng(seed)
    reweighter = reweighter_for(pca.recipe, pca.variances.to_numpy(), pca.loadings.to_numpy())
    variances, proportions = np.empty((2, resamples, k))
    centers, scales = np.empty((2, resamples, p))
    unaligned, loadings, correlations = np.empty((3, resamples, p, k))
    for start in progress(range(0, resamples, reweighter.batch), "Resampling"):
        these = slice(start, min(start + reweighter.batch, resamples))
        counts = _draw_counts(rng, these.stop - start, units, subsample)
        fits = reweighter.refit(counts if group_of_row is None else counts[:, group_of_row])
        centers[these], scales[these] = fits.center, fits.scale
        variances[these] = fits.variances[:, :k]
        proportions[these] = ratio(variances[these], fits.whole[:, None])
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
        group_of_row=np.arange(units) if group_of_row is None else group_of_row,
    )


def _group_numbers(pca: PCA, groups: Any) -> np.ndarray:
    if inputs.is_name(groups):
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
