"""Live figures for covariance and the dot product."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.collections import PolyCollection

from pcalib.plots.style import BLUE, GREY, INK, ORANGE
from pcalib.widgets.engine.controls import Drag, Handles, Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    Array,
    arrows,
    cross_hairs,
    degrees_of,
    direction,
    dots,
    frame_points,
    readout,
    segments,
    signed,
    stroke,
)


@styled
def covariance_as_areas(table: pd.DataFrame, labels: tuple[str, str]) -> LiveFigure:
    """A few rows of two columns to drag, each with the rectangle that it adds to the covariance."""
    figure, (axes, side) = canvas(1, 2, size=(7, 4.4), width_ratios=[2, 1])
    start = table.to_numpy(dtype=float)
    frame_points(axes, start, labels, margin=0.4)
    side.set_axis_off()
    agreeing = PolyCollection([], fc=BLUE, alpha=0.25, label="adds its area")
    opposing = PolyCollection([], fc=ORANGE, alpha=0.35, label="subtracts its area")
    axes.add_collection(agreeing, autolim=False)
    axes.add_collection(opposing, autolim=False)
    means, marks = stroke(axes, GREY, 1, dash="--"), dots(axes, INK, 6)
    means.set_label("the two means")
    side.legend(handles=[agreeing, opposing, means], loc="lower left")
    numbers = readout(side, 0.06, 0.9)

    def update(points: Array) -> list[Artist]:
        mean = points.mean(axis=0)
        areas = (points - mean).prod(axis=1)
        boxes = np.array([[mean, (x, mean[1]), (x, y), (mean[0], y)] for x, y in points])
        agreeing.set_verts(list(boxes[areas >= 0]))
        opposing.set_verts(list(boxes[areas < 0]))
        means.set_data(cross_hairs(axes, mean))
        marks.set_data(points.T)
        numbers.set_text(
            f"blue area  {areas[areas > 0].sum():.1f}\n"
            f"orange area  {abs(areas[areas < 0].sum()):.1f}\n"
            f"covariance  {signed(areas.sum() / (len(points) - 1), 1)}"
        )
        return [agreeing, opposing, means, marks, numbers]

    return LiveFigure(
        figure,
        update,
        "A few points, each joined to the point of means by a rectangle. Rectangles to the upper "
        "right and lower left add to the covariance, and the others subtract from it.",
        points=Handles(axes, start, [f"Point {number + 1}" for number in range(len(start))]),
        end={"points": _one_point_astray(start)},
    )


def _one_point_astray(points: Array) -> Array:
    """Move to a far corner whichever point then makes the covariance least."""
    room = 0.3 * np.ptp(points, axis=0)
    (left, bottom), (right, top) = points.min(axis=0) - room, points.max(axis=0) + room
    clouds = [
        np.where(moved[:, None], corner, points)
        for moved in np.eye(len(points), dtype=bool)
        for corner in ([left, top], [right, bottom])
    ]
    return min(clouds, key=lambda cloud: np.cov(cloud.T)[0, 1])


@styled
def shadow(x: tuple[float, float] = (3, 2)) -> LiveFigure:
    """The dot product of a point x with a unit vector v, as the shadow of x on v's line."""
    figure, (axes, side) = canvas(1, 2, width_ratios=[3, 2])
    frame_points(axes, np.array([[-5, -4], [5, 4]]), ("first coordinate", "second coordinate"), 0)
    axes.plot(*cross_hairs(axes, np.zeros(2)), color=GREY, lw=0.6)
    side.set_axis_off()
    line, light = stroke(axes, GREY, 1), stroke(axes, GREY, 1.2, dash=":")
    shade, unit, to_x = stroke(axes, BLUE, 8, 0.6), stroke(axes, INK), stroke(axes, ORANGE)
    name_v, name_x = (axes.text(0, 0, name, ha="center", va="center", size=13) for name in "vx")
    numbers = readout(side, 0, 0.8)

    def update(angle: float, point: Array) -> list[Artist]:
        v, tip = direction(angle), point[0]
        length = tip @ v
        line.set_data(segments(-7 * v, 7 * v))
        light.set_data(segments(tip, length * v))
        shade.set_data(segments([0, 0], length * v))
        unit.set_data(arrows([0, 0], v, 0.25))
        to_x.set_data(arrows([0, 0], tip, 0.3))
        name_v.set_position(tuple(0.7 * v + 0.45 * direction(angle - 90)))
        name_x.set_position(tuple(0.8 * tip + 0.45 * direction(degrees_of(tip) + 90)))
        x1, x2, v1, v2 = (signed(value, 2) for value in (*tip, *v))
        numbers.set_text(
            f"x = ({x1}, {x2})\nv = ({v1}, {v2})\n\n"
            f"x · v = {x1} × {v1} + {x2} × {v2}\n\nthe shadow:  {signed(length, 2)}"
        )
        return [line, light, shade, to_x, unit, name_v, name_x, numbers]

    return LiveFigure(
        figure,
        update,
        "An arrow x casts a shadow on the line through a unit vector v. The signed length of the "
        "shadow is the dot product of x and v.",
        Drag(axes, lambda _, to, __: {"angle": degrees_of(to) % 360}),
        angle=Slider("Direction of v", range(361), 0, "{}°"),
        point=Handles(axes, x, ["The point x"]),
        end={"angle": degrees_of(np.array(x)) % 360},
    )
