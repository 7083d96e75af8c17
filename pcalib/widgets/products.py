"""A live figure that multiplies two small matrices, one entry at a time."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from numpy.typing import ArrayLike

from pcalib.plots.style import BLUE, GREEN, GREY, ORANGE
from pcalib.widgets.engine.controls import Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import Array


@styled
def entry_by_entry(left: ArrayLike, right: ArrayLike) -> LiveFigure:
    """Fill in X @ A, lighting the row of X and the column of A that make each entry."""
    X, A = np.asarray(left), np.asarray(right)
    product = X @ A
    (rows, inner), columns = X.shape, A.shape[1]
    at_right, at_product = inner + 1, inner + columns + 2
    width, height = at_product + columns, max(rows, inner)

    figure, (axes,) = canvas(size=(6.4, 3.6))
    axes.set(xlim=(-0.2, width + 0.2), ylim=(height + 1.3, -0.7), aspect="equal")
    axes.set_axis_off()
    _grid(axes, X, 0, "X")
    _grid(axes, A, at_right, "A")
    entries = _grid(axes, product, at_product, "X @ A")
    _write(axes, at_right - 0.5, 1, "@")
    _write(axes, at_product - 0.5, 1, "=")
    row = _light(axes, inner, 1, BLUE)
    column = _light(axes, 1, inner, ORANGE)
    cell = _light(axes, 1, 1, GREEN)
    which = _write(axes, width / 2, height + 0.45, "", size=11)
    working = _write(axes, width / 2, height + 0.95, "")

    def update(entry: int) -> list[Artist]:
        i, j = divmod(entry - 1, columns)
        row.set_xy((0, i))
        column.set_xy((at_right + j, 0))
        cell.set_xy((at_product + j, i))
        for place, (text, value) in enumerate(zip(entries, product.flat, strict=True)):
            text.set_text(_number(value) if place < entry else "")
        terms = (f"{_factor(x)} × {_factor(a)}" for x, a in zip(X[i], A[:, j], strict=True))
        which.set_text(f"row {i + 1} of X with column {j + 1} of A")
        working.set_text(f"{'  +  '.join(terms)}  =  {_number(product[i, j])}")
        return [row, column, cell, *entries, which, working]

    return LiveFigure(
        figure,
        update,
        "Two small matrices and their product, which is filled in one entry at a time. Each entry "
        "is the dot product of a row of the first matrix with a column of the second.",
        entry=Slider("Entry", range(1, product.size + 1), 1),
        end={"entry": product.size},
    )


def _grid(axes: Axes, matrix: Array, left: int, name: str) -> list[Text]:
    """Draw a matrix under its name and shape, and give its entries, row by row."""
    rows, columns = matrix.shape
    _write(axes, left + columns / 2, -0.35, f"{name}  ({rows} × {columns})", size=11)
    entries = []
    for (i, j), value in np.ndenumerate(matrix):
        axes.add_patch(Rectangle((left + j, i), 1, 1, fill=False, ec=GREY, lw=0.8))
        entries.append(_write(axes, left + j + 0.5, i + 0.5, _number(value)))
    return entries


def _light(axes: Axes, width: int, height: int, colour: str) -> Rectangle:
    patch = Rectangle((0, 0), width, height, fc=(colour, 0.2), ec=colour, lw=2)
    axes.add_patch(patch)
    return patch


def _write(axes: Axes, x: float, y: float, words: str, size: int = 14) -> Text:
    return axes.text(x, y, words, ha="center", va="center", size=size)


def _number(value: float) -> str:
    return f"{value:zg}".replace("-", "−")


def _factor(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)
