"""Who builds a component (contributions), and who is well shown by it (cos²)."""

import pandas as pd

from pcalib.inputs import check_choice
from pcalib.pca import PCA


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
