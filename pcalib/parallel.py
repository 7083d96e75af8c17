"""Horn's parallel analysis: how large are the components of a table with no structure?"""

import numpy as np
import pandas as pd

from pcalib.inputs import Array, check_count
from pcalib.moments import divisor, effective_rows, standardise
from pcalib.pca import PCA
from pcalib.progress import progress

CELLS_AT_ONCE = 2**18


def parallel_analysis(pca: PCA, simulations: int = 200, seed: int | None = 0) -> pd.DataFrame:
    """Give the component variances of many tables of independent normal columns, one to a row.

    Each has the fitted table's size, means and standard deviations, and is analysed as it was.

    >>> from pcalib import fit, load
    >>> noise = parallel_analysis(fit(load("food_groups"), scale=True))
    >>> noise.shape, round(float(noise["PC1"].mean()), 1)
    ((200, 8), 2.0)
    """
    check_count("simulations", simulations, 1, 1_000_000)
    rng = np.random.default_rng(seed)
    (n, p), weights = pca.table.shape, pca.row_weights
    _, columns = standardise(pca.table.to_numpy(), scale=False, weights=weights, ddof=pca.ddof)
    sd = columns.sd / pca.scale.to_numpy()
    # What centring would have removed acts as one more row.
    offset = columns.center / pca.scale.to_numpy() * np.sqrt(n / divisor(n, weights, pca.ddof))
    freedom = max(round(effective_rows(n, weights)) - 1, 1)

    variances = np.zeros((simulations, len(pca.all_variances)))
    step = max(CELLS_AT_ONCE // (min(freedom, p) * p), 1)
    for start in progress(range(0, simulations, step), "Simulating"):
        T = _compressed_noise(rng, min(step, simulations - start), freedom, p)
        T *= (sd / np.sqrt(np.einsum("sij,sij->sj", T, T)))[:, None]
        if not pca.centred:
            T = np.concatenate([T, np.broadcast_to(offset, (len(T), 1, p))], axis=1)
        found = np.linalg.eigvalsh(T @ T.mT if T.shape[1] <= p else T.mT @ T)[:, ::-1]
        variances[start : start + step, : found.shape[1]] = np.maximum(found, 0)
    return pd.DataFrame(variances, columns=pca.all_variances.index).rename_axis("simulation")


def _compressed_noise(rng: np.random.Generator, count: int, rows: int, p: int) -> Array:
    """Draw the QR triangles of normal tables directly (Bartlett, 1933), whatever their length."""
    height = min(rows, p)
    T = rng.standard_normal((count, height, p))
    T[:, :, :height] *= np.tri(height).T
    diagonal = np.arange(height)
    T[:, diagonal, diagonal] = np.sqrt(rng.chisquare(rows - diagonal, (count, height)))
    return T
