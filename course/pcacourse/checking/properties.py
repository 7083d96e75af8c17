"""Judging a random or open answer by what can be measured of it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.comparing import align, close, parts
from pcacourse.checking.encoding import decode


def _rows(table: pd.DataFrame) -> list[tuple[Any, ...]]:
    return list(table.round(6).itertuples(index=False, name=None))


def _share_from(table: pd.DataFrame, given: Any) -> float:
    known = set(_rows(as_table(given)))
    return float(np.mean([row in known for row in _rows(table)]))


def _correlation_of_changes(table: pd.DataFrame, given: Any) -> np.ndarray:
    return (table - np.asarray(given)).corr().to_numpy()[np.triu_indices(table.shape[1], 1)]


# Each takes the answer as a table (a vector is one column, a number one cell) and `Must.given`.
MEASURES: dict[str, Callable[[pd.DataFrame, Any], Any]] = {
    "value": lambda table, _: table,
    "size": lambda table, _: table.abs(),
    "rows": lambda table, _: len(table),
    "columns": lambda table, _: table.shape[1],
    "distinct_rows": lambda table, _: len(set(_rows(table))),
    "distinct_labels": lambda table, _: table.index.nunique(),
    "distinct_values": lambda table, _: len(np.unique(table)),
    "repeats_in_rows": lambda table, _: (np.diff(np.sort(table)) == 0).sum(axis=1).mean(),
    "share_from": _share_from,
    "min": lambda table, _: table.min(),
    "max": lambda table, _: table.max(),
    "mean": lambda table, _: table.mean(),
    "sd": lambda table, _: table.std(),
    "sd_of_change": lambda table, given: (table - np.asarray(given)).std(),
    "correlation_of_changes": _correlation_of_changes,
    "lengths": lambda table, _: np.linalg.norm(table, axis=0),
    "times": lambda table, given: np.asarray(given) @ table.to_numpy(),
}


def as_table(value: Any) -> pd.DataFrame:
    if isinstance(value, pd.Series | pd.DataFrame):
        return pd.DataFrame(value)
    return pd.DataFrame(np.atleast_1d(list(value) if isinstance(value, set) else value))


def measure(must: dict[str, Any], answer: Any, example: Any) -> np.ndarray:
    """With no part named, the parts of an answer are measured together, one below another."""
    pieces = parts(answer, example)
    if isinstance(pieces.get(must["part"]), dict | pd.Series):
        pieces[must["part"]] = align(pieces[must["part"]], example[must["part"]])
    chosen = [pieces[must["part"]]] if must["part"] else pieces.values()
    table = pd.concat([as_table(piece) for piece in chosen])
    return np.asarray(MEASURES[must["measure"]](table, decode(must["given"])), dtype=float)


def holds(must: dict[str, Any], answer: Any, example: Any) -> bool:
    """Whether the answer has a property. One that cannot be measured so does not have it."""
    try:
        measured = measure(must, answer, example).squeeze()
        low, high = (
            np.broadcast_to(np.asarray(decode(bound), dtype=float).squeeze(), measured.shape)
            for bound in must["between"]
        )
    except (TypeError, ValueError):
        return False
    within = close(measured, np.clip(measured, low, high))
    return bool(measured.size and np.isfinite(measured).all() and within.all())
