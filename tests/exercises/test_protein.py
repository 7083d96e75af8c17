"""The protein exercise: the verdicts on what learners type, and the numbers that it quotes."""

import numpy as np
import pandas as pd
import pytest

from learners_answers import assert_verdict, each_answer, namespace_of, unquoted, verdict
from pcalib import fit, load

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from numpy.linalg import eigh
from pcalib import load

protein = load("protein")
draws = np.random.default_rng(7).integers(25, size=(1000, 25))
values, vectors = eigh([np.corrcoef(rows.T) for rows in protein.to_numpy()[draws]])
pc1_shares = values[:, -1] / 9
agreement = abs(vectors[:, :, -2] @ eigen(protein.corr())[1][:, 1])
has_portugal = (draws == protein.index.get_loc("Portugal")).any(axis=1)

def by_portugal(average, agreement):
    return average(agreement[has_portugal]), average(agreement[~has_portugal])
"""
SVD = "n = len(t); U, d, Vt = svd(t - t.mean(axis=0)); "
PORTUGAL = "with_portugal, without_portugal = by_portugal"

ANSWERS = {
    "protein shown(t)": [
        ("lining up", SVD + "return pd.DataFrame(U[:, :2] * d[:2] @ Vt[:2]).var() / t.var()"),
        ("wrong_axis", SVD + "return (U[:, :2] * d[:2] @ Vt[:2]).var(ddof=1) / t.var()"),
    ],
    "protein draw(n, count, rng)": [
        ("right", "return np.floor(n * rng.random((count, n)))"),
        ("right", "return [sorted(rng.choice(n, n)) for _ in range(count)]"),
        ("row_never_drawn", "return rng.integers(0, n - 1, (count, n))"),
        ("row_never_drawn", "return rng.integers(1, n, (count, n))"),
        ("position_for_label", "return rng.integers(1, n + 1, (count, n))"),
        ("without_replacement", "return [rng.choice(n, n, replace=False) for _ in range(count)]"),
        ("generator_seeded_afresh", "return [np.random.default_rng(0).choice(n, n)] * count"),
        ("a row for each", "return rng.integers(n, size=(n, count))"),
    ],
    "protein percentile_interval(v, level)": [
        ("right", "return [sorted(v)[int(len(v) * (1 + side * level) / 2)] for side in (-1, 1)]"),
        ("percent_for_proportion", "return np.percentile(v, [50 - level / 2, 50 + level / 2])"),
    ],
    "protein share_interval": [
        ("right", "share_interval = np.percentile(pc1_shares, [2.5, 97.5]).round(2)"),
        ("tails_not_halved", "share_interval = np.percentile(pc1_shares, [5, 95])"),
    ],
    "protein portugal": [
        ("right", PORTUGAL + "(np.median, agreement)"),
        ("right", "with_portugal, without_portugal = 0.92, 0.24"),
        ("not means", PORTUGAL + "(np.mean, agreement)"),
        ("signs_not_aligned", PORTUGAL + "(np.median, agreement * np.resize([1, -1], 1000))"),
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


def centred(table):
    return table - table.mean(axis=0)


def svd(table):
    return np.linalg.svd(centred(table), full_matrices=False)


def refitted(table, draws, j):
    fits = [svd(table.iloc[rows]) for rows in draws]
    return [d[j] ** 2 / (d @ d) for _, d, _ in fits], [Vt[j] for _, _, Vt in fits]


def by_largest_loading(loadings, _):
    return [row * np.sign(row[abs(row).argmax()]) for row in loadings]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("plane", {"top_d": [61.04, 27.14, 19.38], "top_held": [0.7105, 0.851, 0.9226]}),
        ("headline", {"pc1_share": 0.4452, "five_share": 0.9098}),
        ("share_interval", (0.386, 0.56)),
        ("unsure_foods", ["fish", "fruit_veg", "starch"]),
        (
            "percentile_interval",
            lambda x, level: pd.Series(x).quantile([0.5 - level / 2, 0.5 + level / 2]),
        ),
    ],
)
def test_a_published_figure_or_another_good_answer_is_right(question, answer):
    assert verdict("protein", question, answer).right


@pytest.mark.parametrize(
    ("question", "answer", "mistake"),
    [
        ("poles", ["cereals", "red_meat"], "loadings_not_read"),
        ("refits", lambda t, draws, j: refitted(t / t.std(), draws, j), "standardised_only_once"),
        ("align", by_largest_loading, "aligned_by_one_loading"),
        ("share_interval", [38.4, 55.7], "percent_for_proportion"),
        ("unsure_foods", list(load("protein")), "signs_not_aligned"),
    ],
)
def test_a_slip_as_a_learner_writes_it_is_named(question, answer, mistake):
    found = verdict("protein", question, answer)
    assert found.mistake == mistake, found.text()


def test_the_prose_agrees_with_pcalib():
    protein = load("protein")
    unscaled, pca = fit(protein, scale=False), fit(protein, scale=True)
    shown = unscaled.reconstruct(2).var() / protein.var()
    in_plane = unscaled.reconstruct(2).corr()
    without = fit(protein.drop("Portugal"), scale=True).variances
    quotations = [
        "line holds {:.2%} of the variance, a plane {:.2%}".format(*unscaled.proportions.cumsum()),
        f"cereals ({unscaled.loadings['PC1']['cereals']:.2f})",
        f"correlation is only {protein['red_meat'].corr(protein['white_meat']):.2f}",
        f"{shown['red_meat']:.0%} of red meat and {shown['white_meat']:.0%} of white",
        f"two arrows is {in_plane['red_meat']['white_meat']:.2f}",
        f"PC1 holds {pca.proportions['PC1']:.2%}",
        f"to reach {pca.proportions.iloc[:5].sum():.2%}",
        f"become {without['PC2']:.2f} and {without['PC3']:.2f}",
    ]
    assert unquoted("protein", quotations) == []
