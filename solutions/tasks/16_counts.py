"""The tasks of lesson 16, in the order in which it sets them."""

import numpy as np

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

ponds = np.array([[9, 16, 0], [0, 64, 36]])
totals = ponds.sum(axis=1, keepdims=True)

cover = load("dune").drop(columns=["management", "moisture"])
P = cover.to_numpy() / cover.to_numpy().sum()
E = np.outer(P.sum(axis=1), P.sum(axis=0))
Q = (P - E) / np.sqrt(E)
rare = ((cover > 0).sum() <= 3).to_numpy()

EXAMPLE_UNCHANGED = Mistake(
    "example_unchanged",
    "That is the distance between the raw counts. Transform both ponds before you subtract.",
)
NO_SQUARE_ROOT = Mistake(
    "hellinger_without_root",
    "That is the distance between the ponds' shares. The transformation has a second step.",
)
TOTALS_KEPT = Mistake(
    "totals_kept",
    "The roots are those of the counts, so the larger catch still matters. Turn each pond's "
    "counts into shares first.",
)
ROOT_FIRST = Mistake(
    "root_before_share",
    "The roots were taken first, and then divided by a total. Find the shares first, and take "
    "their roots last.",
)
OTHER_TOTAL = Mistake(
    "share_of_another_total",
    "The counts were divided by a total that takes in both ponds. Each pond needs its own: "
    "`first.sum()` for the first.",
)
STILL_SQUARED = Mistake("distance_squared", "That is the square of the distance.")
NOT_SQUARED = Mistake(
    "departures_not_squared",
    "The departures were added by their sizes. Inertia, like variance, is a sum of squares.",
)
NOT_A_SHARE = Mistake(
    "inertia_for_share", "That is the rare plants' inertia. The task asks what share of all it is."
)
THE_OTHERS = Mistake("common_for_rare", "That is the share of the plants that are not rare.")
SHARE_OF_COVER = Mistake(
    "cover_for_inertia", "That is their share of the cover. The inertia comes from `Q`."
)
NOT_WEIGHTED = Mistake(
    "departures_not_divided",
    "That comes from `P - E`. The departures in `Q` are also divided by the root of `E`, and that "
    "is what lifts the rare plants.",
)
PERCENT = common.PERCENT.saying(common.PERCENT.message, "01_projection")
SIGNS_CANCEL = Mistake(
    "differences_cancel",
    "The differences were added with their signs, so a gain in one species cancels a loss in "
    "another. Take the size of each before you add.",
)
SIMILARITY = Mistake(
    "similarity_for_dissimilarity",
    "That is 1 for identical sites, and 0 for sites with nothing in common. It should be the "
    "other way round.",
)
ONE_TOTAL = Mistake(
    "not_both_totals", "The divisor is one site's total, or their mean. Use the sum of both."
)
NOT_DIVIDED = Mistake(
    "differences_not_divided",
    "That is the sum of the differences, which grows with the catch. It has still to be divided.",
)
SQUARED = Mistake(
    "differences_squared", "The differences were squared. This measure adds their plain sizes."
)
EACH_SPECIES = Mistake(
    "divided_species_by_species",
    "Each species' difference was divided by its own total. Add up first, and divide once.",
)


def apart(rows: np.ndarray) -> float:
    return float(np.linalg.norm(rows[0] - rows[1]))


def rare_part(cells: np.ndarray) -> float:
    return cells[:, rare].sum() / cells.sum()


def two_sites(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each has more than the other of some species, and one species is missing from both."""
    first, second = rng.integers(1, 20, (2, rng.integers(3, 6)))
    return np.append(first, [0, 0, rng.integers(3, 9)]), np.append(second, [0, 31, 0])


def gap(first: np.ndarray, second: np.ndarray) -> float:
    return abs(first - second).sum()


QUESTIONS = [
    Value(
        "pond_distance",
        right=apart(np.sqrt(ponds / totals)),
        mistakes={
            EXAMPLE_UNCHANGED: apart(ponds),
            NO_SQUARE_ROOT: apart(ponds / totals),
            TOTALS_KEPT: apart(np.sqrt(ponds)),
            ROOT_FIRST: OneOf(
                apart(np.sqrt(ponds) / totals),
                apart(np.sqrt(ponds) / np.sqrt(ponds).sum(axis=1, keepdims=True)),
            ),
            OTHER_TOTAL: OneOf(
                apart(np.sqrt(ponds / ponds.sum())), apart(np.sqrt(ponds / ponds.sum(axis=0)))
            ),
            STILL_SQUARED: apart(np.sqrt(ponds / totals)) ** 2,
        },
        hints=[
            "Each pond's counts become shares of its own total, and then the roots of those.",
            "The first pond becomes `np.sqrt(first / first.sum())`. Do the same to the second, "
            "and measure as the example does.",
        ],
        remark="Multiply either catch by ten, and you will get the same distance.",
    ),
    Value(
        "rare_inertia",
        right=rare_part(Q**2),
        mistakes={
            NOT_SQUARED: rare_part(abs(Q)),
            NOT_A_SHARE: (Q[:, rare] ** 2).sum(),
            THE_OTHERS: 1 - rare_part(Q**2),
            SHARE_OF_COVER: rare_part(P),
            NOT_WEIGHTED: rare_part((P - E) ** 2),
            PERCENT: 100 * rare_part(Q**2),
        },
        hints=[
            "The total inertia is the sum of all the squared departures. Which of them belong to "
            "the rare plants?",
            "`Q[:, rare]` holds their columns. Square, add up, and divide by the total.",
        ],
        remark="That is far more than their share of the cover.",
    ),
    Function(
        "bray_curtis",
        inputs=two_sites,
        by_hand=(np.array([3, 0, 1]), np.array([1, 0, 5])),
        right=lambda a, b: gap(a, b) / (a + b).sum(),
        mistakes={
            SIGNS_CANCEL: lambda a, b: OneOf(
                *(sign * (a - b).sum() / (a + b).sum() for sign in (1, -1))
            ),
            SIMILARITY: lambda a, b: 1 - gap(a, b) / (a + b).sum(),
            ONE_TOTAL: lambda a, b: OneOf(
                *(gap(a, b) / total for total in (a.sum(), b.sum(), (a + b).sum() / 2))
            ),
            NOT_DIVIDED: gap,
            SQUARED: lambda a, b: OneOf(
                ((a - b) ** 2).sum() / (a + b).sum(), np.linalg.norm(a - b) / (a + b).sum()
            ),
            EACH_SPECIES: lambda a, b: (abs(a - b) / np.maximum(a + b, 1)).sum(),
        },
        hints=[
            "There are two sums, one above the line and one below. `np.abs` drops the signs.",
            "Above the line is `np.abs(first - second).sum()`. Below it is everything that was "
            "counted, at both sites.",
        ],
        remark="A species that both sites lack adds nothing to either sum.",
    ),
]
