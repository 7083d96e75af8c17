"""A live figure for choosing the number of components in a regression."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from pcalib.plots.style import BLUE, GREY, ORANGE
from pcalib.regression import pcr
from pcalib.widgets.engine.controls import Choice, Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import Array, dots, readout, segments, stroke

ROWS_DRAWN = 500


@styled
def error_against_k(
    pool: pd.DataFrame, held_out: pd.DataFrame, response: str, sizes: Sequence[int], start: int
) -> LiveFigure:
    """Regress on k components of the first few rows of `pool`, and judge on `held_out`."""
    p = pool.shape[1] - 1
    truth = held_out[response].to_numpy()
    guesses = {n: _predictions(pool.iloc[:n], held_out, response) for n in sizes}
    known = {n: pool[response].to_numpy()[:n] for n in sizes}
    errors = {n: (_rmse(guesses[n][0], known[n]), _rmse(guesses[n][1], truth)) for n in sizes}

    figure, (cloud, curves) = canvas(1, 2, size=(8, 4.2))
    room = 0.25 * np.ptp(truth)
    limits = (truth.min() - room, truth.max() + room)
    cloud.set(xlim=limits, ylim=limits, aspect="equal")
    cloud.set(xlabel=f"predicted {response}", ylabel=f"true {response}")
    cloud.plot(limits, limits, color=GREY, lw=1)
    new, old = dots(cloud, ORANGE, 3.5, 0.75), dots(cloud, BLUE, 5.5, 0.9, "s")
    new.set_label("held-out rows")
    old.set_label("training rows")
    cloud.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0, handlelength=1)
    top = 1.25 * truth.std()
    curves.set(xlim=(-0.4, p + 0.4), ylim=(0, top), xticks=range(p + 1))
    curves.set(xlabel="components, k", ylabel=f"error (RMSE, points of {response})")
    curves.grid(axis="y")
    cursor, numbers = stroke(curves, GREY, 1), readout(curves, 0.03, 0.16)
    lines = [stroke(curves, BLUE, dash="--"), stroke(curves, ORANGE)]
    marks = [dots(curves, BLUE, 8, marker="s"), dots(curves, ORANGE, 9)]

    def update(k: int, n: int) -> list[Artist]:
        # Many training rows are drawn smaller, or they would bury the held-out ones.
        old.set(data=(guesses[n][0][:, k], known[n]), markersize=5.5 if n <= 100 else 2.5)
        new.set_data(guesses[n][1][:ROWS_DRAWN, k], truth[:ROWS_DRAWN])
        for line, mark, error in zip(lines, marks, errors[n], strict=True):
            line.set_data(range(k + 1), error[: k + 1])
            mark.set_data([k], [error[k]])
        training, tested = (error[k] for error in errors[n])
        cursor.set_data(segments([k, training], [k, tested]))
        best = errors[n][1][: k + 1].argmin()
        numbers.set_text(
            f"held out {tested:.0f}, training {training:.0f}\n"
            f"least held out so far: {errors[n][1][best]:.0f}, at k = {best}"
        )
        return [new, old, cursor, *lines, *marks, numbers]

    return LiveFigure(
        figure,
        update,
        "Predictions against true values, and their error against the number of components. On "
        "the training rows the error only falls. On held-out rows it falls and then rises again, "
        "unless the training rows are many.",
        k=Slider("Components, k", range(p + 1), 1),
        n=Choice("Training rows", sizes, start),
        end={"k": p},  # only the whole curve shows which error is the least
    )


def _predictions(train: pd.DataFrame, new: pd.DataFrame, response: str) -> list[Array]:
    """For the training rows and the new ones, a column of predictions for each k from 0."""
    model = pcr(train, response, scale=True, k=train.shape[1] - 1)
    # A component's slope is the same whichever others are used, so one fit serves every k.
    slopes = (model.coefficients * model.pca.scale) @ model.pca.loadings
    parts = [(model.pca.transform(rows) * slopes).to_numpy() for rows in (train, new)]
    return [train[response].mean() + np.pad(part, [(0, 0), (1, 0)]).cumsum(1) for part in parts]


def _rmse(predictions: Array, truth: Array) -> Array:
    return np.sqrt(((predictions - truth[:, None]) ** 2).mean(axis=0))
