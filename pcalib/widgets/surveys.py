"""Live figures for a survey that draws from two strata with unequal chances."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist

from pcalib._numerics.reweighting import Reweighter
from pcalib.pca import fit
from pcalib.plots.canvas import name_rows_downwards
from pcalib.plots.style import BLUE, GREY, INK, ORANGE
from pcalib.widgets.engine.controls import Slider, Switch
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import degrees_between, dots, readout

STEP = 50
SURVEYS = 40


@styled
def weigh_a_sample(
    population: pd.DataFrame,
    favoured: pd.Series,
    sizes: tuple[int, int],
    plotted: Sequence[str],
    seed: int,
) -> LiveFigure:
    """A sample and its first two components, with or without weights, beside the population's.

    `favoured` marks the rows of one stratum, and is named for it. `sizes` are the numbers first
    drawn from that stratum and from the rest.
    """
    truth = fit(population, scale=True)
    V, places = truth.loadings.to_numpy()[:, :2], np.arange(population.shape[1])
    strata, n = (population[favoured], population[~favoured]), sum(sizes)
    stops = _allocations(favoured, n)
    samples = {
        count: [
            stratum.sample(size, random_state=seed)
            for stratum, size in zip(strata, (count, n - count), strict=True)
        ]
        for count in stops
    }
    points, weights, fits = {}, {}, {}
    for count, parts in samples.items():
        points[count] = [part[list(plotted)].to_numpy().T for part in parts]
        weights[count] = [len(whole) / len(part) for whole, part in zip(strata, parts, strict=True)]
        for weighted in (False, True):
            w = np.repeat(weights[count], (count, n - count)) if weighted else None
            pca = fit(pd.concat(parts), scale=True, weights=w)
            fits[count, weighted] = pca.loadings.to_numpy()[:, :2], pca.proportions.iloc[0]

    figure, (axes, *panels) = canvas(1, 3, size=(8, 4), width_ratios=[7, 4, 4])
    axes.plot(*population[list(plotted)].to_numpy().T, "o", color=GREY, ms=1.5, alpha=0.45)
    axes.set(xlabel=plotted[0], ylabel=plotted[1])
    drawn = [dots(axes, colour, 3, 0.7) for colour in (BLUE, ORANGE)]
    share = readout(axes, 0, 1.14)
    for j, panel in enumerate(panels):
        name_rows_downwards(panel, population.columns)
        panel.barh(places, V[:, j], 0.6, color=GREY, alpha=0.55)
        panel.set(xlim=(-0.72, 0.72), xlabel=f"loading on PC{j + 1}")
        panel.tick_params(axis="y", labelleft=j == 0, labelsize=8)
    estimates = [dots(panel, INK, 5.5) for panel in panels]
    errors = [readout(panel, 0.5, 1.07, "center") for panel in panels]

    def update(count: int, weighted: bool) -> list[Artist]:
        for marks, where, weight in zip(drawn, points[count], weights[count], strict=True):
            relative = weight * n / len(population) if weighted else 1
            marks.set(data=where, markersize=3.5 * np.sqrt(relative))
        loadings, proportion = fits[count, weighted]
        cosines = (loadings * V).sum(axis=0)
        for j, (marks, error) in enumerate(zip(estimates, errors, strict=True)):
            marks.set_data(loadings[:, j] * np.sign(cosines[j]), places)
            error.set_text(f"{degrees_between(cosines[j]):.0f}° off")
        share.set_text(f"PC1 holds {proportion:.1%}\n(truly {truth.proportions.iloc[0]:.1%})")
        return [*drawn, *estimates, *errors, share]

    return LiveFigure(
        figure,
        update,
        "A sample crowds into one edge of its population, and its loadings miss the population's. "
        "With weights, the crowded rows shrink, the others grow, and the loadings come close.",
        count=Slider(f"Drawn from {favoured.name}", stops, sizes[0], f"{{}} of {n}"),
        weighted=Switch("Use the weights"),
        end={"weighted": True},
    )


@styled
def repeat_the_survey(
    population: pd.DataFrame, favoured: pd.Series, sizes: tuple[int, int]
) -> LiveFigure:
    """PC1 from many surveys of one design, each analysed with weights and without."""
    truth, rng = fit(population, scale=True), np.random.default_rng(0)
    refit = Reweighter(truth.recipe, truth.variances.to_numpy()).refit
    v, n = truth.loadings.to_numpy()[:, 0], sum(sizes)
    inside = favoured.to_numpy()
    # Each survey queues the rows of each stratum at random, and takes as many as it is allowed.
    queue = np.empty((SURVEYS, len(population)))
    for stratum in (inside, ~inside):
        queue[:, stratum] = rng.random((SURVEYS, stratum.sum())).argsort(axis=1)
    stops, stratum_size = _allocations(favoured, n), np.where(inside, inside.sum(), (~inside).sum())
    results, effective = {}, {}
    for count in stops:
        allowed = np.where(inside, count, n - count)
        drawn = (queue < allowed).astype(float)
        w = drawn * stratum_size / allowed
        effective[count] = w[0].sum() ** 2 / (w[0] ** 2).sum()
        results[count] = [
            (100 * fits.variances[:, 0] / len(v), degrees_between(fits.loadings[:, :, 0] @ v))
            for fits in (refit(drawn), refit(w))
        ]

    figure, (axes,) = canvas(size=(7, 4))
    shares, angles = np.moveaxis(np.array(list(results.values())), 2, 0)
    axes.set(xlim=(shares.min() - 1, shares.max() + 1), ylim=(-0.8, 1.05 * angles.max()))
    axes.set(xlabel="PC1's share of the variance (%)", ylabel="angle to the true PC1 (degrees)")
    (target,) = axes.plot(100 * truth.proportions.iloc[0], 0, "*", color=INK, ms=14)
    axes.axvline(100 * truth.proportions.iloc[0], color=GREY, lw=0.8, ls="--")
    clouds = [dots(axes, ORANGE, 6, 0.8, "^"), dots(axes, BLUE, 6, 0.8)]
    keys = ["without weights", "with weights", "the truth"]
    axes.legend([*clouds, target], keys, loc="lower left", bbox_to_anchor=(0, 1), ncols=3)
    worth = readout(axes, 0.99, 0.99, "right")

    def update(count: int) -> list[Artist]:
        for marks, result in zip(clouds, results[count], strict=True):
            marks.set_data(result)
        worth.set_text(f"effective size {effective[count]:.0f}")
        return [*clouds, worth]

    return LiveFigure(
        figure,
        update,
        "Each of many surveys gives a mark with weights and one without. As the design grows more "
        "lopsided, the unweighted marks drift far from the truth. The weighted ones stay round "
        "it, but spread out.",
        count=Slider(f"Drawn from {favoured.name}", stops, sizes[0], f"{{}} of {n}"),
        end={"count": stops[-1]},
    )


def _allocations(favoured: pd.Series, n: int) -> range:
    """The numbers that could be drawn from the favoured rows, leaving some for the rest."""
    return range(STEP, min(int(favoured.sum()) + 1, n), STEP)
