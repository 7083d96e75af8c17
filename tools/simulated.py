"""Random tables whose truth is known, for measuring how often a default is right."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.random import Generator

from pcalib._numerics.inputs import Array

# Each draws independent values with mean 0 and variance 1.
SHAPES: dict[str, Callable[[Generator, tuple[int, int]], Array]] = {
    "normal": lambda rng, size: rng.normal(size=size),
    "skewed": lambda rng, size: rng.exponential(size=size) - 1,
    "heavy-tailed": lambda rng, size: rng.standard_t(5, size=size) * 0.6**0.5,
    "five-point": lambda rng, size: (rng.integers(5, size=size) - 2) / 2**0.5,
    "yes or no": lambda rng, size: ((rng.random(size) < 0.3) - 0.3) / 0.21**0.5,
    "lognormal": lambda rng, size: (
        (rng.lognormal(size=size) - math.e**0.5) / (math.e**2 - math.e) ** 0.5
    ),
}


def noise(rng: Generator, n: int, p: int, shape: str = "normal") -> pd.DataFrame:
    """Unrelated columns that all vary, in units that differ up to threefold."""
    values = SHAPES[shape](rng, (n, p))
    while (flat := np.ptp(values, axis=0) == 0).any():
        values[:, flat] = SHAPES[shape](rng, (n, flat.sum()))
    return pd.DataFrame(values * np.linspace(1, 3, p))


def factors(
    rng: Generator,
    n: int,
    p: int,
    shape: str = "normal",
    count: int = 3,
    between: float = 0.5,
    loadings: tuple[float, float] = (0.8, 0.8),
) -> pd.DataFrame:
    """Columns that each measure one of `count` factors, which are correlated by `between`.

    The columns' correlations with their factors run evenly over the range `loadings`.
    """
    draw, strength = SHAPES[shape], np.linspace(*loadings, p)
    common = between**0.5 * draw(rng, (n, 1)) + (1 - between) ** 0.5 * draw(rng, (n, count))
    own = (1 - strength**2) ** 0.5 * draw(rng, (n, p))
    return pd.DataFrame(common[:, np.arange(p) % count] * strength + own)


def spiked(
    rng: Generator, n: int, p: int, variances: Sequence[float], shape: str = "normal"
) -> pd.DataFrame:
    """Leading components of given variances, whose loadings depend on p alone. The rest have 1."""
    k = len(variances)
    V = np.linalg.qr(np.random.default_rng(p).normal(size=(p, k))).Q
    rest = SHAPES[shape](rng, (n, p))
    leading = SHAPES[shape](rng, (n, k)) * np.sqrt(variances)
    return pd.DataFrame(rest + (leading - rest @ V) @ V.T)


def with_gaps(rng: Generator, table: pd.DataFrame, share: float = 0.2) -> pd.DataFrame:
    """Take cells out at random."""
    return table.mask(rng.random(table.shape) < share)


def survey_weights(rng: Generator, n: int) -> Array:
    """Weights that cost about two fifths of the rows' worth."""
    return rng.lognormal(0, 0.7, n)
