"""Rows and variables in the plane of two components."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch

from pcalib._numerics.inputs import Array, Table, check_choice
from pcalib._numerics.moments import standardise
from pcalib.interpretation import supplementary_correlations
from pcalib.pca import PCA
from pcalib.plots.canvas import MOST_NAMES, axes_for, frame_plane, write_note
from pcalib.plots.ellipses import draw_groups
from pcalib.plots.names import Names, chosen_rows, name_arrows, shafts, write_names
from pcalib.plots.points import Colour, colour_values, draw_dots, key_width
from pcalib.plots.style import GREY, INK, PAPER, PURPLE, RED

# Up to ALL_ARROWS variables each get an arrow; of more, only the longest FEW_ARROWS do.
ALL_ARROWS = 20
FEW_ARROWS = 12


def scores(
    pca: PCA,
    x: str = "PC1",
    y: str = "PC2",
    *,
    colour: Colour = None,
    names: Names = None,
    new: Table | None = None,
    centroids: bool = False,
    ellipses: str | Sequence[str] = (),
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """Plot each row's scores on two components.

    `colour` is a column's name, or a value for each row. `names` is True, False, a list or mask
    of rows, or how many of the farthest to name; by default a small table's are all written.
    `new` rows are scored with the stored centre and scale, and drawn as stars.

    `centroids` marks the mean of each class of `colour`. So do `ellipses`, which may be "rows",
    to hold `level` of a class's rows, or "mean", a confidence region for its mean, or both.

    >>> from pcalib import fit, load
    >>> scores(fit(load("penguins").dropna(), scale=True), colour="species").get_xlabel()
    'PC1 (68.6% of variance)'
    """
    points = _plane(pca.scores, x, y)
    stars = points.iloc[:0] if new is None else pca.transform(new)[[x, y]]
    values, named = colour_values(colour, pca.labels, pca.table), _named(points, names)
    ax = axes_for(ax, 6.8 + key_width(values), 5)
    draw_dots(ax, points.to_numpy(), values, key=ax)
    if len(stars):
        size = np.interp(len(stars), [10, 200], [15, 7])
        ax.plot(*stars.to_numpy().T, "*", color=INK, ms=size, mec=PAPER, mew=0.6, zorder=4)
        named = pd.concat([_named(stars, False if names is False else None), named])
    everything = in_view = np.vstack([points, stars])
    if centroids or ellipses:
        outlines = draw_groups(ax, pca, points.to_numpy(), values, ellipses or (), level)
        in_view = np.vstack([everything, outlines])
    frame_plane(ax, pca, x, y, in_view)
    write_names(ax, named, dots=everything)
    return ax


def correlation_circle(
    pca: PCA,
    x: str = "PC1",
    y: str = "PC2",
    *,
    supplementary: Table | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each variable as an arrow to its correlations with two components.

    An arrow that reaches the circle lies wholly in this plane; a short one points out of it.
    `supplementary` holds variables that were left out of the fit. Their arrows are dashed.

    >>> from pcalib import fit, load
    >>> correlation_circle(fit(load("food_groups"), scale=True)).get_ylabel()
    'Correlation with PC2 (27.7% of variance)'
    """
    tips = _plane(pca.correlations, x, y).dropna()
    extra = _supplementary(pca, supplementary, x, y)
    ax = axes_for(ax, *((6.4, 5) if len(tips) <= FEW_ARROWS else (8.2, 6.4)))
    ax.add_patch(Circle((0, 0), 1, fill=False, edgecolor=GREY, linewidth=1))
    arrows = _draw_arrows(ax, tips, RED)
    rest = tips.drop(arrows.index)
    if len(rest):
        draw_dots(ax, rest.to_numpy(), None, size=0.7)
    _draw_dashed_arrows(ax, extra)
    # Wider than the circle, to leave room for names at its sides.
    frame_plane(ax, pca, x, y, np.array([[-1.35, -1], [1.35, 1]]))
    ticks = [-1, -0.5, 0, 0.5, 1]
    ax.set(xticks=ticks, xlabel=f"Correlation with {ax.get_xlabel()}")
    ax.set(yticks=ticks, ylabel=f"Correlation with {ax.get_ylabel()}")
    _name_arrows_and_rows(ax, arrows, extra, RED, _named(rest, len(tips) <= MOST_NAMES))
    return ax


def biplot(
    pca: PCA,
    x: str = "PC1",
    y: str = "PC2",
    *,
    scaling: str = "distance",
    colour: Colour = None,
    names: Names = None,
    supplementary: Table | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the rows as dots and the variables as arrows, which are read on the top and right axes.

    With `scaling="distance"`, dots are scores and arrows are loadings: distances between dots
    approximate those between rows. With `"correlation"`, scores are divided by their standard
    deviation and loadings multiplied by it: cosines between arrows approximate correlations.
    `supplementary` variables, left out of the fit, are dashed arrows. In an unscaled fit their
    units may be anything, so each is given the spread of the most varied fitted column.

    >>> from pcalib import fit, load
    >>> biplot(fit(load("food_groups"), scale=True), scaling="correlation").get_xlabel()
    'Standardised PC1 (42.4% of variance)'
    """
    check_choice("scaling", scaling, ("distance", "correlation"))
    points, tips = _plane(pca.scores, x, y), _plane(pca.loadings, x, y)
    extra = _as_loadings(pca, _supplementary(pca, supplementary, x, y))
    prefix, arrow_label = "", "Loading on {}"
    if scaling == "correlation":
        sd = np.sqrt(pca.variances[[x, y]])
        if not sd.all():
            raise ValueError(f"{sd.idxmin()} has no variance to standardise. Choose another.")
        points, tips, extra = points / sd, tips * sd, extra * sd
        prefix = "Standardised "
        arrow_label = "Correlation with {}" if pca.scaled and pca.centred else "Loading × SD of {}"
    values, named = colour_values(colour, pca.labels, pca.table), _named(points, names)
    stretch = arrow_stretch(points.to_numpy(), np.vstack([tips, extra]))

    width, height = (8.6, 6.8) if len(named) > FEW_ARROWS else (7.2, 5.6)
    ax = axes_for(ax, width + key_width(values), height)
    draw_dots(ax, points.to_numpy(), values, key=ax, key_gap=0.8)
    # Red sets the arrows' names apart from the rows', but is lost in a cloud of coloured dots.
    ink = RED if values is None or len(named) == len(points) else INK
    arrows = _draw_arrows(ax, tips * stretch, ink)
    extra = extra * stretch
    _draw_dashed_arrows(ax, extra)
    frame_plane(ax, pca, x, y, np.vstack([points, arrows * 1.15, extra * 1.15]))
    ax.set(xlabel=prefix + ax.get_xlabel(), ylabel=prefix + ax.get_ylabel())
    scales = (lambda at: at / stretch, lambda value: value * stretch)
    top, right = ax.secondary_xaxis("top", scales), ax.secondary_yaxis("right", scales)
    top.set_xlabel(arrow_label.format(x), color=ink, size=9)
    right.set_ylabel(arrow_label.format(y), color=ink, size=9)
    for side in (top, right):
        side.tick_params(colors=ink, labelsize=8.5)
    _name_arrows_and_rows(ax, arrows, extra, ink, named)
    return ax


def arrow_stretch(points: Array, tips: Array) -> float:
    """Give the scale of a biplot's arrows, chosen so that they reach about as far as the dots."""
    reach = np.quantile(np.linalg.norm(points, axis=1), 0.95)
    return float(0.9 * reach / np.linalg.norm(tips, axis=1).max()) or 1


def _plane(table: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    if table.shape[1] < 2:
        raise ValueError("This plot needs two components, and the fit has only one.")
    check_choice("x", x, list(table.columns))
    check_choice("y", y, [component for component in table.columns if component != x])
    return table[[x, y]]


def _supplementary(pca: PCA, variables: Table | None, x: str, y: str) -> pd.DataFrame:
    if variables is None:
        return pca.loadings[[x, y]].iloc[:0]
    pca.check_spread(1 + max(pca.position(x), pca.position(y)))
    return supplementary_correlations(pca, variables)[[x, y]]


def _as_loadings(pca: PCA, correlations: pd.DataFrame) -> pd.DataFrame:
    """A loading is a correlation, times its variable's spread, over its component's."""
    if correlations.empty:
        return correlations
    if not pca.centred:
        raise ValueError("A biplot's supplementary variables need a fit with center=True.")
    X = pca.standardised.to_numpy()
    spread = standardise(X, scale=False, weights=pca.row_weights, ddof=pca.ddof)[1].sd.max()
    return correlations * spread / np.sqrt(pca.variances[correlations.columns])


def _named(points: pd.DataFrame, names: Names) -> pd.DataFrame:
    return chosen_rows(points, names, np.linalg.norm(points - points.mean(), axis=1))


def _name_arrows_and_rows(
    ax: Axes, arrows: pd.DataFrame, dashed: pd.DataFrame, colour: str, rows: pd.DataFrame
) -> None:
    """Name the arrows first. A row's name would rather cross a shaft than stray from its dot."""
    covered = name_arrows(ax, dashed, rows.to_numpy(), PURPLE, shafts(arrows)) + shafts(dashed)
    covered += name_arrows(ax, arrows, rows.to_numpy(), colour, covered)
    write_names(ax, rows, dots=np.vstack([arrows, 0.95 * arrows, (0, 0)]), lines=covered)


def _draw_arrows(ax: Axes, tips: pd.DataFrame, colour: str) -> pd.DataFrame:
    """Draw arrows from the origin, and give those that were drawn."""
    if len(tips) > ALL_ARROWS:
        note = f"Arrows: the {FEW_ARROWS} longest of {len(tips):,}"
        ax.text(0.01, 0.01, note, transform=ax.transAxes, color=GREY, size=8, va="bottom")
        tips = tips.loc[(tips**2).sum(axis=1).nlargest(FEW_ARROWS).index]
    ax.quiver(
        *np.zeros((2, len(tips))),
        *tips.to_numpy().T,
        angles="xy",
        scale_units="xy",
        scale=1,
        units="inches",
        width=0.014,
        headwidth=5,
        headlength=7,
        headaxislength=6,
        color=colour,
        zorder=3,
    )
    return tips


def _draw_dashed_arrows(ax: Axes, tips: pd.DataFrame) -> None:
    """Draw the supplementary variables. The head is drawn apart, or it would be dashed too."""
    if len(tips) > ALL_ARROWS:
        raise ValueError(
            f"{len(tips):,} supplementary variables will not fit on one plot; the limit is "
            f"{ALL_ARROWS}. pcalib.supplementary_correlations gives them all as a table."
        )
    for x, y in tips.to_numpy():
        ax.plot([0, x], [0, y], color=PURPLE, ls=(0, (2.5, 2)), lw=1.5, zorder=3)
        head = FancyArrowPatch((0.99 * x, 0.99 * y), (x, y), shrinkA=0, shrinkB=0, zorder=3)
        head.set(arrowstyle="-|>", mutation_scale=14, edgecolor=PURPLE, facecolor=PURPLE)
        ax.add_patch(head)
    if len(tips):
        write_note(ax, ["Dashed: supplementary, with no part in the fit"])
