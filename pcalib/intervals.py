"""What a bootstrap found, and confidence intervals from it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from pcalib.display import as_html, as_text
from pcalib.inputs import Array, as_list, check_choice, check_level, listed
from pcalib.moments import ratio
from pcalib.pca import PCA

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

    def interval(self, of: str, level: float = 0.95, method: str = "percentile") -> pd.DataFrame:
        """Give confidence intervals for "variances", "proportions", "loadings" or "correlations".

        - "percentile": the middle `level` of the resampled values.
        - "basic": that interval reflected in the estimate θ, (2θ − upper, 2θ − lower).
        - "normal": θ ± z standard deviations of the resampled values.

        The last two can pass what is possible, such as 0 for a variance.

        >>> from pcalib import bootstrap, fit, load
        >>> resampled = bootstrap(fit(load("food_groups"), scale=True), seed=1)
        >>> bool(resampled.interval("loadings").loc[("fiber", "PC1"), "lower"] > 0)
        True
        """
        check_choice("of", of, ("variances", "proportions", "loadings", "correlations"))
        check_choice("method", method, ("percentile", "basic", "normal"))
        check_level(level)
        original = getattr(self.pca, of)
        estimate = original.to_numpy().ravel()
        draws = np.asarray(getattr(self, of)).reshape(-1, len(estimate))
        tails = np.array([1 - level, 1 + level]) / 2

        if method == "normal":
            z = NormalDist().inv_cdf(tails[1])
            reach = np.outer([-z, z], _standard_deviations(draws))
        elif method == "percentile":
            reach = _quantiles(draws, tails) - estimate
        else:
            reach = estimate - _quantiles(draws, tails[::-1])
        lower, upper = estimate + self.stretch * reach

        index = original.index.rename("component")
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

    def __repr__(self) -> str:
        return as_text(self._headline(), self.interval("proportions").T)

    def _repr_html_(self) -> str:
        return as_html(self._headline(), self.interval("proportions").T)

    def _headline(self) -> str:
        return f"Proportions of variance, with 95% intervals from {len(self.variances):,} resamples"


def _quantiles(draws: Array, shares: Array) -> Array:
    """Give each column's quantiles, passing over NaN, in a tenth of `np.nanquantile`'s time."""
    ordered = np.sort(draws, axis=0)
    places = np.outer(shares, np.maximum((~np.isnan(draws)).sum(axis=0) - 1, 0))
    below, above = (
        np.take_along_axis(ordered, nearest(places).astype(int), axis=0)
        for nearest in (np.floor, np.ceil)
    )
    return below + (above - below) * (places % 1)


def _standard_deviations(draws: Array) -> Array:
    counts = (~np.isnan(draws)).sum(axis=0)
    deviations = draws - ratio(np.nansum(draws, axis=0), counts)
    return np.sqrt(ratio(np.nansum(deviations**2, axis=0), counts - 1))
