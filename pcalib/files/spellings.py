"""The ways in which people write a number, a gap or a limit in a cell."""

import re
from typing import Any

NO_LABEL = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"})
# These could be real labels, but among numbers they can only be gaps.
FAILED_FORMULAS = {"#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!", "#NAME?"}
NO_NUMBER = NO_LABEL | FAILED_FORMULAS | {"na", "n.a.", "None", "-", "--", "–", "—", ".", "..", "?"}
SPACES = " \u00a0\u202f\u2009"
SYMBOLS = "%$€£¥"


def _spelling(decimal: str, thousands: str) -> tuple[re.Pattern[str], dict[int, Any]]:
    """Give a pattern for numbers with these marks, and the translation that float() needs."""
    thousands += SPACES + "'’"
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+"
    digits = rf"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    pattern = rf"(?:[-+−]?(?:[$€£¥][{SPACES}]?)?|[$€£¥][-−]){digits}(?:[{SPACES}]?[{SYMBOLS}])?"
    return re.compile(pattern), str.maketrans(decimal + "−", ".-", thousands + SYMBOLS)


SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
NUMBER = re.compile("|".join(pattern.pattern for pattern, _ in SPELLINGS.values()))
# "3A" and "1st" are names, so letters that touch a whole number must be a well-known unit.
_KNOWN_UNIT = (
    r"(?:[kcmµμun]?[gm]|[mµμu]?[lL]|m?s|min|h|k?Hz|kcal|ppm|ppb|ft|lbs?|°[CF]?)(?![a-zA-Z])"
)
WITH_UNIT = re.compile(
    rf"(?P<decimal>(?=\W*\d+[.,]\d))?(?P<number>{NUMBER.pattern})"
    rf"(?(decimal)\s*|(?:\s+|(?={_KNOWN_UNIT})))"
    r"(?P<unit>(?![eE][-+]?\d)(?:[^\W\d_]|[°‰])[^\s,;]{0,11})"
)
LIMIT = re.compile(
    r"(?P<side>[<≤>≥])=?\s*(?P<limit>[-−]?[.,]?\d.*)|(?i:<?\s*(?:n\.?d\.?|bdl|b?lo[dq]|m?dl))"
)
# What else may be a measurement, such as "3.2 ± 0.4", "(12)" or "USD 5". A date is not.
_NO_DATE = r"(?!\d+(?P<part>[-/. ])\w+(?P=part)\d+|\d{4}-\d\d\b)"
HOLDS_DECIMAL = re.compile(rf"{_NO_DATE}.*\b\d+[.,]\d")
HOLDS_NUMBER = re.compile(rf"{_NO_DATE}(?:\W*\d|[A-Z]{{3}} \d|.*\b\d+[.,]\d)")


def is_amount(text: str) -> bool:
    """Tell whether a cell gives a measurement, even if with a unit or only as a limit.

    >>> [is_amount(text) for text in ["1,5", "12 mg/L", "<0.01", "n.d.", "3A", "north"]]
    [True, True, True, True, False, False]
    """
    return any(pattern.fullmatch(text) for pattern in (NUMBER, WITH_UNIT, LIMIT))


def as_text(cell: Any) -> str:
    """Write a cell as a spreadsheet shows it.

    >>> as_text(2024.0), as_text(True)
    ('2024', 'TRUE')
    """
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
