"""Which neighbouring components are so close in variance that only their plane means anything?"""

import numpy as np

from pcalib._numerics.inputs import Array
from pcalib._numerics.moments import effective_rows
from pcalib.pca import PCA

# Two equal variances are taken for different ones about this often.
CHANCE = 0.05


def tied_runs(pca: PCA, k: int, group_of_row: np.ndarray | None = None) -> list[list[str]]:
    """Split the first k components into runs that tie. The last run may go on past k.

    `group_of_row` numbers the rows that were sampled together.

    >>> from pcalib import fit, load
    >>> tied_runs(fit(load("wine"), scale=True), 4)
    [['PC1'], ['PC2'], ['PC3'], ['PC4', 'PC5']]
    """
    pca = pca.with_every_component()
    names, runs = pca.loadings.columns, [["PC1"]]
    for j in range(1, min(k + 1, pca.rank)):
        if _tie(pca, j - 1, j, group_of_row):
            runs[-1].append(names[j])
        elif j < k:
            runs.append([names[j]])
    return runs


def _tie(pca: PCA, a: int, b: int, group_of_row: np.ndarray | None) -> bool:
    """Test whether the cloud is round in the plane of two components (after Anderson, 1963).

    A round cloud has equal variances along any two axes, and no covariance. The rows' own scatter
    says how far from that a sample strays, so nothing here assumes a normal distribution.
    """
    w = np.ones(len(pca.table)) if pca.row_weights is None else pca.row_weights
    pulls = _pulls(pca, a, b) * w[:, None]
    if group_of_row is not None:
        pulls = np.column_stack([np.bincount(group_of_row, pull) for pull in pulls.T])
        w = np.bincount(group_of_row, w).astype(float)
    pulls -= np.outer(w, pulls.sum(axis=0) / w.sum())
    (of_ratio, both), (_, of_covariance) = pulls.T @ pulls / w.sum() ** 2
    error = of_ratio - (both**2 / of_covariance if of_covariance > 0 else 0)
    gap = np.log(pca.variances.iloc[a] / pca.variances.iloc[b])
    # Hotelling's limit for two quantities, which tends to χ² as the rows grow many.
    n = max(effective_rows(len(w), w), 3)
    return bool(gap**2 <= n * (CHANCE ** (-2 / (n - 2)) - 1) * error + 1e-18)


def _pulls(pca: PCA, a: int, b: int) -> Array:
    """Give each row's pull on the log of the two variances' ratio, and on twice the correlation."""
    X, V = pca.standardised.to_numpy(), pca.loadings.to_numpy()[:, [a, b]]
    variances = pca.variances.to_numpy()[[a, b]]
    first, second = (X @ V / np.sqrt(variances)).T
    pulls = np.column_stack([first**2 - second**2, 2 * first * second])
    if pca.scaled:
        # A row also moves the standard deviations that the columns are divided by.
        mixing = variances.sum() / np.sqrt(variances.prod())
        through = np.column_stack([V[:, 0] ** 2 - V[:, 1] ** 2, mixing * V[:, 0] * V[:, 1]])
        centred = X - np.average(X, axis=0, weights=pca.row_weights)
        pulls -= centred**2 @ through
    return pulls
