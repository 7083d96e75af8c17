"""What is left of an answer once its comments, spacing and own names are set aside."""

import ast
import re
import zlib
from collections.abc import Mapping

from pcacourse.grading.copies.flow import Chain, Flow

PHRASE_WORDS = 5
LONGEST = 20_000


def code_pieces(answers: Mapping[str, str]) -> set[int]:
    """Each piece counts only within its own question."""
    return {number(str((name, chain))) for name in answers for chain in chains_in(answers[name])}


def phrases(answers: Mapping[str, str]) -> set[int]:
    found = set()
    for text in answers.values():
        words = re.findall(r"\w+", text[:LONGEST].casefold())
        starts = range(len(words) - PHRASE_WORDS + 1)
        found |= {number(" ".join(words[start : start + PHRASE_WORDS])) for start in starts}
    return found


def number(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def chains_in(code: str) -> set[Chain]:
    """Code that does not parse has none."""
    flow = Flow()
    try:
        flow.follow(ast.parse(re.sub(r"(?m)^\s*[%!].*", "", code[:LONGEST])))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    return flow.chains
