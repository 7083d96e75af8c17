"""Look at a table's columns before fitting anything."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from pcalib._numerics.inputs import Table, split_table
from pcalib.plots.canvas import MOST_NAMES, as_label, axes_for, spaced_positions
from pcalib.plots.points import Colour, classes, colour_values, draw_dots, is_measured
from pcalib.plots.style import BLUE, GREY, INK, PAPER, RED

MOST_PAIRED = 10
MOST_PRINTED = 14
MOST_SHADED = 500
BLUE_TO_RED = LinearSegmentedColormap.from_list("signed", [BLUE, PAPER, RED]).with_extremes(
    bad=GREY
)


def pairs(table: Table, *, colour: Colour = None, axes: NDArray[Any] | None = None) -> NDArray[Any]:
    """Plot every pair of columns, with their correlation r, and each column's histogram.

    Takes and returns a p × p grid of axes, of which the lower triangle is used.

    >>> from pcalib import load
    >>> pairs(load("penguins"), colour="species").shape
    (4, 4)
    """
    numbers, labels = split_table(table, allow_missing=True)
    values, p = colour_values(colour, labels, numbers), numbers.shape[1]
    if not 2 <= p <= MOST_PAIRED:
        raise ValueError(
            f"A pairs plot shows 2 to {MOST_PAIRED} numeric columns, not {p:,}. "
            "Choose some columns, or use correlation_heatmap."
        )
    if axes is None:
        side = min(1.5 * p + 1, 10)
        figure = plt.figure(figsize=(side + 0.4, side), layout="none")
        # Fixed margins: measuring so many panels would take longer than drawing them.
        edge = 0.8 / side
        margins = {"left": edge, "bottom": edge, "right": 0.98, "top": 0.98}
        axes = figure.subplots(p, p, gridspec_kw={"wspace": 0.08, "hspace": 0.08, **margins})
    if np.shape(axes) != (p, p):
        raise ValueError(f"axes must be a {p} × {p} grid, as from plt.subplots({p}, {p}).")
    X, r = numbers.to_numpy(), numbers.corr().to_numpy()
    edges = [np.histogram_bin_edges(column[~np.isnan(column)], 20) for column in X.T]
    limits = [(e[0] - (e[1] - e[0]), e[-1] + (e[1] - e[0])) for e in edges]
    groups = [("", np.ones(len(X), dtype=bool), {"color": BLUE})]
    if values is not None and not is_measured(values):
        groups = classes(values)

    for (i, j), ax in np.ndenumerate(axes):
        if j > i:
            ax.set_visible(False)
            continue
        if i == j:
            for _, rows, look in groups:
                counts, _ = np.histogram(X[rows, j], edges[j])
                ax.stairs(counts, edges[j], fill=True, color=look["color"], alpha=0.6, linewidth=0)
            ax.spines["left"].set_visible(False)
        else:
            key = axes[0, 0] if (i, j) == (1, 0) else None
            draw_dots(ax, X[:, [j, i]], values, size=0.7, key=key, key_gap=0.3)
            note = f"r = {_signed(r[i, j])}"
            ax.text(0.98, 0.99, note, transform=ax.transAxes, ha="right", va="top", size=8)
            low, high = limits[i]
            ax.set_ylim(low, high + 0.12 * (high - low))
        ax.set_xlim(limits[j])
        for axis, k, outer in ((ax.xaxis, j, i == p - 1), (ax.yaxis, i, j == 0 and i > 0)):
            if outer:
                axis.set_major_locator(MaxNLocator(3))
                axis.set_label_text(as_label(numbers.columns[k]), size=9 if p < 7 else 7.5)
                axis.set_tick_params(labelsize=8)
            else:
                axis.set_ticks([])
    return axes


def correlation_heatmap(table: Table, *, ax: Axes | None = None) -> Axes:
    """Shade the correlation of every pair of columns, from the rows that have both.

    >>> from pcalib import load
    >>> correlation_heatmap(load("penguins")).images[0].get_array().shape
    (4, 4)
    """
    numbers, _ = split_table(table, allow_missing=True)
    r = numbers.iloc[:, spaced_positions(numbers.shape[1], MOST_SHADED)].corr()
    p = len(r)
    side = np.interp(p, [4, 14, 30], [4, 6.4, 7])
    ax = axes_for(ax, side + 1, side)
    shades = ax.imshow(r, cmap=BLUE_TO_RED, vmin=-1, vmax=1, interpolation="nearest")
    ticks = spaced_positions(p, MOST_NAMES if p <= MOST_NAMES else 12)
    labels = [as_label(name) for name in r.index[ticks]]
    size = 9 if p <= 20 else 8
    ax.set_xticks(ticks, labels, size=size, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks(ticks, labels, size=size)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    if p < numbers.shape[1]:
        ax.set_xlabel(f"{p} evenly spaced variables of {numbers.shape[1]:,}")
    if p <= MOST_PRINTED:
        for (i, j), value in np.ndenumerate(r.to_numpy()):
            style = {"color": INK, "size": 9 if p <= 9 else 7, "in_layout": False}
            ax.text(j, i, _signed(value), style, ha="center", va="center")
    bar = ax.figure.colorbar(shades, cax=ax.inset_axes((1.03, 0, 0.035, 1)), label="Correlation")
    bar.set_ticks([-1, -0.5, 0, 0.5, 1])
    bar.ax.spines[:].set_visible(False)
    return ax


def _signed(r: float) -> str:
    return "n/a" if np.isnan(r) else f"{r:z.2f}".replace("-", "−")
