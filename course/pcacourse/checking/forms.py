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
MISSPELT = Mistake(
    "name_misspelt",
    "You mean the right names, but later steps look them up in the table. Spell each exactly as it "
    "is there, with its capitals and underscores.",
)
# The two above are sure to break a later step. Other forms break only some ways of writing it.
AWKWARD = Mistake("awkward_form", "")


def misfit(answer: Any, expected: Any, reused: list[str], question: str) -> Mistake | None:
    """What is amiss with the form of a right answer. Later steps compute with `reused` parts."""
    if reused and isinstance(expected, dict) and isinstance(answer, dict) and question in reused:
        advice = f"Return {listed(expected)} as a tuple: unpacking a dict gives its keys."
        return AWKWARD.saying(advice)
    for name, part in parts(answer, expected).items():
        right = expected[name] if name else expected
        if _has_number_as_text(part, right):
            return NUMBER_AS_TEXT
        if (name or question) not in reused:
            continue
        if _names(part) - _names(right):
            return MISSPELT
        if advice := _awkward(part, right):
            subject = f"`{name}`" if name else "the answer"
            return AWKWARD.saying(f"Later steps expect {subject} {advice}")
    return None


def _entries(value: Any) -> list[Any]:
    return list(value) if isinstance(value, set) else np.ravel(np.asarray(value, object)).tolist()


def _names(value: Any) -> set[str]:
    return {one for one in _entries(value) if isinstance(one, str)}


def _has_number_as_text(answer: Any, expected: Any) -> bool:
    if isinstance(answer, str) and isinstance(expected, set):
        return False  # Several may be listed in one string.
    given, wanted = (sum(isinstance(one, str) for one in _entries(x)) for x in (answer, expected))
    return given > wanted


def _awkward(answer: Any, expected: Any) -> str:
    if isinstance(expected, pd.DataFrame | pd.Series):
        kind = type(expected).__name__
        if not isinstance(answer, type(expected)):
            return f"as a {kind}, with its labels. `pd.{kind}(values, index=...)` makes one."
        if isinstance(answer, pd.DataFrame) and set(answer.columns) != set(expected.columns):
            return "with the columns' own names. `columns=` gives a new DataFrame those."
    elif isinstance(expected, np.ndarray) and expected.dtype.kind != "O":
        if not isinstance(answer, np.ndarray) or answer.shape != expected.shape:
            return "as an array of the shape that is asked for. `np.asarray` makes an array."
    elif isinstance(expected, int | str) and not isinstance(answer, int | float | str):
        return (
            "on its own, not inside a list, an array or a Series. `.item()` or `[0]` takes it out."
        )
    elif isinstance(expected, int) and isinstance(answer, float):
        return "as a whole number, with no decimal point. `int` makes one."
    elif isinstance(expected, list) and (
        isinstance(answer, tuple) or _names(answer) != _names(expected)
    ):
        return "as a plain list of names."
    return ""
