"""Look over a table before it is analysed, and say what deserves a second look."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcalib._numerics import inputs
from pcalib._numerics.inputs import Table, listed

STRONG_SKEW = 2
USUAL_CODES = (-9999, -999, -99, 999, 9999, 99999)
ID_WORDS = {"id", "uid", "pid", "code", "zip", "zipcode", "postcode", "fips", "phone", "barcode"}
# These also name amounts, so they count only if no value is repeated.
SERIAL_WORDS = {"no", "nr", "number", "sample", "subject", "patient", "participant", "record"}
DATE_WORDS = {"date", "datetime", "timestamp", "datum", "fecha", "dob"}
ADVICE = {
    "shares": "Each row adds up to the same total, so one part can rise only if others fall. "
    "Consider log-ratios, unscaled.",
    "ratings": "They can be analysed as they are. An item worded in reverse will load with the "
    "opposite sign.",
    "counts": "Large totals and shared zeros can rule a plain PCA. If they count things of one "
    "kind, such as species, consider the Hellinger transform, unscaled.",
}


def describe_columns(table: Table) -> pd.DataFrame:
    """Sum up each numeric column, and say what deserves a look. Those columns come first.

    >>> table = pd.DataFrame({"size": [3, 1, 4, 2, -999], "id": [1, 2, 3, 4, 5]})
    >>> describe_columns(table)["look"].to_dict()
    {'size': 'a code for missing?', 'id': 'a row number?'}
    """
    numbers, _ = inputs.split_table(table, allow_missing=True)
    lowest, highest = numbers.min(), numbers.max()
    doubts = not_amounts(numbers)
    signs = {
        "mostly gaps": numbers.isna().mean() > 0.5,
        "constant": lowest == highest,
        "a code for missing?": lowest.isin(USUAL_CODES[:3]) | highest.isin(USUAL_CODES[3:]),
        **{
            f"{kind}?": np.array([doubts.get(name) == kind for name in numbers])
            for kind in set(doubts.values())
        },
        "a class?": (numbers.nunique() <= min(5, len(numbers) / 4))
        & _is_whole(numbers)
        & ~numbers.columns.isin(_kind(numbers)[1]),
        "skewed": numbers.skew().abs() > STRONG_SKEW,
    }
    columns = {
        "gaps": numbers.isna().sum(),
        "lowest": lowest,
        "median": numbers.median(),
        "highest": highest,
        "sd": numbers.std(),
        "look": np.select(list(signs.values()), list(signs), ""),
    }
    return pd.DataFrame(columns).sort_values("look", key=lambda look: look == "", kind="stable")


def describe_table(table: Table) -> str:
    """Say whether a table seems to hold counts, shares or ratings, and what follows from that.

    >>> from pcalib import load
    >>> describe_table(load("mites")).split(". ")[0]
    "The numbers seem to be counts, apart from 'water', 'density'"
    """
    numbers, _ = inputs.split_table(table, allow_missing=True)
    kind, columns = _kind(numbers)
    if not kind:
        return "The numbers seem to be ordinary measurements, and not counts, shares or ratings."
    others = numbers.columns[~numbers.columns.isin(columns)]
    apart = f", apart from {listed(others)}" if len(others) else ""
    return f"The numbers seem to be {kind}{apart}. {ADVICE[kind]}"


def not_amounts(table: pd.DataFrame) -> dict[Hashable, str]:
    """Find the numeric columns that seem to measure nothing, and say what each seems to be.

    >>> not_amounts(pd.DataFrame({"mass": [3, 5], "sown": [20240301, 20240415]}))
    {'sown': 'a date'}
    """
    numbers = table.select_dtypes("number")
    fractional = (numbers.head(20).to_numpy(dtype=float) % 1 > 0).any(axis=0)
    guesses: dict[Hashable, str] = {}
    for name, has_fractions in zip(numbers.columns, fractional, strict=True):
        words = {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(name))}
        if words & DATE_WORDS:
            guesses[name] = "a date"
        elif not has_fractions:
            guesses[name] = _guess(words, numbers[name].dropna().to_numpy())
    return {name: guess for name, guess in guesses.items() if guess}


def _guess(words: set[str], values: NDArray[Any]) -> str:
    """Judge a column of whole numbers by its values, and by the words in its name."""
    if not len(values):
        return ""
    n, low, high = len(values), values.min(), values.max()
    unique = len(set(values[:200])) == min(n, 200) and len(np.unique(values)) == n
    rising = unique and n >= 8 and (np.diff(values) > 0).all()
    year = low >= 1900 and high <= 2100 and (n >= 8 or bool(words & {"year", "yr"}))
    written = low > 19000100 and high < 21000000 and (values % 10000 <= 1231).all()  # 20240301
    # A spreadsheet counts the days since 1900, and a computer the seconds since 1970.
    days = n >= 4 and low > 40000 and high < 48000 and high - low < 3000
    counted = days or (rising and low > 1e9 and high < 2e9)
    named = words & ID_WORDS or (unique and words & SERIAL_WORDS and "of" not in words)
    packed = unique and n >= 8 and low >= 1000 and (high - low < 3 * n or high < 1.01 * low)
    if year or written or counted:
        guess = "a date"
    elif unique and high - low == n - 1 and (n >= 8 or (n >= 4 and (np.diff(values) == 1).all())):
        guess = "a row number"
    elif named or packed:
        guess = "an identifier"
    else:
        return ""
    return guess if (values == values.round()).all() else ""


def _is_whole(numbers: pd.DataFrame) -> pd.Series:
    return (numbers.fillna(0) % 1 == 0).all()


def _kind(numbers: pd.DataFrame) -> tuple[str, pd.Index]:
    """Give the kind of number that most columns hold, if it is a special one, and those columns."""
    numbers = numbers.loc[:, ~numbers.columns.isin(list(not_amounts(numbers)))]
    amounts = numbers.loc[:, numbers.min() >= 0]
    totals = amounts.sum(axis=1)
    # The parts may have one other measurement beside them.
    rests = np.column_stack([totals, totals.to_numpy()[:, None] - amounts.fillna(0).to_numpy()])
    for whole in (1, 100, 1e6):
        adds_up = (abs(rests / whole - 1) < 0.02).mean(axis=0) >= 0.9
        if adds_up.any() and amounts.shape[1] >= 3:
            return "shares", amounts.columns[np.arange(1, len(adds_up)) != adds_up.argmax()]

    enough = max(3, 0.6 * numbers.shape[1])
    whole_numbers = numbers.loc[:, _is_whole(numbers)]
    zeros = (whole_numbers == 0).mean()
    rated = (whole_numbers.abs().max() <= 10) & (whole_numbers.nunique() > 2) & (zeros < 0.4)
    if rated.sum() >= enough:
        return "ratings", whole_numbers.columns[rated]
    counts = whole_numbers.loc[:, whole_numbers.min() >= 0]
    if counts.shape[1] >= enough and (zeros.mean() > 0.1 or counts.skew().median() > 1):
        return "counts", counts.columns
    return "", numbers.columns[:0]
