"""How the variance is shared out among the components."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pcalib._numerics.inputs import check_count
from pcalib.pca import PCA
from pcalib.plots.canvas import LEGEND, axes_for, whole
from pcalib.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, SKY
from pcalib.rules import THRESHOLD_RULES, components_to_keep, leading_above, rule_thresholds

MOST_COMPONENTS = 40
# Name, colour, and the dashes of the rule's cut-off line if it has one.
RULE_LOOKS = {
    "proportion": ("{threshold:.3g}% of the total", INK, ""),
    "kaiser": ("Kaiser", RED, "--"),
    "jolliffe": ("Jolliffe", ORANGE, ":"),
    "elbow": ("Elbow", SKY, ""),
    "broken_stick": ("Broken stick", GREEN, "-."),
    "parallel": ("Parallel analysis", PINK, "-"),
    "sequential": ("Sequential test", BLUE, ""),
    "cross_validation": ("Cross-validation", GREY, ""),
}
RING: dict[str, Any] = {"marker": "o", "mfc": "none", "mew": 1.4, "clip_on": False}


def scree(
    pca: PCA,
    rules: str | Sequence[str] = (),
    *,
    threshold: float = 0.8,
    cumulative: bool = False,
    n_components: int | None = None,
    seed: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """Plot each component's variance, or with `cumulative` the running share of the total.

    Each of `rules` (as in `components_to_keep`) rings the last component that it keeps, and draws
    its cut-off if it has one. At most 40 components are shown, unless `n_components` says more.

    >>> from pcalib import fit, load
    >>> ax = scree(fit(load("food_groups"), scale=True), ["kaiser"])
    >>> ax.get_legend().get_texts()[0].get_text()
    'Kaiser: keep 3'
    """
    rules = [rules] if isinstance(rules, str) else rules
    cuts = {
        rule: rule_thresholds(pca, rule, seed=seed) for rule in rules if rule in THRESHOLD_RULES
    }
    kept = {
        rule: leading_above(pca, cuts[rule])
        if rule in cuts
        else components_to_keep(pca, rule, threshold=threshold, seed=seed)
        for rule in rules
    }
    variances = pca.all_variances.to_numpy()
    total, count = variances.sum(), len(variances)
    if n_components is None:
        n_components = max([MOST_COMPONENTS, *kept.values()])
    check_count("n_components", n_components, 1)
    heights = (variances.cumsum() / total if cumulative else variances)[:n_components]
    at = np.arange(1, len(heights) + 1)

    ax = axes_for(ax, 7.6 if kept else 6.4, 4)
    size = np.interp(len(at), [15, 60], [6, 3])
    ax.plot(at, heights, "o-", color=BLUE, ms=size, mew=0, lw=1.5, zorder=3, clip_on=False)
    handles, labels = [], []
    ringed: list[int] = []
    for rule, k in kept.items():
        name, colour, dashes = RULE_LOOKS[rule]
        line: dict[str, Any] = {
            "color": colour,
            "linewidth": 1.2,
            "linestyle": "" if cumulative else dashes,
        }
        if line["linestyle"]:
            ax.plot(at, cuts[rule].iloc[: len(at)], **line)
        if cumulative and rule == "proportion":
            line["linestyle"] = "--"
            ax.axhline(threshold, **line)
        if 1 <= k <= len(at):
            # Rules that agree nest their rings.
            diameter = size + 5 + 4.5 * ringed.count(k)
            ax.plot(k, heights[k - 1], markersize=diameter, zorder=4, **line, **RING)
            ringed.append(k)
        handles.append(Line2D([], [], markersize=8, **line, **RING))
        labels.append(f"{name.format(threshold=100 * threshold)}: keep {k}")
    if kept:
        place = "lower right" if cumulative else "upper right"
        ax.legend(handles, labels, handlelength=3.2, **{**LEGEND, "loc": place, "borderaxespad": 1})

    ax.set_xlabel("Component" if len(at) == count else f"Component (first {len(at)} of {count:,})")
    ax.set_xlim(0.5, len(at) + 0.5)
    ax.xaxis.set_major_locator(MaxNLocator(16, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    if cumulative:
        ax.set(ylim=(0, 1.03), ylabel=f"Cumulative share of {whole(pca)}")
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        ax.grid(axis="y")
    else:
        ax.set(ylim=(0, None), ylabel="Variance (λ)" if pca.centred else "Mean square (λ)")
        shares = ax.secondary_yaxis("right", (lambda v: v / total, lambda share: share * total))
        shares.set_ylabel(f"Share of {whole(pca)}")
        shares.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    return ax
