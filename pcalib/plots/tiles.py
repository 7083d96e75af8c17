"""A mosaic of the variance, by component and by variable."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from pcalib import PCA, stepwise
from pcalib._numerics.inputs import check_choice, check_count
from pcalib.plots.canvas import LEGEND, as_label, axes_for, percent, whole
from pcalib.plots.points import CLASS_COLOURS
from pcalib.plots.style import GREY, INK, PAPER

MOST_TILES = 10
# Black, once paled, would pass for the grey of the other variables.
TILE_COLOURS = [colour for colour in CLASS_COLOURS if colour != INK]


def mosaic(
    pca: PCA, n_components: int | None = None, *, of: str = "stepwise", ax: Axes | None = None
) -> Axes:
    """Tile the variance: a column for each component, as wide as its share, cut up by variable.

    A tile's height is the variable's gain in R² in `stepwise`, or with `of="loadings"` its squared
    loading, so its area is a share of the whole variance. Five components are shown by default.

    >>> from pcalib import fit, load
    >>> mosaic(fit(load("food_groups"), scale=True), 2).get_xticklabels()[0].get_text()
    'PC1\\n42.4%'
    """
    check_choice("of", of, ("stepwise", "loadings"))
    if n_components is None:
        n_components = int((pca.proportions.iloc[:5] > 1e-6).sum())
    check_count("n_components", n_components, 1, len(pca.proportions))
    widths = pca.proportions.iloc[:n_components]
    lefts = widths.cumsum() - widths
    tiles = {component: _tiles(pca, component, of) for component in widths.index}
    areas = (pd.DataFrame(tiles) * widths).sum(axis=1).nlargest(len(TILE_COLOURS))
    colours = dict(zip(areas.index, TILE_COLOURS, strict=False))

    ax = axes_for(ax, 8.4, 4.6)
    for component, heights in tiles.items():
        faces = [
            to_rgba(colours.get(name, GREY), 0.55 if name in colours else 0.2)
            for name in heights.index
        ]
        ax.bar(
            lefts[component],
            [*heights, max(1 - heights.sum(), 0)],
            widths[component],
            bottom=[0, *heights.cumsum()],
            align="edge",
            color=[*faces, to_rgba(GREY, 0.2)],
            edgecolor=PAPER,
        )
        ax.axvline(lefts[component] + widths[component], color=PAPER, linewidth=3)
    wide = widths[widths > 0.065 * widths.sum()]
    ticks = [f"{component}\n{percent(share)}" for component, share in wide.items()]
    ax.set_xticks((lefts + widths / 2)[wide.index], ticks)
    ax.tick_params(axis="x", length=0)
    ax.spines["bottom"].set_visible(False)
    ax.set(xlim=(0, widths.sum()), xlabel=f"Component, as wide as its share of {whole(pca)}")
    ax.set(ylim=(0, 1), ylabel="R², in order of entry" if of == "stepwise" else "Squared loading")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    patches = [Patch(facecolor=to_rgba(colour, 0.55)) for colour in colours.values()]
    labels = [as_label(name) for name in colours]
    if len(colours) < len(pca.loadings):
        patches, labels = [*patches, Patch(facecolor=to_rgba(GREY, 0.2))], [*labels, "others"]
    ax.legend(patches, labels, bbox_to_anchor=(1.02, 1), **LEGEND)

    # A tile is lettered only if its name fits inside it.
    ax.figure.figure.draw_without_rendering()
    for component, heights in tiles.items():
        middle = lefts[component] + widths[component] / 2
        for name, height, top in zip(heights.index, heights, heights.cumsum(), strict=True):
            room = np.multiply(ax.bbox.size, (widths[component] / widths.sum(), height)) - 3
            text = ax.text(
                middle, top - height / 2, as_label(name), ha="center", va="center", size=8.5
            )
            if (room < text.get_window_extent().size).any():
                text.set_rotation(90)
            if (room < text.get_window_extent().size).any():
                text.remove()
    return ax


def _tiles(pca: PCA, component: str, of: str) -> pd.Series:
    if of == "loadings":
        return (pca.loadings[component] ** 2).nlargest(MOST_TILES)
    return stepwise(pca, component, steps=min(MOST_TILES, len(pca.all_variances)))["gain"]
