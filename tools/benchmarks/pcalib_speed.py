"""pcalib against scikit-learn and plain NumPy loops: speed and peak memory, as Markdown tables.

Run `python -m tools.benchmarks.pcalib_speed`, or name some of the SECTIONS at the end.
Both sides take a labelled table and give labelled results. Times are the best of several turns.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import sklearn
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pcalib
from pcalib import _display, fit, load, rules

_display.PATIENCE_SECONDS = float("inf")


def made_up(n: int, p: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    values = rng.normal(size=(n, 3)) @ rng.normal(size=(3, p)) + rng.normal(size=(n, p))
    return pd.DataFrame(values + rng.normal(size=p), columns=[f"x{j}" for j in range(p)])


def numeric(name: str) -> pd.DataFrame:
    return load(name).select_dtypes("number").dropna().astype(float)


def race(
    ours: Callable[[], object], theirs: Callable[[], object], seconds: float = 1.5
) -> tuple[str, str, str]:
    """Time the two in turn, so that a busy machine slows both."""
    best, start = [np.inf, np.inf], time.perf_counter()
    turns = 0
    while turns < 2 or time.perf_counter() - start < seconds:
        for side, work in enumerate((ours, theirs)):
            # BLAS's threads spin after long work, and would slow whichever side came next.
            time.sleep(0.1 if min(best) > 0.03 else 0)
            before = time.perf_counter()
            work()
            best[side] = min(best[side], time.perf_counter() - before)
        turns += 1
    return f"{best[0] * 1000:,.1f} ms", f"{best[1] * 1000:,.1f} ms", f"{best[1] / best[0]:.1f}×"


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def size(table: pd.DataFrame) -> str:
    return "{:,} × {:,}".format(*table.shape)


def scikit_scores(table: pd.DataFrame) -> pd.DataFrame:
    with sklearn.config_context(transform_output="pandas"):
        return PCA().fit_transform(StandardScaler().fit_transform(table))


def scikit_bootstrap(table: pd.DataFrame, resamples: int = 1000) -> pd.DataFrame:
    rng, values = np.random.default_rng(0), table.to_numpy()

    def loadings(rows: np.ndarray) -> np.ndarray:
        return PCA().fit(StandardScaler().fit_transform(rows)).components_.T

    V, draws = loadings(values), []
    for _ in range(resamples):
        again = loadings(values[rng.integers(len(values), size=len(values))])
        draws.append(again * np.sign((again * V).sum(axis=0)))
    return pd.DataFrame(np.quantile(draws, [0.025, 0.975], axis=0).reshape(2, -1).T)


def scikit_few(table: pd.DataFrame, resamples: int) -> pd.DataFrame:
    """Two components of each resample, by randomised PCA."""
    rng, values, draws = np.random.default_rng(0), table.to_numpy(), []
    for _ in range(resamples):
        X = StandardScaler().fit_transform(values[rng.integers(len(values), size=len(values))])
        draws.append(PCA(2, svd_solver="randomized", random_state=0).fit(X).components_.ravel())
    return pd.DataFrame(draws)


def numpy_parallel(table: pd.DataFrame, shuffles: int = 200) -> pd.Series:
    rng, values = np.random.default_rng(0), table.to_numpy()
    X, draws = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1), []
    for _ in range(shuffles):
        draws.append(squares(rng.permuted(X, axis=0)) / (len(X) - 1))
    return pd.Series(np.quantile(draws, 0.95, axis=0))


def numpy_sequential(table: pd.DataFrame, shuffles: int) -> int:
    rng, values = np.random.default_rng(0), table.to_numpy()
    X = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    U, d, Vt = np.linalg.svd(X, full_matrices=False)
    for k in range(len(d)):
        left, shares = X - U[:, :k] * d[:k] @ Vt[:k], []
        for _ in range(shuffles):
            T = rng.permuted(left, axis=0)
            T -= U[:, :k] @ (U[:, :k].T @ T)
            found = squares(T - T @ Vt[:k].T @ Vt[:k])
            shares.append(found[0] / found.sum())
        if d[k] ** 2 / (d[k:] ** 2).sum() <= np.quantile(shares, 0.95):
            break
    return k


def squares(X: np.ndarray) -> np.ndarray:
    return np.linalg.eigvalsh(X.T @ X if len(X) > X.shape[1] else X @ X.T)[::-1]


def numpy_stepwise(table: pd.DataFrame, scores: pd.Series) -> pd.Series:
    X, y = (table - table.mean()).to_numpy(), scores.to_numpy()
    chosen: list[int] = []
    r2 = []
    for _ in table.columns:
        errors = {}
        for j in set(range(X.shape[1])) - set(chosen):
            A = X[:, [*chosen, j]]
            errors[j] = ((y - A @ np.linalg.lstsq(A, y)[0]) ** 2).sum()
        chosen.append(min(errors, key=errors.__getitem__))
        r2.append(1 - errors[chosen[-1]] / (y @ y))
    return pd.Series(r2, table.columns[chosen])


def scikit_hidden_cells(table: pd.DataFrame) -> pd.Series:
    """One fit to a fold, and the same leverage shortcut that pcalib takes."""
    values, errors = table.to_numpy(), np.zeros(table.shape[1])
    for train, test in KFold(10, shuffle=True, random_state=0).split(values):
        scaler, pca = model = make_pipeline(StandardScaler(), PCA())
        model.fit(values[train])
        X = scaler.transform(values[test])
        for k in range(len(errors)):
            V = pca.components_[:k].T
            free = np.maximum(1 - (V**2).sum(axis=1), 1e-12)
            errors[k] += (((X - X @ V @ V.T) / free) ** 2).sum()
    return pd.Series(errors / values.size)


def scikit_pcr(table: pd.DataFrame, response: str, most: int = 10) -> pd.Series:
    """One PCA to a fold, and a regression for each of only the first ten k."""
    X, y = table.drop(columns=response).to_numpy(), table[response].to_numpy()
    errors = np.zeros(most)
    for train, test in KFold(10, shuffle=True, random_state=0).split(X):
        Z = make_pipeline(StandardScaler(), PCA(most)).fit(X[train]).transform(X)
        for k in range(most):
            line = LinearRegression().fit(Z[train, : k + 1], y[train])
            errors[k] += ((line.predict(Z[test, : k + 1]) - y[test]) ** 2).sum()
    return pd.Series(np.sqrt(errors / len(y)))


def numpy_fill(table: pd.DataFrame, k: int) -> pd.DataFrame:
    """The textbook loop, stopped by pcalib's own test."""
    gaps, values = table.isna().to_numpy(), table.fillna(table.mean()).to_numpy()
    tolerance = 1e-5 * values.std(axis=0, ddof=1)
    for _ in range(1000):
        mean, sd = values.mean(axis=0), values.std(axis=0)
        U, d, Vt = np.linalg.svd((values - mean) / sd, full_matrices=False)
        damped = d[:k] - (d[k:] ** 2).mean() / d[:k]
        before, values = values, np.where(gaps, U[:, :k] * damped @ Vt[:k] * sd + mean, values)
        if (abs(values - before) < tolerance).all():
            break
    return pd.DataFrame(values, table.index, table.columns)


def with_gaps(table: pd.DataFrame) -> pd.DataFrame:
    return table.mask(np.random.default_rng(0).random(table.shape) < 0.1)


def compare_fit(table: pd.DataFrame) -> None:
    def ours() -> pd.DataFrame:
        return fit(table, scale=True).scores

    memory = f"{peak_bytes(ours) / (8 * table.size):.1f}×" if table.size > 10**6 else ""
    row(size(table), *race(ours, lambda: scikit_scores(table)), memory)


def compare_bootstrap(name: str, table: pd.DataFrame) -> None:
    def ours(resamples: int = 1000) -> pd.DataFrame:
        return pcalib.bootstrap(fit(table, scale=True), resamples, seed=0).interval("loadings")

    times = race(ours, lambda: scikit_bootstrap(table))
    row(f"{name}, {size(table)}", *times, f"{peak_bytes(lambda: ours(10_000)) / 1e6:.0f} MB")


def compare_methods(name: str, table: pd.DataFrame) -> None:
    pca, gappy, last = fit(table, scale=True), with_gaps(table), table.columns[-1]
    pairs = {
        "stepwise": (
            lambda: pcalib.stepwise(pca),
            lambda: numpy_stepwise(table, pca.scores["PC1"]),
        ),
        "cross-validation of k": (
            lambda: pcalib.cross_validation_errors(pca),
            lambda: scikit_hidden_cells(table),
        ),
        "cross-validated regression": (
            lambda: pcalib.pcr(table, last, scale=True),
            lambda: scikit_pcr(table, last),
        ),
        "filling a tenth of the cells": (
            lambda: pcalib.fill_missing(gappy, 3, scale=True),
            lambda: numpy_fill(gappy, 3),
        ),
    }
    for work, pair in pairs.items():
        row(work, f"{name}, {size(table)}", *race(*pair, seconds=0.5))


def compare_few(name: str, table: pd.DataFrame) -> None:
    """Both sides' times are scaled up to 1,000 resamples, from fewer."""
    pca, start = fit(table, scale=True, n_components=2), time.perf_counter()
    pcalib.bootstrap(pca, 144, seed=0).interval("loadings")
    ours, start = (time.perf_counter() - start) * 1000 / 144, time.perf_counter()
    scikit_few(table, 5)
    theirs = (time.perf_counter() - start) * 1000 / 5
    row(f"{name}, {size(table)}", f"{ours:.0f} s", f"{theirs:.0f} s", f"{theirs / ours:.1f}×")


def compare_noise_tests(name: str, table: pd.DataFrame) -> None:
    """The loops take as many shuffles as pcalib does. The sequential one may stop at another k."""
    pca = fit(table, scale=True)
    for rule, loop, budget in [
        ("parallel", numpy_parallel, rules.BUDGET),
        ("sequential", numpy_sequential, rules.STEP_BUDGET),
    ]:
        shuffles = rules._shuffles(pca, budget)
        ours, theirs = partial(pcalib.components_to_keep, pca, rule), partial(loop, table, shuffles)
        row(rule, f"{name}, {size(table)}", str(shuffles), *race(ours, theirs, seconds=0.5))


def few_section() -> None:
    heading("Two components, 1,000 resamples", "pcalib", "Randomised loop", "Speed")
    compare_few("three strong components", made_up(5_000, 2_000))
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(2_500, 900)))
    fading = rng.normal(size=(2_500, 50)) * 0.9 ** np.arange(50) @ rng.normal(size=(50, 900))
    compare_few("fifty that fade slowly", noise + fading / 2)
    compare_few("pure noise", noise)


def noise_section() -> None:
    heading("Noise test", "Table", "Shuffles", "pcalib", "Plain loop", "Speed")
    for name in ("protein", "wine", "schools", "nci60"):
        compare_noise_tests(name, numeric(name))
    compare_noise_tests("made up", made_up(2_000, 500))


def fit_section() -> None:
    heading("`fit` and `scores`", "pcalib", "scikit-learn", "Speed", "Peak memory / table")
    for name in ("protein", "wine", "schools", "nci60"):
        compare_fit(numeric(name))
    for shape in [(8_690, 57), (200_000, 100), (200, 20_000)]:
        compare_fit(made_up(*shape))


def bootstrap_section() -> None:
    heading("1,000 resamples", "pcalib", "scikit-learn loop", "Speed", "Peak memory, 10,000")
    for name in ("protein", "wine"):
        compare_bootstrap(name, numeric(name))
    compare_bootstrap("made up", made_up(8_000, 6))


def methods_section() -> None:
    heading("Work", "Table", "pcalib", "Plain loop", "Speed")
    for name in ("wine", "schools"):
        compare_methods(name, numeric(name))


def shapes_section() -> None:
    heading("Other shapes", "pcalib", "scikit-learn", "Speed", "Peak memory / table")
    for shape in [(1_000_000, 3), (20_000, 500), (1_000, 1_000), (800, 1_200), (10, 200_000)]:
        compare_fit(made_up(*shape))
    print("\nWith a repeated column, which leaves a component empty:")
    heading("Other shapes", "pcalib", "scikit-learn", "Speed", "Peak memory / table")
    for shape in [(1_797, 63), (100_000, 49)]:
        compare_fit(made_up(*shape).assign(again=lambda table: table["x0"]))


SECTIONS = {
    "fit": fit_section,
    "bootstrap": bootstrap_section,
    "few": few_section,
    "noise": noise_section,
    "methods": methods_section,
    "shapes": shapes_section,
}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
