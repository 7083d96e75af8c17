"""A row's two distances from some components, and how large each may be by chance."""

from statistics import NormalDist

import numpy as np

from pcalib._numerics.inputs import Array
from pcalib._numerics.moments import effective_rows, ratio

# The median absolute deviation of normal data, times this, is their standard deviation.
MAD_TO_SD = 1 / NormalDist().inv_cdf(0.75)
TRUSTED_SHARE = 0.75
# A distance that the others' tail would reach this seldom is no guide to what is usual, unless
# more than a tenth are such, as in a table that is mostly zeros.
WILD, MOST_WILD = 1e-6, 0.1
HIGHEST_ROOT = 2.5


def distances(X: Array, V: Array, variances: Array) -> tuple[Array, Array]:
    """Give each row's score distance and orthogonal distance."""
    Z = X @ V
    off = np.linalg.norm(X - Z @ V.T, axis=1)
    # Rounding alone must not put a row off components that hold it exactly.
    off[off < 1e-10 * np.maximum(np.linalg.norm(X, axis=1), np.sqrt(variances[-1:].sum()))] = 0
    return np.sqrt((Z**2 / variances).sum(axis=1)), off


def score_cutoff(k: int, level: float) -> float:
    """Squared score distances of normal data follow χ² with k degrees of freedom."""
    from scipy.special import chdtri

    return float(np.sqrt(chdtri(k, 1 - level)))


def orthogonal_cutoff(off: Array, level: float, weights: Array | None = None) -> float:
    """Orthogonal distances to the power ⅔ are nearly normal; medians keep outliers out of it."""
    powers = off ** (2 / 3)
    middle = _median(powers, weights)
    spread = MAD_TO_SD * _median(abs(powers - middle), weights)
    # The last factor keeps a distance that equals the cut-off from being rounded past it.
    return max(middle + spread * NormalDist().inv_cdf(level), 0) ** 1.5 * (1 + 1e-12)


def usual_limit(seen: Array, chance: float, weights: Array | None = None) -> float:
    """Give the distance that one more row like these passes by `chance`, whatever their shape.

    n distances cut the line into n + 1 parts, and the next is as likely to fall in any of them.

    >>> round(usual_limit(np.arange(1.0, 100), 0.05), 6)
    95.0
    """
    order = np.argsort(seen)
    tame = order[seen[order] <= fence(seen, WILD)]
    order = tame if len(tame) >= (1 - MOST_WILD) * len(order) else order
    seen, w = seen[order], np.ones(len(order)) if weights is None else weights[order]
    n = effective_rows(len(seen), w)
    beyond = 1 - (w.cumsum() - w / 2) / w.sum() * n / (n + 1) - 0.5 / (n + 1)
    # Too few rows say nothing of so small a chance, so the tail is carried on past the last.
    further = _tail(seen)[1] * max(np.log(beyond[-1] / chance), 0)
    return float(np.interp(-chance, -beyond, seen) + further) * (1 + 1e-12)


def fence(seen: Array, chance: float) -> float:
    """Give the distance that the bulk's own tail, taken as exponential, passes by `chance`.

    The bulk starts as the nearest three quarters, and takes in whatever is inside its fence. So a
    long tail is let in step by step, while a group that stands apart has no say.

    >>> bool(99 < fence(np.append(np.arange(80.0), np.full(20, 500)), 0.01) < 500)
    True
    """
    ordered = np.sort(seen)
    count, inside = 0, int(np.ceil(TRUSTED_SHARE * len(seen)))
    while inside > count:
        count = inside
        start, excess = _tail(ordered[:count])
        limit = (start + excess * np.log(0.5 / chance)) * (1 + 1e-12)
        inside = int(ordered.searchsorted(limit, "right"))
    return float(limit)


def taming_root(values: Array) -> float:
    """Give the root to take of distances, for their tail to be about exponential.

    It is 1 unless most columns are skewed. Its scale was chosen by simulation, for trimmed rows.

    >>> taming_root(np.arange(50.0)[:, None]), taming_root(np.exp(np.arange(50.0))[:, None])
    (1.0, 2.5)
    """
    deviations = values - values.mean(axis=0)
    squares = deviations**2
    skews = ratio(abs((squares * deviations).mean(axis=0)), squares.mean(axis=0) ** 1.5)
    return float(np.clip(3 * np.nanmedian(skews), 1, HIGHEST_ROOT))


def _tail(ordered: Array) -> tuple[float, float]:
    """Give where the upper half of some distances begins, and its mean excess over that."""
    upper = ordered[max(len(ordered) // 2 - 1, 0) :]
    return upper[0], (upper - upper[0]).sum() / max(len(upper) - 1, 1)


def _median(values: Array, weights: Array | None) -> float:
    if weights is None:
        return float(np.median(values))
    sides = (np.quantile(s * values, 0.5, weights=weights, method="inverted_cdf") for s in (1, -1))
    return float(next(sides) - next(sides)) / 2
