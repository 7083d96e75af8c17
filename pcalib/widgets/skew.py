"""A live figure for taming a long tail."""

from statistics import NormalDist

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from pcalib.plots.style import BLUE, GREY
from pcalib.widgets.engine.controls import Choice, Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import Array, bars, dots, readout, segments, signed, stroke

BINS = 36
MOST_DOTS = 300
POWERS = np.arange(21) / 20


@styled
def transform_a_column(table: pd.DataFrame, start: str) -> LiveFigure:
    """The histogram and Q-Q plot of a power of x + 1, where power 0 stands for the logarithm.

    No value may be negative.
    """
    ordered = {name: np.sort(table[name].to_numpy(dtype=float)) for name in table}
    n = len(table)
    normal = np.array([NormalDist().inv_cdf((rank + 0.5) / n) for rank in range(n)])
    # Dots evenly spaced across the plot keep every row of the tails, and thin only the middle.
    ranks = np.unique(np.searchsorted(normal, np.linspace(normal[0], normal[-1], MOST_DOTS)))
    quartiles, ends = [n // 4, 3 * n // 4], normal[[0, -1]]

    figure, (histogram, qq) = canvas(1, 2, size=(8, 3.5))
    histogram.set(title="Histogram", xlim=(-0.03, 1.03), ylim=(0, 1.15), yticks=[])
    histogram.set(xlabel="transformed value", ylabel="rows, relative to the tallest bar")
    histogram.set_xticks([0, 1], ["least", "greatest"])
    qq.set(title="Q-Q plot", xlim=1.05 * ends, ylim=(-0.04, 1.04))
    qq.set(xlabel="expected if normal (standard deviations)")
    qq.set_yticks([0, 1], ["least", "greatest"])
    qq.set_ylabel("transformed value", labelpad=-25)
    counts, straight, marks = stroke(histogram, BLUE, 5), stroke(qq, GREY, 1), dots(qq, BLUE)
    formula, skewness = readout(histogram, 0.03), readout(histogram, 0.98, align="right")

    def update(power: float, column: str) -> list[Artist]:
        y = _transformed(ordered[column], power)
        y = (y - y[0]) / (y[-1] - y[0])
        heights, edges = np.histogram(y, BINS, (0, 1))
        counts.set_data(bars(edges[:-1] + 0.5 / BINS, heights / heights.max()))
        marks.set_data(normal[ranks], y[ranks])
        line = np.polyval(np.polyfit(normal[quartiles], y[quartiles], 1), ends)
        straight.set_data(segments((ends[0], line[0]), (ends[1], line[1])))
        formula.set_text("log(x + 1)" if power == 0 else f"(x + 1) to the power {power:g}")
        skewness.set_text(f"skewness {signed(pd.Series(y).skew(), 1)}")
        return [counts, straight, marks, formula, skewness]

    skews = [pd.Series(_transformed(ordered[start], power)).skew() for power in POWERS]
    return LiveFigure(
        figure,
        update,
        "A histogram with a long right tail, and a Q-Q plot that bends sharply upwards. As the "
        "power falls towards the logarithm, the histogram evens out and the Q-Q plot straightens.",
        power=Slider("Power (0 is the log)", POWERS, 1, "{:.2f}"),
        column=Choice("Column", table.columns, start),
        end={"power": POWERS[np.abs(skews).argmin()]},
    )


def _transformed(x: Array, power: float) -> Array:
    return np.log1p(x) if power == 0 else (x + 1) ** power
