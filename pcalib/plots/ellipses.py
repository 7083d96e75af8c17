"""Groups' centroids in the plane of two components, and ellipses round them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pcalib._numerics.inputs import Array, as_list, check_choice, check_level
from pcalib.pca import PCA
from pcalib.plots.canvas import write_note
from pcalib.plots.points import Group, classes, is_measured
from pcalib.plots.style import BLUE, GREY, INK

KINDS = {"rows": "dashed: {} of the rows", "mean": "shaded: {} confidence for the mean"}
# Three rows do give an ellipse, but one that reaches over thirty standard deviations.
FEWEST_ROWS = 4


def outline(points: Array, kind: str, level: float) -> Array:
    """Give an ellipse that holds a new row, or the true mean, of a normal group with this chance.

    Its size comes from Hotelling's T², which allows for the spread being estimated too.

    >>> points = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]] * 25)
    >>> [round(float(outline(points, kind, 0.95).max()), 2) for kind in ("rows", "mean")]
    [1.78, 0.18]
    """
    n = len(points)
    t_squared = (n - 1) * ((1 - level) ** (-2 / (n - 2)) - 1)
    radius = np.sqrt(t_squared * (1 / n if kind == "mean" else 1 + 1 / n))
    variances, axes = np.linalg.eigh(np.cov(points.T))
    turn = np.linspace(0, 2 * np.pi, 121)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    return points.mean(axis=0) + radius * (circle * np.sqrt(variances.clip(0))) @ axes.T


def draw_groups(
    ax: Axes,
    pca: PCA,
    points: Array,
    values: pd.Series | None,
    ellipses: str | Sequence[str],
    level: float,
) -> Array:
    """Mark each class's centroid, draw its ellipses, and give the points that must stay in view."""
    kinds = as_list(ellipses)
    _check(pca, kinds, level)
    weights = np.ones(len(points)) if pca.row_weights is None else pca.row_weights
    size = 4.5 if "mean" in kinds else 7  # a large mark would hide that ellipse
    drawn, too_small = [points[:0]], 0
    for _, rows, look in _groups(values, len(points)):
        if weights[rows].any():
            centroid = np.average(points[rows], axis=0, weights=weights[rows])
            ax.plot(*centroid, **look, markersize=size, mec=INK, mew=1.2, zorder=3.5)
        if rows.sum() < FEWEST_ROWS:
            too_small += 1
            continue
        for kind in kinds:
            drawn.append(outline(points[rows], kind, level))
            dash = "--" if kind == "rows" else "-"
            ax.plot(*drawn[-1].T, color=look["color"], ls=dash, lw=1.4, zorder=3)
            if kind == "mean":
                ax.fill(*drawn[-1].T, color=look["color"], alpha=0.35, lw=0, zorder=2.5)
    notes = [KINDS[kind].format(f"{100 * level:g}%") for kind in kinds]
    if kinds and too_small:
        notes.append(f"no ellipse for under {FEWEST_ROWS} rows")
    write_note(ax, ["Outlined: centroid", *notes])
    return np.vstack(drawn)


def _check(pca: PCA, kinds: list[str], level: float) -> None:
    for kind in kinds:
        check_choice("ellipses", kind, KINDS)
    check_level(level)
    if kinds and pca.weights is not None:
        raise ValueError(
            "Ellipses take the rows to be a simple random sample, and this fit has survey weights. "
            "Use centroids=True, which allows for them."
        )
    if "mean" in kinds and len(pca.table.columns) > len(pca.table):
        raise ValueError(
            "With more columns than rows, the components lean towards these rows' own noise and "
            "push the centroids apart, so an ellipse for the mean would often miss it. "
            'Use ellipses="rows", which describes the rows that are drawn.'
        )


def _groups(values: pd.Series | None, n: int) -> list[Group]:
    if values is None:
        return [("", np.ones(n, dtype=bool), {"color": BLUE, "marker": "o"})]
    if is_measured(values):
        raise ValueError(
            "Centroids and ellipses need groups, and colour holds numbers. If the numbers name "
            "groups, convert them with .astype('category')."
        )
    # The grey rows have no class, or are of several rare ones, and so are not a group.
    return [group for group in classes(values) if group[2]["color"] != GREY]
