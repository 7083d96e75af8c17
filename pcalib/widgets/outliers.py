"""A live figure for steering a component with one row."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from pcalib._numerics.decomposition import decompose
from pcalib.outliers import rows_to_keep
from pcalib.plots.style import BLUE, GREY, INK, RED
from pcalib.widgets.engine.controls import Handles
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    Array,
    degrees_of,
    direction,
    dots,
    frame_points,
    readout,
    segments,
    stroke,
)


@styled
def drag_an_outlier(table: pd.DataFrame, labels: Sequence[str], reach: float) -> LiveFigure:
    """Drag an extra row, up to `reach` from the mean, with a plain and a robust PC1."""
    others = table.to_numpy(dtype=float)
    middle = others.mean(axis=0)

    def first_line(rows: Array) -> tuple[Array, Array]:
        (center, _, _), _, V = decompose(rows, 1, scale=False)
        return V[:, 0], segments(center - 4 * reach * V[:, 0], center + 4 * reach * V[:, 0])

    original, unmoved = first_line(others)
    figure, panels = canvas(1, 2, size=(8, 4.2))
    for axes, title in zip(panels, ["Plain fit", "Robust fit"], strict=True):
        frame_points(axes, middle + np.array([[-reach], [reach]]), labels, 0)
        axes.plot(*unmoved, color=GREY, ls="--", lw=1)
        axes.plot(*others.T, "o", color=GREY, ms=4.5)
        axes.set_title(title)
    lines = [stroke(axes, BLUE) for axes in panels]
    notes = [readout(axes, 1, 1.065, "right") for axes in panels]
    strays = [dots(axes, INK, 6) for axes in panels]
    aside = dots(panels[1], RED, 9, marker="X")
    aside.set_label("set aside")
    panels[1].legend(loc="lower right", handletextpad=0, frameon=True, edgecolor=GREY)

    def update(stray: Array) -> list[Artist]:
        rows = np.vstack([others, stray])
        kept = rows_to_keep(rows, 1, scale=False)
        for fitted, line, note, mark in zip((rows, rows[kept]), lines, notes, strays, strict=True):
            v, ends = first_line(fitted)
            turn = (degrees_of(v) - degrees_of(original) + 90) % 180 - 90
            line.set_data(ends)
            note.set_text(f"PC1 has turned {abs(turn):.0f}°")
            mark.set_data(stray.T)
        aside.set_data(rows[~kept].T)
        return [*lines, *strays, aside, *notes]

    return LiveFigure(
        figure,
        update,
        "One point can be dragged away from a small cloud. The plain first component swings round "
        "to follow it. The robust one sets the point aside and stays with the cloud.",
        stray=Handles(panels[0], middle + 0.2 * reach * original, ["The extra row"]),
        end={"stray": middle + 0.9 * reach * direction(degrees_of(original) + 90)},
    )
