"""Live figures for tables whose rows come in groups or batches."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from pcalib._numerics.inputs import Array
from pcalib.pca import fit
from pcalib.plots.style import BLUE, GREY, INK, ORANGE
from pcalib.widgets.engine.controls import Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    bars,
    class_dots,
    direction,
    dots,
    frame_points,
    readout,
    segments,
    signed,
    stroke,
    widest_angle,
)


@styled
def pull_apart(pair: pd.DataFrame, groups: pd.Series, labels: Sequence[str]) -> LiveFigure:
    """Slide groups from one common centre out to their real means, keeping their shapes."""
    points = pair.to_numpy()
    between = pair.groupby(groups).transform("mean").to_numpy() - points.mean(axis=0)
    figure, (axes, chart) = canvas(1, 2, size=(8.2, 3.1), width_ratios=[2.3, 1])
    frame_points(axes, np.vstack([points, points - between]), labels, 0.04)
    bottom, top = axes.get_ylim()
    axes.set_ylim(bottom - 2, top + 1)  # keeps room for the readout
    clouds = class_dots(axes, groups, alpha=0.6)
    line = stroke(axes, INK, 2)
    line.set_label("PC1 of all")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, handletextpad=0.4)
    said = readout(axes, 0.02, 0.11)

    inside, apart = np.cov((points - between).T)[0, 1], np.cov(between.T)[0, 1]
    reach = 1.15 * max(abs(inside), abs(apart), abs(inside + apart))
    chart.set(xlim=(-0.6, 2.6), ylim=(-reach, reach), ylabel="covariance")
    chart.set_xticks(range(3), ["within", "between", "total"])
    chart.axhline(0, color=GREY, lw=0.8)
    parts, total = stroke(chart, GREY, 24), stroke(chart, INK, 24)

    def update(share: float) -> list[Artist]:
        now = points - (1 - share) * between
        for rows, marks in clouds:
            marks.set_data(now[rows].T)
        step = np.ptp(points) * direction(widest_angle(now))
        line.set_data(segments(now.mean(axis=0) - step, now.mean(axis=0) + step))
        said.set_text(f"correlation of all: {signed(np.corrcoef(now.T)[0, 1], 2)}")
        parts.set_data(bars([0, 1], [inside, share**2 * apart]))
        total.set_data(bars(2, inside + share**2 * apart))
        return [*(marks for _, marks in clouds), line, said, parts, total]

    return LiveFigure(
        figure,
        update,
        "Three clouds, each sloping upwards, slide apart from a common centre. The covariance "
        "within them stays positive while that between them grows negative, until the first "
        "component of all the points slopes downwards.",
        share=Slider("Distance apart", np.linspace(0, 1, 51), 0, "{:.0%} of the real one"),
        end={"share": 1},
    )


@styled
def confound(genes: pd.DataFrame, drug: Array, day: Array) -> LiveFigure:
    """Treat every second row, and move more and more of the treated rows to the second day.

    `drug` and `day` are what the treatment and the second day add to each column.
    """
    place, treated = np.divmod(np.arange(len(genes)), 2)
    half = len(genes) // 2
    counts = range(half // 2, half + 1)
    late = {c: np.where(treated, place >= half - c, place >= c) for c in counts}
    views: dict[int, list[Array]] = {}
    for count in counts:
        measured = genes.to_numpy() + np.outer(treated, drug) + np.outer(late[count], day)
        means = np.array([measured[late[count] == second].mean(axis=0) for second in (0, 1)])
        planes = [_plane(measured), _plane(measured - means[late[count].astype(int)])]
        views[count] = list(map(_facing, planes, views.get(count - 1, planes)))

    figure, (*panels, key) = canvas(1, 3, size=(8.6, 3.7), width_ratios=[1, 1, 0.5])
    everything = np.vstack([plane for pair in views.values() for plane in pair])
    looks = [(t, second) for t in (0, 1) for second in (0, 1)]
    marks: list[list[Line2D]] = []
    for axes, title in zip(panels, ["As measured", "Each day's means subtracted"], strict=True):
        frame_points(axes, everything, ["PC1", "PC2"])
        axes.set_ylim(top=1.45 * axes.get_ylim()[1])  # keeps room for the readout
        axes.set_title(title)
        marks.append([dots(axes, (BLUE, ORANGE)[t], 6.5, 0.8, "o^"[d]) for t, d in looks])
    names = [f"{('untreated', 'treated')[t]}, day {d + 1}" for t, d in looks]
    key.legend(marks[0], names, loc="center", handletextpad=0.1)
    key.set_axis_off()
    mixed_in, left = (readout(axes) for axes in panels)

    def update(count: int) -> list[Artist]:
        for plane, kinds in zip(views[count], marks, strict=True):
            for (t, second), kind in zip(looks, kinds, strict=True):
                kind.set_data(plane[(treated == t) & (late[count] == second)].T)
        lean = 2 * count / half - 1  # the correlation of treatment with day
        mixed_in.set_text(f"{lean:.0%} of the day's effect\npasses for the drug's")
        left.set_text(f"{1 - lean**2:.0%} of the drug's effect\nis left")
        return [*marks[0], *marks[1], mixed_in, left]

    return LiveFigure(
        figure,
        update,
        "Two score plots of treated and untreated samples, before and after each day's means are "
        "subtracted. When all the treated samples are run on one day, the groups stand far apart "
        "before, and are mixed together after.",
        count=Slider("Treated samples run on day 2", counts, counts[0], f"{{}} of {half}"),
        end={"count": half},
    )


def _plane(values: Array) -> Array:
    return fit(values, scale=False, n_components=2).scores.to_numpy()


def _facing(plane: Array, last: Array) -> Array:
    """Choose the signs that keep the picture from flipping between one stop and the next."""
    return plane * np.where((plane * last).sum(axis=0) < 0, -1, 1)
