"""Principal component analysis. This is the whole method:

>>> table = np.array([[1.0, 20, 3], [2, 10, 5], [3, 40, 4], [4, 30, 9], [6, 70, 8]])
>>> X = (table - table.mean(axis=0)) / table.std(axis=0, ddof=1)  # centre, and scale
>>> U, d, Vt = np.linalg.svd(X, full_matrices=False)  # X = UDVᵀ
>>> loadings = Vt.T
>>> scores = X @ loadings
>>> variances = d**2 / (len(X) - 1)

`fit` gives the same numbers, but for each component's sign, which is arbitrary:

>>> pca = fit(table, scale=True)
>>> signs = np.sign((pca.loadings.to_numpy() * loadings).sum(axis=0))
>>> np.allclose(pca.loadings, loadings * signs), np.allclose(pca.scores, scores * signs)
(True, True)
>>> np.allclose(pca.variances, variances)
True

It adds names, checks and weights, and takes a quicker road to d and V. That road is in
`_numerics/decomposition.py`, and nothing here depends on your having read it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pcalib._display import as_html, as_text
from pcalib._numerics import inputs
from pcalib._numerics.decomposition import EMPTY, Recipe, decompose, project
from pcalib._numerics.inputs import Array, Table
from pcalib._numerics.moments import correlate, divisor


def fit(
    table: Table,
    *,
    scale: bool,
    center: bool = True,
    ddof: int = 1,
    weights: ArrayLike | None = None,
    n_components: int | None = None,
) -> "PCA":
    """Find the principal components of a table's numeric columns.

    `scale=True` divides each column by its standard deviation, so that units do not matter.
    Variances are divided by n − `ddof`. `weights` are survey weights, one to a row.

    >>> table = pd.DataFrame({"x": [1, 2, 3, 4], "y": [2, 1, 4, 3]})
    >>> pca = fit(table, scale=True)
    >>> pca.variances.round(2).to_dict()
    {'PC1': 1.6, 'PC2': 0.4}
    >>> pca.loadings.round(3)
         PC1    PC2
    x  0.707  0.707
    y  0.707 -0.707
    """
    inputs.check_choice("scale", scale, (True, False))
    inputs.check_choice("center", center, (True, False))
    inputs.check_count("ddof", ddof, 0, 1)
    numbers, labels = inputs.split_table(table)
    values, variables = numbers.to_numpy(), numbers.columns
    row_weights = None if weights is None else inputs.checked_weights(weights, numbers.index)
    w = None if row_weights is None else row_weights.to_numpy()

    n, p = values.shape
    rows_used = n if w is None else int(np.count_nonzero(w))
    if rows_used < 2:
        raise ValueError(f"PCA needs at least 2 rows to see any spread, and has {rows_used}.")
    count = min(rows_used - 1 if center else rows_used, p)
    if n_components is not None:
        inputs.check_count("n_components", n_components, 1, count)

    # Centre and scale the table to X, and split it as X = UDVᵀ.
    # The columns of V are the loadings, and d² / (n − 1) are the variances.
    scaling, squares, V = decompose(values, count, center=center, scale=scale, weights=w, ddof=ddof)
    variances = squares / divisor(n, w, ddof)

    if scale and not scaling.sd.all():
        raise ValueError(
            f"Column {inputs.listed(variables[scaling.sd == 0])} is constant, so it cannot be "
            "scaled. Drop it, or use scale=False."
        )
    if not variances.any():
        raise ValueError("Every column is constant, so there is no variance to analyse.")

    components = pd.Index([f"PC{j + 1}" for j in range(count)])
    kept = slice(n_components)
    return PCA(
        table=numbers,
        labels=labels,
        weights=row_weights,
        centred=bool(center),
        scaled=bool(scale),
        ddof=ddof,
        center=pd.Series(scaling.center, variables),
        scale=pd.Series(scaling.scale, variables),
        all_variances=pd.Series(variances, components),
        loadings=pd.DataFrame(V[:, kept], variables, components[kept], copy=False),
    )


@dataclass(frozen=True, eq=False, repr=False)
class PCA:
    """A fitted analysis, as `fit` returns it."""

    table: pd.DataFrame  # the numeric columns that were fitted, in their own units
    labels: pd.DataFrame  # the categorical columns, which ride along for plots
    weights: pd.Series | None  # survey weights, rescaled to average 1
    centred: bool
    scaled: bool
    ddof: int
    center: pd.Series  # subtracted from each column: its mean, or 0
    scale: pd.Series  # each column is then divided by this: its standard deviation, or 1
    all_variances: pd.Series  # of every component, kept or not
    loadings: pd.DataFrame  # variables × components; each column is a unit vector

    @property
    def variances(self) -> pd.Series:
        """The variance of each kept component's scores."""
        return self.all_variances.iloc[: self.loadings.shape[1]]

    @property
    def proportions(self) -> pd.Series:
        """Each kept component's share of the whole variance."""
        return self.variances / self.all_variances.sum()

    @property
    def rank(self) -> int:
        """The number of components, kept or not, that have any variance."""
        variances = self.all_variances.to_numpy()
        return int((variances > EMPTY * variances[0]).sum())

    @property
    def standardised(self) -> pd.DataFrame:
        """X: the table as the analysis saw it, centred and scaled as chosen."""
        return (self.table - self.center) / self.scale

    @property
    def scores(self) -> pd.DataFrame:
        """Z = XV: where each row lies along each component."""
        return self._project(self.table)

    @property
    def correlations(self) -> pd.DataFrame:
        """The correlation of each variable with each component's scores; NaN for a constant."""
        r = correlate(self.table.to_numpy(), self.scores.to_numpy(), self.row_weights)
        r[:, self.rank :] = np.nan  # the scores of an empty component are rounding error
        return pd.DataFrame(r, self.loadings.index, self.loadings.columns)

    @property
    def row_weights(self) -> Array | None:
        """The survey weights as an array, if there are any."""
        return None if self.weights is None else self.weights.to_numpy()

    @property
    def recipe(self) -> Recipe:
        """The values and the choices, for the methods that repeat the analysis."""
        return Recipe(self.table.to_numpy(), self.scaled, self.centred, self.row_weights, self.ddof)

    def transform(self, new: Table) -> pd.DataFrame:
        """Score new rows, using the stored centre and scale. Columns are matched by name.

        >>> pca = fit(pd.DataFrame({"x": [1, 2, 3, 4], "y": [2, 1, 4, 3]}), scale=False)
        >>> pca.transform({"y": 3.5, "x": 5.5}).round(3)
             PC1    PC2
        0  2.828  1.414
        """
        return self._project(inputs.matching_columns(new, self.table.columns))

    def reconstruct(self, k: int, new: Table | None = None) -> pd.DataFrame:
        """Rebuild the table, or `new` rows, from the first k components, in the table's units.

        >>> pca = fit(pd.DataFrame({"x": [1, 2, 3, 4], "y": [2, 1, 4, 3]}), scale=True)
        >>> pca.reconstruct(1)["x"].round(2).tolist()
        [1.5, 1.5, 3.5, 3.5]
        """
        inputs.check_count("k", k, 0, self.loadings.shape[1])
        scores = self.scores if new is None else self.transform(new)
        X = scores.to_numpy()[:, :k] @ self.loadings.to_numpy()[:, :k].T
        values = X * self.scale.to_numpy() + self.center.to_numpy()
        return pd.DataFrame(values, scores.index, self.table.columns, copy=False)

    def summary(self) -> pd.DataFrame:
        """The importance of each component, laid out as R's `summary(prcomp(...))` does.

        >>> pca = fit([[1, 2], [2, 1], [3, 4], [4, 3]], scale=True)
        >>> pca.summary().loc["Proportion of variance"].round(2).tolist()
        [0.8, 0.2]
        """
        rows = {
            "Standard deviation": np.sqrt(self.variances),
            "Proportion of variance": self.proportions,
            "Cumulative proportion": self.proportions.cumsum(),
        }
        return pd.DataFrame(rows).T

    def with_every_component(self) -> "PCA":
        """Give this analysis as it would be without `n_components`.

        >>> pca = fit([[1, 2], [2, 1], [4, 5]], scale=False, n_components=1)
        >>> list(pca.with_every_component().loadings)
        ['PC1', 'PC2']
        """
        if len(self.variances) == len(self.all_variances):
            return self
        table = pd.concat([self.table, self.labels], axis=1)
        return fit(
            table, scale=self.scaled, center=self.centred, ddof=self.ddof, weights=self.weights
        )

    def position(self, component: str) -> int:
        """Give a component's place, counting from 0, or refuse a name that this fit lacks.

        >>> fit([[1, 2], [2, 1], [4, 5]], scale=False).position("PC2")
        1
        """
        inputs.check_choice("component", component, self.loadings.columns)
        return int(self.loadings.columns.get_loc(component))

    def check_spread(self, k: int) -> None:
        """Refuse to go on if any of the first k components has no variance.

        >>> fit([[1, 2], [2, 4], [4, 8]], scale=False).check_spread(2)  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        ValueError: PC2 has no variance, ...
        """
        if k > self.rank:
            raise ValueError(
                f"PC{k} has no variance, as some columns are constant or are sums of others. "
                f"Go no further than PC{self.rank}."
            )

    def _project(self, numbers: pd.DataFrame) -> pd.DataFrame:
        center, scale = self.center.to_numpy(), self.scale.to_numpy()
        Z = project(numbers.to_numpy(), center, scale, self.loadings.to_numpy())
        return pd.DataFrame(Z, numbers.index, self.loadings.columns, copy=False)

    def __repr__(self) -> str:
        return as_text(self._headline(), self.summary())

    def _repr_html_(self) -> str:
        return as_html(self._headline(), self.summary())

    def _headline(self) -> str:
        n, p = self.table.shape
        choices = [
            "centred" if self.centred else "not centred",
            "scaled" if self.scaled else "not scaled",
            *([] if self.weights is None else ["weighted"]),
        ]
        return f"PCA of {n:,} rows and {p:,} variables ({', '.join(choices)})"


def check_fitted(pca: object) -> None:
    """Refuse a table where its analysis is wanted."""
    if not isinstance(pca, PCA):
        raise ValueError(f"Pass the result of pcalib.fit(table, ...), not a {type(pca).__name__}.")
