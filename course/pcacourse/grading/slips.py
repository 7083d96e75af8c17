"""Spoiling a right answer the way a student might, for made-up classes."""

import re
from typing import Any

import numpy as np

from pcacourse.checking.encoding import decode
from pcacourse.checking.keys import Key

# What a solution says, and what a hurried student writes in its place.
SLIPS = [
    (r"\.std\(", ".var("),
    (r" - \w+\.mean\((axis=0)?\)", ""),
    (r" / \w+\.std\([^)]*\)", ""),
    (r"\bVt\.T\b", "Vt"),
    (r"\bVt\[:k\]\.T\b", "Vt[:, :k]"),
    (r"\bVt\[0\]", "Vt[:, 0]"),
    (r"\bd\*\*2\b", "d"),
    (r" / \((n|len\(\w+\)) - 1\)", ""),
    (r" \+ 1\b", ""),
    (r"\[::-1\]", ""),
    (r"\.cumsum\(\)", ""),
    (r"\.abs\(\)", ""),
]


def mistaken_sources(key: Key, source: str) -> list[str]:
    """Wrong versions of a question's answer cell. Most of them earn a named mistake."""
    if key.is_function:
        spoilt = (re.sub(right, wrong, source, count=1) for right, wrong in SLIPS)
        return [version for version in spoilt if version != source]
    versions = []
    for answers in key.cases[0]["wrong"].values():
        answer = decode(answers[0])
        values = answer if len(key.variables) > 1 else {key.name: answer}
        # The solution stays above, because later cells may use what else it defines.
        lines = [f"{name} = {_literal(value)}" for name, value in values.items()]
        versions.append("\n".join([source, *lines]))
    return versions


def _literal(value: Any) -> str:
    data = sorted(value) if isinstance(value, set) else np.asarray(value).tolist()
    return re.sub(r"\b(nan|inf)\b", r'float("\1")', repr(data))
