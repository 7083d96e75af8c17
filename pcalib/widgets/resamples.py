"""Live figures for the bootstrap: its resamples, their alignment, and what makes them scatter."""

import numpy as np
from matplotlib.artist import Artist
from numpy.typing import ArrayLike, NDArray

from pcalib._numerics.pairing import match
from pcalib.pca import fit
from pcalib.plots.canvas import name_rows_downwards
from pcalib.plots.style import BLUE, GREEN, GREY, INK, ORANGE
from pcalib.resampling import Bootstrap, bootstrap
from pcalib.widgets.engine.controls import Choice, Slider, Switch
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import (
    Array,
    bars,
    degrees_between,
    dots,
    frame_points,
    readout,
    segments,
    stroke,
)

MIDDLE = (2.5, 97.5)
FEWEST_FOR_AN_INTERVAL = 40
DOTS_PER_STRIP = 200
SAMPLE_SIZES = (25, 50, 100, 200, 400, 800, 1600)
LINES_IN_A_FAN = 60


@styled
def pile_up(
    draws: NDArray[np.int64], shares: ArrayLike, real: ArrayLike, truth: float, ours: float
) -> LiveFigure:
    """Stack the resamples' percentages for PC1, one by one, beside the rows drawn for the latest.

    `draws` has the row positions of each resample. `real` has as many percentages from fresh
    samples of the population. `truth` is the population's percentage, and `ours` the sample's.
    """
    values, (resamples, n) = np.asarray(shares), draws.shape
    edges = np.histogram_bin_edges(np.append(values, real), 44)
    middles = (edges[:-1] + edges[1:]) / 2
    column = np.digitize(values, edges[1:-1])
    heights = np.tril(column[:, None] == column).sum(axis=1)
    stack, outline = np.array([middles[column], heights]), np.histogram(real, edges)[0]

    figure, (grid, axes) = canvas(1, 2, size=(8, 4.1), width_ratios=[2, 4])
    side = int(np.ceil(np.sqrt(n)))
    places = np.array(np.divmod(np.arange(n), side))[::-1]
    grid.set(xlim=(-0.7, side - 0.3), ylim=(side - 0.3, -0.7), aspect="equal")
    grid.set_title("The rows of the latest resample", size=10)
    grid.set_axis_off()
    looks = {"left out": (GREY, 2.5), "once": (BLUE, 6), "twice": (GREEN, 9), "more": (ORANGE, 12)}
    times = [dots(grid, colour, size) for colour, size in looks.values()]
    grid.legend(times, looks, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2)
    top = 1.15 * max(heights.max(), outline.max())
    axes.set(xlim=edges[[0, -1]], ylim=(-0.06 * top, top), ylabel="resamples")
    axes.set_xlabel("PC1's share of the variance (%)")
    for name, share in {"the truth": truth, "our sample": ours}.items():
        axes.plot([share, share], [0, 0.92 * top], color=GREY, lw=1, ls="--")
        axes.text(share, 0.93 * top, name, ha="center", va="bottom", size=9)
    pile, latest, fresh = dots(axes, BLUE, 4), dots(axes, INK, 7), stroke(axes, INK, 1.2)
    interval, summary = stroke(axes, ORANGE, 4), readout(axes, 0, 1.16)

    def update(count: int, compare: bool) -> list[Artist]:
        drawn = np.minimum(np.bincount(draws[count - 1], minlength=n), len(times) - 1)
        for number, marks in enumerate(times):
            marks.set_data(places[:, drawn == number])
        pile.set_data(stack[:, :count])
        latest.set_data(stack[:, count - 1 : count])
        steps = (np.repeat(edges, 2)[1:-1], np.repeat(outline, 2) * count / resamples)
        fresh.set(data=steps, visible=compare)
        ends, enough = np.percentile(values[:count], MIDDLE), count >= FEWEST_FOR_AN_INTERVAL
        interval.set(data=(ends, [-0.03 * top] * 2), visible=enough)
        words = f"latest: {values[count - 1]:.1f}, with {(drawn == 0).sum()} rows left out"
        summary.set_text(words + enough * "\nmiddle 95%: {:.1f} to {:.1f}".format(*ends))
        return [*times, pile, latest, fresh, interval, summary]

    stops = [*range(1, 20), *range(20, 100, 5), *range(100, resamples + 1, 25)]
    return LiveFigure(
        figure,
        update,
        "A grid shows which rows a resample leaves out and which it repeats. Beside it, each "
        "resample adds a dot to a heap, which is about as wide as the heap from real samples.",
        count=Slider("Resamples", stops, 200, "{:,}"),
        compare=Switch("Outline the real samples"),
        end={"count": resamples, "compare": True},
    )


@styled
def align(resampled: Bootstrap) -> LiveFigure:
    """The resampled loadings of the first three components, as they come and once aligned."""
    V, raw = resampled.pca.loadings, resampled.unaligned_loadings
    cosines = (raw * V.to_numpy()).sum(axis=1)
    order, _ = match(V.to_numpy(), raw)
    stacks = {
        "nothing": raw,
        "signs": raw * np.where(cosines < 0, -1, 1)[:, None],
        "order and signs": resampled.loadings,
    }
    ends = {name: np.percentile(stack, MIDDLE, axis=0) for name, stack in stacks.items()}
    places = np.arange(len(V))
    jitter = places + np.random.default_rng(0).uniform(-0.3, 0.12, raw[:DOTS_PER_STRIP, :, 0].shape)

    figure, (axes,) = canvas(size=(8, 3.7))
    name_rows_downwards(axes, V.index)
    axes.set(xlim=(-1.02, 1.02), xlabel="loading")
    axes.axvline(0, color=GREY, lw=0.8)
    before = dots(axes, GREY, 2.6, 0.45)
    cloud, intervals = dots(axes, BLUE, 2.6), stroke(axes, ORANGE, 3)
    estimates, faults = dots(axes, INK, 7, marker="D"), readout(axes, 0, 1.08)
    keys = ["a resample", "before aligning", "middle 95%", "our sample"]
    axes.legend(
        [cloud, before, intervals, estimates], keys, loc="upper left", bbox_to_anchor=(1, 1)
    )

    def update(component: str, aligned: str) -> list[Artist]:
        j = list(V.columns).index(component)
        shown, (lower, upper) = stacks[aligned][:, :, j], ends[aligned][:, :, j]
        cloud.set_data(shown[:DOTS_PER_STRIP].ravel(), jitter.ravel())
        moved = ~np.isclose(shown, raw[:, :, j])[:DOTS_PER_STRIP].all(axis=1)
        before.set_data(raw[:DOTS_PER_STRIP, :, j][moved].ravel(), jitter[moved].ravel())
        intervals.set_data(bars(places + 0.28, upper, lower)[::-1])
        estimates.set_data(V[component], places + 0.28)
        backwards = (shown @ V[component].to_numpy() < 0).mean()
        swapped = 0 if aligned == "order and signs" else (order[:, j] != j).mean()
        faults.set_text(f"{backwards:.0%} point backwards, {swapped:.0%} have changed places")
        return [before, cloud, intervals, estimates, faults]

    return LiveFigure(
        figure,
        update,
        "Strips of resampled loadings, one for each variable. As they come, PC1's form two clumps, "
        "mirrored about zero. Aligned, they form one tight clump. PC2's stay widely spread.",
        component=Choice("Component", V.columns[:3]),
        aligned=Choice("Align", stacks),
        end={"aligned": "signs"},
    )


@styled
def size_and_gap(seed: int) -> LiveFigure:
    """Resample a made-up cloud whose true PC1 is level, for any number of rows and any gap."""
    rng = np.random.default_rng(seed)
    noise = rng.standard_normal((SAMPLE_SIZES[-1], 2))
    # Stretching a resample stretches its covariances, so one bootstrap serves for every gap.
    covariances = {n: _resampled_covariances(noise[:n], seed) for n in SAMPLE_SIZES}
    jitter = rng.uniform(-0.25, 0.25, (DOTS_PER_STRIP, 2)) + np.arange(2)

    figure, (axes, gauge) = canvas(1, 2, size=(8, 3.9), width_ratios=[5, 2])
    frame_points(axes, np.array([[-6, -4], [6, 4]]), ("true PC1", "true PC2"), 0)
    gauge.set(xlim=(-0.6, 1.6), ylim=(0.25, 12), yscale="log", ylabel="variance in each resample")
    gauge.set_yticks([0.25, 0.5, 1, 2, 4, 8], ["¼", "½", "1", "2", "4", "8"])
    gauge.minorticks_off()
    gauge.set_xticks([0, 1], ["PC1", "PC2"])
    cloud, fan = dots(axes, GREY, 3.5, 0.7), stroke(axes, BLUE, 0.8, 0.6)
    strips, truth = dots(gauge, BLUE, 2.4), stroke(gauge, ORANGE, 2)
    gauge.legend([truth], ["the truth"], loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    wobble = readout(axes, 0, 1.08)

    def update(n: int, first: float) -> list[Artist]:
        sd = np.sqrt([first, 1])
        variances, V = np.linalg.eigh(covariances[n] * np.outer(sd, sd))
        lines = V[:, :, -1]
        ours = np.linalg.eigh(np.cov((noise[:n] * sd).T)).eigenvectors[:, -1]
        angles = degrees_between(lines @ ours)
        cloud.set_data((noise[:n] * sd).T)
        fan.set_data(segments(-8 * lines[:LINES_IN_A_FAN], 8 * lines[:LINES_IN_A_FAN]))
        strips.set_data(jitter.ravel(), variances[:, ::-1].ravel())
        truth.set_data(segments([(-0.4, first), (0.6, 1)], [(0.4, first), (1.4, 1)]))
        wobble.set_text(f"95% are within {np.percentile(angles, 95):.0f}° of the sample's own PC1")
        return [cloud, fan, strips, truth, wobble]

    return LiveFigure(
        figure,
        update,
        "A fan of resampled first components through a cloud of points. The fan narrows with "
        "more rows, and opens wide as the two true variances approach each other.",
        n=Slider("Rows", SAMPLE_SIZES, 100, "{:,}"),
        first=Slider("True first variance", np.linspace(1, 4, 31), 4, "{:.1f}"),
        end={"n": SAMPLE_SIZES[-1], "first": 1},
    )


def _resampled_covariances(table: Array, seed: int) -> Array:
    resampled = bootstrap(fit(table, scale=False), DOTS_PER_STRIP, seed)
    V = resampled.unaligned_loadings
    return V * resampled.variances.to_numpy()[:, None] @ V.mT
