"""From resampled values to the ends of an interval. Each column of `draws` is one quantity."""

from statistics import NormalDist

import numpy as np

from pcalib._numerics.inputs import Array
from pcalib._numerics.moments import ratio

TEXTBOOK_METHODS = ("percentile", "basic", "normal")


def textbook_ends(estimate: Array, draws: Array, level: float, method: str) -> Array:
    """Give the lower ends and the upper ends, by one of the textbook methods.

    >>> textbook_ends(np.array([4.0]), np.arange(11.0)[:, None], 0.8, "basic").ravel().round(9)
    array([-1.,  7.])
    """
    tails = np.array([1 - level, 1 + level]) / 2
    if method == "normal":
        z = NormalDist().inv_cdf(tails[1])
        return estimate + np.outer([-z, z], _standard_deviations(draws))
    ends = _quantiles(draws, tails)
    return ends if method == "percentile" else 2 * estimate - ends[::-1]


def cautious_ends(estimate: Array, draws: Array, level: float, n: float, *, ranked: bool) -> Array:
    """Give the span of the percentile and the basic interval, a little wider when n is small.

    `ranked` values, such as variances, are biased by being sorted. Near a tie, the resamples show
    only half of that bias. So once it rivals their scatter, the interval slides away from it.
    """
    lower, middle, upper = _quantiles(draws, np.array([1 - level, 1, 1 + level]) / 2)
    bias = middle - estimate
    allowance = _allowance(level, (n - 1) / 2)
    reach = np.maximum(allowance * (upper - middle) + bias, allowance * (middle - lower) - bias)
    slide = bias * np.fmin(ratio(3 * abs(bias), upper - lower) ** 2, 1.5) if ranked else 0
    return estimate + np.array([np.minimum(-slide - reach, 0), np.maximum(reach - slide, 0)])


def skewed_reach(pulls: Array, level: float, n: float) -> Array:
    """Give how far below and above an estimate the truth may be, from each row's pull on it.

    Squares are skewed: a sample that has missed the tail has a small variance, and its resamples
    vary too little. This undoes the skew of the t statistic, by Hall's (1992) cubic.

    >>> skewed_reach(np.array([[-1.0], [-1], [-1], [0], [3]]), 0.95, 5).ravel().round(1)
    array([-6.9, 36.5])
    """
    squares = (pulls**2).sum(axis=0)
    skew = ratio((pulls**3).sum(axis=0), squares**1.5)
    z = NormalDist().inv_cdf((1 + level) / 2) * _allowance(level, n)
    shifted = np.array([[z], [-z]]) - skew / 6
    root = np.cbrt(1 + skew * shifted)
    # That is 3 (root − 1) / skew, in a form that holds with no skew too.
    t = 3 * shifted / (root**2 + root + 1)
    return -t * np.sqrt(squares * n / max(n - 1, 1))


def _allowance(level: float, freedom: float) -> float:
    """Give Student's t over z, since a few rows also misjudge their own scatter.

    `cautious_ends` takes half a mean's degrees of freedom, as squares have longer tails. That
    was chosen by simulation: see `tools/benchmarks/calibration.py`.
    """
    from scipy.special import stdtrit

    tail = (1 + level) / 2
    return float(stdtrit(max(freedom, 2), tail)) / NormalDist().inv_cdf(tail)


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
