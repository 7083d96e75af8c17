"""A live figure for placing a new row among the rows of a fit."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.ticker import MaxNLocator

from pcalib.pca import PCA
from pcalib.plots.canvas import with_share
from pcalib.plots.style import GREY, INK, RED
from pcalib.widgets.engine.controls import Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    Array,
    bars,
    class_dots,
    dots,
    frame_points,
    readout,
    segments,
    stroke,
)

STOPS = 60


@styled
def place_a_row(
    pca: PCA, classes: pd.Series, names: Mapping[str, str], start: pd.Series
) -> LiveFigure:
    """Set a new row's values, and see its scores, its nearest centroid and what two scores miss.

    `names` gives a label for each variable's slider.
    """
    V, Z = pca.loadings.to_numpy()[:, :2], pca.scores.iloc[:, :2]
    center, scale = pca.center.to_numpy(), pca.scale.to_numpy()
    centroids = Z.groupby(classes).mean()
    sliders = {
        f"x{j}": Slider(names[name], _round_stops(values), start[name])
        for j, (name, values) in enumerate(pca.table.items())
    }
    ends = np.array([slider.stops[[0, -1]] for slider in sliders.values()])
    corners = (np.stack(np.meshgrid(*ends), axis=-1).reshape(-1, len(ends)) - center) / scale

    def missed(X: Array) -> Array:
        return np.linalg.norm(X - X @ V @ V.T, axis=-1)

    figure, (axes, gauge) = canvas(1, 2, size=(8, 4.3), width_ratios=[4, 1])
    frame_points(axes, corners @ V, [with_share(pca, name) for name in Z], 0.04)
    for rows, marks in class_dots(axes, classes, alpha=0.7):
        marks.set_data(Z[rows].to_numpy().T)
    axes.plot(*centroids.to_numpy().T, "X", color=INK, ms=9, label="centroid")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, handletextpad=0, borderaxespad=0)
    tether, star, verdict = stroke(axes, INK, 1), dots(axes, RED, 19, marker="*"), readout(axes)

    worst = missed(pca.standardised.to_numpy()).max()
    gauge.set(xlim=(-1, 1), ylim=(0, 1.05 * missed(corners).max()), xticks=[])
    gauge.set_ylabel("reconstruction error (standard deviations)")
    gauge.axhline(worst, color=GREY, ls="--", lw=1)
    gauge.text(
        1, 1.02 * worst, "worst\nfitted\nrow", ha="right", va="bottom", size=8, linespacing=1
    )
    bar, number = stroke(gauge, RED, 24), readout(gauge, 0.3, -0.02, "center")

    def update(**values: float) -> list[Artist]:
        x = (np.array([values[name] for name in sliders]) - center) / scale
        z = x @ V
        nearest = np.linalg.norm(centroids.to_numpy() - z, axis=1).argmin()
        tether.set_data(segments(z, centroids.to_numpy()[nearest]))
        star.set_data(z[:, None])
        verdict.set_text(f"nearest centroid: {centroids.index[nearest]}")
        bar.set_data(bars(-0.4, missed(x)))
        number.set_text(f"{missed(x):.2f}")
        return [tether, star, verdict, bar, number]

    # A typical member of the class that lies farthest from where the row starts.
    z = (start[pca.table.columns].to_numpy(dtype=float) - center) / scale @ V
    farthest = ((centroids - z) ** 2).sum(axis=1).idxmax()
    typical = pca.table.groupby(classes).mean().loc[farthest]
    return LiveFigure(
        figure,
        update,
        "A star marks a new row among the scores of the fitted rows, which stay still. A line "
        "joins it to the nearest centroid, and a bar shows how much of the row its scores miss.",
        end=dict(zip(sliders, typical, strict=True)),
        **sliders,
    )


def _round_stops(values: pd.Series) -> Array:
    """Round numbers that span the values."""
    return np.array(MaxNLocator(STOPS, steps=[1, 2, 5, 10]).tick_values(values.min(), values.max()))
