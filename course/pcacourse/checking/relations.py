"""How a wrong value stands to the right one, where that is simple to say."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from pcacourse.checking.comparing import Differs, align, compare, parts


def relation(answer: Any, expected: Any, signs: Any, *, with_figures: bool) -> str:
    """Of the first wrong part. A factor would give a value away, so only functions get figures."""
    with suppress(Differs, TypeError, ValueError):
        for name, part in parts(answer, expected).items():
            right = expected[name] if name else expected
            rule = signs.get(name) if isinstance(signs, dict) else signs
            if _is_same(part, right, rule):
                continue
            wanted = np.asarray(right).squeeze()
            given = np.asarray(align(part, right), dtype=float).squeeze()
            # A count or a label can be twice another, or its square, by chance.
            if wanted.dtype.kind != "f" or given.shape != wanted.shape:
                break
            if rule:
                given, wanted = abs(given), abs(wanted)
            with np.errstate(all="ignore"):
                for words, would_be in _relations(given, wanted, with_figures):
                    if np.isfinite(given).all() and _agree(given, would_be):
                        return words
            break
    return ""


def _is_same(answer: Any, expected: Any, signs: str | None) -> bool:
    try:
        compare(answer, expected, signs)
    except Differs:
        return False
    return True


def _agree(one: np.ndarray, other: np.ndarray) -> bool:
    return bool(np.allclose(one, other, rtol=1e-6, atol=1e-8 * abs(one).max()))


def _relations(
    given: np.ndarray, wanted: np.ndarray, with_figures: bool
) -> Iterator[tuple[str, np.ndarray]]:
    """Each description, and what the answer would be if it were true."""
    yours = "Yours is" if wanted.size == 1 else "Each of your values is"
    yield f"{yours} the right one with the opposite sign.", -wanted
    yield f"{yours} the square of the right one.", wanted**2
    yield f"{yours} the square root of the right one.", np.sqrt(wanted)
    yield f"{yours} 1 divided by the right one: is a ratio upside down?", 1 / wanted
    yield f"{yours} 1 minus the right one.", 1 - wanted
    yield f"{yours} the logarithm of the right one.", np.log(wanted)
    yield f"{yours} `exp` of the right one.", np.exp(wanted)
    yield f"{yours} 100 times the right one.", 100 * wanted
    yield f"{yours} a hundredth of the right one.", wanted / 100
    if wanted.size == 1:
        return
    yield "Yours is the right answer backwards, last first.", wanted[::-1]
    yield "Your columns are the right ones backwards, last first.", wanted[..., ::-1]
    yield "Yours are running totals of the right values.", wanted.cumsum(axis=0)
    yield "The right values are running totals of yours.", np.diff(wanted, axis=0, prepend=0)

    factor, shift = np.sum(given * wanted) / np.sum(wanted**2), np.mean(given - wanted)
    if abs(factor) > 1e-9:
        times = f"{factor:.4g} times" if abs(factor) >= 1 else f"1/{1 / factor:.4g} of"
        size = times if with_figures else "the same multiple of"
        yield f"{yours} {size} the right one. What do you multiply or divide by?", factor * wanted
    amount = f"{abs(shift):.4g}" if with_figures else "the same amount"
    yield f"{yours} too {'large' if shift > 0 else 'small'} by {amount}.", wanted + shift
    if wanted.ndim == 2 and min(wanted.shape) > 1:
        for axis, line in enumerate(["column", "row"]):
            factors = (given * wanted).sum(axis, keepdims=True) / (wanted**2).sum(
                axis, keepdims=True
            )
            shifts = (given - wanted).mean(axis, keepdims=True)
            if abs(factors).min() > 1e-9:
                yield f"Each {line} is the right one times a factor of its own.", wanted * factors
            yield f"Each {line} is the right one shifted by an amount of its own.", wanted + shifts
