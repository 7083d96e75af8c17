"""The two kinds of question that a bank holds. Their texts are Markdown."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations


@dataclass(frozen=True)
class MultipleChoice:
    """`options` gives each option's feedback, and `right` is one of them."""

    id: str
    name: str
    text: str
    options: Mapping[str, str]
    right: str
    tags: list[str]


@dataclass(frozen=True)
class Numerical:
    """`mistakes` gives the number that each named mistake leads to, under its feedback."""

    text: str
    right: float
    method: str
    mistakes: Mapping[str, float]
    places: int = 2
    either_sign: bool = False

    @property
    def tolerance(self) -> float:
        """One in the last place, which allows for rounding on the way. A count must be exact."""
        return 10.0**-self.places if self.places else 0.0

    def with_signs(self, value: float) -> list[float]:
        return [value, -value] if self.either_sign else [value]

    @property
    def is_unambiguous(self) -> bool:
        """No two answers' tolerances meet, and there is room to spare between them."""
        values = [v for x in (self.right, *self.mistakes.values()) for v in self.with_signs(x)]
        return all(abs(a - b) > 3 * self.tolerance for a, b in combinations(values, 2))
