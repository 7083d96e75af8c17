"""Telling a student how their function was called, and what it printed or raised."""

from typing import Any

import numpy as np

from pcacourse.checking.collecting import MAX_PRINTED
from pcacourse.checking.comparing import describe
from pcacourse.checking.encoding import decode
from pcacourse.checking.keys import Case


def called_with(case: Case) -> str:
    if not case["arguments"]:
        return ""
    described = [_argument(argument) for argument in decode(case["arguments"])]
    return f"Your function was called with {', then '.join(described)}. "


def _argument(argument: Any) -> str:
    if isinstance(argument, np.random.Generator):
        return "a random generator"
    if isinstance(argument, int | float | str):
        return f"`{argument!r}`"
    if isinstance(argument, np.ndarray):
        return f"an array of shape {argument.shape}"
    if hasattr(argument, "shape"):
        return f"a `{type(argument).__name__}` of shape {argument.shape}"
    return describe(argument)


def detail_of(result: dict[str, Any]) -> str:
    printed = result.get("printed", "").rstrip()
    line = result.get("line")
    pieces = [
        printed and f"It printed:\n{printed}",
        line and f"Your line:  {line}",
        result.get("said"),
    ]
    return "\n".join(str(piece)[: 2 * MAX_PRINTED] for piece in pieces if piece)
