"""How often pcalib's defaults are right, on random tables whose truth is known, as Markdown tables.

Run `python -m tools.benchmarks.calibration`, or name some of the SECTIONS at the end.
Everything is seeded. Under a shape, the tables are scaled and left unscaled in turn.
"""

import sys
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from pcalib import (
    PCA,
    _display,
    bootstrap,
    components_to_keep,
    fit,
    load,
    outlier_distances,
    robust_fit,
)
from pcalib.preparing import Prepared
from pcalib.ties import tied_runs
from tools import simulated
from tools.simulated import SHAPES

NEW_ROWS = 300
RESAMPLES = 200
# Takes a generator, the columns' shape and whether to scale. Gives a share, or several.
Trial = Callable[[Generator, str, bool], ArrayLike]


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(title: str, columns: Iterable[str] = SHAPES) -> None:
    names = ["Tables", *columns]
    print()
    row(title, *names)
    row("---", *["--:"] * len(names))


def percents(shares: ArrayLike) -> str:
    return " / ".join(f"{100 * share:.0f}" for share in np.atleast_1d(shares))


def rates(name: str, tables: int, trial: Trial) -> None:
    cells = []
    for shape in SHAPES:
        rng = np.random.default_rng(list((name + shape).encode()))
        found = np.array([trial(rng, shape, turn % 2 == 0) for turn in range(tables)])
        cells.append(percents(found.mean(axis=0)))
    row(name, str(tables), *cells)


def size(n: int, p: int, weighted: bool = False) -> str:
    return f"{n:,} × {p:,}" + ", weighted" * weighted


def fitted(rng: Generator, table: pd.DataFrame, scale: bool, weighted: bool) -> PCA:
    weights = simulated.survey_weights(rng, len(table)) if weighted else None
    return fit(table, scale=scale, weights=weights)


def noise_kept(
    n: int, p: int, weighted: bool, rng: Generator, shape: str, scale: bool
) -> ArrayLike:
    pca = fitted(rng, simulated.noise(rng, n, p, shape), scale, weighted)
    seed = int(rng.integers(10**6))
    return [components_to_keep(pca, rule, seed=seed) > 0 for rule in ("parallel", "sequential")]


def three_found(
    n: int, p: int, weighted: bool, rng: Generator, shape: str, scale: bool
) -> ArrayLike:
    table = simulated.factors(rng, n, p, shape, between=0.6, loadings=(0.7, 0.9))
    pca = fitted(rng, table, scale, weighted)
    return [components_to_keep(pca, rule) == 3 for rule in ("parallel", "sequential")]


def rules_section() -> None:
    heading("Noise keeps a component: parallel / sequential")
    for case, tables in [
        ((8, 4, False), 150),
        ((100, 10, False), 150),
        ((60, 6, True), 150),
        ((15, 60, False), 100),
    ]:
        rates(size(*case), tables, partial(noise_kept, *case))
    heading("Three correlated factors are counted: parallel / sequential")
    for case, tables in [
        ((100, 9, False), 150),
        ((1000, 12, False), 20),
        ((300, 12, True), 20),
        ((40, 100, False), 20),
    ]:
        rates(size(*case), tables, partial(three_found, *case))


def wide_section() -> None:
    rng, rules = (
        np.random.default_rng(0),
        ("kaiser", "jolliffe", "cross_validation", "sequential", "parallel"),
    )
    heading("Components kept of 64 × 6,830", rules)
    for name, table in {
        "noise": simulated.noise(rng, 64, 6830),
        "three factors": simulated.factors(rng, 64, 6830),
        "NCI60": load("nci60"),
    }.items():
        pca = fit(table, scale=True)
        row(name, "1", *(str(components_to_keep(pca, rule)) for rule in rules))


def invented(n: int, p: int, rng: Generator, shape: str, scale: bool) -> bool:
    table = simulated.with_gaps(rng, simulated.noise(rng, n, p, shape))
    filled = Prepared(table).without_gaps("fill").table
    return components_to_keep(fit(filled, scale=scale), "sequential") > 0


def filling_section() -> None:
    heading("Noise with a fifth of its cells filled keeps a component")
    for n, p, tables in [(15, 4, 150), (100, 10, 100), (20, 50, 60)]:
        rates(size(n, p), tables, partial(invented, n, p))


def flagged(n: int, p: int, weighted: bool, rng: Generator, shape: str, scale: bool) -> float:
    table = simulated.factors(rng, n + NEW_ROWS, p, shape, count=2)
    pca = fitted(rng, table[:n], scale, weighted)
    return len(outlier_distances(pca, 2, table[n:]).flagged) / NEW_ROWS


def set_aside(n: int, p: int, rng: Generator, shape: str, scale: bool) -> ArrayLike:
    """Of clean rows, and of a seventh that are moved 3 standard deviations in every column."""
    table, moved = simulated.factors(rng, n, p, shape, count=2), n // 7
    clean = 1 - len(robust_fit(table, 2, scale=scale).table) / n
    table.iloc[:moved] += rng.choice([-3, 3], p)
    return [clean, 1 - (robust_fit(table, 2, scale=scale).table.index < moved).sum() / moved]


def outliers_section() -> None:
    heading("Clean new rows are flagged")
    for case, tables in [
        ((10, 4, False), 150),
        ((25, 9, False), 60),
        ((500, 12, False), 20),
        ((100, 8, True), 40),
        ((60, 300, False), 20),
        ((40, 2000, False), 20),
    ]:
        rates(size(*case), tables, partial(flagged, *case))
    heading("`robust_fit` sets aside: clean rows / outliers")
    for n, p, tables in [(12, 4, 100), (25, 9, 100), (500, 12, 10), (40, 2000, 20)]:
        rates(size(n, p), tables, partial(set_aside, n, p))


def coverage(
    name: str,
    population: pd.DataFrame,
    n: int,
    scale: bool,
    tables: int = 300,
    weighted: bool = False,
) -> None:
    """Print how often PC1's intervals cover, and their median width beside the percentile one's."""
    rng, truth = np.random.default_rng(0), fit(population, scale=scale, n_components=1)
    quantities, found = ("proportions", "variances", "loadings"), []
    varies = (population.std() > 0).to_numpy()
    for seed in range(tables):
        sample = population.iloc[rng.integers(len(population), size=n)]
        weights = simulated.survey_weights(rng, n) if weighted else None
        pca = fit(sample, scale=scale, weights=weights, n_components=1)
        resampled = bootstrap(pca, RESAMPLES, seed=seed)
        sign = np.sign(pca.loadings["PC1"] @ truth.loadings["PC1"])
        for of in quantities:
            true = getattr(truth, of).to_numpy().ravel()
            for method in ("percentile", "cautious"):
                _, lower, upper = resampled.interval(of, method=method).to_numpy().T
                if of == "loadings":
                    inside = ((lower <= sign * true) & (sign * true <= upper))[varies]
                else:
                    inside = (lower <= true) & (true <= upper)
                found.append([inside.mean(), (upper - lower).mean()])
    results = np.reshape(found, (tables, len(quantities), 2, 2))
    covers, widths = results[..., 0].mean(axis=0), np.median(results[..., 1], axis=0)
    cells = [f"{percents(c)} ({w[1] / w[0]:.1f}×)" for c, w in zip(covers, widths, strict=True)]
    label = f"{name}, {size(n, population.shape[1], weighted)}, {'scaled' if scale else 'unscaled'}"
    row(label, str(tables), *cells)


def intervals_section() -> None:
    heading(
        "PC1's 95% interval covers: percentile / cautious (width)",
        ["Share", "Variance", "Loadings"],
    )
    real = {
        name: load(name).select_dtypes("number").dropna()
        for name in ("wine", "penguins", "schools", "digits")
    }
    for name, n in [("wine", 25), ("wine", 60), ("penguins", 25), ("schools", 40)]:
        coverage(name, real[name], n, scale=True)
    coverage("wine", real["wine"], 60, scale=True, weighted=True)
    coverage("digits", real["digits"], 100, scale=False, tables=40)
    rng = np.random.default_rng(0)
    for shape in SHAPES:
        population = simulated.spiked(rng, 400_000, 6, (12, 4), shape)
        coverage(shape, population, 25, scale=True)
        coverage(shape, population, 25, scale=False)
        if shape in ("normal", "skewed", "lognormal"):
            coverage(shape, population, 200, scale=False)
    coverage("normal", simulated.spiked(rng, 20_000, 100, (40, 15)), 25, scale=False, tables=40)
    coverage("noise", simulated.noise(rng, 100_000, 8), 50, scale=True)


def called_tied(
    n: int, p: int, weighted: bool, rng: Generator, shape: str, scale: bool
) -> ArrayLike:
    tables = (simulated.factors(rng, n, p, shape, 2, between) for between in (0, 0.5))
    return [len(tied_runs(fitted(rng, table, scale, weighted), 1)[0]) > 1 for table in tables]


def ties_section() -> None:
    heading("PC1 and PC2 are said to tie: when equal / when one is 2.5 to 3 times the other")
    for case in [
        (30, 8, False),
        (100, 8, False),
        (500, 8, False),
        (200, 8, True),
        (60, 200, False),
    ]:
        rates(size(*case), 80, partial(called_tied, *case))


SECTIONS = {
    "rules": rules_section,
    "wide": wide_section,
    "filling": filling_section,
    "outliers": outliers_section,
    "intervals": intervals_section,
    "ties": ties_section,
}

if __name__ == "__main__":
    _display.PATIENCE_SECONDS = float("inf")
    with threadpool_limits(1):
        for section in sys.argv[1:] or SECTIONS:
            SECTIONS[section]()
