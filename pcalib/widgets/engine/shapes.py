"""Parts for live figures. Many marks make one line, which is the quickest artist to move."""

from collections.abc import Sequence
from itertools import combinations
from math import isqrt

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike, NDArray

from pcalib.plots.style import BLUE, MARKERS, PALETTE

Array = NDArray[np.float64]
_LEFT_OF_ANCHOR = {"left": 0, "center": 0.5, "right": 1}


def dots(axes: Axes, colour: str, size: float = 4, alpha: float = 1, marker: str = "o") -> Line2D:
    """An empty set of dots, to be filled with `set_data`."""
    return axes.plot([], [], marker, color=colour, ms=size, mew=0, alpha=alpha)[0]


def class_dots(
    axes: Axes, classes: pd.Series, size: float = 4.5, alpha: float = 0.8
) -> list[tuple[NDArray[np.bool_], Line2D]]:
    """For each of up to seven classes, its rows and an empty set of dots named for a legend."""
    groups = []
    for name, colour, marker in zip(sorted(classes.unique()), PALETTE, MARKERS, strict=False):
        marks = dots(axes, colour, size, alpha, marker)
        marks.set_label(str(name))
        groups.append(((classes == name).to_numpy(), marks))
    return groups


def stroke(axes: Axes, colour: str, width: float = 2, alpha: float = 1, dash: str = "-") -> Line2D:
    """An empty line, to be filled with `set_data`."""
    return axes.plot([], [], color=colour, lw=width, alpha=alpha, ls=dash, solid_capstyle="butt")[0]


def readout(axes: Axes, x: float = 0.02, y: float = 0.98, align: str = "left") -> Text:
    """An empty text that hangs from (x, y), in fractions of the axes."""
    return axes.text(x, y, "", transform=axes.transAxes, ha=align, va="top", linespacing=1.5)


def keep_apart(axes: Axes, names: Sequence[Text]) -> None:
    """Nudge one-line names up and down from where they were put, until none overlaps another."""
    shown = [name for name in names if name.get_visible()]
    if len(shown) < 2:
        return
    x, y = axes.transData.transform([name.get_position() for name in shown]).T
    line = max(float(name.get_fontsize()) for name in shown) * axes.figure.dpi / 72
    # A letter is at most about two thirds of a line wide. Measuring would slow every frame.
    widths = np.array([0.68 * line * len(name.get_text()) for name in shown])
    lefts = x - widths * [_LEFT_OF_ANCHOR[name.get_horizontalalignment()] for name in shown]
    in_one_column = [
        (low, high)
        for low, high in combinations(np.argsort(y, kind="stable"), 2)
        if lefts[low] < lefts[high] + widths[high] and lefts[high] < lefts[low] + widths[low]
    ]
    for low, high in in_one_column * len(shown):
        overlap = max(1.3 * line - (y[high] - y[low]), 0)
        y[low], y[high] = y[low] - overlap / 2, y[high] + overlap / 2
    for name, place in zip(shown, axes.transData.inverted().transform(np.c_[x, y]), strict=True):
        name.set_position(place)


def signed(value: float, decimals: int) -> str:
    """A number with a true minus sign, and none on a zero.

    >>> signed(-0.26, 1), signed(-0.01, 1)
    ('−0.3', '0.0')
    """
    return f"{value:z.{decimals}f}".replace("-", "−")


def frame_points(axes: Axes, points: Array, labels: Sequence[str], margin: float = 0.05) -> None:
    """Fix labelled axes of equal aspect round some points. The margin is a share of the range."""
    room = margin * np.ptp(points, axis=0)
    xlim, ylim = zip(points.min(axis=0) - room, points.max(axis=0) + room, strict=True)
    axes.set(xlim=xlim, ylim=ylim, xlabel=labels[0], ylabel=labels[1], aspect="equal")


def frame_origin(axes: Axes, reach: float, labels: Sequence[str], margin: float = 0) -> None:
    """Fix square axes round the origin. What is within `reach` stays in view however it turns."""
    frame_points(axes, reach * np.array([[-1, -1], [1, 1]]), labels, margin)


def cross_hairs(axes: Axes, point: Array) -> Array:
    """A level and an upright line through a point, right across the axes."""
    (left, right), (bottom, top), (x, y) = axes.get_xlim(), axes.get_ylim(), point
    return segments([(left, y), (x, bottom)], [(right, y), (x, top)])


def segments(starts: ArrayLike, ends: ArrayLike) -> Array:
    """Separate straight pieces, from each row of `starts` to the same row of `ends`.

    >>> segments([0, 0], [[1, 2], [3, 4]])
    array([[ 0.,  1., nan,  0.,  3., nan],
           [ 0.,  2., nan,  0.,  4., nan]])
    """
    return _pieces(starts, ends)


def arrows(starts: ArrayLike, ends: ArrayLike, head: float) -> Array:
    """Arrows with heads `head` data units long, for axes of equal aspect."""
    tips = np.atleast_2d(np.asarray(ends, dtype=float))
    shafts = tips - np.asarray(starts)
    # A head is no longer than its arrow, so an arrow of no length leaves no mark.
    back = -head * shafts / np.maximum(np.linalg.norm(shafts, axis=1, keepdims=True), head)
    side = 0.4 * back[:, ::-1] * [1, -1]
    heads = _pieces(tips + back + side, tips, tips + back - side)
    return np.hstack([segments(starts, tips), heads])


def bars(positions: ArrayLike, heights: ArrayLike, base: ArrayLike = 0) -> Array:
    """Upright bars for a thick `stroke`. Reverse the two rows to lay them on their side."""
    x, top, bottom = np.broadcast_arrays(np.atleast_1d(positions), heights, base)
    return segments(np.column_stack([x, bottom]), np.column_stack([x, top]))


def tiles(strips: ArrayLike, darkest: float, colour: str = BLUE) -> Array:
    """One image for `imshow`. Each strip is a table whose rows are square pictures.

    Ink is opacity, so that any background suits it. Each picture has a margin of one pixel.

    >>> tiles(np.ones((2, 3, 64)), darkest=16).shape
    (20, 30, 4)
    """
    down, across, pixels = np.shape(strips)
    squares = np.reshape(strips, (down, across, isqrt(pixels), -1))
    framed = np.pad(squares, [(0, 0), (0, 0), (1, 1), (1, 1)])
    opacity = np.clip(np.hstack(list(np.hstack(list(framed)))) / darkest, 0, 1)
    return np.dstack([np.broadcast_to(to_rgb(colour), (*opacity.shape, 3)), opacity])


def direction(degrees: float) -> Array:
    """The unit vector at an angle, anticlockwise from the x-axis."""
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def rotation(degrees: float) -> Array:
    """The matrix that turns a row anticlockwise. Its rows are the two axes, so turned."""
    return np.array([direction(degrees), direction(degrees + 90)])


def degrees_of(vector: Array) -> float:
    """The angle of a vector, from −180 to 180."""
    return float(np.degrees(np.arctan2(vector[1], vector[0])))


def widest_angle(points: Array) -> float:
    """The angle, from 0 to 180, of the line along which two columns are most spread.

    >>> round(widest_angle(np.array([[0, 0], [1, -1], [2, -2]])))
    135
    """
    return degrees_of(np.linalg.eigh(np.cov(points.T)).eigenvectors[:, -1]) % 180


def degrees_between(cosines: ArrayLike) -> Array:
    """The angles between lines, whichever way their arrows point.

    >>> degrees_between([0.5, -0.5, -1]).round().tolist()
    [60.0, 60.0, 0.0]
    """
    return np.degrees(np.arccos(np.minimum(np.abs(cosines), 1)))


def _pieces(*corners: ArrayLike) -> Array:
    """x and y for lines through the matching rows of `corners`, with a gap after each line."""
    points = np.broadcast_arrays(*(np.atleast_2d(corner) for corner in corners), np.nan)
    return np.stack(points, axis=1).reshape(-1, 2).T
