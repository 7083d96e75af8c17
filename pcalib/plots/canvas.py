"""Axes and their lettering, shared by every plot."""

import textwrap
from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from pcalib._numerics.inputs import Array, check_choice, spelt
from pcalib.pca import PCA
from pcalib.plots.style import GREY

LONGEST_LABEL = 36
# Past this many, names on an axis or beside points stop being readable.
MOST_NAMES = 40
LEGEND: dict[str, Any] = {
    "loc": "upper left",
    "borderaxespad": 0,
    "alignment": "left",
    "frameon": False,
    "fontsize": 9,
    "title_fontsize": 9,
}


def axes_for(ax: Axes | None, width: float = 6.4, height: float = 4.0) -> Axes:
    """Give the caller's axes, or those of a new figure of this size in inches."""
    return plt.subplots(figsize=(width, height), layout="compressed")[1] if ax is None else ax


def as_label(label: object) -> str:
    r"""Make a user's label one short line that matplotlib will not read as mathematics.

    >>> print(as_label("from $5 to $10"))
    from \$5 to \$10
    """
    text = " ".join(spelt(label).split())
    if len(text) > LONGEST_LABEL:
        # Long names often differ only at the end, so the middle goes.
        text = f"{text[: LONGEST_LABEL - 11]}…{text[-10:]}"
    return text.replace("$", r"\$")


def percent(share: float) -> str:
    """Write a share to one decimal, without rounding a small one to nothing."""
    return f"{share:.1%}" if share >= 0.0005 else "<0.1%"


def whole(pca: PCA) -> str:
    """Say what the proportions are shares of: without centring it is not the variance."""
    return "variance" if pca.centred else "the sum of squares"


def with_share(pca: PCA, component: str) -> str:
    """Name a component and its share, refusing one that the fit does not have."""
    check_choice("A component", component, list(pca.loadings.columns))
    return f"{component} ({percent(pca.proportions[component])} of {whole(pca)})"


def frame_plane(ax: Axes, pca: PCA, x: str, y: str, points: Array) -> None:
    """Set up the plane of two components, with one scale on both axes so that angles are true."""
    ax.set(xlabel=with_share(pca, x), ylabel=with_share(pca, y), aspect="equal")
    ax.axhline(0, color=GREY, linewidth=0.6, alpha=0.5, zorder=0)
    ax.axvline(0, color=GREY, linewidth=0.6, alpha=0.5, zorder=0)
    low, high = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 0)
    width, height = high - low
    # Pad the shorter side, or a dominant component would flatten the plot to a sliver.
    reach = np.array([max(width, 1.25 * height), max(height, 0.6 * width)]) / 2
    ax.update_datalim([(low + high) / 2 - reach, (low + high) / 2 + reach])
    ax.margins(0.08)


def write_note(ax: Axes, parts: Iterable[str]) -> None:
    """Say in small print, under the axis's label, what some marks mean."""
    note = textwrap.fill("; ".join(parts), 90)
    look: dict[str, Any] = {"ha": "center", "va": "top", "color": GREY, "size": 8.5}
    ax.annotate(note, (0.5, 0), (0, -4), ax.xaxis.label, "offset points", **look)


def name_rows_downwards(ax: Axes, names: Iterable[object]) -> None:
    """List names down the y axis at 0, 1, 2, …, the first at the top."""
    labels = [as_label(name) for name in names]
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    for row in range(0, len(labels), 2):
        ax.axhspan(row - 0.5, row + 0.5, color=GREY, alpha=0.08, linewidth=0, zorder=0)


def spaced_positions(count: int, most: int) -> list[int]:
    """Pick at most `most` evenly spaced positions out of `count`."""
    return list(range(0, count, -(-count // most)))
