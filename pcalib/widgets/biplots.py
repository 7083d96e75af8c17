"""Live figures for reading the plane of two components: its rows, its arrows and what it hides."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from pcalib.interpretation import cos2
from pcalib.pca import PCA
from pcalib.plots.canvas import with_share
from pcalib.plots.planes import arrow_stretch, biplot
from pcalib.plots.style import BLUE, GREEN, GREY, ORANGE, RED
from pcalib.widgets.engine.controls import Choice, Drag, Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    Array,
    arrows,
    cross_hairs,
    direction,
    dots,
    frame_points,
    keep_apart,
    readout,
    segments,
    signed,
    stroke,
)

PAIRS_OF_ROWS = 300
POWERS = np.linspace(0, 1, 51)


@styled
def tip_the_plane(pca: PCA, named: Sequence[str]) -> LiveFigure:
    """Turn the scores about the PC1 axis, so that PC3 takes the place of PC2."""
    scores = pca.scores.iloc[:, :3]
    Z, rows = scores.to_numpy(), scores.index.get_indexer(list(named))
    views = [Z[:, 1:] @ direction(angle) for angle in range(91)]
    figure, (axes,) = canvas(size=(6.4, 4.8))
    corners = np.array([[Z[:, 0].min() - 1, np.min(views)], [Z[:, 0].max() + 1.5, np.max(views)]])
    frame_points(axes, corners, (with_share(pca, "PC1"), "score on the upward direction"))
    axes.plot(*cross_hairs(axes, np.zeros(2)), color=GREY, lw=0.6)
    cloud = dots(axes, BLUE, 6, 0.4)  # faint, so that a name can be read as it passes over a dot
    marked, upward = dots(axes, ORANGE, 7), readout(axes, y=1.06)
    tags = [axes.text(0, 0, name, va="center", size=9) for name in named]

    def update(angle: int) -> list[Artist]:
        points = np.column_stack([Z[:, 0], views[angle]])
        cloud.set_data(points.T)
        marked.set_data(points[rows].T)
        for tag, (x, y) in zip(tags, points[rows], strict=True):
            tag.set_position((x + 0.16, y))
        keep_apart(axes, tags)
        upward.set_text("up = {:.2f} × PC2 + {:.2f} × PC3".format(*direction(angle)))
        return [cloud, marked, upward, *tags]

    return LiveFigure(
        figure,
        update,
        "The scores turn about the PC1 axis until PC3 points upwards. Rows that were neighbours "
        "in the plane of PC1 and PC2 can end up far apart.",
        Drag(axes, lambda began, now, was: {"angle": was["angle"] + 20 * (now - began)[1]}),
        angle=Slider("Tip towards PC3", range(91), 0, "{}°"),
        end={"angle": 90},
    )


@styled
def probe_a_biplot(pca: PCA, named: Sequence[str], start: str) -> LiveFigure:
    """Read one variable of a scaled fit off its biplot, and compare the readings with the truth."""
    X, Z = pca.standardised, pca.scores.iloc[:, :2].to_numpy()
    shown = cos2(pca, of="variables").iloc[:, :2].sum(axis=1)
    figure, (axes, check) = canvas(1, 2, size=(8, 4.5), width_ratios=[7, 3])
    limits = (X.min(axis=None) - 0.3, X.max(axis=None) + 0.3)
    _agreement_panel(check, limits, "true value (SDs)", "read from the biplot (SDs)")
    biplot(pca, names=list(named), ax=axes)
    axes.set_autoscale_on(False)
    reach, stretch = 2 * np.abs(Z).max(), arrow_stretch(Z, pca.loadings.to_numpy()[:, :2])
    line, drops, feet = stroke(axes, GREEN, 1.2), stroke(axes, GREY, 0.6), dots(axes, GREEN, 4.5)
    chosen = stroke(axes, RED, 2.2)  # or the line would hide the very arrow that it follows
    readings, share = dots(check, GREEN, 5), readout(check, y=1.28)

    def update(variable: str) -> list[Artist]:
        arrow = pca.loadings.loc[variable].to_numpy()[:2]
        along = arrow / np.linalg.norm(arrow)
        shadows = np.outer(Z @ along, along)
        line.set_data(segments(-reach * along, reach * along))
        drops.set_data(segments(Z, shadows))
        feet.set_data(shadows.T)
        chosen.set_data(arrows([0, 0], stretch * arrow, 0.03 * reach))
        readings.set_data(X[variable], Z @ arrow)
        share.set_text(f"The plane shows {shown[variable]:.0%}\nof {variable}")
        return [drops, line, feet, chosen, readings, share]

    return LiveFigure(
        figure,
        update,
        "A biplot in which every row casts a shadow on the line of one arrow. Beside it, the "
        "values read from the shadows are plotted against the true ones. They agree well for a "
        "long arrow and badly for a short one.",
        variable=Choice("Variable", X.columns, start),
        end={"variable": shown.idxmin()},
    )


@styled
def rescale_a_biplot(pca: PCA, names: Sequence[str]) -> LiveFigure:
    """Slide a scaled fit's biplot from one scaling to the other, and see what each is true to."""
    X, Z = pca.standardised.to_numpy(), pca.scores.iloc[:, :2].to_numpy()
    V, sd = pca.loadings.to_numpy()[:, :2], np.sqrt(pca.variances.to_numpy()[:2])
    one, other = np.random.default_rng(0).integers(len(X), size=(2, PAIRS_OF_ROWS))
    distances = np.linalg.norm(X[one] - X[other], axis=1)
    pairs = np.triu_indices(len(V), 1)
    correlations = np.corrcoef(X.T)[pairs]

    figure, (axes, top, spare, bottom) = canvas(2, 2, size=(8, 4.8), width_ratios=[5, 2])
    spare.remove()
    grid = axes.get_gridspec()
    assert grid is not None
    axes.set_subplotspec(grid[:, 0])
    everything = np.vstack([Z, Z / sd])
    labels = (with_share(pca, "PC1"), with_share(pca, "PC2"))
    stretch = 0.8 * np.abs(everything).max()
    frame_points(axes, np.vstack([everything, 1.1 * stretch * V, 1.45 * stretch * V * sd]), labels)
    axes.plot(*cross_hairs(axes, np.zeros(2)), color=GREY, lw=0.6)
    _agreement_panel(top, (0, 1.05 * distances.max()), "true distance", "in the picture")
    _agreement_panel(bottom, (-0.4, 1.1), "true correlation", "cosine of the angle")
    top.set_title("Pairs of rows")
    bottom.set_title("Pairs of variables")
    cloud, shafts = dots(axes, BLUE, 4, 0.35), stroke(axes, RED, 1.5)
    tags = [axes.text(0, 0, name, color=RED, va="center", size=9) for name in names]
    gaps, cosines, angle = dots(top, BLUE, 2), dots(bottom, RED, 6), readout(axes, y=1.07)

    def seen_at(power: float) -> Array:
        tips = V * sd**power
        units = tips / np.linalg.norm(tips, axis=1, keepdims=True)
        return (units @ units.T)[pairs]

    def update(power: float) -> list[Artist]:
        points, tips = Z / sd**power, V * sd**power
        cloud.set_data(points.T)
        shafts.set_data(arrows([0, 0], stretch * tips, 0.05 * stretch))
        for tag, tip in zip(tags, stretch * tips, strict=True):
            tag.set_position((tip[0] + 0.12, tip[1]))
        keep_apart(axes, tags)
        gaps.set_data(distances, np.linalg.norm(points[one] - points[other], axis=1))
        seen = seen_at(power)
        cosines.set_data(correlations, seen)
        between = f"{np.degrees(np.arccos(seen[0])):.0f}°, cosine {signed(seen[0], 2)}"
        angle.set_text(f"{names[0]} to {names[1]}: {between}")
        return [cloud, shafts, *tags, gaps, cosines, angle]

    return LiveFigure(
        figure,
        update,
        "A biplot slides between its two scalings. At one end the distances between dots are "
        "close to the true ones. At the other the cloud is round, and the cosines of the angles "
        "between arrows come closer to the correlations.",
        power=Slider("Stretch given to the arrows", POWERS, 0, "{:.0%}"),
        end={"power": min(POWERS, key=lambda power: abs(seen_at(power) - correlations)[0])},
    )


def _agreement_panel(axes: Axes, limits: tuple[float, float], true: str, seen: str) -> None:
    """Square axes for what a picture says against the truth, with the line on which they agree."""
    axes.set(xlim=limits, ylim=limits, xlabel=true, ylabel=seen, aspect="equal")
    axes.plot(limits, limits, color=GREY, lw=0.8, ls="--")
