"""What can be said of an assessed value or choice without knowing its answer."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.comparing import NOT_FINITE, describe
from pcacourse.checking.encoding import Other

NO_ID = (
    "This answer depends on your own rows, and the notebook has no ID to draw them by. Yours goes "
    'between the quotes of `STUDENT_ID = ""`, and then every cell must run again. If you have '
    "handed in already, tell your instructor."
)
WELL_FORMED = (
    "This exercise is assessed, so `check` cannot say whether the answer is right. Your feedback "
    "will."
)
# To three figures, many classmates have the same answer.
FIGURES = 3
NOUNS = {"names": "name", "counts": "whole number", "numbers": "number", "entries": "value"}


def form_of(right: Any) -> dict[str, Any]:
    """The kind and number of an answer's entries, which its question states anyway."""
    entries = _entries(right)
    kind = "entries"
    if all(isinstance(entry, str) for entry in entries):
        kind = "names"
    elif all(isinstance(entry, int | float) for entry in entries):
        kind = "counts" if all(isinstance(entry, int) for entry in entries) else "numbers"
    unrounded = kind == "numbers" and not _is_rounded(entries)
    return {"kind": kind, "size": len(entries), "unrounded": unrounded}


def form_fault(forms: Mapping[str, Any], variables: Mapping[str, Any]) -> str | None:
    for name, form in forms.items():
        if fault := _fault(form, variables[name]):
            return f"Look at `{name}`. {fault}"
    return None


def _fault(form: Mapping[str, Any], value: Any) -> str | None:
    kind, size = form["kind"], form["size"]
    wanted = f"It should be {'one' if size == 1 else size} {NOUNS[kind]}{'s' * (size > 1)}"
    if kind == "names" and isinstance(value, pd.Series) and value.dtype.kind == "f":
        value = value.index
    elif kind == "names" and isinstance(value, str) and size > 1:
        value = value.split(",")
    entries = _entries(value)
    if len(entries) != size or isinstance(value, Other):
        return f"{wanted}, and is {describe(value)}."
    if kind == "names" and not all(isinstance(entry, str) for entry in entries):
        return f"{wanted}, in quotes."
    if kind in ("counts", "numbers"):
        if not all(isinstance(entry, int | float | complex) for entry in entries):
            return f"{wanted}, and holds something else, such as text."
        if not np.isfinite(entries).all():
            return NOT_FINITE
        reals = np.real(entries).tolist()
        if kind == "counts" and any(entry % 1 for entry in reals):
            return f"{wanted}."
        if form["unrounded"] and _is_rounded(reals):
            return "It is rounded too far to be marked. Give it as your code computes it."
    return None


def _entries(value: Any) -> list[Any]:
    if isinstance(value, set | dict):
        return list(value.values() if isinstance(value, dict) else value)
    return np.ravel(np.asarray(value, dtype=object)).tolist()


def _is_rounded(numbers: list[float]) -> bool:
    return all(np.isclose(x, float(f"{x:.{FIGURES}g}"), rtol=1e-12, atol=0) for x in numbers)
