"""Numerical questions on reading a PCA and applying a rule. Each function draws one version."""

from itertools import accumulate
from math import sqrt
from random import Random
from statistics import mean

from pcacourse.authoring.bank.kinds import Numerical
from pcacourse.authoring.bank.tables import dot, falling, numbered, table, unit_vector, whole

STANDARD_DEVIATIONS = "You used the standard deviations. Square them to get the variances."


def cumulative_share(rng: Random) -> Numerical:
    sds = falling(rng, 4, 3, 40)
    total = dot(sds, sds)
    share = dot(sds[:2], sds[:2]) / total
    return Numerical(
        "A program summarises a PCA of four variables."
        + table(numbered("PC", 4), {"Standard deviation": sds})
        + "What percentage of the variance do the first two components hold together? "
        "Leave out the % sign.",
        100 * share,
        "Square the standard deviations, and divide the sum of the first two by the sum of all.",
        {
            STANDARD_DEVIATIONS: 100 * sum(sds[:2]) / sum(sds),
            "That is PC2's share alone. Add PC1's.": 100 * sds[1] ** 2 / total,
            "That is PC1's share alone. Add PC2's.": 100 * sds[0] ** 2 / total,
            "That is a proportion. Multiply it by 100.": share,
        },
        places=1,
    )


def kaiser(rng: Random) -> Numerical | None:
    variances = falling(rng, rng.randint(5, 9), 2, 90)
    average = mean(variances)
    if min(abs(v - bar) for v in variances for bar in (average, 0.7 * average, 1)) < 0.05:
        return None
    return Numerical(
        "These are the variances of all the components of an unscaled PCA."
        + table(numbered("PC", len(variances)), {"Variance": variances})
        + "How many components does Kaiser's rule keep?",
        sum(v > average for v in variances),
        "Count the components whose variance is above the mean of all the variances.",
        {
            "You counted those above 1, which is the bar only for standardised variables.": sum(
                v > 1 for v in variances
            ),
            "That is Jolliffe's count, with the bar at 0.7 of the mean.": sum(
                v > 0.7 * average for v in variances
            ),
        },
        places=0,
    )


def enough_variance(rng: Random) -> Numerical | None:
    sds, goal = falling(rng, 7, 3, 35), rng.choice([70, 80, 90, 95])

    def shares(sizes: list[float]) -> list[float]:
        return [100 * running / sum(sizes) for running in accumulate(sizes)]

    reached = shares([sd**2 for sd in sds])
    if min(abs(share - goal) for share in reached + shares(sds)) < 0.5:
        return None
    short = sum(share < goal for share in reached)
    return Numerical(
        "A program summarises a PCA of seven variables."
        + table(numbered("PC", 7), {"Standard deviation": sds})
        + f"What is the smallest number of components that hold at least {goal}% of the variance?",
        short + 1,
        "Square the standard deviations, and add their shares until the total reaches the goal.",
        {
            "You stopped one short. Count the component that crosses the line too.": short,
            STANDARD_DEVIATIONS: sum(share < goal for share in shares(sds)) + 1,
        },
        places=0,
    )


def correlation(rng: Random) -> Numerical | None:
    loadings, variance = unit_vector(rng, 3), rng.randint(151, 230) / 100
    if max(v**2 for v in loadings) * variance > 0.95:  # No correlation can pass 1.
        return None
    v = loadings[0]
    return Numerical(
        f"In a PCA of three standardised variables, PC1 has variance {variance:g}."
        + table(["x", "y", "z"], {"Loading on PC1": loadings})
        + "With these loadings, what is the correlation of x with the scores on PC1?",
        v * sqrt(variance),
        "Multiply the loading by the component's standard deviation.",
        {
            "That is the loading itself, which is not a correlation.": v,
            "You multiplied by the variance, in place of its square root.": v * variance,
            "That is the squared correlation: the share of x that PC1 shows.": v**2 * variance,
        },
    )


def aligned_loading(rng: Random) -> Numerical | None:
    own, resampled = unit_vector(rng, 3), unit_vector(rng, 3)
    agreement = dot(own, resampled)
    if abs(agreement) < 0.85:
        return None
    right = resampled[0] if agreement > 0 else -resampled[0]
    wrong_sign = (
        "You flipped a resample that already points the same way as your PC1."
        if agreement > 0
        else "You did not align the signs. This resample points against your PC1, so flip it."
    )
    return Numerical(
        "You are bootstrapping the loadings of PC1."
        + table(["x", "y", "z"], {"Your PC1": own, "A resample's PC1": resampled})
        + "What loading of x should you record for this resample?",
        right,
        "Flip the resample's loadings if their dot product with yours is negative.",
        {
            wrong_sign: -right,
            "That is your own loading. Aligning changes a resample's sign only.": own[0],
        },
    )


def score_distance(rng: Random) -> Numerical:
    variances = sorted(whole(rng, 2, 2, 16), reverse=True)
    scores = [size * rng.choice([-1, 1]) for size in whole(rng, 2, 1, 9)]
    squares = [z**2 for z in scores]
    squared = dot(squares, [1 / v for v in variances])
    return Numerical(
        "You keep two components."
        + table(numbered("PC", 2), {"Variance": variances, "One row's score": scores})
        + "What is the row's score distance?",
        sqrt(squared),
        "Divide each squared score by its component's variance, add, and take the square root.",
        {
            "That is the plain distance. Measure each score in standard deviations.": sqrt(
                sum(squares)
            ),
            "That is the squared distance. Take its root.": squared,
            "You divided the scores by the variances, in place of the standard deviations.": sqrt(
                dot(squares, [1 / v**2 for v in variances])
            ),
        },
    )


def uniqueness(rng: Random) -> Numerical:
    loadings = [rng.randint(40, 78) / 100, rng.choice([-1, 1]) * rng.randint(15, 50) / 100]
    communality = dot(loadings, loadings)
    return Numerical(
        "A standardised test has these loadings on two uncorrelated factors."
        + table(numbered("Factor ", 2), {"Loading": loadings})
        + "What is its uniqueness?",
        1 - communality,
        "Add the squared loadings to get the communality, and subtract that from 1.",
        {
            "That is the communality. The uniqueness is the rest.": communality,
            "You did not square the loadings.": 1 - sum(loadings),
            "You left out the second factor.": 1 - loadings[0] ** 2,
        },
    )
