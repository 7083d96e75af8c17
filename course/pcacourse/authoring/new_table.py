"""Making an instructor's table fit for an exercise, or saying why it will not serve."""

import re
import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from pcacourse.checking.comparing import listed
from pcacourse.checking.drawing import draws, is_fair
from pcacourse.course import CourseError
from pcalib import fit, read_table, rule_thresholds
from pcalib.first_look import not_amounts

FEWEST_COLUMNS, MOST_COLUMNS = 3, 40
FEWEST_ROWS, FEWEST_TO_DRAW_FROM, MOST_ROWS, MOST_DRAWN = 15, 30, 2000, 300
# Rows beyond the number of columns, so that a draw has every component.
SPARE_ROWS = 5
MOST_GAPS = 0.2
MOST_GROUPS = 6
CODES = "a code for groups"
# PC1 must have this many times the variance that noise reaches, and that PC2 has.
ABOVE_NOISE, ABOVE_PC2 = 1.05, 1.2
TRIAL_DRAWS, FEWEST_FAIR = 60, 20
# read_table warns that it will analyse such a column. Here it is left out, with a note of its own.
OVERTAKEN = re.compile(r"Column '[^']*' looks like .*? will be analysed as a measurement.*?\]\.")
AN_OPTION = re.compile(r"\b[a-z_]+=")
OPTIONS = "That option is one of pcalib.read_table. Use it there, and save with pcalib.write_table."


@dataclass(frozen=True)
class Material:
    """Complete rows, numbered from 1, and one more that is kept apart from them."""

    numbers: pd.DataFrame
    groups: pd.Series | None  # Labels to colour a picture by.
    newcomer: pd.Series
    notes: list[str]


def prepare(path: Path, leave_out: Sequence[str] = (), keep: Sequence[str] = ()) -> Material:
    with warnings.catch_warnings(record=True, action="always") as warned:
        try:
            table = read_table(path)
        except ValueError as error:
            advice = f"\n{OPTIONS}" if AN_OPTION.search(str(error)) else ""
            raise CourseError(f"{error}{advice}") from error
    said = (OVERTAKEN.sub("", str(warning.message)).strip() for warning in warned)
    notes = list(filter(None, said))
    if any(AN_OPTION.search(note) for note in notes):
        notes.append(OPTIONS)
    if unknown := [name for name in [*leave_out, *keep] if name not in map(str, table.columns)]:
        raise CourseError(
            f"{path.name} has no column {listed(unknown)}. It has {listed(table.columns, 50)}."
        )
    table = table.rename(columns=str).drop(columns=list(leave_out)).rename(columns=printable_name)
    if not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()]
        raise CourseError(f"Two columns would both be called {listed(twice)}. Rename one.")
    table = table.reset_index(drop=True)

    kept = list(map(printable_name, keep))
    for name, guess in guesses(table.select_dtypes("number")).items():
        if name not in kept:
            notes.append(f"Not analysed: `{name}` seems to be {guess}. If not so, use --keep.")
            table = table.astype({name: "category"}) if guess == CODES else table.drop(columns=name)
    numbers = measurements(table, notes)
    require_size(numbers, notes)
    if len(numbers) > MOST_ROWS:
        notes.append(f"Took {MOST_ROWS:,} of the {len(numbers):,} rows at random.")
        numbers = next(draws(numbers, "", MOST_ROWS, path.name))
        numbers = numbers.loc[:, numbers.nunique() > 1]
    # Well out along PC1, where each mistake in placing it shows, but not at the very end.
    by_distance = fit(numbers, scale=True).scores["PC1"].abs().sort_values(kind="stable").index
    apart = next(
        row
        for row in by_distance[int(0.8 * len(numbers)) :: -1]
        if (numbers.drop(index=row).nunique() > 1).all()
    )
    newcomer, numbers = numbers.loc[apart], numbers.drop(index=apart)
    require_structure(numbers)
    groups = groups_in(table.loc[numbers.index].select_dtypes(exclude="number"))
    labels = pd.RangeIndex(1, len(numbers) + 1)
    groups = None if groups is None else groups.set_axis(labels)
    return Material(numbers.set_axis(labels), groups, newcomer, notes)


def printable_name(name: str) -> str:
    """A name stands in Markdown as code, where only these could end it or its table's cell."""
    shown = "".join(c if c.isprintable() else " " for c in name)
    return " ".join(shown.replace("`", "'").replace("|", "/").split())[:60] or "unnamed"


def guesses(numbers: pd.DataFrame) -> dict[Hashable, str]:
    """What each column that seems to measure nothing seems to be."""
    is_whole = (numbers.fillna(0) % 1 == 0).all()
    coded = numbers.columns[is_whole & numbers.nunique().between(2, MOST_GROUPS)]
    # Where many columns are like that, they are ratings or counts.
    are_codes = len(coded) <= numbers.shape[1] / 4
    return dict.fromkeys(coded if are_codes else [], CODES) | not_amounts(numbers)


def measurements(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The columns that PCA can use, and the rows that have all of them."""

    def without(frame: pd.DataFrame, names: Sequence[object], why: str) -> pd.DataFrame:
        if len(names):
            notes.append(f"Left out {listed(names)}: {why}.")
        return frame.drop(columns=list(names))

    numbers = table.select_dtypes("number")
    numbers = numbers.astype(float).replace([np.inf, -np.inf], np.nan)
    numbers = without(numbers, numbers.columns[numbers.isna().mean() > MOST_GAPS], "too many gaps")
    if gaps := int(numbers.isna().any(axis=1).sum()):
        notes.append(f"Left out the rows with gaps: {gaps} of {len(numbers)}.")
    numbers = numbers.dropna()
    numbers = without(numbers, numbers.columns[numbers.nunique() < 2], "no spread")
    if len(numbers) >= FEWEST_ROWS and numbers.shape[1] <= 2 * MOST_COLUMNS:  # Else it is refused.
        repeats = np.triu(numbers.corr().abs() > 1 - 1e-9, 1).any(axis=0)
        numbers = without(numbers, numbers.columns[repeats], "an earlier column says the same")
    return numbers


def require_size(numbers: pd.DataFrame, notes: list[str]) -> None:
    n, p = numbers.shape
    fewest = max(FEWEST_ROWS, p + SPARE_ROWS)
    if p < FEWEST_COLUMNS:
        problem = f"{p} columns of measurements, and an exercise needs {FEWEST_COLUMNS} or more"
    elif p > MOST_COLUMNS:
        problem = (
            f"{p} columns of measurements. Students must read every loading, so the limit is "
            f"{MOST_COLUMNS}: save a copy with fewer, or use --leave-out"
        )
    elif n < fewest:
        problem = f"too few complete rows: {n}, where {p} columns need {fewest}"
    else:
        return
    raise CourseError("\n".join([f"This table has {problem}.", *notes]))


def require_structure(numbers: pd.DataFrame) -> None:
    pca = fit(numbers, scale=True)
    first, second = pca.variances.iloc[:2]
    noise = rule_thresholds(pca, "parallel").iloc[0]
    if first < ABOVE_NOISE * noise:
        raise CourseError(
            f"This table has no structure to find. PC1 has a variance of {first:.2f}, and with "
            f"each column shuffled it can reach {noise:.2f}. Choose columns that are correlated."
        )
    if first < ABOVE_PC2 * second:
        raise CourseError(
            f"PC1 and PC2 nearly tie, with variances of {first:.2f} and {second:.2f}, so a few "
            "rows could swap or mix them, and students are asked what PC1 means. Use --leave-out "
            f"on a column that leads PC2, such as {listed([pca.loadings['PC2'].abs().idxmax()])}."
        )


def groups_in(labels: pd.DataFrame) -> pd.Series | None:
    """The first column that puts every row into one of a few groups, none of them tiny."""
    for _, column in labels.loc[:, labels.notna().all()].items():
        sizes = column.astype(str).value_counts()
        if 2 <= len(sizes) <= MOST_GROUPS and sizes.min() >= 5:
            return column.astype(str)
    return None


def size_of_draw(numbers: pd.DataFrame, salt: str) -> int:
    """Two rows in three. Enough draws must be fair for every ID to be sure of finding one."""
    n, p = numbers.shape
    size = min(2 * n // 3, MOST_DRAWN)
    fewest = max(FEWEST_TO_DRAW_FROM, 3 * (p + SPARE_ROWS) // 2 + 1)
    if n < fewest:
        raise CourseError(
            f"This table has too few rows to give each student their own: {n + 1}, where {p} "
            f"columns need {fewest + 1}. It will serve without --assessed."
        )
    whole, trials = fit(numbers, scale=True), draws(numbers, "", size, salt)
    fair = sum(is_fair(next(trials), whole) for _ in range(TRIAL_DRAWS))
    if fair < FEWEST_FAIR:
        raise CourseError(
            f"Students would not all get the same problem. Of {TRIAL_DRAWS} draws of {size} rows, "
            f"only {fair} have every column varying and a clear PC1 like the whole table's. Use "
            "--leave-out on columns that are nearly constant, or do without --assessed."
        )
    return size
