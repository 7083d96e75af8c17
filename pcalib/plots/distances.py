"""The outlier map: how far each row lies along the kept components, and how far off them."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pcalib import PCA, outlier_distances
from pcalib._numerics.inputs import Table
from pcalib._numerics.moments import ratio
from pcalib.plots.canvas import axes_for, percent, whole
from pcalib.plots.names import Names, chosen_rows, write_names
from pcalib.plots.points import Colour, colour_values, draw_dots, key_width
from pcalib.plots.style import GREY

MOST_FLAGGED_NAMES = 6


def outlier_map(
    pca: PCA,
    k: int,
    new: Table | None = None,
    *,
    colour: Colour = None,
    names: Names = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot orthogonal distance against score distance for k components, with their cut-offs.

    `new` rows are judged in place of the fitted ones, as in `outlier_distances`. By default the
    colour is the kind of outlier, and the six farthest outliers are named.

    >>> from pcalib import fit, load
    >>> ax = outlier_map(fit(load("food_groups"), scale=True), 2, names=["Fats and oils"])
    >>> ax.get_xlabel()
    'Score distance, along PC1 and PC2 (70.2% of variance)'
    """
    found = outlier_distances(pca, k, new)
    points = found.distances[["score_distance", "orthogonal_distance"]]
    cutoffs = np.array([found.score_cutoff, found.orthogonal_cutoff])
    values = found.distances["kind"].cat.as_unordered().rename(None)
    if colour is not None:
        columns = (pca.labels, pca.table) if new is None else (pd.DataFrame(new),)
        values = colour_values(colour, *columns)
    if names is None:
        names = min(len(found.flagged), MOST_FLAGGED_NAMES)
    named = chosen_rows(points, names, ratio(points.to_numpy(), cutoffs).max(axis=1))

    ax = axes_for(ax, 6.2 + key_width(values), 4.6)
    draw_dots(ax, points.to_numpy(), values, key=ax)
    ax.axvline(cutoffs[0], color=GREY, linestyle="--", linewidth=1)
    ax.axhline(cutoffs[1], color=GREY, linestyle="--", linewidth=1)
    ax.update_datalim(np.array([(0, 0), cutoffs]))
    ax.margins(0.08)
    ax.set(xlim=(0, None), ylim=(0, None))
    kept = {1: "PC1", 2: "PC1 and PC2"}.get(k, f"PC1 to PC{k}")
    share = percent(pca.proportions.iloc[:k].sum())
    ax.set_xlabel(f"Score distance, along {kept} ({share} of {whole(pca)})")
    ax.set_ylabel(f"Orthogonal distance, off {kept}")
    write_names(ax, named, dots=points.to_numpy())
    return ax
