"""A right answer in a form that the next step cannot use, such as `"122"` for `122`."""

from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.comparing import listed, parts
from pcacourse.checking.vocabulary import Mistake

NUMBER_AS_TEXT = Mistake(
    "number_as_text",
    "The digits are right, but in quotes they are text, and Python will neither compute with them "
    "nor find a row by them. Give the number itself.",
)
UNUSABLE = Mistake("form_breaks_next_step", "That is right, but not in a form that can be used.")


def misfit(answer: Any, expected: Any, reused: list[str], question: str) -> Mistake | None:
    """What is amiss with the form of a right answer. Later steps compute with `reused` parts."""
    if reused and isinstance(expected, dict) and isinstance(answer, dict) and question in reused:
        advice = f"Return {listed(expected)} as a tuple: unpacking a dict gives its keys."
        return UNUSABLE.saying(advice)
    for name, part in parts(answer, expected).items():
        right = expected[name] if name else expected
        if _has_number_as_text(part, right):
            return NUMBER_AS_TEXT
        if (name or question) in reused and (advice := _unusable(part, right)):
            subject = f"`{name}`" if name else "the answer"
            return UNUSABLE.saying(f"The content is right, but later steps need {subject} {advice}")
    return None


def _entries(value: Any) -> list[Any]:
    return list(value) if isinstance(value, set) else np.ravel(np.asarray(value, object)).tolist()


def _has_number_as_text(answer: Any, expected: Any) -> bool:
    if isinstance(answer, str) and isinstance(expected, set):
        return False  # Several may be listed in one string.
    given, wanted = (sum(isinstance(one, str) for one in _entries(x)) for x in (answer, expected))
    return given > wanted


def _unusable(answer: Any, expected: Any) -> str:
    if isinstance(expected, pd.DataFrame | pd.Series):
        kind = type(expected).__name__
        if not isinstance(answer, type(expected)):
            return f"as a {kind}, with its labels. `pd.{kind}(values, index=...)` makes one."
        if isinstance(answer, pd.DataFrame) and set(answer.columns) != set(expected.columns):
            return "with the columns' own names. `columns=` gives a new DataFrame those."
    elif isinstance(expected, np.ndarray) and expected.dtype.kind != "O":
        if not isinstance(answer, np.ndarray) or answer.shape != expected.shape:
            return f"as an array of shape {expected.shape}. `np.asarray` makes an array."
    elif isinstance(expected, int | str) and not isinstance(answer, int | float | str):
        return (
            "on its own, not inside a list, an array or a Series. `.item()` or `[0]` takes it out."
        )
    elif isinstance(expected, int) and isinstance(answer, float):
        return "as a whole number, with no decimal point. `int` makes one."
    elif all(isinstance(one, str) for one in _entries(expected)):
        if set(_entries(answer)) != set(_entries(expected)):
            return "as names, spelt exactly as in the table, with its capitals and underscores."
        if isinstance(answer, tuple) and isinstance(expected, list):
            return "as a list: pandas takes a tuple for a single name."
    return ""
