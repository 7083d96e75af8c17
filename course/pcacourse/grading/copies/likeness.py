"""Weigh what two pieces of work share by how unusual it is in their class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array


@dataclass(frozen=True)
class Bar:
    """How alike two pieces of work must be. Short work is alike by nature, so it never matches."""

    fewest_pieces: int
    of_the_solution: float  # The share of the solution's pieces that the work has.
    # The share of the unusual that two have in common: in a small class, and in a large one,
    # where chance brings closer pairs.
    of_a_classmate: tuple[float, float]
    # Two amounts of what is unusual, counted in pieces that only the two of them have.
    least: float
    plenty: float


CODE = Bar(100, of_the_solution=0.95, of_a_classmate=(0.58, 0.68), least=12, plenty=150)
PROSE = Bar(25, of_the_solution=0.4, of_a_classmate=(0.4, 0.5), least=20, plenty=20)
# Plain work is alike by nature. So short of plenty, two must have up to this much more in common.
FOR_PLAIN_WORK = 0.34
SMALL_AND_LARGE = (25, 150)
LEAST_OF_THE_SOLUTION = 0.7
SOLUTION = -1


def matches(works: Sequence[set[int]], solution: set[int], bar: Bar) -> dict[int, int]:
    """For each work that matches, the place of its nearest classmate, or SOLUTION."""
    found = {place: SOLUTION for place, work in enumerate(works) if is_like(work, solution, bar)}
    rest = [p for p, work in enumerate(works) if p not in found and len(work) >= bar.fewest_pieces]
    # The solution's pieces are what the questions lead everyone to write.
    pieces = [sorted(works[place] - solution) for place in rest]
    if len(rest) < 2 or not any(pieces):
        return found
    _, columns, users = np.unique(np.concatenate(pieces), return_inverse=True, return_counts=True)
    rows = np.repeat(np.arange(len(rest)), list(map(len, pieces)))
    # 1 for a piece that one or two have, falling to nothing for one that the whole class has.
    weights = np.log((len(rest) + 1) / np.maximum(users, 2)) / np.log((len(rest) + 1) / 2)
    weighed = csr_array((weights[columns], (rows, columns)), shape=(len(rest), len(users)))
    shared = (weighed @ weighed.T).toarray()
    own = shared.diagonal().copy()
    np.fill_diagonal(shared, 0)
    alike = shared / np.maximum(np.sqrt(np.outer(own, own)), 1e-9) * (shared >= bar.least)
    alike -= FOR_PLAIN_WORK * np.maximum(1 - shared / bar.plenty, 0)
    needed = np.interp(len(rest), SMALL_AND_LARGE, bar.of_a_classmate)
    for row, nearest in enumerate(alike.argmax(axis=1)):
        if alike[row, nearest] >= needed:
            found[rest[row]] = rest[nearest]
    return found


def is_like(work: set[int], solution: set[int], bar: Bar) -> bool:
    """A copier may leave a few questions out, so shorter work is held to its own length."""
    length = np.clip(len(work), LEAST_OF_THE_SOLUTION * len(solution), len(solution))
    return len(work & solution) >= max(bar.of_the_solution * length, bar.fewest_pieces)
