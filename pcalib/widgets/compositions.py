"""Live figures of counts along a gradient, and of the parts of a whole."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from pcalib.plots.style import BLUE, GREEN, GREY, ORANGE, PINK, SKY
from pcalib.widgets.engine.controls import Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import Array, bars, dots, readout, signed, stroke

# In metres down a slope: where the sites are, and where each species does best.
SITES = np.linspace(0, 100, 21)
BEST_PLACES = np.linspace(-10, 110, 13)
MOST = 50
REACHES = range(8, 51, 2)
METHODS = ("PCA of the counts", "Hellinger, then PCA", "Correspondence analysis")


def abundance(places: Array, reach: float) -> Array:
    """A row for each place and a column for each species: bells whose SD is `reach`.

    >>> abundance(np.array([0, 10]), reach=10)[:, 1].round().tolist()
    [50.0, 30.0]
    """
    return MOST * np.exp(-0.5 * ((places[:, None] - BEST_PLACES) / reach) ** 2)


def site_maps(reach: float) -> list[Array]:
    """The sites' first two scores under each of METHODS, top of the slope left and middle up.

    >>> [Z.shape for Z in site_maps(10)]
    [(21, 2), (21, 2), (21, 2)]
    """
    counts = abundance(SITES, reach).round()
    shares = counts / counts.sum(axis=1, keepdims=True)
    equal, totals = np.ones(len(SITES)), counts.sum(axis=1)
    return [
        _plane(counts, equal),
        _plane(np.sqrt(shares), equal),
        _plane(shares / np.sqrt(counts.sum(axis=0)), totals),
    ]


def _plane(table: Array, weights: Array) -> Array:
    X = table - np.average(table, axis=0, weights=weights)
    Z = X @ np.linalg.svd(np.sqrt(weights)[:, None] * X, full_matrices=False).Vh[:2].T
    Z *= np.sign([Z[-1, 0] - Z[0, 0], Z[len(Z) // 2, 1] - Z[0, 1]])
    return (Z - (Z.max(axis=0) + Z.min(axis=0)) / 2) / np.ptp(Z, axis=0).max()


@styled
def species_on_a_slope() -> LiveFigure:
    """Made-up species that replace each other down a slope, and three maps of the sites."""
    figure, panels = canvas(2, 3, size=(8, 5), height_ratios=[1, 2.3])
    for panel in panels[:3]:
        panel.remove()
    grid = panels[3].get_gridspec()
    assert grid is not None
    slope = figure.add_subplot(grid[0, :])
    slope.set(xlim=(-1, 101), ylim=(-4, 54), xlabel="metres down the slope", ylabel="count")
    slope.set_title("Each curve is a species, and each dot a site")
    slope.plot(SITES, 0 * SITES, "o", color=BLUE, ms=4, zorder=3)
    slope.plot([0], [0], "s", [100], [0], "^", color=ORANGE, ms=8, zorder=4)
    others, middle = stroke(slope, GREY, 1, 0.6), stroke(slope, GREEN, 2)
    places = np.append(np.linspace(0, 100, 61), np.nan)

    maps = []
    for axes, method in zip(panels[3:], METHODS, strict=True):
        axes.set(xlim=(-0.62, 0.62), ylim=(-0.58, 0.72), aspect="equal", xticks=[], yticks=[])
        axes.set(xlabel="first axis", ylabel="second axis", title=method)
        ends = dots(axes, ORANGE, 8, marker="s"), dots(axes, ORANGE, 9, marker="^")
        maps.append((stroke(axes, BLUE, 1, 0.5), dots(axes, BLUE, 5), *ends, readout(axes, 0.04)))

    def update(reach: float) -> list[Artist]:
        curves = abundance(places, reach).T
        others.set_data(np.tile(places, len(curves)), curves.ravel())
        middle.set_data(places, curves[len(curves) // 2])
        for (path, sites, top, bottom, note), Z in zip(maps, site_maps(reach), strict=True):
            for marks, rows in ((path, Z), (sites, Z[1:-1]), (top, Z[:1]), (bottom, Z[-1:])):
                marks.set_data(rows.T)
            back = int((np.diff(Z[:, 0]) < 0).sum())
            note.set_text(f"{back} of {len(Z) - 1} steps run backwards")
        return [others, middle, *(artist for artists in maps for artist in artists)]

    return LiveFigure(
        figure,
        update,
        "Species rise and fall along a slope. When each has a short reach, PCA bends the straight "
        "row of sites into a horseshoe whose ends curl inwards, with or without the Hellinger "
        "transformation. Correspondence analysis gives an arch, and keeps the sites in order.",
        reach=Slider("Reach of each species", REACHES, 50, "{:g} m"),
        end={"reach": 10},
    )


@styled
def drop_a_part(table: pd.DataFrame, part: str, pair: list[str], rows: list[str]) -> LiveFigure:
    """Take away one of four parts, and see the shares of a `pair` change but not their ratio.

    `rows` are the few that are drawn as bars.
    """
    across, up = pair
    figure, (cloud, strips) = canvas(1, 2, size=(8, 3.9), width_ratios=[1, 1.15])
    cloud.set(xlim=(-3, 103), ylim=(-3, 103), aspect="equal")
    cloud.set(xlabel=f"{across} (% of what is left)", ylabel=f"{up} (% of what is left)")
    cloud.plot([0, 100], [100, 0], color=GREY, lw=1, ls=":")
    points, note = dots(cloud, BLUE, 6, 0.8), readout(cloud, 0.98, align="right")

    heights = np.arange(len(rows))[::-1]
    strips.set(xlim=(0, 100), ylim=(-0.4, len(rows) - 0.3), yticks=[], xlabel="% of what is left")
    strips.grid(False)
    pieces = [stroke(strips, colour, 18) for colour in (SKY, GREEN, ORANGE, PINK)]
    keys = [strips.plot([], [], "s", color=piece.get_color())[0] for piece in pieces]
    style = {"handlelength": 0.8, "handletextpad": 0.3, "columnspacing": 0.9, "borderaxespad": 0}
    strips.legend(keys, table.columns, loc="lower left", bbox_to_anchor=(0, 1), ncols=4, **style)
    ratios = [strips.text(1, height + 0.24, "", parse_math=False) for height in heights]

    def update(removed: float) -> list[Artist]:
        left = table.assign(**{part: table[part] * (1 - removed / 100)})
        shares = 100 * left.div(left.sum(axis=1), axis=0)
        points.set_data(shares[across], shares[up])
        note.set_text(f"correlation {signed(shares[across].corr(shares[up]), 2)}")
        shown = shares.loc[rows]
        edges = np.column_stack([np.zeros(len(rows)), shown.cumsum(axis=1)]).T
        for piece, start, stop in zip(pieces, edges[:-1], edges[1:], strict=True):
            piece.set_data(bars(heights, stop, start)[::-1])
        for text, (name, row) in zip(ratios, shown.iterrows(), strict=True):
            text.set_text(f"{name}: {row[across]:.0f}% {across}, ratio {row[across] / row[up]:.2f}")
        return [points, note, *pieces, *ratios]

    return LiveFigure(
        figure,
        update,
        f"As the {part} is taken out, the shares of {across} and {up} grow and their correlation "
        "changes. In every row the ratio of one to the other stays as it was.",
        removed=Slider(f"{part.capitalize()} removed", range(0, 101, 2), 0, "{:g}%"),
        end={"removed": 100},
    )
