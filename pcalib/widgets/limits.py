"""Live figures of made-up clouds on which PCA fails."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from pcalib._numerics.decomposition import eigen
from pcalib.plots.style import BLUE, GREEN, INK, MARKERS, ORANGE, PINK, RED
from pcalib.widgets.engine.controls import Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    Array,
    class_dots,
    direction,
    dots,
    readout,
    segments,
    stroke,
)

BENDS = range(0, 341, 5)
HORSESHOE = 270  # degrees: three quarters of a ring


@styled
def hidden_groups(n: int = 240) -> LiveFigure:
    """Two groups a fixed gap apart, and a spread that has nothing to do with them."""
    rng = np.random.default_rng(0)
    side = np.repeat([-1.0, 1.0], n // 2)
    across = side + 0.22 * rng.standard_normal(n)
    # Both groups get the same values along the cloud, so these say nothing about the group.
    along = np.tile(np.linspace(-1, 1, n // 2), 2)
    along /= along.std()
    jitter = rng.uniform(-0.3, 0.3, n)
    turn = np.array([direction(30), direction(120)])
    classes = pd.Series(np.where(side < 0, "group A", "group B"))

    figure, (axes, strips) = canvas(1, 2, size=(8, 3.8))
    axes.set(xlim=(-6, 6), ylim=(-4.6, 4.6), aspect="equal")
    axes.set(xlabel="first variable", ylabel="second variable")
    groups, line = class_dots(axes, classes, 4), stroke(axes, INK, 1.2)
    line.set_label("PC1")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0, handlelength=1)
    strips.set(xlim=(-5.6, 5.6), ylim=(-0.5, 1.9), xlabel="score")
    strips.set_yticks([1, 0], ["PC1", "PC2"])
    shadows = class_dots(strips, classes, 4)
    notes = [readout(strips, 0.5, height, "center") for height in (0.85, 0.43)]

    def update(spread: float) -> list[Artist]:
        X = np.column_stack([spread * along, across]) @ turn
        shares, V = _components(X, towards=direction(75))
        Z = X @ V
        line.set_data(segments(-9 * V[:, 0], 9 * V[:, 0]))
        for (rows, marks), (_, strip) in zip(groups, shadows, strict=True):
            marks.set_data(X[rows].T)
            strip.set_data(Z[rows].ravel(), (jitter[rows, None] + [1, 0]).ravel())
        for note, share, z in zip(notes, shares, Z.T, strict=True):
            r2 = np.corrcoef(z, side)[0, 1] ** 2
            note.set_text(f"{share:.0%} of variance; R² for the group {r2:.2f}")
        return [line, *(marks for _, marks in groups + shadows), *notes]

    return LiveFigure(
        figure,
        update,
        "Two groups lie side by side. While they are short, PC1 runs across the gap and separates "
        "them. When they are long, PC1 runs along them, and only PC2 tells them apart.",
        spread=Slider("Spread within the groups", np.arange(3, 31) / 10, 0.4, "{:.1f}"),
        # PC1 holds 90% when the spread along the groups is three times that across them.
        end={"spread": 3 * across.std()},
    )


@styled
def bend_a_line(n: int = 200) -> LiveFigure:
    """Points along a wire that can be bent, and their PC1 scores against their places on it."""
    place = np.linspace(0, 10, n)
    noise = 0.04 * np.random.default_rng(0).standard_normal((n, 2))
    fifths = np.array_split(np.arange(n), 5)
    looks = list(zip((BLUE, GREEN, ORANGE, RED, PINK), MARKERS, strict=False))

    figure, (axes, unrolled) = canvas(1, 2, size=(8, 3.6))
    axes.set(xlim=(-5.4, 5.4), ylim=(-4, 4), aspect="equal")
    axes.set(xlabel="first variable", ylabel="second variable")
    unrolled.set(xlim=(-0.3, 10.3), ylim=(-5.4, 5.4))
    unrolled.set(xlabel="true place along the wire", ylabel="score on PC1")
    line, share = stroke(axes, INK, 1.2), readout(axes)
    wire, scores = ([dots(a, c, 4, marker=m) for c, m in looks] for a in (axes, unrolled))

    def update(bend: float) -> list[Artist]:
        heading = np.radians(bend) * (place / 10 - 0.5)
        X = 10 / n * np.column_stack([np.cos(heading), np.sin(heading)]).cumsum(axis=0) + noise
        X -= X.mean(axis=0)
        shares, V = _components(X, towards=direction(45))
        line.set_data(segments(-9 * V[:, 0], 9 * V[:, 0]))
        for rows, points, shadows in zip(fifths, wire, scores, strict=True):
            points.set_data(X[rows].T)
            shadows.set_data(place[rows], X[rows] @ V[:, 0])
        share.set_text(f"PC1 holds {shares[0]:.0%}")
        return [line, *wire, *scores, share]

    return LiveFigure(
        figure,
        update,
        "A wire of points bends from a straight line into a horseshoe. Once it passes a half "
        "circle, points far apart on the wire get the same score on PC1.",
        bend=Slider("Bend", BENDS, 0, "{}°"),
        end={"bend": HORSESHOE},
    )


def _components(X: Array, towards: Array) -> tuple[Array, Array]:
    """Proportions of variance, and loadings whose signs do not flicker as the cloud changes."""
    variances, V = eigen(np.cov(X.T))
    return variances / variances.sum(), V * np.sign(towards @ V)
