"""Write names beside points and arrows without letting them collide."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import textalloc
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke

from pcalib._numerics.inputs import Array, listed, one_per_row
from pcalib._numerics.moments import ratio
from pcalib.plots.canvas import MOST_NAMES, as_label
from pcalib.plots.style import INK, PAPER

Names: TypeAlias = bool | int | Sequence[object] | pd.Index | pd.Series | None

TEXT_SIZE = 8
# In a denser cloud a name cannot avoid every dot; its halo keeps it readable on top of them.
MOST_DOTS_AVOIDED = 400


def chosen_rows(points: pd.DataFrame, names: Names, remoteness: Array) -> pd.DataFrame:
    """Pick the rows to name: all, none, those listed or masked, or a number of the farthest."""
    if names is None:
        has_names = not pd.api.types.is_numeric_dtype(points.index)
        names = has_names and len(points) <= MOST_NAMES
    if isinstance(names, bool):
        chosen = points if names else points.iloc[:0]
    elif isinstance(names, int | np.integer):
        chosen = points.iloc[np.argsort(-remoteness, kind="stable")[: max(names, 0)]]
    elif isinstance(names, pd.Series) and names.dtype == bool:
        chosen = points[one_per_row(names, points.index, "names")]
    else:
        wanted = pd.Index([names] if isinstance(names, str) else names)
        if not wanted.isin(points.index).all():
            raise ValueError(f"The table has no row {listed(wanted[~wanted.isin(points.index)])}.")
        chosen = points[points.index.isin(wanted)]
    if len(chosen) > 2 * MOST_NAMES:
        raise ValueError(
            f"{len(chosen):,} names will not fit on one plot; the limit is {2 * MOST_NAMES}. "
            "Use names=10 for the ten farthest rows, or give a list of rows."
        )
    return chosen


def write_names(ax: Axes, named: pd.DataFrame, *, dots: Array, lines: Sequence[Array] = ()) -> None:
    """Write each row's name by its point, clear of dots and lines, on a finished plot."""
    if named.empty:
        return
    # The most crowded points choose first, while there is still room near them.
    relative = ratio(named.to_numpy(), np.ptp(named.to_numpy(), axis=0))
    gaps = np.linalg.norm(relative[:, None] - relative, axis=2)
    order = np.argsort(-np.exp(-((gaps / 0.1) ** 2)).sum(axis=1), kind="stable")
    _place(ax, named.iloc[order], dots, lines, INK, ["east", "west", "north", "south"])


def name_arrows(
    ax: Axes, tips: pd.DataFrame, dots: Array, colour: str, lines: Sequence[Array] = ()
) -> list[Array]:
    """Write the name of each arrow from the origin beyond its own tip.

    Gives the lines that the names cover, so that a second set of names can keep clear of them.
    """
    # The longest choose first, or one from inside a fan would take the place at another's tip.
    tips = tips.iloc[np.argsort(-np.linalg.norm(tips, axis=1), kind="stable")]
    x, y = tips.to_numpy().T
    headings = [np.where(x < 0, "west", "east"), np.where(y < 0, "south", "north")]
    covered: list[Array] = []
    # textalloc takes one list of sides for all the names in a call.
    for (across, up), quadrant in tips.groupby(headings):
        sides = [f"{across}", f"{up}", f"{up}{across}"]
        covered += _place(ax, quadrant, dots, [*shafts(tips), *lines, *covered], colour, sides)
    return covered


def shafts(tips: pd.DataFrame) -> list[Array]:
    """Give the lines from the origin to some tips.

    >>> shafts(pd.DataFrame([[1, 2]]))[0].tolist()
    [[0, 0], [1, 2]]
    """
    return [np.array([(0, 0), tip]) for tip in tips.to_numpy()]


def _place(
    ax: Axes,
    named: pd.DataFrame,
    dots: Array,
    lines: Sequence[Array],
    colour: str,
    sides: Sequence[str],
) -> list[Array]:
    """Write the names in turn, each on the first side with room, and give their outlines."""
    anchors, labels = named.to_numpy(), [as_label(name) for name in named.index]
    avoided = np.vstack([anchors, dots]) if len(dots) <= MOST_DOTS_AVOIDED else anchors
    # A ring shows which dot of a crowd is meant.
    few_of_many = len(dots) > 2 * MOST_NAMES
    if few_of_many:
        ax.plot(*anchors.T, "o", markersize=7, mfc="none", mec=colour, mew=0.7, zorder=3)
    allocate: Any = textalloc.allocate  # its own annotations are too narrow
    places, leaders, drafts, draft_lines = allocate(
        ax,
        *anchors.T,
        labels,
        x_scatter=avoided[:, 0],
        y_scatter=avoided[:, 1],
        x_lines=[line[:, 0] for line in lines] or None,
        y_lines=[line[:, 1] for line in lines] or None,
        textsize=TEXT_SIZE,
        direction=sides,
        margin=0.005,
        min_distance=0.016 if few_of_many else 0.01,
        max_distance=0.3,
        nbr_candidates=900,
        avoid_label_lines_overlap=True,
        auto_ha=False,
        ha="center",
        va="center",
    )
    covered = [draft.get_window_extent().padded(-1).corners()[[0, 1, 3, 2, 0]] for draft in drafts]
    for draft in filter(None, [*drafts, *draft_lines]):
        draft.remove()

    # Offsets in points keep each name by its dot if the caller later adds a title or a panel.
    leader_look = {"arrowstyle": "-", "color": colour, "alpha": 0.7, "lw": 0.6, "shrinkA": 0}
    for label, anchor, place, leader in zip(labels, anchors, places, leaders, strict=True):
        far = leader is not None and np.hypot(*_offset(ax, *np.transpose(leader[:2]))) > 7
        ax.annotate(
            label,
            tuple(anchor),
            tuple(_offset(ax, anchor, place[:2])),
            textcoords="offset points",
            ha="center",
            va="center",
            size=TEXT_SIZE,
            color=colour,
            path_effects=[withStroke(linewidth=2.5, foreground=PAPER, alpha=0.9)],
            arrowprops=leader_look if far else None,
            bbox={"pad": 0.5, "visible": False},
            in_layout=False,
            zorder=5,
        )
    return [ax.transData.inverted().transform(outline) for outline in covered]


def _offset(ax: Axes, start: Array, end: Array) -> Array:
    """Give the step from one place in the data to another, in typographic points."""
    pixels = ax.transData.transform(np.array([start, end]))
    return (pixels[1] - pixels[0]) * 72 / ax.figure.dpi
