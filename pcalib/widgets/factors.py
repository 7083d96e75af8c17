"""Live figures that set factors beside components."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from pcalib._numerics.decomposition import conventional_signs
from pcalib._numerics.inputs import Array
from pcalib.plots.canvas import name_rows_downwards
from pcalib.plots.style import BLUE, GREEN, GREY, INK, PAPER, RED
from pcalib.widgets.engine.controls import Slider, Switch
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    arrows,
    bars,
    degrees_of,
    direction,
    frame_points,
    keep_apart,
    readout,
    segments,
    signed,
    stroke,
)

MOST_NOISE = 8
SIDE_BY_SIDE = (-0.17, 0.17)


@styled
def add_noise_to_one(three: pd.DataFrame) -> LiveFigure:
    """Add to the first of three tests' own variance, and fit one component and one factor."""
    S, places = three.cov().to_numpy(), np.arange(3)
    figure, (split, chart) = canvas(1, 2, size=(8, 3.1), width_ratios=[1, 1.2])
    name_rows_downwards(split, _first_words(three.columns))
    name_rows_downwards(chart, [""] * 3)
    split.set(xlim=(0, 1.05 * (S.max() + MOST_NOISE)), xlabel="variance (points²)")
    split.set_xticks(range(0, MOST_NOISE + 1, 2))
    chart.set(xlim=(0, 1.13), xlabel="the test's correlation with each")
    common, unique = stroke(split, GREEN, 22), stroke(split, GREY, 22)
    lengths = [stroke(chart, colour, 13) for colour in (BLUE, GREEN)]
    keys = [
        (split, [common, unique], ["common", "unique"]),
        (chart, lengths, ["PC1", "the factor"]),
    ]
    for axes, strokes, names in keys:
        key = axes.legend(strokes, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
        for sample in key.get_lines():
            sample.set_linewidth(8)
    figures = [[chart.text(0, 0, "", va="center", size=9) for _ in places] for _ in lengths]

    def update(noise: float, scale: bool) -> list[Artist]:
        noisy = S + np.diag([noise, 0, 0])
        sd = np.sqrt(noisy.diagonal())
        R = noisy / np.outer(sd, sd)
        variances, V = np.linalg.eigh(R if scale else noisy)
        with_pc1 = abs(V[:, -1]) * np.sqrt(variances[-1]) / (1 if scale else sd)
        # One factor fits three correlations exactly, so no search is needed.
        opposite = R[[1, 0, 0], [2, 2, 1]]
        with_factor = np.sqrt(opposite.prod()) / opposite
        shared = (with_factor * sd) ** 2
        common.set_data(bars(places, shared)[::-1])
        unique.set_data(bars(places, sd**2, shared)[::-1])
        for j, values in enumerate([with_pc1, with_factor]):
            lengths[j].set_data(bars(places + SIDE_BY_SIDE[j], values)[::-1])
            for text, place, value in zip(figures[j], places, values, strict=True):
                text.set(text=f"{value:.2f}", position=(value + 0.015, place + SIDE_BY_SIDE[j]))
        return [common, unique, *lengths, *figures[0], *figures[1]]

    return LiveFigure(
        figure,
        update,
        "Bars for three tests, as noise is added to the first. Its unique variance grows. Its "
        "correlation with PC1 rises towards 1, while its correlation with the factor falls. The "
        "other tests' correlations with the factor do not change.",
        noise=Slider("Variance of the added noise", np.linspace(0, MOST_NOISE, 33), 0, "{:.2f}"),
        scale=Switch("Standardise before the PCA"),
        end={"noise": MOST_NOISE},
    )


@styled
def turn_the_factors(loadings: pd.DataFrame) -> LiveFigure:
    """Turn two factors among the variables' arrows, and close the angle between them."""
    L = loadings.to_numpy() * conventional_signs(loadings.to_numpy())
    names = _first_words(loadings.index)
    figure, (axes, chart) = canvas(1, 2, size=(8, 4), width_ratios=[1.5, 1])
    corners = np.array([[-0.45, -0.6], [1.3, 1.05]])
    frame_points(axes, corners, [f"loading on factor {j}, as fitted" for j in (1, 2)], 0)
    axes.plot(*arrows((0, 0), L, 0.04), color=RED, lw=1.2)
    paper = {"facecolor": PAPER, "edgecolor": "none", "pad": 0.5}
    tags = [
        axes.text(x + 0.03, y, name, color=INK, size=9, va="center", bbox=paper)
        for (x, y), name in zip(L, names, strict=True)
    ]
    name_rows_downwards(chart, names)
    chart.set(xlim=(-1.1, 1.5), xticks=[-1, 0, 1], xlabel="loading on each turned factor")
    chart.axvline(0, color=GREY, lw=0.8)
    chart.set_title(" ")  # keeps room for the readout
    figure.draw_without_rendering()
    keep_apart(axes, tags)
    lines = [stroke(axes, colour, 2, 0.8) for colour in (BLUE, GREEN)]
    lengths = [stroke(chart, colour, 11) for colour in (BLUE, GREEN)]
    said = readout(chart, 0.5, 1.08, "center")

    def update(turn: float, between: float) -> list[Artist]:
        T = np.array([direction(turn), direction(turn + between)])
        turned = L @ np.linalg.inv(T)  # how much of each axis it takes to build each arrow
        for j, offset in enumerate(SIDE_BY_SIDE):
            lines[j].set_data(segments(-2 * T[j], 2 * T[j]))
            lengths[j].set_data(bars(np.arange(len(L)) + offset, turned[:, j])[::-1])
        said.set_text(f"the factors correlate at {signed(T[0] @ T[1], 2)}")
        return [*lines, *tags, *lengths, said]

    low, high = _two_bundles(L)
    return LiveFigure(
        figure,
        update,
        "Two axes turn among six arrows, which form two bundles less than a right angle apart. "
        "With an axis through each bundle, every test has one long bar and one short one, and the "
        "factors are correlated.",
        turn=Slider("Turn both axes", range(-40, 31), 0, "{}°"),
        between=Slider("Angle between them", range(50, 111), 90, "{}°"),
        end={"turn": low, "between": high - low},
    )


def _two_bundles(tips: Array) -> tuple[float, float]:
    """Part the arrows at the widest gap between them, and give each bundle's angle."""
    angles = np.array([degrees_of(tip) for tip in tips])
    order = np.argsort(angles)
    low, high = np.split(tips[order], [np.diff(angles[order]).argmax() + 1])
    return degrees_of(low.sum(axis=0)), degrees_of(high.sum(axis=0))


def _first_words(names: pd.Index) -> list[str]:
    return [name.split("_")[0] for name in names]
