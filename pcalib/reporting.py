"""Write up an analysis, and save its tables and figures."""

import itertools
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pcalib.files.writing import write_table
from pcalib.outliers import outlier_distances
from pcalib.pca import PCA
from pcalib.resampling import Bootstrap
from pcalib.ties import tied_runs

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_NAMED = 5
# A component is steady if this share of its resamples lie within this many degrees of it.
STEADY_SHARE, STEADY_DEGREES = 0.8, 25


def draft_report(
    source: str,
    record: Sequence[str],
    pca: PCA,
    rule: str,
    k: int,
    resampled: Bootstrap,
    groups: str | None = None,
) -> str:
    """Put the facts of an analysis into sentences. What they mean is left to the analyst.

    `record` is what was done to the table, and `k` the number of components that `rule` kept.
    Those of them that were `resampled`, perhaps by `groups`, get a paragraph each, or share one if
    they tie.

    >>> from pcalib import bootstrap, fit, load
    >>> pca = fit(load("food_groups"), scale=True)
    >>> draft_report("food.csv", [], pca, "kaiser", 3, bootstrap(pca, seed=0)).splitlines()[0]
    'Data. From food.csv, we analysed 25 rows and 8 variables.'
    """
    n, p = pca.table.shape
    scaling = "standardised" if pca.scaled else "centred, and left in their own units"
    held = pca.proportions.iloc[:k].sum()
    kept = f"{k} of {len(pca.all_variances):,} components, with {held:.1%} of the variance"
    drawn = "rows" if groups is None else f"whole groups of {groups!r}"
    data = " ".join([f"Data. From {source}, we analysed {n:,} rows and {p:,} variables.", *record])
    method = f"Method. The variables were {scaling}. The rule {rule!r} kept"
    if not k:
        return f"{data}\n\n{method} no component: none stands out from noise."
    flagged = outlier_distances(pca, min(k, pca.rank)).flagged
    paragraphs = [
        data,
        f"{method} {kept}. Ranges are cautious 95% intervals, from "
        f"{len(resampled.variances):,} bootstrap resamples of {drawn}.",
        *(
            _describe(resampled, run[0]) if len(run) == 1 else _describe_tie(pca, run, k)
            for run in tied_runs(pca, min(k, len(resampled.pca.variances)), resampled.group_of_row)
        ),
        f"Unusual rows. {len(flagged):,} ({len(flagged) / n:.1%}) pass a cut-off of the outlier "
        "map, and were kept in. Of normal data, up to about 5% would.",
    ]
    return "\n\n".join(paragraphs)


def save_results(
    folder: str | PathLike[str],
    report: str,
    tables: Mapping[str, pd.DataFrame],
    figures: Mapping[str, "Figure"],
) -> Path:
    """Save everything in a new folder, and give its path. If the name is taken, a number is added.

    The keys of `tables` and `figures` are file names, whose endings choose the formats.
    Numbers keep five significant digits. A "centre" or "scale" keeps ten, to score new rows by.

    >>> from pcalib import fit, load
    >>> pca = fit(load("protein"), scale=True)
    >>> saved = save_results("results", "My report.", {"scores.csv": pca.scores}, {})
    >>> (saved / "scores.csv").is_file()
    True
    """
    wanted = Path(folder).expanduser().absolute()
    for number in itertools.count(1):
        fresh = wanted if number == 1 else wanted.with_name(f"{wanted.name}_{number}")
        try:
            fresh.mkdir()
            break
        except FileExistsError:
            continue
        except OSError as error:
            raise ValueError(
                f"Cannot make the folder {str(fresh)!r}: {error.strerror}. Choose another place."
            ) from None
    (fresh / "report.txt").write_text(report + "\n", encoding="utf-8")
    for name, table in tables.items():
        write_table(_rounded(table), fresh / name)
    for name, figure in figures.items():
        figure.savefig(fresh / name, dpi=200, bbox_inches="tight")
    return fresh


def _describe(resampled: Bootstrap, component: str) -> str:
    pca = resampled.pca
    share, lower, upper = resampled.interval("proportions").loc[component]
    sentences = [f"{component} holds {share:.1%} of the variance ({lower:.1%} to {upper:.1%})."]

    loadings = resampled.interval("loadings").xs(component, level=1)
    sure = loadings.loc[(loadings["lower"] > 0) | (loadings["upper"] < 0), "estimate"]
    largest = sure[sure.abs().nlargest(MOST_NAMED).index]
    named = ", ".join(f"{name!r} {value:+.2f}" for name, value in largest.items())
    sentences.append(
        f"The interval is clear of zero for {len(sure):,} of its {len(loadings):,} loadings"
        + (f", led by {named}." if named else ".")
    )

    # Matching would swap in whichever component agrees best, and flatter this one.
    in_its_place = resampled.unaligned_loadings[:, :, pca.position(component)]
    cosines = abs(in_its_place @ pca.loadings[component].to_numpy())
    steady = np.mean(cosines > np.cos(np.radians(STEADY_DEGREES)))
    sentences.append(f"Its direction stayed within {STEADY_DEGREES}° in {steady:.0%} of resamples.")
    if steady < STEADY_SHARE:
        sentences.append("It is not steady enough to be interpreted in detail.")
    return " ".join(sentences)


def _describe_tie(pca: PCA, run: list[str], k: int) -> str:
    pca = pca.with_every_component()
    space = "plane" if len(run) == 2 else "space"
    shares = pca.proportions[run]
    # These are the same however the components are turned within their plane.
    parts = (pca.loadings[run] ** 2).mean(axis=1).nlargest(MOST_NAMED)
    named = ", ".join(f"{name!r} {part:.0%}" for name, part in parts.items())
    sentences = [
        f"{_and(run)} tie: their shares of the variance, {_and([f'{s:.1%}' for s in shares])}, "
        "are too close for this sample to tell apart. Their separate directions are not steady "
        f"enough to be interpreted, so describe the {space} that they span. It holds "
        f"{shares.sum():.1%} of the variance, and owes most to {named}."
    ]
    if pca.position(run[-1]) >= k:
        sentences.append(f"{run[-1]} was not kept, so the cut before it is arbitrary.")
    return " ".join(sentences)


def _and(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}"


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame(table, copy=True)
    for j, (name, column) in enumerate(list(table.items())):
        if column.dtype == float:
            digits = 10 if name in ("centre", "scale") else 5
            table.isetitem(j, [float(f"{value:.{digits}g}") for value in column])
    return table
