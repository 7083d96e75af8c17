"""Judging a choice among options."""

import re
from typing import Any

import numpy as np

from pcacourse.checking.comparing import listed, spelling
from pcacourse.checking.encoding import decode
from pcacourse.checking.keys import Case, Key
from pcacourse.checking.vocabulary import Mistake


def choice_fault(key: Key, case: Case, answer: Any) -> str | Mistake | None:
    items = answer if isinstance(answer, set) else np.ravel(answer).tolist()
    chosen = {option for item in items for option in _options_in(spelling(item), key.options)}
    if not chosen or not chosen <= set(key.options):
        return f"The options are {listed(key.options, most=26)}."
    if key.is_withheld:
        is_too_many = len(chosen) > 1 and not key.forms[key.name]["several"]
        return "Choose one option." if is_too_many else None
    right = decode(case["right"][0])
    wanted = set(map(spelling, right if isinstance(right, set) else [right]))
    if len(chosen) > 1 and not isinstance(right, set):
        return "Choose one option."
    for mistake_id, options in case["wrong"].items():
        if chosen & set(map(spelling, options)):
            return key.mistake(mistake_id)
    return None if chosen == wanted else "What you chose is right, but there is more to choose."


def _options_in(text: str, options: list[str]) -> list[str]:
    """Several options may be written in one string: "a, d", "a and d" or "a d"."""
    if text in options:
        return [text]
    return [spelling(word) for word in re.findall(r"[^\s,;]+", text) if word != "and"]
