"""One look for every figure, still or live."""

from typing import Any

from matplotlib.rcsetup import cycler

# Okabe and Ito's colours, which colour-blind readers can tell apart, on white and on near-black.
BLUE = "#2b83c6"
ORANGE = "#e69f00"
GREEN = "#009e73"
RED = "#d55e00"
PINK = "#cc79a7"
SKY = "#56b4e9"
GREY = "#8a8a8a"
PURPLE = "#9467bd"  # not one of theirs, for when they are all in use
PALETTE = (BLUE, ORANGE, GREEN, PINK, RED, SKY, GREY)
MARKERS = ("o", "^", "s", "D", "v", "P", "X")

# A live figure swaps these two for the text and background colours of the reader's theme.
INK = "#1f1f21"
PAPER = "#fffffe"

STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.facecolor": PAPER,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "figure.facecolor": PAPER,
    "figure.figsize": (6.4, 4.0),
    "font.size": 10,
    "grid.alpha": 0.25,
    "grid.color": GREY,
    "legend.frameon": False,
    "lines.markeredgewidth": 0,
    "patch.edgecolor": INK,
    "text.color": INK,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}
