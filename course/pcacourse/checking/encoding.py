"""Python values to plain JSON and back, so that neither side of a check runs the other's code."""

import copy
import numbers
from collections.abc import KeysView, Mapping, ValuesView
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

MAX_ENTRIES = 100_000
MAX_DEPTH = 8
MAX_TEXT = 200
ARRAYS = (np.ndarray, pd.Index, pd.api.extensions.ExtensionArray)


class TooLarge(ValueError):
    """A value is larger, or nested more deeply, than any answer needs to be."""


@dataclass(frozen=True)
class Other:
    """What is left of an object that is not data: the name of its type."""

    type_name: str


def encode(value: Any) -> Any:
    return _Encoder().encode(value, 0)


class _Encoder:
    def __init__(self) -> None:
        self.entries = 0

    def count(self, entries: int, depth: int) -> None:
        self.entries += entries
        if self.entries > MAX_ENTRIES or depth > MAX_DEPTH:
            raise TooLarge(f"more than {MAX_ENTRIES:,} entries, or nested over {MAX_DEPTH} deep")

    def each(self, values: Any, depth: int) -> list[Any]:
        self.count(len(values), depth)
        return [self.encode(value, depth + 1) for value in values]

    def flat(self, values: Any, depth: int) -> list[Any]:
        array = np.asarray(values)
        self.count(array.size, depth)
        if array.dtype.kind in "biuf" and array.dtype != np.longdouble:
            return array.ravel().tolist()
        return [self.encode(value, depth + 1) for value in array.flat]

    def labels(self, index: pd.Index, depth: int) -> dict[str, Any]:
        return {"labels": self.flat(index, depth), "names": self.each(index.names, depth)}

    def column(self, column: pd.Series, depth: int) -> dict[str, Any]:
        encoded = {"values": self.flat(column, depth)}
        if isinstance(column.dtype, pd.CategoricalDtype):
            encoded["categories"] = self.flat(column.cat.categories, depth)
        return encoded

    def encode(self, value: Any, depth: int) -> Any:
        if value is None:
            return None
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, str):
            return str(value[:MAX_TEXT])
        if isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) < 2**63 else float("inf")
        if isinstance(value, numbers.Real):
            return float(value)
        if isinstance(value, numbers.Complex):
            return {"complex": [float(value.real), float(value.imag)]}
        if value is pd.NA or value is pd.NaT:
            return float("nan")
        if isinstance(value, pd.DataFrame):
            self.count(value.shape[1], depth)
            return {
                "table": [self.column(column, depth) for _, column in value.items()],
                "index": self.labels(value.index, depth),
                "columns": self.labels(value.columns, depth),
            }
        if isinstance(value, pd.Series):
            return {
                "series": self.column(value, depth),
                "index": self.labels(value.index, depth),
                "name": self.encode(value.name, depth + 1),
            }
        if isinstance(value, ARRAYS):
            return {"array": self.flat(value, depth), "shape": list(value.shape)}
        if isinstance(value, Mapping):
            return {"dict": self.each(value.keys(), depth), "to": self.each(value.values(), depth)}
        if isinstance(value, set | frozenset):
            return {"set": sorted(self.each(value, depth), key=str)}
        if isinstance(value, tuple):
            return {"tuple": self.each(value, depth)}
        if isinstance(value, list | range | KeysView | ValuesView):
            return self.each(value, depth)
        if isinstance(value, np.random.Generator):
            return {"seed": int(copy.deepcopy(value).integers(2**32))}
        return {"other": type(value).__name__[:MAX_TEXT]}


def decode(encoded: Any) -> Any:
    """A fresh value. Malformed JSON raises an ordinary exception."""
    match encoded:
        case None | bool() | int() | float() | str():
            return encoded
        case list() if set(map(type, encoded)) <= {bool, int, float, str}:
            return encoded.copy()
        case list():
            return [decode(item) for item in encoded]
        case {"array": values, "shape": [*shape]}:
            return _array(values).reshape(shape)
        case {"series": column, "index": index, "name": name}:
            return pd.Series(_column(column), index=_labels(index), name=decode(name))
        case {"table": columns, "index": index, "columns": names}:
            table = pd.DataFrame(dict(enumerate(map(_column, columns))), index=_labels(index))
            table.columns = _labels(names)
            return table
        case {"tuple": items}:
            return tuple(decode(items))
        case {"set": items}:
            return set(decode(items))
        case {"dict": keys, "to": values}:
            return dict(zip(decode(keys), decode(values), strict=True))
        case {"complex": [real, imaginary]}:
            return complex(real, imaginary)
        case {"seed": seed}:
            return np.random.default_rng(seed)
        case {"other": str(type_name)}:
            return Other(type_name[:MAX_TEXT])
    raise ValueError("not an encoded value")


def _array(values: list[Any]) -> np.ndarray:
    if set(map(type, values)) <= {bool, int, float}:
        return np.array(values)
    return np.fromiter(decode(values), dtype=object, count=len(values))


def _column(column: dict[str, Any]) -> Any:
    values = _array(column["values"])
    if "categories" in column:
        return pd.Categorical(values, categories=decode(column["categories"]))
    return values


def _labels(index: dict[str, Any]) -> pd.Index:
    labels, names = pd.Index(decode(index["labels"])), decode(index["names"])
    if len(names) == labels.nlevels:
        labels.names = names
    return labels
