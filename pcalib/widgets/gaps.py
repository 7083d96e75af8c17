"""A live figure for hiding cells of a complete table, and dealing with the gaps."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from pcalib.filling import fill_missing
from pcalib.plots.style import BLUE, GREY, ORANGE
from pcalib.widgets.engine.controls import Choice, Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import dots, readout, stroke

PERCENTS = range(0, 55, 5)
METHODS = ("drop the rows", "fill with means", "fill from components")


@styled
def hide_and_fill(
    table: pd.DataFrame, labels: Mapping[str, str], k: int, seed: int = 0
) -> LiveFigure:
    """Hide cells at random, then drop or fill them. `labels` names the two columns to plot."""
    lots = np.random.default_rng(seed).random(table.shape)
    shown = table.columns.get_indexer(list(labels))
    truth = table.to_numpy(dtype=float)[:, shown]
    results = {}
    for percent in PERCENTS:
        gappy = table.mask(lots < percent / 100)
        filled = (fill_missing(gappy, components, scale=True) for components in (0, k))
        for method, mended in zip(METHODS, (gappy.dropna(), *filled), strict=True):
            guessed = gappy.loc[mended.index, list(labels)].isna().any(axis=1).to_numpy()
            results[percent, method] = mended.to_numpy(dtype=float)[:, shown], guessed

    figure, (axes, trend) = canvas(1, 2, size=(8, 3.9), width_ratios=[3, 2])
    across, up = labels.values()
    axes.plot(*truth.T, "o", color=GREY, ms=3, alpha=0.55, label="the truth")
    axes.set(xlabel=across, ylabel=up, xlim=axes.get_xlim(), ylim=axes.get_ylim())
    measured, guesses = dots(axes, BLUE, 4.5, 0.8), dots(axes, ORANGE, 5.5, 0.9, "^")
    measured.set_label("measured")
    guesses.set_label("filled in")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, handletextpad=0, borderaxespad=0)

    r = {key: np.corrcoef(points.T)[0, 1] for key, (points, _) in results.items()}
    trend.set(xlim=(-2, PERCENTS[-1] + 2), ylim=(0, 1), xlabel="cells hidden (%)")
    trend.set_ylabel("correlation of the two columns")
    true = np.corrcoef(truth.T)[0, 1]
    trend.axhline(true, color=GREY, ls="--", lw=1, label=f"true: {true:.2f}")
    trend.legend(loc="lower left")
    curve, mark, note = stroke(trend, BLUE), dots(trend, BLUE, 8), readout(axes)
    # The last method is shown beside the one that it improves on.
    by_means = [r[percent, METHODS[1]] for percent in PERCENTS]
    rival = stroke(trend, GREY)
    rival.set_data(PERCENTS, by_means)
    rival_name = trend.text(PERCENTS[-1], by_means[-1] - 0.03, "with means", ha="right", va="top")

    def update(hidden: int, method: str) -> list[Artist]:
        points, guessed = results[hidden, method]
        measured.set_data(points[~guessed].T)
        guesses.set_data(points[guessed].T)
        curve.set_data(PERCENTS, [r[percent, method] for percent in PERCENTS])
        mark.set_data([hidden], [r[hidden, method]])
        note.set_text(f"{len(points)} rows, correlation {r[hidden, method]:.2f}")
        rival.set_visible(method == METHODS[-1])
        rival_name.set_visible(method == METHODS[-1])
        return [measured, guesses, rival, rival_name, curve, mark, note]

    return LiveFigure(
        figure,
        update,
        "Two columns of a table in which some cells are hidden. Dropping rows thins the cloud, "
        "filling with means draws a cross through it, and filling from components follows it.",
        hidden=Slider("Cells hidden", PERCENTS, 10, "{}%"),
        method=Choice("What to do", METHODS),
        end={"hidden": 30, "method": METHODS[-1]},
    )
