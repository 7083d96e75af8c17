"""Live figures for shaking an analysis, to see how far its first component moves.

The baseline is the PCA of the standardised log(x + 1) of a table of amounts.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from pcalib.pca import PCA, fit
from pcalib.plots.canvas import name_rows_downwards
from pcalib.plots.style import BLUE, GREY, INK
from pcalib.trust import add_noise
from pcalib.widgets.engine.controls import Slider, Switch
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import Array, bars, dots, readout, stroke

MOST_DOTS = 1000


class Refit(NamedTuple):
    """What one version of the analysis says of PC1."""

    loadings: Array
    share: float
    percentiles: Array
    quarters: Array

    @classmethod
    def of(cls, pca: PCA) -> "Refit":
        scores = pca.scores["PC1"]
        return cls(
            pca.loadings["PC1"].to_numpy(),
            pca.proportions["PC1"],
            100 * scores.rank(pct=True).to_numpy(),
            pd.qcut(scores, 4, labels=False).to_numpy(),
        )

    def staying(self, baseline: "Refit") -> float:
        """The share of rows that are in the same quarter as in the baseline."""
        return float(np.mean(self.quarters == baseline.quarters))


@styled
def switch_the_calls(table: pd.DataFrame, rows: str) -> LiveFigure:
    """Centre, scale and take logs, or do not. `rows` says what the rows are, in the plural."""
    outcomes = {
        (center, scale, log): Refit.of(
            fit(np.log1p(table) if log else table, center=center, scale=scale)
        )
        for center, scale, log in product((True, False), repeat=3)
    }
    baseline = outcomes[True, True, True]
    figure, show = _comparison(baseline, table.columns, rows)
    half_stay = min(outcomes, key=lambda calls: abs(outcomes[calls].staying(baseline) - 0.5))
    return LiveFigure(
        figure,
        lambda center, scale, log: show(outcomes[center, scale, log]),
        "The loadings of PC1, and each row's rank on it against its rank in the baseline "
        "analysis. The ranks stay near the diagonal unless both scaling and logs are off.",
        center=Switch("Centre", True),
        scale=Switch("Scale", True),
        log=Switch("Take log(x + 1)", True),
        end=dict(zip(("center", "scale", "log"), half_stay, strict=True)),
    )


@styled
def turn_up_the_noise(table: pd.DataFrame, rows: str, seed: int = 0) -> LiveFigure:
    """Add noise to the raw amounts and start again. `rows` says what the rows are."""
    outcomes = {
        percent: Refit.of(fit(np.log1p(add_noise(table, percent / 100, seed)), scale=True))
        for percent in range(0, 105, 5)
    }
    figure, show = _comparison(outcomes[0], table.columns, rows)
    a_third_move = (noise for noise in outcomes if outcomes[noise].staying(outcomes[0]) <= 2 / 3)
    return LiveFigure(
        figure,
        lambda noise: show(outcomes[noise]),
        "The loadings of PC1, and each row's rank on it against its rank without noise. As the "
        "noise grows the loadings hardly move, but the ranks scatter.",
        noise=Slider("Noise, as a share of each column's mean", outcomes, 0, "{}%"),
        end={"noise": next(a_third_move, max(outcomes))},
    )


def _comparison(
    baseline: Refit, variables: pd.Index, rows: str
) -> tuple[Figure, Callable[[Refit], list[Artist]]]:
    """A figure of loadings and ranks, and a function that sets an outcome against the baseline."""
    figure, (loadings, ranks) = canvas(1, 2, size=(8, 4))
    places = np.arange(len(variables))
    name_rows_downwards(loadings, variables)
    loadings.set(xlim=(0, 1.02), xlabel="loading on PC1")
    columns = stroke(loadings, BLUE, 15)
    (ticks,) = loadings.plot(*bars(baseline.loadings, places + 0.36, places - 0.36), color=INK)
    key = Line2D([], [], color=INK, ls="", marker="|", ms=14, mew=1.5)
    loadings.legend([key], ["baseline"], loc="lower right", handletextpad=0)
    ranks.set(xlim=(0, 100), ylim=(0, 100), aspect="equal")
    ranks.set(xlabel="baseline rank (percentile)", ylabel="new rank (percentile)")
    edges = range(0, 101, 25)
    ranks.set(xticks=edges, yticks=edges)
    for edge in edges[:-1]:
        ranks.add_patch(Rectangle((edge, edge), 25, 25, color=GREY, alpha=0.18, lw=0))
    cloud = dots(ranks, BLUE, 2.6, 0.85)
    # The titles only make room for the two moving lines of text.
    loadings.set_title(" ")
    ranks.set_title(" ")
    share, same = readout(loadings, 0, 1.08), readout(ranks, 0, 1.08)
    drawn = slice(None, None, -(-len(baseline.percentiles) // MOST_DOTS))

    def show(outcome: Refit) -> list[Artist]:
        columns.set_data(bars(places, outcome.loadings)[::-1])
        cloud.set_data(baseline.percentiles[drawn], outcome.percentiles[drawn])
        share.set_text(f"PC1's share: {outcome.share:.1%}")
        same.set_text(f"{outcome.staying(baseline):.0%} of {rows} keep their quartile")
        return [columns, ticks, cloud, share, same]

    return figure, show
