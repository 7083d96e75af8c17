"""A live figure for exploring the scores of any table."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from numpy.typing import NDArray

from pcalib.pca import PCA
from pcalib.plots.canvas import as_label, percent
from pcalib.plots.style import BLUE, GREEN, GREY, INK, MARKERS, ORANGE, PINK
from pcalib.widgets.engine.controls import Choice, Handles
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import Array, bars, cross_hairs, dots, signed, stroke

MOST_COMPONENTS = 5
MOST_ROWS = 2000
MOST_COLOURINGS = 25
MOST_BARS = 4
FARTHEST = 6  # standard deviations
COLOURS = (BLUE, ORANGE, GREEN, PINK, GREY)
GLYPHS = "●▲■◆▼"  # the first MARKERS, as letters

# The name of each class, and the class of each row.
Classes = tuple[list[str], NDArray[np.integer]]


@styled
def explore(pca: PCA) -> LiveFigure:
    """Any two of the first five components, coloured by any column, with a ring to name a row.

    Of a long table, 2,000 rows are drawn: the most extreme, and others at random. Of a wide one,
    the 25 variables closest to these components are on offer as colours.
    """
    components = list(pca.loadings.columns[: min(pca.rank, MOST_COMPONENTS)])
    scores = (pca.scores[components] / np.sqrt(pca.variances[components])).to_numpy()
    rows = _rows_to_draw(scores)
    reach = min(abs(scores).max(), FARTHEST)
    Z = scores[rows].clip(-reach, reach)
    r = pca.correlations[components].fillna(0)
    leaders = {name: r[name][r[name].abs().nlargest(MOST_BARS).index] for name in components}
    closest = r.index.isin(r.abs().max(axis=1).nlargest(MOST_COLOURINGS).index)
    columns = [*list(pca.labels.items())[:MOST_COLOURINGS], *pca.table.loc[:, closest].items()]
    colourings = {name: _classes(values, rows) for name, values in columns}

    figure, (axes, side) = canvas(1, 2, size=(8, 4.7), width_ratios=[3, 2])
    limits = (-1.06 * reach, 1.06 * reach)
    axes.set(xlim=limits, ylim=limits, aspect="equal", title=" ")
    axes.set(xlabel="across (standard deviations)", ylabel="up (standard deviations)")
    axes.plot(*cross_hairs(axes, np.zeros(2)), color=GREY, lw=0.6)
    size = float(np.interp(len(rows), [50, MOST_ROWS], [6.5, 3.2]))
    groups = [dots(axes, c, size, 0.75, m) for c, m in zip(COLOURS, MARKERS, strict=False)]
    found = dots(axes, INK, size + 2.5)
    caption = axes.text(0, 1.02, "", transform=axes.transAxes, size=9)

    side.set(xlim=(-1, 1), ylim=(MOST_BARS - 0.3, -4.4), yticks=[], xticks=[-1, -0.5, 0, 0.5, 1])
    side.set(xlabel="correlation with the component across")
    side.spines["left"].set_visible(False)
    places = np.arange(MOST_BARS)
    side.plot(*bars(0, places + 0.4, places - 0.1), color=GREY, lw=0.8)
    lengths = stroke(side, GREY, 9)
    names = [side.text(-1, y - 0.2, "", size=9, in_layout=False) for y in range(MOST_BARS)]
    key = [
        side.text(-1, 0, "", color=colour, weight="bold", size=9, in_layout=False)
        for colour in COLOURS
    ]
    heading = side.text(-1, -0.9, "", weight="bold", size=9, in_layout=False)
    caption.set_in_layout(False)

    def update(ring: Array, across: str, up: str, colour: Hashable) -> list[Artist]:
        plane = [components.index(across), components.index(up)]
        points, (labels, codes) = Z[:, plane], colourings[colour]
        present = np.bincount(codes, minlength=len(COLOURS)) > 0
        for code, (marks, entry) in enumerate(zip(groups, key, strict=True)):
            marks.set_data(points[codes == code].T)
            entry.set_text(f"{GLYPHS[code]} {labels[code]}" if present[code] else "")
            entry.set_y(present[:code].sum() / 2 - 4)
        nearest = ((points - ring) ** 2).sum(axis=1).argmin()
        found.set_data(points[nearest, :, None])
        x, y = (signed(z, 1) for z in scores[rows[nearest], plane])
        caption.set_text(
            f"Nearest the ring: row {as_label(pca.table.index[rows[nearest]])} ({x}, {y})"
        )
        heading.set_text(f"{across}: {percent(pca.proportions[across])} of variance")
        lengths.set_data(bars(places[: len(r)] + 0.15, leaders[across])[::-1])
        for text, name in zip(names, leaders[across].index, strict=False):
            text.set_text(as_label(name))
        return [*groups[::-1], found, lengths, caption, heading, *names, *key]

    return LiveFigure(
        figure,
        update,
        "The rows' scores on two components, coloured by a column. Bars show the variables most "
        "correlated with the component that runs across, and a ring names the nearest row.",
        ring=Handles(axes, [0.8 * reach, 0.8 * reach], ["The ring"]),
        across=Choice("Across", components),
        up=Choice("Up", components, components[:2][-1]),
        colour=Choice("Colour by", colourings),
        end={"ring": Z[Z[:, 0].argmin(), [0, min(1, len(components) - 1)]]},
    )


def _rows_to_draw(scores: Array) -> NDArray[np.intp]:
    """A random sample would miss the very rows that are most worth a look."""
    priority = np.random.default_rng(0).random(len(scores))
    priority[np.argsort(-abs(scores), axis=0)[:10]] = -1
    return np.sort(np.argsort(priority)[:MOST_ROWS])


def _classes(values: pd.Series, rows: NDArray[np.intp]) -> Classes:
    """The four commonest classes and the rest, or a measurement's thirds."""
    if values.dtype.kind == "f" and values.nunique() >= len(COLOURS):
        low, high = values.quantile([1 / 3, 2 / 3])
        names = [f"up to {low:.4g}", f"over {low:.4g}, up to {high:.4g}", f"over {high:.4g}"]
        return names, np.searchsorted([low, high], values.iloc[rows])
    commonest = values.value_counts().index[: len(COLOURS) - 1].sort_values()
    codes = commonest.astype(object).get_indexer(values.iloc[rows].astype(object))
    names = [as_label(f"{name:g}" if isinstance(name, float) else name) for name in commonest]
    rest = "others" if values.nunique() > len(commonest) else "missing"
    return names + [rest] * (len(COLOURS) - len(names)), codes % len(COLOURS)
