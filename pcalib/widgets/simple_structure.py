"""A live figure for doing varimax by hand."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from pcalib.interpretation import varimax_criterion
from pcalib.pca import PCA
from pcalib.plots.canvas import as_label, name_rows_downwards, with_share
from pcalib.plots.style import BLUE, GREEN, GREY, RED
from pcalib.widgets.engine.controls import Drag, Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    arrows,
    bars,
    degrees_of,
    frame_points,
    keep_apart,
    readout,
    rotation,
    segments,
    stroke,
)

ANGLES = range(-45, 46)


@styled
def turn_to_simplicity(pca: PCA) -> LiveFigure:
    """Turn a pair of axes within the plane of PC1 and PC2, and watch the correlations with them."""
    correlations = pca.correlations.to_numpy()[:, :2]
    figure, (axes, chart) = canvas(1, 2, size=(8, 3.9), width_ratios=[3, 1])
    name_rows_downwards(chart, pca.correlations.index)
    chart.set(xlim=(-1.15, 1.15), xticks=[-1, 0, 1], xlabel="correlation with\neach turned axis")
    chart.set_title(" ")  # keeps room for the readout
    _circle_named_outside(axes, pca)
    lines = [stroke(axes, colour, 2) for colour in (BLUE, GREEN)]
    lengths = [stroke(chart, colour, 8) for colour in (BLUE, GREEN)]
    mark = readout(chart, 0.5, 1.08, "center")
    places = np.arange(len(correlations))

    def update(angle: float) -> list[Artist]:
        T = rotation(angle).T
        turned = correlations @ T
        for j, offset in enumerate((-0.18, 0.18)):
            lines[j].set_data(segments(-T[:, j], T[:, j]))
            lengths[j].set_data(bars(places + offset, turned[:, j])[::-1])
        mark.set_text(f"simplicity {varimax_criterion(turned):.4f}")
        return [*lines, *lengths, mark]

    return LiveFigure(
        figure,
        update,
        "Two perpendicular axes turn among the arrows of a correlation circle. Bars show each "
        "variable's correlation with both. At the simplest angle, most variables have one long "
        "bar and one short one.",
        Drag(axes, lambda _, to, __: {"angle": (degrees_of(to) + 45) % 90 - 45}),
        angle=Slider("Turn the axes", ANGLES, 0, "{}°"),
        end={"angle": max(ANGLES, key=lambda a: varimax_criterion(correlations @ rotation(a).T))},
    )


def _circle_named_outside(axes: Axes, pca: PCA) -> None:
    """A correlation circle with its names beyond the rim, where no turning axis can cross them."""
    tips = pca.correlations.to_numpy()[:, :2]
    labels = [f"Correlation with {with_share(pca, name)}" for name in ("PC1", "PC2")]
    frame_points(axes, np.array([[-1.75, -1.25], [1.95, 1.25]]), labels, 0)
    axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    axes.apply_aspect()
    round_the_rim = np.linspace(0, 2 * np.pi, 181)
    axes.plot(np.cos(round_the_rim), np.sin(round_the_rim), color=GREY, lw=1)
    axes.plot(*arrows([0, 0], tips, 0.06), color=RED, lw=1.2)
    places = 1.13 * tips / np.linalg.norm(tips, axis=1, keepdims=True)
    names = [
        axes.text(x, y, as_label(name), ha="left" if x > 0 else "right", va="center")
        for name, (x, y) in zip(pca.correlations.index, places, strict=True)
    ]
    for name in names:
        name.set(color=RED, size=9)
    keep_apart(axes, names)
    ends = 0.97 * np.array([name.get_position() for name in names])
    axes.plot(*segments(tips, ends), color=RED, lw=0.7, ls=":")
