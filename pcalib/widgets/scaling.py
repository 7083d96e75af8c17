"""Live figures for what units and the origin do to a PCA."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from pcalib.pca import fit
from pcalib.plots.style import BLUE, GREY, INK, ORANGE
from pcalib.widgets.engine.controls import Handles, Slider, Switch
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    Array,
    bars,
    class_dots,
    cross_hairs,
    dots,
    frame_points,
    readout,
    segments,
    stroke,
)

UNIT_SIZES = (1, 2, 5, 10, 20, 30, 40, 50, 60, 80, 100, 200, 500, 1000)


@styled
def change_a_unit(
    table: pd.DataFrame, names: Sequence[str], column: str, unit: str, classes: pd.Series
) -> LiveFigure:
    """Measure one column in larger and larger units, and watch PC1's loadings and the scores."""
    # Components point the same way in every frame, so that the picture does not flip.
    bearings = fit(table, scale=True).scores.to_numpy()[:, :2]

    def analyse(size: int, scale: bool) -> tuple[Array, Array, Array]:
        pca = fit(table.assign(**{column: table[column] / size}), scale=scale)
        Z = pca.scores.to_numpy()[:, :2] / np.sqrt(pca.variances.sum())
        signs = np.sign((Z * bearings).sum(axis=0))
        return pca.loadings["PC1"].to_numpy() * signs[0], Z * signs, pca.proportions.to_numpy()

    fits = {(size, scale): analyse(size, scale) for size in UNIT_SIZES for scale in (False, True)}
    figure, (chart, plane) = canvas(1, 2, size=(8, 3.3), width_ratios=[2, 3])
    chart.set(xlim=(-0.6, 1.05), ylim=(len(names) - 0.4, -0.6), xlabel="loading on PC1")
    chart.set_yticks(range(len(names)), names)
    chart.axvline(0, color=GREY, lw=0.6)
    labels = ("PC1 score ÷ √(total variance)", "PC2 score ÷ √(total variance)")
    frame_points(plane, np.array([[-2.3, -1.5], [2.9, 1.9]]), labels, 0)
    loadings, groups = stroke(chart, GREY, 22), class_dots(plane, classes)
    plane.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=len(groups), borderaxespad=0)
    shares = readout(plane)

    def update(size: int, scale: bool) -> list[Artist]:
        v, Z, proportions = fits[size, scale]
        loadings.set_data(bars(np.arange(len(v)), v)[::-1])
        for rows, marks in groups:
            marks.set_data(Z[rows].T)
        shares.set_text(f"PC1 {proportions[0]:.2%}     PC2 {proportions[1]:.2%}")
        return [loadings, *(marks for _, marks in groups), shares]

    def lead(size: int) -> float:
        """How far the column's loading is from a tie with the largest of the others."""
        v = np.abs(fits[size, False][0])
        return abs(v[place] - np.delete(v, place).max())

    place = list(table.columns).index(column)
    name = names[place]
    return LiveFigure(
        figure,
        update,
        f"PC1's loadings beside a plot of the scores. In small units, {name} has all of PC1 and "
        "the scores lie along one line. In large units it has almost none. Once the columns are "
        "standardised, the unit changes nothing.",
        size=Slider(f"Unit of {name}", UNIT_SIZES, 1, f"{{:,}} {unit}"),
        scale=Switch("Standardise"),
        end={"size": min(UNIT_SIZES, key=lead)},
    )


@styled
def move_the_origin(table: pd.DataFrame, labels: tuple[str, str]) -> LiveFigure:
    """Drag the point from which two uncentred columns are measured, and watch PC1 follow it."""
    points = table.to_numpy(dtype=float)
    mean, reach = points.mean(axis=0), 2 * np.abs(points).max()
    figure, (axes,) = canvas(size=(7.4, 4.4))
    frame_points(axes, np.array([[0, 0], [points[:, 0].max(), 1.8 * mean[1]]]), labels, 0.07)
    axes.plot(*points.T, "o", color=GREY, ms=3.5, alpha=0.6)
    centred = fit(points, scale=False)
    along, across = centred.loadings.to_numpy().T
    axes.plot(
        *segments(mean - reach * along, mean + reach * along),
        color=BLUE,
        ls="--",
        label=f"centred PC1 ({centred.proportions['PC1']:.1%})",
    )
    line, rulers, origin = stroke(axes, ORANGE), stroke(axes, GREY, 0.6), dots(axes, INK, 6)
    line.set_label("uncentred PC1")
    axes.plot(*mean, "X", color=INK, ms=9, label="the mean")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0)
    share = readout(axes, 0.09)

    def update(zero: Array) -> list[Artist]:
        pca = fit(points - zero, scale=False, center=False)
        v = pca.loadings.to_numpy()[:, 0]
        line.set_data(segments(zero - reach * v, zero + reach * v))
        rulers.set_data(cross_hairs(axes, zero[0]))
        origin.set_data(zero.T)
        share.set_text(f"uncentred PC1 “explains” {pca.proportions.iloc[0]:.1%}")
        return [rulers, line, origin, share]

    return LiveFigure(
        figure,
        update,
        "A cloud of points far from the origin. The uncentred first component runs from the origin "
        "to the cloud, whatever the cloud's shape. With the origin at the mean, it runs along it.",
        zero=Handles(axes, (0, 0), ["The origin"]),
        # Far enough to one side for the uncentred line to claim over 80%.
        end={"zero": mean - 2.2 * np.sqrt(centred.variances.sum()) * across},
    )
