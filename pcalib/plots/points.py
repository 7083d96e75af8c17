"""Draw a table's rows as dots, coloured by a class or by a number."""

from collections.abc import Hashable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike, NDArray

from pcalib._numerics.inputs import Array, check_choice, is_name, one_per_row
from pcalib.plots.canvas import LEGEND, as_label
from pcalib.plots.style import BLUE, GREY, INK, MARKERS, PALETTE, PURPLE

Colour: TypeAlias = Hashable | ArrayLike | None
Group = tuple[str, NDArray[np.bool_], dict[str, Any]]

# Grey is kept for rows without a class. Past ten classes, the marker tells like colours apart.
CLASS_COLOURS = (
    *(colour for colour in PALETTE if colour != GREY),
    INK,
    PURPLE,
    "#9aa81f",
    "#8c564b",
)
MOST_CLASSES = 15
# Diameters at which the marker shapes look equally heavy.
EQUAL_AREA = {"o": 1, "s": 0.9, "D": 0.85}


def colour_values(colour: Colour, *tables: pd.DataFrame) -> pd.Series | None:
    """Give each row's value: from the named column of one of the tables, or as handed in."""
    if colour is None:
        return None
    if is_name(colour):
        check_choice("colour", colour, [name for table in tables for name in table])
        return next(table[colour] for table in tables if colour in table)
    # Positions are lined up in place of the values, because a colour may be missing.
    values = pd.Series(colour)
    positions = pd.Series(range(len(values)), values.index)
    by_name = isinstance(colour, pd.Series)
    return values.iloc[
        one_per_row(positions if by_name else positions.to_numpy(), tables[0].index, "colour")
    ]


def is_measured(values: pd.Series | None) -> bool:
    """Tell numbers, which get a colour bar, from classes, which get a legend."""
    return values is not None and values.dtype.kind in "iuf"


def classes(values: pd.Series) -> list[Group]:
    """Give each class's label, rows and look. The rarest of very many are pooled."""
    kinds = values.astype("category")
    counts = kinds.value_counts(sort=False)
    shown = counts.index[counts > 0]
    if len(shown) > MOST_CLASSES:
        shown = shown[shown.isin(counts.nlargest(len(CLASS_COLOURS)).index)]
    # A class keeps its look in every subset of the table, unless the classes are too many.
    known = counts.index if len(counts) <= MOST_CLASSES else shown
    groups = []
    for name in shown:
        i = known.get_loc(name)
        colour: Any = CLASS_COLOURS[i % len(CLASS_COLOURS)]
        if kinds.cat.ordered:
            colour = colormaps["viridis"](0.9 * i / max(len(known) - 1, 1))
        look = {"color": colour, "marker": MARKERS[(i + 3 * (i // len(MARKERS))) % len(MARKERS)]}
        groups.append((as_label(name), (kinds == name).to_numpy(), look))
    rest = ~kinds.isin(shown).to_numpy()
    if rest.any():
        label = "missing" if kinds[rest].isna().all() else "others"
        groups.append((label, rest, {"color": GREY, "marker": "o"}))
    return groups


def key_width(values: pd.Series | None) -> float:
    """Give the inches that a legend or colour bar adds to a figure's width."""
    if values is None:
        return 0
    if is_measured(values):
        return 0.8
    return 0.5 + 0.065 * max(len(label) for label, *_ in classes(values))


def draw_dots(
    ax: Axes,
    points: Array,
    values: pd.Series | None,
    *,
    size: float = 1,
    key: Axes | None = None,
    key_gap: float = 0.1,
) -> None:
    """Draw the dots, smaller and fainter the more they are, and explain their colours.

    The legend or colour bar goes `key_gap` inches to the right of the axes `key`, if any is given.
    """
    crowd = np.log10(len(points))
    diameter = size * np.interp(crowd, [1.5, 2.5, 4, 5], [6.5, 5, 2.6, 1.5])
    alpha = np.interp(crowd, [1.5, 2.5, 4, 5], [0.95, 0.8, 0.45, 0.2])
    dots: dict[str, Any] = {"markersize": diameter, "alpha": alpha, "ls": "", "markeredgewidth": 0}
    if values is None:
        ax.plot(*points.T, marker="o", color=BLUE, **dots)
        return
    title = "" if values.name is None else as_label(values.name)
    gap = ScaledTranslation(key_gap, 0, ax.figure.dpi_scale_trans)
    if is_measured(values):
        shades = ax.scatter(
            points[:, 0],
            points[:, 1],
            c=values.to_numpy(dtype=float),
            s=diameter**2,
            cmap=colormaps["viridis"].with_extremes(bad=GREY),
            plotnonfinite=True,
            alpha=max(alpha, 0.6),
            linewidths=0,
        )
        if key is not None:
            opaque = ScalarMappable(shades.norm, shades.cmap)
            bar = ax.figure.colorbar(
                opaque,
                cax=key.inset_axes((1, 0, 0.03, 1), transform=key.transAxes + gap),
                label=title,
            )
            bar.ax.spines[:].set_visible(False)
        return
    groups = classes(values)
    for _, rows, look in groups:
        # Small classes go on top, where large ones cannot bury them.
        layer = 1 if look["color"] == GREY else 2 - rows.mean()
        dots["markersize"] = diameter * EQUAL_AREA.get(look["marker"], 1.15)
        ax.plot(*points[rows].T, zorder=layer, **look, **dots)
    if key is not None:
        handles = [Line2D([], [], ls="", markeredgewidth=0, **look) for *_, look in groups]
        labels = [label for label, *_ in groups]
        key.legend(
            handles,
            labels,
            title=title,
            handletextpad=0.1,
            bbox_to_anchor=(1, 1),
            bbox_transform=key.transAxes + gap,
            **LEGEND,
        )
