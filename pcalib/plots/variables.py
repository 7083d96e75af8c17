"""One number for each variable or component: loadings, and estimates with their intervals."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pcalib._numerics.inputs import check_choice
from pcalib.pca import PCA
from pcalib.plots.canvas import (
    LEGEND,
    MOST_NAMES,
    as_label,
    axes_for,
    name_rows_downwards,
    spaced_positions,
    with_share,
)
from pcalib.plots.points import CLASS_COLOURS
from pcalib.plots.style import BLUE, GREY, PAPER


def loadings(
    pca: PCA | pd.DataFrame,
    components: str | Sequence[str] | None = None,
    *,
    of: str = "loadings",
    together: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw the loadings of some components (the first two by default), each as sorted bars.

    `of="correlations"` draws those instead. A table of variables × components, as from `varimax`,
    can stand in for the fit. Each component has a panel, and the bottom left one is returned.
    `together=True` puts all in one, in the table's order, as does giving `ax` for several.
    More than 40 variables, as in a spectrum, are drawn as curves.

    >>> from pcalib import fit, load
    >>> loadings(fit(load("food_groups"), scale=True), "PC3").get_xlabel()
    'Loading on PC3 (15.3% of variance)'
    """
    check_choice("of", of, ("loadings", "correlations"))
    table = getattr(pca, of) if isinstance(pca, PCA) else pca
    if components is None:
        components = table.columns[:2]
    shown = [components] if isinstance(components, str) else list(components)
    for component in shown:
        check_choice("Each component", component, list(table.columns))
    table = table[shown]
    labels = [with_share(pca, c) if isinstance(pca, PCA) else as_label(c) for c in shown]
    quantity, link = ("Loading", "on") if of == "loadings" else ("Correlation", "with")

    named = len(table) <= MOST_NAMES
    if len(shown) == 1:
        table = _largest_first(table) if named and not together else table
        ax = _one_panel(table, labels, f"{quantity} {link} {labels[0]}", ax)
    elif named and not together and ax is None:
        ax = _sorted_panels(table, labels, quantity)
    else:
        ax = _one_panel(table, labels, quantity, ax)
    if named:
        reach = 1.05 * (1 if of == "correlations" else table.abs().max(axis=None))
        ax.set_xlim(-reach, reach)
    return ax


def _largest_first(column: pd.DataFrame) -> pd.DataFrame:
    return column.iloc[np.argsort(-column.to_numpy()[:, 0], kind="stable")]


def _sorted_panels(table: pd.DataFrame, titles: Sequence[str], quantity: str) -> Axes:
    """Draw each column in a panel of its own, all on one scale."""
    p, k = table.shape
    short_names = max(len(as_label(name)) for name in table.index) <= 14
    across = 3 if short_names and k not in (2, 4) else 2
    down = -(-k // across)
    figure = plt.figure(figsize=(8.6, down * (0.9 + 0.21 * p)), layout="constrained")
    panels: list[Axes] = []
    for j, title in enumerate(titles):
        ax = figure.add_subplot(down, across, j + 1, sharex=panels[0] if panels else None)
        column = _largest_first(table.iloc[:, [j]])
        ax.barh(range(p), column.iloc[:, 0], 0.76, color=CLASS_COLOURS[j % len(CLASS_COLOURS)])
        _label(ax, column.index, quantity if j == (down - 1) * across else "")
        ax.set_title(title, size=10, loc="right")
        panels.append(ax)
    return panels[(down - 1) * across]


def _one_panel(table: pd.DataFrame, labels: Sequence[str], quantity: str, ax: Axes | None) -> Axes:
    """Draw the columns together: as bars side by side, or as curves if the rows are very many."""
    p, k = table.shape
    named = p <= MOST_NAMES
    ax = axes_for(ax, 6.4 if k == 1 else 8.2, min(1 + p * (0.14 + 0.07 * k), 8) if named else 3.8)
    at = np.arange(p)
    marks: list[Any] = []
    for j, values in enumerate(table.to_numpy().T):
        colour = CLASS_COLOURS[j % len(CLASS_COLOURS)]
        if named:
            offset = (j - (k - 1) / 2) * 0.76 / k
            marks.append(ax.barh(at + offset, values, 0.76 / k, color=colour))
        else:
            width = np.interp(p, [400, 2000], [1.3, 0.4])
            marks += ax.plot(at, values, color=colour, linewidth=width, alpha=0.85)
    _label(ax, table.index, quantity)
    if k > 1:
        legend = ax.legend(marks, labels, bbox_to_anchor=(1.02, 1), **LEGEND)
        for line in legend.get_lines():
            line.set_linewidth(2)
    return ax


def intervals(
    table: pd.DataFrame,
    component: str = "PC1",
    *,
    label: str = "Estimate and interval",
    ax: Axes | None = None,
) -> Axes:
    """Draw the estimates and intervals that `bootstrap(...).interval(...)` gives.

    Of loadings or correlations, one `component` is shown, and an interval that includes zero is
    grey with a hollow dot. `label` names the quantity on the axis.

    >>> from pcalib import bootstrap, fit, load
    >>> resampled = bootstrap(fit(load("food_groups"), scale=True), 200, seed=0)
    >>> intervals(resampled.interval("loadings"), "PC2", label="Loading").get_xlabel()
    'Loading (PC2)'
    """
    if not {"estimate", "lower", "upper"} <= set(getattr(table, "columns", ())):
        raise ValueError(
            "intervals needs a table with columns estimate, lower and upper, "
            "such as bootstrap(pca).interval('loadings')."
        )
    by_variable = table.index.nlevels == 2
    if by_variable:
        check_choice("component", component, list(table.index.unique(1)))
        table, label = table.xs(component, level=1), f"{label} ({component})"
    named = len(table) <= MOST_NAMES
    ax = axes_for(ax, 6.4, 1 + 0.25 * len(table) if named else 3.8)
    at = np.arange(len(table))
    estimate, lower, upper = table[["estimate", "lower", "upper"]].to_numpy(dtype=float).T
    if named:
        unsure = by_variable & (lower <= 0) & (upper >= 0)
        for rows, colour, face in ((~unsure, BLUE, BLUE), (unsure, GREY, PAPER)):
            ax.hlines(at[rows], lower[rows], upper[rows], color=colour, linewidth=2)
            ax.plot(estimate[rows], at[rows], "o", color=colour, mfc=face, mew=1.3, ms=5.5)
    else:
        ax.fill_between(at, lower, upper, color=BLUE, alpha=0.3, linewidth=0)
        ax.plot(at, estimate, color=BLUE, linewidth=0.8)
    _label(ax, table.index, label)
    return ax


def _label(ax: Axes, names: pd.Index, quantity: str) -> None:
    """List a few names down the side, or a sample of very many along the bottom."""
    if len(names) <= MOST_NAMES:
        name_rows_downwards(ax, names)
        ax.axvline(0, color=GREY, linewidth=0.8)
        ax.set_xlabel(quantity)
        return
    ticks = spaced_positions(len(names), 8)
    labels = [as_label(name) for name in names[ticks]]
    ax.set_xticks(ticks, labels, rotation=30, ha="right", rotation_mode="anchor", size=9)
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.set(xlabel=f"All {len(names):,}, in order", ylabel=quantity, xlim=(0, len(names) - 1))
