"""Live figures that set the rules for keeping components side by side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from pcalib.pca import PCA, fit
from pcalib.plots.style import BLUE, GREY
from pcalib.plots.variance import RULE_LOOKS
from pcalib.rules import THRESHOLD_RULES, components_to_keep, leading_above, rule_thresholds
from pcalib.widgets.engine.controls import Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import dots, stroke

SHOWN_RULES = ("proportion", "elbow", *THRESHOLD_RULES)
WEAK = 0.2  # a correlation that only enough rows can bring out


@dataclass
class Verdicts:
    """A fit, and what the rules that need no threshold from the reader make of it."""

    pca: PCA

    def __post_init__(self) -> None:
        pca = self.pca
        self.cut_offs = {rule: rule_thresholds(pca, rule).to_numpy() for rule in THRESHOLD_RULES}
        self.kept = {"elbow": components_to_keep(pca, "elbow")}
        self.kept |= {rule: leading_above(pca, line) for rule, line in self.cut_offs.items()}


@styled
def every_rule(table: pd.DataFrame, sizes: Sequence[int], rows: str, seed: int = 0) -> LiveFigure:
    """Six rules on the scree plot of a standardised table, or of a random sample of its rows."""
    shuffled = table.sample(frac=1, random_state=seed)
    fits = {n: fit(shuffled.head(n), scale=True) for n in (*sizes, len(table))}
    verdicts = {n: Verdicts(pca) for n, pca in fits.items()}
    figure, panels = canvas(2, 1, size=(7.8, 4.8), height_ratios=[5, 2], sharex=True)
    show = _scree_with_rules(panels, list(verdicts.values()), "Threshold")

    def update(threshold: int, n: int) -> list[Artist]:
        return show(verdicts[n], threshold / 100)

    # The largest sample in which parallel analysis keeps fewest, and a threshold that agrees.
    small = min(verdicts, key=lambda n: (max(verdicts[n].kept["parallel"], 1), -n))
    kept = verdicts[small].pca.proportions.iloc[: verdicts[small].kept["parallel"]]
    return LiveFigure(
        figure,
        update,
        "A scree plot crossed by the cut-off lines of four rules. Beneath it, a row of dots for "
        "each of six rules marks the components that it keeps. The rows differ in length.",
        threshold=Slider("Threshold", range(40, 100), 80, "{}%"),
        n=Slider(f"Number of {rows}", verdicts, len(table), "{:,}"),
        end={"n": small, "threshold": int(100 * kept.sum())},
    )


@styled
def planted_signal(groups: Sequence[int], seed: int = 0) -> LiveFigure:
    """Six rules on a made-up table whose columns are correlated within groups of given sizes."""
    sizes, correlations = (20, 50, 100, 300, 1000), (0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8)
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(max(sizes), sum(groups)))
    signal = np.repeat(rng.normal(size=(max(sizes), len(groups))), groups, axis=1)
    verdicts = {}
    for n in sizes:
        for r in correlations:
            table = np.sqrt(r) * signal[:n] + np.sqrt(1 - r) * noise[:n]
            verdicts[r, n] = Verdicts(fit(table, scale=True))
    figure, panels = canvas(2, 1, size=(7.8, 4.8), height_ratios=[5, 2], sharex=True)
    show = _scree_with_rules(panels, list(verdicts.values()), "80% threshold")
    for axes in panels:
        axes.axvspan(0.5, len(groups) + 0.5, color=GREY, alpha=0.12, lw=0)
    panels[0].annotate(
        f"{len(groups)} planted", (len(groups) / 2 + 0.5, 0.15), ha="center", va="bottom"
    )

    def update(correlation: float, n: int) -> list[Artist]:
        return show(verdicts[correlation, n], 0.8)

    def finders(n: int) -> int:
        kept = verdicts[WEAK, n].kept
        return sum(kept[rule] == len(groups) for rule in ("elbow", "kaiser", "parallel"))

    return LiveFigure(
        figure,
        update,
        f"The scree plot of a table with {len(groups)} planted components, and what six rules "
        "keep. As the planted correlation weakens the plot flattens, and the rules part company.",
        correlation=Slider("Correlation", correlations, 0.6, "{:.1f}"),
        n=Slider("Number of rows", sizes, 100, "{:,}"),
        end={"correlation": WEAK, "n": max(sizes, key=finders)},
    )


def _scree_with_rules(
    panels: Sequence[Axes], cases: Sequence[Verdicts], threshold_name: str
) -> Callable[[Verdicts, float], list[Artist]]:
    """A scree plot with room for all the cases, above a row of dots for each rule."""
    axes, tally = panels
    at = np.arange(1, len(cases[0].pca.variances) + 1)
    highest = max(case.pca.variances.iloc[0] for case in cases)
    axes.set(xlim=(0.5, len(at) + 0.5), ylim=(-0.15, 1.05 * highest), ylabel="variance (λ)")
    lines = {}
    for rule in THRESHOLD_RULES:
        name, colour, dashes = RULE_LOOKS[rule]
        lines[rule] = stroke(axes, colour, 1.4, dash=dashes)
        lines[rule].set_label(name)
    axes.legend(loc="upper right", title="Cut-offs", handlelength=3)
    curve, points = stroke(axes, BLUE, 1.5), dots(axes, BLUE, 7)

    names = [threshold_name, *(RULE_LOOKS[rule][0] for rule in SHOWN_RULES[1:])]
    tally.set(ylim=(len(names) - 0.4, -0.6), xticks=at, xlabel="component (a large dot is kept)")
    tally.set_yticks(range(len(names)), names)
    tally.plot(*(grid.ravel() for grid in np.meshgrid(at, range(len(names)))), "o", c=GREY, ms=2)
    tallies = {rule: dots(tally, RULE_LOOKS[rule][1], 9) for rule in SHOWN_RULES}

    def show(case: Verdicts, threshold: float) -> list[Artist]:
        enough = components_to_keep(case.pca, "proportion", threshold=threshold)
        for row, (rule, k) in enumerate({"proportion": enough, **case.kept}.items()):
            tallies[rule].set_data(at[:k], np.full(k, row))
        for rule, line in lines.items():
            line.set_data(at, case.cut_offs[rule])
        for artist in (curve, points):
            artist.set_data(at, case.pca.variances.to_numpy())
        return [*lines.values(), curve, points, *tallies.values()]

    return show
