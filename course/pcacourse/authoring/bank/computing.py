"""Numerical questions on computing a PCA. Each function draws one version."""

from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import mean

from pcacourse.authoring.bank.kinds import Numerical
from pcacourse.authoring.bank.tables import dot, falling, numbered, shown, table, unit_vector, whole

XYZ = ["x", "y", "z"]
UNCENTRED = "You did not centre: subtract each variable's mean first."


def covariance(rng: Random) -> Numerical:
    x, y = whole(rng, 5, 1, 12), whole(rng, 5, 1, 12)
    products = dot([a - mean(x) for a in x], [b - mean(y) for b in y])
    return Numerical(
        "Two variables are measured on five birds."
        + table(numbered("Bird ", 5), {"x": x, "y": y})
        + "What is the sample covariance of x and y?",
        products / 4,
        "Multiply each bird's two deviations from the means, add up, and divide by n − 1.",
        {
            "You divided by n. A sample covariance divides by n − 1.": products / 5,
            "That is the sum of the products. Divide it by n − 1.": products,
            UNCENTRED: dot(x, y) / 4,
        },
    )


def score(rng: Random) -> Numerical:
    row, means, loadings = whole(rng, 3, 2, 20), whole(rng, 3, 5, 15), unit_vector(rng, 3)
    centred = [a - m for a, m in zip(row, means, strict=True)]
    right = dot(centred, loadings)
    return Numerical(
        "A PCA is centred and not scaled."
        + table(XYZ, {"Mean": means, "Loading on PC1": loadings, "One row": row})
        + "With these loadings, what is the row's score on PC1?",
        right,
        "Subtract the means, multiply each deviation by its loading, and add up.",
        {
            UNCENTRED: dot(row, loadings),
            "The sign is reversed. Once the loadings are given, they fix it.": -right,
            "You squared the loadings. Use them as they are.": dot(
                centred, [v**2 for v in loadings]
            ),
        },
    )


def variance_from_svd(rng: Random) -> Numerical:
    n, d = rng.randint(6, 15), falling(rng, 3, 15, 120)
    return Numerical(
        f"A centred table has {n} rows, and these singular values."
        + table(numbered("PC", 3), {"Singular value": d})
        + "What is the sample variance of the scores on PC2?",
        d[1] ** 2 / (n - 1),
        "Square the second singular value, and divide by n − 1.",
        {
            "You divided by n. A sample variance divides by n − 1.": d[1] ** 2 / n,
            "You did not square the singular value.": d[1] / (n - 1),
            "That is the scores' sum of squares. Divide it by n − 1.": d[1] ** 2,
            "That is the standard deviation. Square it.": d[1] / sqrt(n - 1),
        },
    )


def loading(rng: Random) -> Numerical:
    # A covariance matrix with PC1 along (a, b), and whole numbers throughout.
    a, b = whole(rng, 2, 1, 5)
    b *= rng.choice([-1, 1])
    least = rng.randint(1, 9)
    largest, length = least + a**2 + b**2, sqrt(a**2 + b**2)
    return Numerical(
        f"This is the covariance matrix of x and y. The variance of PC1 is {largest}."
        + table(XYZ[:2], {"x": [least + a**2, a * b], "y": [a * b, least + b**2]})
        + "What is the loading of x on PC1? The loadings have length 1.",
        a / length,
        "Solve Sv = λv, with PC1's variance as λ, and divide v by its length.",
        {
            "That is y's loading on PC1, or x's on PC2.": b / length,
            "That is the square of the loading.": (a / length) ** 2,
            "You multiplied by PC1's standard deviation. The loadings have length 1.": (
                a / length * sqrt(largest)
            ),
        },
        either_sign=True,
    )


def scaled_score(rng: Random) -> Numerical:
    row, means, loadings = whole(rng, 2, 5, 40), whole(rng, 2, 15, 30), unit_vector(rng, 2)
    sds = rng.sample([2, 4, 5, 10], 2)
    centred = [a - m for a, m in zip(row, means, strict=True)]
    per_unit = [v / s for v, s in zip(loadings, sds, strict=True)]
    rows: dict[str, Sequence[float]] = {"Mean": means, "Standard deviation": sds}
    return Numerical(
        "A PCA is of standardised variables."
        + table(XYZ[:2], {**rows, "Loading on PC1": loadings, "One row": row})
        + "With these loadings, what is the row's score on PC1?",
        dot(centred, per_unit),
        "Subtract each mean, divide by the standard deviation, multiply by the loading, and add.",
        {
            "You centred but did not scale.": dot(centred, loadings),
            UNCENTRED: dot(row, per_unit),
            "You divided by the variances, in place of the standard deviations.": dot(
                centred, [v / s**2 for v, s in zip(loadings, sds, strict=True)]
            ),
        },
    )


def score_of_a_pair(rng: Random) -> Numerical:
    sign = rng.choice([-1, 1])
    correlation = sign * rng.randint(3, 9) / 10
    x, y = (tenths / 10 for tenths in whole(rng, 2, -22, 22))
    return Numerical(
        f"Two standardised variables have a correlation of {shown(correlation)}."
        + table(XYZ[:2], {"One row, standardised": [x, y]})
        + "What is the row's score on PC1?",
        (x + sign * y) / sqrt(2),
        "PC1 of two standardised variables is a diagonal: (1, 1)/√2 if their correlation is "
        "positive, and (1, −1)/√2 if it is negative.",
        {
            "That is the score on PC2, the diagonal with the *least* variance.": (x - sign * y)
            / sqrt(2),
            "Your loadings have length √2. Divide them by it.": x + sign * y,
            "You used loadings of a half. It is their *squares* that add up to 1.": (
                (x + sign * y) / 2
            ),
        },
        either_sign=True,
    )


def rebuilt_value(rng: Random) -> Numerical:
    means, loadings = whole(rng, 3, 10, 40), unit_vector(rng, 3)
    z = rng.choice([-1, 1]) * rng.randint(2, 9)
    return Numerical(
        f"In a PCA that is centred and not scaled, a new row scores {shown(z)} on PC1."
        + table(XYZ, {"Mean": means, "Loading on PC1": loadings})
        + "Rebuild the row from PC1 alone. What is its value of y?",
        means[1] + z * loadings[1],
        "Multiply the score by y's loading, and add y's mean.",
        {
            "You did not add the mean back.": z * loadings[1],
            "You divided the score by the loading. Multiply them.": means[1] + z / loadings[1],
            "You subtracted the mean. Rebuilding adds it back.": z * loadings[1] - means[1],
        },
    )


def weighted_mean(rng: Random) -> Numerical:
    x, weights = whole(rng, 4, 10, 40), whole(rng, 4, 1, 9)
    return Numerical(
        "A survey has four people."
        + table(numbered("Person ", 4), {"x": x, "Weight": weights})
        + "What does a weighted PCA subtract from x to centre it?",
        dot(x, weights) / sum(weights),
        "It subtracts the weighted mean: the sum of weight × value, over the sum of the weights.",
        {
            "That is the plain mean, which ignores the weights.": mean(x),
            "You divided by the number of rows, not by the sum of the weights.": (
                dot(x, weights) / 4
            ),
        },
    )


def hellinger(rng: Random) -> Numerical:
    first, second = whole(rng, 3, 2, 40), whole(rng, 3, 2, 40)
    count = first[0]
    return Numerical(
        "Three species are counted at two sites."
        + table(numbered("Species ", 3), {"Site 1": first, "Site 2": second})
        + "After the Hellinger transformation, what is the value for species 1 at site 1?",
        sqrt(count / sum(first)),
        "Divide the count by its site's total, and take the square root.",
        {
            "That is the share. Take its square root.": count / sum(first),
            "You took the root of the count. Divide by the site's total first.": sqrt(count),
            "You divided by the species' total, in place of the site's.": sqrt(
                count / (count + second[0])
            ),
        },
    )
