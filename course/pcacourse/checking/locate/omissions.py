"""The steps that may have been left out of an expression."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

from pcacourse.checking.locate import troubles
from pcacourse.checking.locate.troubles import Trouble
from pcacourse.checking.locate.watching import Kind

# The trouble, how much rarer than usual this edit is, and the new text.
Guess = tuple[Trouble, float, str]

NUMPY = "__import__('numpy')"
# Turned on its side, a longer table could ask for a decomposition that takes minutes.
MOST_ROWS_TURNED = 500
STEPS = {"sqrt": troubles.POWER, "square": troubles.POWER, "abs": troubles.SIGN}
STEPS |= {"sign": troubles.SIGN}
STEPS |= dict.fromkeys(["log", "log1p", "exp", "expm1"], troubles.LOG)


def steps_left_out(
    text: str, kind: Kind, is_result: bool, variables: Mapping[str, Kind]
) -> Iterator[Guess]:
    # A step is likelier to be missing where a value is made than where it is used.
    rarer = 0.75 if is_result else 1
    if kind.holds == "truth" and kind.shape:
        yield troubles.COMPARISON, 1, f"~{text}"
    if kind.holds == "whole" and not kind.shape:
        yield troubles.BY_ONE, 0, f"{text} - 1"
        yield troubles.BY_ONE, 0, f"{text} + 1"
    if len(kind.shape) == 1:
        yield troubles.SORTING, rarer, f"{text}[::-1]"
    if not kind.is_number or (kind.holds == "whole" and not kind.shape):
        return
    if len(kind.shape) == 2 and kind.shape[0] <= MOST_ROWS_TURNED:
        yield troubles.ROWS, 2 * rarer - 0.5, f"{text}.T"
    for step, trouble in STEPS.items():
        yield trouble, rarer + (1.5 if "exp" in step else 0.5), f"{NUMPY}.{step}({text})"
    missing = []
    if kind.shape:
        missing += [f"{text}.{step}()" for step in ("sum", "mean", "cumsum")]
        missing += [f"{text} - {text}.mean(axis=0)", f"{text} / {text}.std(axis=0, ddof=1)"]
    if len(kind.shape) == 1:
        missing += [f"{text} / {text}.sum()", f"{text} / {NUMPY}.linalg.norm({text})"]
        missing += [f"{text}[:, None]"]
    if len(kind.shape) == 2:
        missing += [f"{text}[:, ::-1]"]
    if kind.labelled:
        missing += [f"{text}.to_numpy()", f"{text}.rank()", f"{text}.sort_values()"]
    if rarer < 1:
        missing += [f"-{text}", f"1 - {text}", f"{text} / 2"]
    if not kind.shape:
        missing += [f"{text} * 100", f"{text} / 100"]
    for meant in missing:
        yield troubles.MISSING, rarer, meant
    for name, its in variables.items():
        if its.holds == "truth" and its.shape and its.shape == kind.shape[:1]:
            yield troubles.MISSING, 0, f"{text}[{name}]"
            yield troubles.MISSING, 0, f"{text}[~{name}]"
        elif its.is_number and its.shape in ((), kind.shape[-1:]) and name != text:
            for sign in "+-*/":
                yield troubles.MISSING, 2 * rarer, f"{text} {sign} {name}"
    for name, its in variables.items() if rarer < 1 else ():
        if len(its.shape) == 2 and its.is_number:
            for matrix in (name, f"{name}.T") if its.shape[0] <= MOST_ROWS_TURNED else ():
                yield troubles.MISSING, 1.25, f"{text} @ {matrix}"
                yield troubles.MISSING, 1.25, f"{matrix} @ {text}"
            for size in (f"len({name})", f"(len({name}) - 1)"):
                yield troubles.MISSING, 1.5, f"{text} / {size}"
                yield troubles.MISSING, 1.5, f"{text} * {size}"
            yield troubles.MISSING, 1.5, f"{text} + {name}.mean(axis=0)"


def steps_of_twins(text: str, steps: Iterable[tuple[str, str]]) -> Iterator[Guess]:
    """`steps` are expressions, each with what is done to it next.

    If two differ by one word, and only one has a step, it is as likely to be missing as extra.
    """
    words = re.split(r"(\w+)", text)
    for other, step in steps:
        if sum(a != b for a, b in zip_longest(words, re.split(r"(\w+)", other))) == 1:
            yield (
                troubles.MISSING,
                troubles.EXTRA.rarity - troubles.MISSING.rarity,
                f"{text} {step}",
            )
