"""Figures for what a matrix does to points: its rows, the steps of its SVD, its eigenvectors."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from pcalib.pca import fit
from pcalib.plots.style import BLUE, GREY, INK, ORANGE
from pcalib.widgets.engine.controls import Drag, Handles, Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    Array,
    arrows,
    cross_hairs,
    degrees_of,
    direction,
    frame_origin,
    keep_apart,
    readout,
    rotation,
    segments,
    signed,
    stroke,
    widest_angle,
)

CIRCLE = np.array([direction(angle) for angle in range(0, 361, 6)])
# An F has no symmetry, so it shows every turn that the circle hides.
LETTER = segments(
    [(-0.25, -0.6), (-0.25, 0.6), (-0.25, 0.05)], [(-0.25, 0.6), (0.4, 0.6), (0.25, 0.05)]
).T
BADGE = np.vstack([LETTER, CIRCLE])
TILE = np.vstack([0.5 * LETTER + 0.5, [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]])


@styled
def drag_the_rows(goal: ArrayLike, outlined: bool = True) -> LiveFigure:
    """Drag the rows of a 2 × 2 matrix, and see where it sends a square with a letter on it."""
    figure, (axes, side) = canvas(1, 2, size=(7.6, 4.2), width_ratios=[4, 3])
    frame_origin(axes, 1.7, ("first coordinate", "second coordinate"))
    axes.set(xticks=range(-1, 2), yticks=range(-1, 2))
    axes.plot(*cross_hairs(axes, np.zeros(2)), color=GREY, lw=0.6)
    side.set_axis_off()
    if outlined:
        axes.plot(*(TILE @ np.asarray(goal)).T, color=ORANGE, lw=6, alpha=0.55)
    tile, pointers = stroke(axes, BLUE, 1.8), stroke(axes, INK)
    names = ["row 1", "row 2"]
    tags = [axes.text(0, 0, name, ha="center", va="center") for name in names]
    numbers = readout(side, 0.05, 0.85)

    def update(rows: Array) -> list[Artist]:
        tile.set_data((TILE @ rows).T)
        pointers.set_data(arrows([0, 0], rows, 0.12))
        for tag, row, turn in zip(tags, rows, (-45, 45), strict=True):
            tag.set_position(tuple(row + 0.3 * direction(degrees_of(row) + turn)))
        keep_apart(axes, tags)
        lines = [
            f"{name} = ({signed(x, 1)}, {signed(y, 1)}),  length {np.hypot(x, y):.1f}"
            for name, (x, y) in zip(names, rows, strict=True)
        ]
        lines += ["", f"their dot product  {signed(rows[0] @ rows[1], 1)}"]
        lines += [f"area of the tile  {abs(np.linalg.det(rows)):.1f}"]
        numbers.set_text("\n".join(lines))
        return [tile, pointers, *tags, numbers]

    return LiveFigure(
        figure,
        update,
        "Two arrows, the rows of a matrix, are the sides of a tile with an F on it. Perpendicular "
        "unit arrows only turn the tile. Arrows along one line squash it flat.",
        rows=Handles(axes, np.eye(2), ["Row 1", "Row 2"]),
        end={"rows": goal},
    )


@styled
def rotate_stretch_rotate(matrix: ArrayLike) -> LiveFigure:
    """Imitate a 2 × 2 matrix, which acts on rows, by a rotation, a stretch and a rotation."""
    target = BADGE @ np.asarray(matrix)
    figure, panels = canvas(1, 3, size=(8, 3.15))
    titles = ["1. Rotate", "2. Then stretch", "3. Then rotate again"]
    for axes, title in zip(panels, titles, strict=True):
        frame_origin(axes, 2.3, ("across", "up"))
        axes.set(title=title, xticks=range(-2, 3), yticks=range(-2, 3))
        axes.plot(*cross_hairs(axes, np.zeros(2)), color=GREY, lw=0.6)
        axes.label_outer()
    panels[-1].plot(*target.T, color=ORANGE, lw=5, alpha=0.55)
    badges, miss = [stroke(axes, BLUE, 1.8) for axes in panels], readout(panels[-1], 0.03)

    def update(first: float, across: float, up: float, second: float) -> list[Artist]:
        turned = BADGE @ rotation(first)
        stretched = turned * [across, up]
        result = stretched @ rotation(second)
        for badge, points in zip(badges, (turned, stretched, result), strict=True):
            badge.set_data(points.T)
        miss.set_text(f"miss  {np.nanmax(np.linalg.norm(result - target, axis=1)):.2f}")
        return [*badges, miss]

    stretches = np.arange(1, 23) / 10
    return LiveFigure(
        figure,
        update,
        "A letter F in a circle is rotated, stretched along the axes and rotated again. With the "
        "right settings it lands exactly on a target: a slanted F in a tilted ellipse.",
        first=Slider("First rotation", range(-90, 91), 0, "{}°"),
        across=Slider("Stretch across", stretches, 1.4, "× {:.1f}"),
        up=Slider("Stretch up", stretches, 1, "× {:.1f}"),
        second=Slider("Second rotation", range(-90, 91), 0, "{}°"),
        end=_three_steps(matrix),
    )


def _three_steps(matrix: ArrayLike) -> dict[str, float]:
    """The SVD as two angles and two stretches. Half a turn in both rotations changes nothing."""
    U, (across, up), Vt = np.linalg.svd(np.asarray(matrix))
    sign = np.copysign(1, U[0, 0])
    first = -degrees_of(sign * U[:, 0])
    return {"first": first, "across": across, "up": up, "second": degrees_of(sign * Vt[0])}


@styled
def table_in_stages(table: pd.DataFrame, unit: str, follow: str) -> Figure:
    """The rows of two columns as U, as UD and as UDVᵀ, with one row picked out in each."""
    pca = fit(table, scale=False)
    Z, X = pca.scores, pca.standardised
    stages = {
        "$U$: evenly spread": (Z / np.linalg.norm(Z, axis=0), ["first column", "second column"]),
        "$UD$: stretched": (
            Z,
            [f"{name} ({share:.1%}), in {unit}" for name, share in pca.proportions.items()],
        ),
        r"$UDV^\top$: rotated, it is $X$": (X, [f"{name}, centred ({unit})" for name in X]),
    }
    figure, panels = plt.subplots(1, 3, figsize=(8, 2.9))
    for axes, (title, (points, labels)) in zip(panels, stages.items(), strict=True):
        reach = np.linalg.norm(points, axis=1).max()
        frame_origin(axes, reach, labels, 0.05)
        axes.set_title(title)
        axes.plot(*cross_hairs(axes, np.zeros(2)), color=GREY, lw=0.6)
        axes.plot(*points.to_numpy().T, "o", color=BLUE, ms=4.5, alpha=0.8)
        axes.plot(*points.loc[follow], "D", color=ORANGE, ms=7, label=follow)
    panels[-1].legend(loc="upper right", frameon=True, handletextpad=0, fontsize=9)
    return figure


@styled
def find_eigenvectors(table: pd.DataFrame, names: Sequence[str], unit: str) -> LiveFigure:
    """Turn a unit vector v, and see where the covariance matrix of two centred columns sends it."""
    X = table.to_numpy(dtype=float)
    S = np.cov(X, rowvar=False)
    reach, longest = np.linalg.norm(X, axis=1).max(), float(np.linalg.norm(S, 2))
    figure, (cloud, image) = canvas(1, 2, size=(8, 4))
    frame_origin(cloud, reach, [f"{name}, centred ({unit})" for name in names])
    frame_origin(image, longest, [f"{name} entry ({unit}²)" for name in names])
    cloud.set_title("The direction of v")
    image.set_title("The arrow Sv")
    cloud.plot(*X.T, "o", color=GREY, ms=5, alpha=0.8)
    image.plot(*(CIRCLE @ S).T, color=GREY, lw=1.2, ls=":")
    line, same_line = stroke(cloud, BLUE, 1), stroke(image, BLUE, 1)
    pointer, product = stroke(cloud, BLUE, 2.5), stroke(image, ORANGE, 2.5)
    spread, numbers = (readout(axes, 0.98, align="right") for axes in (cloud, image))

    def update(angle: float) -> list[Artist]:
        v = direction(angle)
        length = np.linalg.norm(S @ v)
        turn = np.degrees(np.arccos(np.minimum(v @ S @ v / length, 1)))
        line.set_data(segments(-0.8 * reach * v, 0.8 * reach * v))
        same_line.set_data(segments(-0.8 * longest * v, 0.8 * longest * v))
        pointer.set_data(arrows([0, 0], 0.35 * reach * v, 0.07 * reach))
        product.set_data(arrows([0, 0], S @ v, 0.07 * longest))
        spread.set_text(f"variance of the shadows  {(X @ v).var(ddof=1):.0f}")
        numbers.set_text(f"turned by {turn:.0f}°,  length {length:.0f}")
        return [line, same_line, pointer, product, spread, numbers]

    return LiveFigure(
        figure,
        update,
        "A direction v turns through a cloud of points. Beside it, the arrow Sv mostly points "
        "somewhere else. It stays on v's line only along the cloud and straight across it.",
        Drag(cloud, lambda _, to, __: {"angle": degrees_of(to) % 180}),
        angle=Slider("Direction of v", np.arange(0, 180.1, 0.5), 90, "{:g}°"),
        end={"angle": widest_angle(X)},
    )
