"""Live figures for projecting points on a line or a plane."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from pcalib.pca import fit
from pcalib.plots.style import BLUE, GREY, INK, ORANGE, RED
from pcalib.widgets.engine.controls import Choice, Drag, Handles, Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    Array,
    arrows,
    bars,
    class_dots,
    cross_hairs,
    degrees_of,
    direction,
    dots,
    frame_origin,
    frame_points,
    keep_apart,
    readout,
    rotation,
    segments,
    signed,
    stroke,
    widest_angle,
)


@styled
def turn_a_line(
    table: pd.DataFrame, names: Sequence[str], unit: str, residuals: bool = False
) -> LiveFigure:
    """Turn a line through two centred columns, and watch the spread of the shadows on it.

    With `residuals`, the distances from the points to the line are shown as well.
    """
    X = table.to_numpy(dtype=float)
    total = X.var(axis=0, ddof=1).sum()
    reach = np.linalg.norm(X, axis=1).max()
    figure, (axes, gauge) = canvas(1, 2, size=(8, 4.4), width_ratios=[5, 4])
    labels = [f"{name}, centred ({unit})" for name in names]
    frame_origin(axes, reach, labels, 0.02)
    axes.plot(*X.T, "o", color=GREY, ms=4, alpha=0.8)
    drops = stroke(axes, ORANGE if residuals else GREY, 0.9, 0.8 if residuals else 0.3)
    line, shadows = stroke(axes, BLUE, 1), dots(axes, BLUE, 4.5)
    weights = readout(axes, 0, 1.07)

    parts = ["variance of\nthe shadows", "squared\ndistance", "the two\ntogether"]
    show_parts = _two_parts(gauge, parts if residuals else parts[:1], total, unit)

    def update(angle: float) -> list[Artist]:
        v = direction(angle)
        scores = X @ v
        feet = np.outer(scores, v)
        spread = scores.var(ddof=1)
        distance = ((X - feet) ** 2).sum() / (len(X) - 1)
        line.set_data(segments(-2 * reach * v, 2 * reach * v))
        drops.set_data(segments(X, feet))
        shadows.set_data(feet.T)
        weights.set_text(f"v = ({signed(v[0], 2)}, {signed(v[1], 2)})")
        return [drops, line, shadows, weights, *show_parts(spread, distance)]

    return LiveFigure(
        figure,
        update,
        "A line turns through a cloud of points, and each point casts a shadow on it. "
        + (
            "Bars show the variance of the shadows and the squared distance to the line: as one "
            "grows the other shrinks, and their sum stays the same."
            if residuals
            else "A bar shows the variance of the shadows, which is largest along the cloud."
        ),
        Drag(axes, lambda _, to, __: {"angle": degrees_of(to) % 180}),
        angle=Slider("Angle of the line", range(181), 150 if residuals else 100, "{}°"),
        end={"angle": widest_angle(X)},
    )


@styled
def turn_the_axes(table: pd.DataFrame, unit: str) -> LiveFigure:
    """Two centred columns, measured along a pair of perpendicular directions that can be turned."""
    X = table.to_numpy(dtype=float)
    reach = np.linalg.norm(X, axis=1).max()
    figure, (axes, gauge) = canvas(1, 2, size=(8, 4.4), width_ratios=[5, 4])
    labels = (f"score on the first direction ({unit})", f"score on the second direction ({unit})")
    frame_origin(axes, reach, labels, 0.02)
    axes.plot(*cross_hairs(axes, np.zeros(2)), color=GREY, lw=0.6)
    cloud, correlation = dots(axes, INK, 4, 0.6), readout(axes, 0, 1.07)
    total = X.var(axis=0, ddof=1).sum()
    names = ["first\nvariance", "second\nvariance", "the two\ntogether"]
    show_parts = _two_parts(gauge, names, total, unit)

    def update(angle: float) -> list[Artist]:
        Z = X @ rotation(angle).T
        cloud.set_data(Z.T)
        correlation.set_text(f"correlation  {signed(np.corrcoef(Z.T)[0, 1], 2)}")
        return [cloud, correlation, *show_parts(*Z.var(axis=0, ddof=1))]

    return LiveFigure(
        figure,
        update,
        "A cloud of points turns without changing shape. When it lies level, its two coordinates "
        "are uncorrelated and the first has its largest variance. The two variances keep one sum.",
        angle=Slider("Angle of the first direction", range(91), 0, "{}°"),
        end={"angle": widest_angle(X) % 90},
    )


@styled
def pca_and_regression(table: pd.DataFrame, labels: tuple[str, str]) -> LiveFigure:
    """A few rows of two columns to drag, with PC1's line and the regression line."""
    start = table.to_numpy(dtype=float)
    figure, (axes,) = canvas(size=(7, 4.2))
    frame_points(axes, start, labels, margin=0.3)
    component, regression = stroke(axes, BLUE), stroke(axes, RED, dash="--")
    component.set_label("PC1")
    regression.set_label("regression")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)
    drops, marks = stroke(axes, BLUE, 1.2), dots(axes, INK, 6)
    reach = 2 * np.ptp(axes.get_xlim())

    def update(points: Array, distances: str) -> list[Artist]:
        mean = points.mean(axis=0)
        X = points - mean
        v = np.linalg.eigh(X.T @ X).eigenvectors[:, -1]
        slope = np.linalg.lstsq(X[:, :1], X[:, 1])[0].item()
        fitted = np.array([1, slope])
        component.set_data(segments(mean - reach * v, mean + reach * v))
        regression.set_data(segments(mean - reach * fitted, mean + reach * fitted))
        to_component = distances == "PC1"
        feet = np.outer(X @ v, v) if to_component else np.outer(X[:, 0], fitted)
        drops.set(data=segments(points, mean + feet), color=BLUE if to_component else RED)
        marks.set_data(points.T)
        return [drops, component, regression, marks]

    return LiveFigure(
        figure,
        update,
        "Two lines through a few points. The first component is closest when distances are "
        "measured at right angles to it, and the flatter regression line when they are vertical.",
        points=Handles(axes, start, [f"Point {number + 1}" for number in range(len(start))]),
        distances=Choice("Show the distances to", ["PC1", "the regression line"]),
        end={"points": _tall_and_narrow(start)},
    )


@styled
def turn_a_cloud(
    table: pd.DataFrame, names: Sequence[str], classes: pd.Series, unit: str
) -> LiveFigure:
    """Look at three columns from any side, and see how much of their variance the view shows."""
    pca = fit(table, scale=False)
    X = (table - pca.center).to_numpy()
    reach = np.linalg.norm(X, axis=1).max()
    figure, (axes, gauge) = canvas(1, 2, size=(7.4, 4.9), width_ratios=[7, 2])
    labels = (f"across the view ({unit})", f"up the view ({unit})")
    frame_points(axes, reach * np.array([[-1.15, -1], [1.15, 1]]), labels, 0)
    groups = class_dots(axes, classes)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=len(groups), borderaxespad=0)
    tripod = stroke(axes, INK, 1)
    tags = [axes.text(0, 0, name, ha="center", va="center", size=9) for name in names]
    best = 100 * pca.proportions.iloc[:2].sum()
    gauge.set(xlim=(-1, 1), ylim=(0, 108), xticks=[], ylabel="variance in view (%)")
    gauge.axhline(best, color=GREY, ls="--", lw=1)
    gauge.text(0, best + 1, f"best: {best:.1f}", ha="center", va="bottom")
    seen, number = stroke(gauge, BLUE, 34), gauge.text(0, -2, "", ha="center", va="top", size=12)

    def update(turn: float, tilt: float) -> list[Artist]:
        (cos_turn, sin_turn), (cos_tilt, sin_tilt) = direction(turn), direction(tilt)
        across = [cos_turn, sin_turn, 0]
        up = [-sin_turn * sin_tilt, cos_turn * sin_tilt, cos_tilt]
        view = np.column_stack([across, up])
        Z = X @ view
        for rows, marks in groups:
            marks.set_data(Z[rows].T)
        tripod.set_data(arrows([0, 0], 0.62 * reach * view, 0.035 * reach))
        for tag, tip in zip(tags, view, strict=True):
            # An axis that points at the reader has no side on which to write its name.
            clear = 0.62 * tip + direction(degrees_of(tip)) * [0.2, 0.07]
            tag.set(position=reach * clear, visible=np.linalg.norm(tip) > 0.3)
        keep_apart(axes, tags)
        share = 100 * Z.var(axis=0).sum() / X.var(axis=0).sum()
        seen.set_data(bars(0, share))
        number.set_text(f"{share:.1f}%")
        return [*(marks for _, marks in groups), tripod, *tags, seen, number]

    def steer(began: Array, now: Array, values: dict[str, Any]) -> dict[str, float]:
        sideways, upwards = 90 * (now - began) / reach
        return {"turn": (values["turn"] + sideways) % 360, "tilt": values["tilt"] - upwards}

    # The widest view looks down PC3.
    third = pca.loadings["PC3"].to_numpy()
    x, y, z = np.copysign(1, third[2]) * third
    return LiveFigure(
        figure,
        update,
        "A three-dimensional cloud of points, seen from a side that can be changed. A bar shows "
        "the share of the variance in view. In the widest view the groups come apart.",
        Drag(axes, steer),
        turn=Slider("Turn", range(361), 105, "{}°"),
        tilt=Slider("Tilt", range(-90, 91), 10, "{}°"),
        end={"turn": degrees_of(np.array([-y, x])) % 360, "tilt": np.degrees(np.arcsin(z))},
    )


def _tall_and_narrow(points: Array) -> Array:
    """The points squeezed sideways, with only a trace of their correlation left."""
    x, y = (points - points.mean(axis=0)).T
    unrelated = x - y * (x @ y) / (y @ y)
    across = 0.4 * y.std() * unrelated / (unrelated.std() or 1) + 0.04 * y
    return points.mean(axis=0) + np.column_stack([across, y])


def _two_parts(
    gauge: Axes, names: Sequence[str], total: float, unit: str
) -> Callable[[float, float], list[Artist]]:
    """Bars for two parts of a total and for their sum, as far as there are names for them."""
    gauge.set(xlim=(-0.6, len(names) - 0.4), ylim=(0, 1.1 * total), ylabel=f"variance ({unit}²)")
    gauge.set_xticks(range(len(names)), names)
    blue, orange = stroke(gauge, BLUE, 34), stroke(gauge, ORANGE, 34)
    tops = [gauge.text(0, 0, "", ha="center", va="bottom") for _ in names]

    def show(first: float, second: float) -> list[Artist]:
        heights = (first, second, first + second)
        blue.set_data(bars([0, 2], first))
        orange.set_data(bars([1, 2], heights[1:], [0, first]))
        for place, top in enumerate(tops):
            top.set(position=(place, heights[place] + 0.01 * total), text=f"{heights[place]:.1f}")
        return [blue, orange, *tops]

    return show
