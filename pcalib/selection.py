"""A component in few variables: forward stepwise regression, rankings and relative importance."""

from collections.abc import Hashable, Sequence
from math import comb

import numpy as np
import pandas as pd

from pcalib._display import progress
from pcalib._numerics import inputs
from pcalib._numerics.decomposition import compress
from pcalib._numerics.inputs import Array
from pcalib._numerics.moments import effective_rows, ratio, standardise
from pcalib._numerics.sweeping import enter_variables
from pcalib.pca import PCA, check_fitted

# Each further variable doubles the number of regressions.
MOST_VARIABLES = 22
# Sums of products keep half the digits that the columns themselves do.
SPENT = 1e-12


def stepwise(pca: PCA, component: str = "PC1", steps: int | None = None) -> pd.DataFrame:
    """Regress a component's scores on the variables, adding at each step the one that helps most.

    `bic` is n ln(1 − R²) + (m + 1) ln n for m variables; lower is better. A component is an exact
    sum of its variables, so R² always ends at 1, and `bic` at −∞.

    >>> from pcalib import fit, load
    >>> pca = fit(load("food_groups"), scale=True)
    >>> stepwise(pca, "PC1", steps=2)["r2"].round(2).to_dict()
    {'carbohydrates': 0.73, 'magnesium': 0.93}
    """
    if steps is not None:
        inputs.check_count("steps", steps, 1, pca.table.shape[1])
    X, Y = unit_columns(pca, [component])
    order, unexplained = enter_variables(X, Y[:, 0], steps or len(pca.all_variances))
    n, m = effective_rows(len(pca.table), pca.row_weights), np.arange(1, len(order) + 1)
    with np.errstate(divide="ignore"):
        bic = n * np.log(unexplained) + (m + 1) * np.log(n)
    columns = {
        "r2": 1 - unexplained,
        "gain": np.diff(1 - unexplained, prepend=0),
        "adjusted_r2": 1 - ratio(unexplained * (n - 1), n - m - 1),
        "bic": bic,
    }
    return pd.DataFrame(columns, pca.table.columns[order].to_flat_index().rename("variable"))


def rankings(pca: PCA, component: str = "PC1") -> pd.DataFrame:
    """Set stepwise regression beside the habit of reading off the m largest loadings.

    `squared_loadings` is their running sum, which is not an R². `loading_r2` is the fair rival:
    the R² of a regression on those same m variables.

    >>> from pcalib import fit, load
    >>> first = rankings(fit(load("food_groups"), scale=True), "PC1").loc[1]
    >>> first[["stepwise_r2", "squared_loadings", "loading_r2"]].astype(float).round(2).tolist()
    [0.73, 0.21, 0.73]
    """
    X, Y = unit_columns(pca, [component])
    return _rankings(pca, component, X, Y[:, 0])


def stepwise_criteria(
    pca: PCA, components: Sequence[str] | None = None, threshold: float = 0.8
) -> pd.DataFrame:
    """Judge how well few variables stand for each component; by default, all that have variance.

    - `efficiency`: the R² of the first variable.
    - `efficacy`: the mean, over m, of stepwise R² minus the cumulative squared loadings.
    - `fair_efficacy`: the same against a regression on the top-loading variables.
    - `sparsity`: the number of variables that it takes to reach an R² of `threshold`.

    >>> from pcalib import fit, load
    >>> stepwise_criteria(fit(load("food_groups"), scale=True), ["PC1"]).round(2)
         efficiency  efficacy  fair_efficacy  sparsity
    PC1        0.73      0.21           0.01         2
    """
    inputs.check_share("threshold", threshold)
    everything = pca.variances.index[: pca.rank]
    names = list(everything) if components is None else inputs.as_list(components)
    X, Y = unit_columns(pca, names)
    rows = []
    for j in progress(range(len(names)), "Selecting variables"):
        ranked = _rankings(pca, names[j], X, Y[:, j])
        r2 = ranked["stepwise_r2"]
        rows.append(
            {
                "efficiency": r2[1],
                "efficacy": (r2 - ranked["squared_loadings"]).mean(),
                "fair_efficacy": (r2 - ranked["loading_r2"]).mean(),
                "sparsity": (r2 >= threshold - 1e-12).idxmax(),
            }
        )
    return pd.DataFrame(rows, names)


def r_squared(pca: PCA, component: str, variables: Sequence[Hashable]) -> float:
    """Give the share of a component's variance that a regression on chosen variables explains.

    >>> from pcalib import fit, load
    >>> round(r_squared(fit(load("food_groups"), scale=True), "PC1", ["water", "fiber"]), 2)
    0.86
    """
    X, Y = unit_columns(pca, [component])
    X = X[:, inputs.positions(variables, pca.table.columns)]
    _, unexplained = enter_variables(X, Y[:, 0], X.shape[1], range(X.shape[1]))
    return float(1 - unexplained.min(initial=1))


def relative_importance(
    pca: PCA, component: str = "PC1", variables: Sequence[Hashable] | None = None
) -> pd.Series:
    """Give each variable's gain in R², averaged over every order in which they could enter.

    This is the measure of Lindeman, Merenda and Gold (1980). The shares sum to the R² of all the
    `variables` together, which is 1 by default. A weighted fit gives weighted regressions.

    >>> from pcalib import fit, load
    >>> shares = relative_importance(fit(load("food_groups"), scale=True), "PC1")
    >>> shares.idxmax(), round(float(shares.sum()), 6)
    ('carbohydrates', 1.0)
    """
    names = pca.table.columns
    chosen = list(range(len(names))) if variables is None else inputs.positions(variables, names)
    p = len(chosen)
    if p > MOST_VARIABLES:
        raise ValueError(
            f"Relative importance takes at most {MOST_VARIABLES} variables, not {p}. Name some "
            "with variables=, such as the first few from stepwise."
        )
    X, Y = unit_columns(pca, [component])
    columns = np.hstack([X[:, chosen], Y])
    r2 = _r2_of_every_subset(columns.T @ columns)

    # The chance that, in a random order, exactly this subset comes before a given other variable.
    chance_by_size = np.array([1 / (p * comb(p - 1, size)) for size in range(p)] + [0])
    chance = chance_by_size[np.bitwise_count(np.arange(2**p))]
    shares = []
    for j in range(p):
        without, with_j = r2.reshape(-1, 2, 2**j).swapaxes(0, 1)
        shares.append(((with_j - without) * chance.reshape(-1, 2, 2**j)[:, 0]).sum())
    return pd.Series(shares, names[chosen], dtype=float, name="importance")


def unit_columns(pca: PCA, components: Sequence[str]) -> tuple[Array, Array]:
    """Give the variables and the components' scores, centred, weighted and of length 1.

    They are compressed to as few rows as leave every regression among them unchanged.
    """
    check_fitted(pca)
    positions = [pca.position(component) for component in components]
    pca.check_spread(max(positions) + 1)
    X, _ = standardise(pca.table.to_numpy(), scale=False, weights=pca.row_weights)
    X = compress(X) / pca.scale.to_numpy()
    return _unit(X), _unit(X @ pca.loadings.to_numpy()[:, positions])


def _rankings(pca: PCA, component: str, X: Array, y: Array) -> pd.DataFrame:
    steps, squares = len(pca.all_variances), pca.loadings[component].to_numpy() ** 2
    by_loading = np.argsort(-squares.round(12), kind="stable")[:steps]
    order, unexplained = enter_variables(X, y, steps)
    columns = {
        "stepwise_variable": pca.table.columns[order],
        "stepwise_r2": 1 - unexplained,
        "loading_variable": pca.table.columns[by_loading],
        "squared_loadings": squares[by_loading].cumsum(),
        "loading_r2": 1 - enter_variables(X[:, by_loading], y, steps, range(steps))[1],
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, steps + 1, name="m"))


def _r2_of_every_subset(R: Array) -> Array:
    """Give the R² of R's last variable on each subset of the others. Bit j says if j is in."""
    stack = R[None]
    while stack.shape[1] > 1:
        pivot, row, without = stack[:, :1, :1], stack[:, :1, 1:], stack[:, 1:, 1:]
        entered = without - row.mT * (row / np.where(pivot > SPENT, pivot, np.inf))
        stack = np.concatenate([without, entered])
    return 1 - stack[:, 0, 0]


def _unit(M: Array) -> Array:
    lengths = np.linalg.norm(M, axis=0)
    return M / np.where(lengths > 0, lengths, 1)
