"""A live figure for doing varimax by hand."""

import numpy as np
from matplotlib.artist import Artist

from pcalib.interpretation import varimax_criterion
from pcalib.pca import PCA
from pcalib.plots.canvas import name_rows_downwards
from pcalib.plots.planes import correlation_circle
from pcalib.plots.style import BLUE, GREEN
from pcalib.widgets.engine.controls import Drag, Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import bars, degrees_of, readout, rotation, segments, stroke

ANGLES = range(-45, 46)


@styled
def turn_to_simplicity(pca: PCA) -> LiveFigure:
    """Turn a pair of axes within the plane of PC1 and PC2, and watch the correlations with them."""
    correlations = pca.correlations.to_numpy()[:, :2]
    figure, (axes, chart) = canvas(1, 2, size=(8, 3.9), width_ratios=[2, 1])
    name_rows_downwards(chart, pca.correlations.index)
    chart.set(xlim=(-1.15, 1.15), xticks=[-1, 0, 1], xlabel="correlation with\neach turned axis")
    chart.set_title(" ")  # keeps room for the readout
    correlation_circle(pca, ax=axes)
    axes.set_autoscale_on(False)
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
