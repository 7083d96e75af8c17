"""Reading components: who builds one (contributions), who is well shown (cos²), and varimax."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcalib._numerics import inputs
from pcalib._numerics.decomposition import conventional_signs
from pcalib._numerics.inputs import Array, Table, check_choice, check_count
from pcalib._numerics.moments import correlate
from pcalib.pca import PCA

MOST_SWEEPS = 1000


@dataclass(frozen=True, eq=False)
class Rotation:
    """Rotated components, named RC1, RC2, … from the largest down."""

    correlations: pd.DataFrame  # variables × rotated components
    rotation: pd.DataFrame  # components × rotated components; an orthogonal matrix
    scores: pd.DataFrame  # rows × rotated components, each of variance 1
    proportions: pd.Series  # shares of the whole variance, with the same sum as before


def contributions(pca: PCA, of: str = "variables") -> pd.DataFrame:
    """Give the share of each component that is owed to each variable, or to each of the "rows".

    Every column sums to 1.

    >>> from pcalib import fit, load
    >>> pca = fit(load("food_groups"), scale=True)
    >>> contributions(pca)["PC1"].nlargest(2).round(2).to_dict()
    {'carbohydrates': 0.21, 'fiber': 0.21}
    """
    check_choice("of", of, ("variables", "rows"))
    squares = pca.loadings**2 if of == "variables" else pca.scores**2
    if of == "rows" and pca.weights is not None:
        squares = squares.mul(pca.row_weights, axis=0)
    return squares / squares.sum()


def cos2(pca: PCA, of: str = "rows") -> pd.DataFrame:
    """Give the share of each row, or of each of the "variables", that each component shows.

    It is the squared cosine of the angle between the two, and sums to 1 over all components.
    A row at the very centre has no direction, and gets NaN; so does a constant variable.

    >>> from pcalib import fit, load
    >>> pca = fit(load("food_groups"), scale=True)
    >>> cos2(pca).loc["Beef", ["PC1", "PC2"]].round(2).tolist()
    [0.33, 0.53]
    """
    check_choice("of", of, ("rows", "variables"))
    squares = pca.standardised**2
    if of == "rows":
        shown, whole = pca.scores**2, squares.sum(axis=1)
    else:
        whole = (squares if pca.weights is None else squares.mul(pca.row_weights, axis=0)).sum()
        shown = pca.loadings**2 * pca.proportions * whole.sum()
    return shown.div(whole.where(whole > 0).to_numpy(), axis=0)


def supplementary_correlations(pca: PCA, variables: Table) -> pd.DataFrame:
    """Correlate the scores with variables that had no part in the fit, each where it has no gap.

    `variables` is a table or a single column. Rows are matched by name, if they have names.

    >>> from pcalib import fit, load
    >>> pupils = load("abilities")
    >>> r = supplementary_correlations(fit(pupils, scale=True), pupils["grade"].astype(float))
    >>> r.loc["grade", ["PC1", "PC2"]].round(2).tolist()
    [0.32, 0.19]
    """
    if inputs.is_name(variables):
        raise ValueError(f"Pass the supplementary values, as in table[{variables!r}], not a name.")
    named = isinstance(variables, pd.Series | pd.DataFrame)
    if isinstance(variables, pd.Series) and variables.name is not None:
        variables = variables.to_frame()
    elif isinstance(variables, pd.Series | np.ndarray | list) and np.ndim(variables) == 1:
        variables = pd.DataFrame({"supplementary": variables})
    frame = inputs.as_frame(variables)
    if len(labels := frame.select_dtypes("category").columns):
        raise ValueError(
            f"Column {inputs.listed(labels)} is categorical, and a correlation needs numbers. "
            "Convert it with .astype(float), or show its groups with plots.scores(centroids=True)."
        )
    numbers = inputs.split_table(frame, allow_missing=True)[0]
    places = pd.Series(range(len(numbers)), numbers.index)
    rows = inputs.one_per_row(
        places if named else places.to_numpy(), pca.table.index, "supplementary"
    )
    Z, w = pca.scores.to_numpy(), pca.row_weights
    r = np.full((numbers.shape[1], Z.shape[1]), np.nan)
    for j, values in enumerate(numbers.to_numpy()[rows].T):
        known = ~np.isnan(values) & (True if w is None else w > 0)
        if len(np.unique(values[known])) < 2:
            raise ValueError(f"{numbers.columns[j]!r} does not vary in the fitted rows. Drop it.")
        r[j] = correlate(values[known, None], Z[known], None if w is None else w[known])
    r[:, pca.rank :] = np.nan
    return pd.DataFrame(r, numbers.columns, pca.loadings.columns)


def varimax(pca: PCA, k: int) -> Rotation:
    """Rotate the first k columns of `pca.correlations` towards simple structure.

    >>> from pcalib import fit, load
    >>> rotated = varimax(fit(load("food_groups"), scale=True), 2)
    >>> rotated.correlations["RC2"].abs().idxmax()
    'protein'
    """
    check_count("k", k, 1, pca.loadings.shape[1])
    if not pca.centred:
        raise ValueError("Varimax needs uncorrelated scores. Fit with center=True.")
    pca.check_spread(k)
    before = pca.correlations.iloc[:, :k]
    A = before.fillna(0).to_numpy()
    T = _best_turn(_unit_rows(A))
    shares = pca.proportions.to_numpy()[:k] @ T**2
    order = np.argsort(-shares, kind="stable")
    T = T[:, order] * conventional_signs(A @ T[:, order])

    rotation = pd.DataFrame(T, before.columns, [f"RC{j + 1}" for j in range(k)])
    return Rotation(
        correlations=before @ rotation,
        rotation=rotation,
        scores=(pca.scores / np.sqrt(pca.variances)).iloc[:, :k] @ rotation,
        proportions=pd.Series(shares[order], rotation.columns),
    )


def varimax_factors(loadings: Table) -> pd.DataFrame:
    """Rotate factor loadings, a row for each variable, as R does. F1 is then the largest factor.

    >>> varimax_factors([[0.6, 0.6], [0.5, 0.5], [0.4, -0.4]]).abs().round(2)
         F1    F2
    0  0.85  0.00
    1  0.71  0.00
    2  0.00  0.57
    """
    before = inputs.split_table(loadings)[0]
    if before.shape[1] > len(before):
        raise ValueError("There are more factors than variables. Pass model.components_.T.")
    L = before.to_numpy() @ _best_turn(_unit_rows(before.to_numpy()))
    L = L[:, np.argsort(-(L**2).sum(axis=0), kind="stable")]
    names = [f"F{j + 1}" for j in range(L.shape[1])]
    return pd.DataFrame(L * conventional_signs(L), before.index, names)


def varimax_criterion(correlations: ArrayLike) -> float:
    """Give what varimax makes largest: the variance of each column's squares, summed.

    Each variable's row is first brought to length 1, so that all count alike.

    >>> varimax_criterion([[0.9, 0.0], [0.0, 0.8]]), varimax_criterion([[0.6, 0.6], [0.6, -0.6]])
    (0.5, 0.0)
    """
    return float((_unit_rows(np.asarray(correlations, dtype=float)) ** 2).var(axis=0).sum())


def _unit_rows(A: Array) -> Array:
    lengths = np.linalg.norm(A, axis=1)
    return A[lengths > 0] / lengths[lengths > 0, None]


def _best_turn(A: Array) -> Array:
    """Turn each pair of columns by its best angle, which Kaiser (1958) solved for, until still."""
    p, k = A.shape
    # The identity rides below A, and so records the whole turn.
    both = np.vstack([A, np.eye(k)])
    for _ in range(MOST_SWEEPS):
        largest = 0.0
        for i, j in combinations(range(k), 2):
            plane = both[:, i] + 1j * both[:, j]
            squares = plane[:p] ** 2
            pull = squares @ squares - squares.sum() ** 2 / p
            angle = float(np.angle(pull)) / 4 if abs(pull) > 1e-12 else 0.0
            plane *= np.exp(-1j * angle)
            both[:, i], both[:, j] = plane.real, plane.imag
            largest = max(largest, abs(angle))
        if largest < 1e-11:
            break
    return both[p:]
