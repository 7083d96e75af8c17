"""The tasks of lesson 04, in the order in which it sets them."""

import numpy as np

from pcacourse.checking.vocabulary import Function, Mistake, OneOf, Value
from pcalib import load

from .. import common

ink = common.decompose(common.centre(load("digits").drop(columns="digit")))[0]
sds = np.array([9.0, 6.0, 4.2, 3.9, 2.0, 1.2, 0.5])

LOSS_FOR_THRESHOLD = Mistake(
    "loss_for_threshold",
    "That is enough to keep a tenth of the variance. If a tenth may be lost, how much is kept?",
)
THRESHOLD_UNCHANGED = Mistake(
    "threshold_unchanged", "That is the example's count, for half the variance. Change its 0.5."
)
DROPPED_COUNTED = Mistake(
    "dropped_counted", "That counts from the wrong end. The task asks for the components you keep."
)
SDS_COMPARED = Mistake(
    "sds_compared",
    "The standard deviations were compared with their own mean. The rule is about variances: "
    "square first, and take the mean afterwards.",
)
BAR_OF_ONE = Mistake(
    "bar_of_one",
    "The bar was set at 1, which is the mean variance only for standardised columns. This PCA is "
    "unscaled.",
)
JOLLIFFE = Mistake(
    "jolliffe_for_kaiser", "That is Jolliffe's count. Kaiser's bar is the whole mean variance."
)
NOT_COUNTED = Mistake(
    "passes_not_counted", "That says of each component whether it is kept. Now count the Trues."
)
NO_STOP = Mistake(
    "counted_past_a_failure",
    "Every component above its mark was counted, even after one had failed. Stop at the first "
    "failure.",
)
FAILURE_KEPT = Mistake(
    "first_failure_kept",
    "The count is one too high: it includes the first component to fail. Unlike the one that "
    "crosses a threshold, that one is not kept.",
)
ALL_PASS = Mistake(
    "none_kept_when_all_pass",
    "This is right until every component passes, and then it gives 0. `argmax` and `argmin` give "
    "0 when they find nothing, so treat that case apart.",
)


def enough_for(threshold: float) -> int:
    return int((ink.cumsum() / ink.sum() < threshold).sum()) + 1


def above_mean(values: np.ndarray, fraction: float = 1) -> int:
    return int((values > fraction * values.mean()).sum())


def leading(observed: np.ndarray, marks: np.ndarray) -> int:
    return int((observed > marks).cumprod().sum())


def with_a_late_pass(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Falling variances and falling marks, of which the last is beaten after a failure."""
    p = rng.integers(6, 10)
    observed = np.arange(p, 0, -1) + rng.uniform(0, 0.3, p)
    passes = np.arange(p) < rng.integers(1, p - 2)
    passes[-1] = True
    return observed.round(2), (observed + np.where(passes, -0.3, 0.3)).round(2)


QUESTIONS = [
    Value(
        "digits_kept",
        right=enough_for(0.9),
        mistakes={
            common.OFF_BY_ONE: OneOf(enough_for(0.9) - 1, enough_for(0.9) + 1),
            LOSS_FOR_THRESHOLD: enough_for(0.1),
            THRESHOLD_UNCHANGED: enough_for(0.5),
            DROPPED_COUNTED: OneOf(len(ink) - enough_for(0.9), len(ink) - enough_for(0.9) + 1),
        },
        hints=[
            "The shares kept and lost add up to 1. What must the running total reach?",
            "Put 0.9 in place of 0.5. Then `digits_kept` is the count that the example prints.",
        ],
        remark="A third of the 64 components hold nine tenths of the variance.",
    ),
    Value(
        "paper_kept",
        right=above_mean(sds**2),
        mistakes={
            SDS_COMPARED: above_mean(sds),
            BAR_OF_ONE: int((sds > 1).sum()),
            JOLLIFFE: above_mean(sds**2, 0.7),
            NOT_COUNTED: sds**2 > (sds**2).mean(),
        },
        hints=[
            "Kaiser's rule compares each variance with the mean variance.",
            "The variances are `sds**2`. A comparison gives Trues, and `.sum()` counts them.",
        ],
        remark="Without the squaring you would have kept twice as many.",
    ),
    Function(
        "count_kept",
        inputs=with_a_late_pass,
        examples=[
            (np.array([1.2, 1.0, 0.8]), np.array([1.4, 1.1, 0.9])),
            (np.array([5.0, 3.0, 2.0]), np.array([1.4, 1.1, 0.9])),
        ],
        right=leading,
        mistakes={
            NO_STOP: lambda observed, marks: int((observed > marks).sum()),
            FAILURE_KEPT: lambda observed, marks: OneOf(
                leading(observed, marks) + 1,
                min(leading(observed, marks) + 1, len(marks)),
                int((observed > marks).argmin()) + 1,
            ),
            ALL_PASS: lambda observed, marks: int((observed > marks).argmin()),
        },
        hints=[
            "Go through the components in order, and stop at one that is not above its mark.",
            "If position `j` is the first to fail, `j` components came before it. What should you "
            "return if the loop ends with no failure?",
        ],
        remark="`count_kept(variances.to_numpy(), stick)` is now the broken stick rule.",
    ),
]
