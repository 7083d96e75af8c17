"""Which numerical questions each lesson has, and drawing their versions from a seed."""

from collections.abc import Callable
from random import Random

from pcacourse.authoring.bank import computing, interpreting
from pcacourse.authoring.bank.kinds import Numerical
from pcacourse.course import CourseError

# It gives None for a draw that would be unfair, such as one with a variance on a rule's very bar.
Draw = Callable[[Random], Numerical | None]
MOST_DRAWS = 50_000

NUMERICAL: dict[str, dict[str, Draw]] = {
    "00_welcome": {"A covariance": computing.covariance},
    "01_projection": {"A score": computing.score},
    "02_svd": {
        "A variance from the SVD": computing.variance_from_svd,
        "A loading from a covariance matrix": computing.loading,
    },
    "03_scaling": {
        "A standardised score": computing.scaled_score,
        "A score from a correlation": computing.score_of_a_pair,
    },
    "04_scree": {
        "A share of the variance": interpreting.cumulative_share,
        "Kaiser's rule": interpreting.kaiser,
        "Enough of the variance": interpreting.enough_variance,
    },
    "05_loadings": {"A correlation with the scores": interpreting.correlation},
    "06_bootstrap": {"Aligning a resample": interpreting.aligned_loading},
    "07_new_data": {"Rebuilding a row": computing.rebuilt_value},
    "08_outliers_and_gaps": {"A score distance": interpreting.score_distance},
    "11_survey_weights": {"A weighted centre": computing.weighted_mean},
    "15_factors": {"A uniqueness": interpreting.uniqueness},
    "16_counts": {"The Hellinger transformation": computing.hellinger},
}


def versions_of(draw: Draw, count: int, seed: int) -> list[Numerical]:
    """All different. A larger count gives the same versions, and then more."""
    rng = Random(f"{draw.__name__} {seed}")
    found: dict[str, Numerical] = {}
    for _ in range(MOST_DRAWS):
        version = draw(rng)
        if version and version.is_unambiguous:
            found[version.text] = version
        if len(found) == count:
            return list(found.values())
    raise CourseError(
        f"The question {draw.__name__} has only {len(found)} versions: ask for fewer."
    )
