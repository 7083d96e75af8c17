"""An input on which a function fails, small enough to work through on paper."""

import json
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.encoding import decode
from pcacourse.checking.keys import Key
from pcacourse.checking.locate.guarding import Deadline
from pcacourse.checking.locate.replay import Replay, Work
from pcacourse.checking.locate.trials import judged, results

MOST_ENTRIES = 30


def small_failure(work: Work, key: Key, deadline: Deadline) -> str:
    """The call, what it should give and what it gives, or "" if every small input passes."""
    for case in [*key.by_hand, *key.cases] if key.is_function else []:
        arguments, right = decode(case["arguments"]), decode(case["right"][0])
        if case["must"] or sum(map(np.size, arguments)) > MOST_ENTRIES:
            continue
        if re.search(r"\.\d{4}", json.dumps(case["arguments"])):
            continue  # Nobody wants to multiply such numbers on paper.
        alone = replace(key, cases=[case], mistakes={})
        [given] = results(Replay(work, alone), deadline)
        if not judged(alone, [given]).right:
            call = f"{key.name}({', '.join(map(_as_code, arguments))})"
            signs = ", with either sign for a component" if key.signs else ""
            return (
                f"Try this one by hand:\n{call}\n\n"
                f"It should give{signs}:\n{_shown(right)}\n\nYours gives:\n{_shown(given)}"
            )
    return ""


def _as_code(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if not isinstance(value, pd.Series | pd.DataFrame):
        return repr(value)
    data = value.to_dict("list") if isinstance(value, pd.DataFrame) else value.tolist()
    labels = value.index.tolist()
    index = "" if labels == list(range(len(value))) else f", index={labels}"
    return f"pd.{type(value).__name__}({data}{index})"


def _shown(value: Any) -> str:
    if isinstance(value, BaseException):
        return f"an error: {type(value).__name__}"
    if isinstance(value, dict | tuple):
        return "\nand\n".join(map(_shown, value.values() if isinstance(value, dict) else value))
    if isinstance(value, pd.Series | pd.DataFrame):
        return value.to_string(float_format=_figure, max_rows=12)
    array = np.asarray(sorted(value) if isinstance(value, set) else value)
    return np.array2string(array, formatter={"float_kind": _figure}, threshold=MOST_ENTRIES)


def _figure(number: Any) -> str:
    return f"{round(number, 3) + 0:g}"
