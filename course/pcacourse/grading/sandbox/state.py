"""A digest of the values that a drawing starts from. It is taken in the student's process."""

import dataclasses
import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd


def state_of(namespace: Mapping[str, Any], names: Iterable[str]) -> str | None:
    """None if a value is of a kind whose changes cannot be seen."""
    values = {name: namespace[name] for name in names if name in namespace}
    digest = hashlib.sha256()
    try:
        for part in parts([values, sorted(os.listdir())]):  # noqa: PTH208
            digest.update(part if isinstance(part, bytes) else repr(part).encode())
    except (TypeError, RecursionError):
        return None
    return digest.hexdigest()


def parts(value: Any) -> Iterator[Any]:
    yield type(value)
    if value is None or isinstance(value, str | int | float | np.generic | range):
        yield value
    elif isinstance(value, ModuleType):
        yield value.__name__
    elif isinstance(value, FunctionType | type) and value.__module__ != "__main__":
        yield value.__module__, value.__qualname__
    elif isinstance(value, np.ndarray):
        yield value.shape, value.dtype.str
        yield value.tolist() if value.dtype.hasobject else value.tobytes()
    elif isinstance(value, pd.Index):
        yield value.names, value.tolist()
    elif isinstance(value, pd.Series):
        yield from parts([value.name, value.index, str(value.dtype), value.to_numpy()])
    elif isinstance(value, pd.DataFrame):
        numbers = value.select_dtypes("number")
        others = value.select_dtypes(exclude="number").to_numpy()
        yield value.dtypes.tolist()
        yield from parts([value.index, value.columns, numbers.to_numpy(), others])
    elif isinstance(value, list | tuple | dict):
        yield len(value)
        for item in value.items() if isinstance(value, dict) else value:
            yield from parts(item)
    elif dataclasses.is_dataclass(value):
        yield from parts([getattr(value, field.name) for field in dataclasses.fields(value)])
    else:
        raise TypeError
