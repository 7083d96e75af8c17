"""Small made-up tables, and how a question shows them."""

from collections.abc import Mapping, Sequence
from random import Random

# Their squares add up to exactly 1, so nothing is lost in printing them.
UNIT_PAIRS = [(0.6, 0.8), (0.28, 0.96)]
UNIT_TRIPLES = [(0.36, 0.48, 0.8), (0.48, 0.6, 0.64)]


def shown(number: float) -> str:
    return f"{number:g}".replace("-", "−")


def table(columns: Sequence[str], rows: Mapping[str, Sequence[float]]) -> str:
    """In Markdown, as a paragraph of its own."""
    lines = [["", *columns], [":--", *["--:"] * len(columns)]]
    lines += [[name, *map(shown, values)] for name, values in rows.items()]
    return "\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines) + "\n"


def numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{number}" for number in range(1, count + 1)]


def whole(rng: Random, count: int, low: int, high: int) -> list[int]:
    """All different, from `low` to `high`."""
    return rng.sample(range(low, high + 1), count)


def falling(rng: Random, count: int, low: int, high: int) -> list[float]:
    """So many tenths, from `low` to `high`, largest first."""
    return [tenths / 10 for tenths in sorted(whole(rng, count, low, high), reverse=True)]


def unit_vector(rng: Random, length: int) -> list[float]:
    sizes = rng.choice(UNIT_PAIRS if length == 2 else UNIT_TRIPLES)
    return [size * rng.choice([-1, 1]) for size in rng.sample(sizes, length)]


def dot(first: Sequence[float], second: Sequence[float]) -> float:
    return sum(a * b for a, b in zip(first, second, strict=True))
