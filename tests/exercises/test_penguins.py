"""The penguins exercise: the verdicts on what learners type, and the numbers that it quotes."""

import pytest

from learners_answers import assert_verdict, each_answer, namespace_of, unquoted, verdict
from pcacourse.checking.encoding import decode
from pcacourse.checking.loading import load_keys
from pcacourse.course import installed_course
from pcalib import fit, load

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from pcalib import fit, load

birds = load("penguins").dropna(subset="body_mass_g").select_dtypes("number")
train = birds.sample(frac=0.7, random_state=7)

def card(table, sign=1, ddof=1):
    pca = fit(table, scale=True, ddof=ddof)
    weights = sign * pca.loadings.PC1 / pca.scale
    return weights, -weights @ pca.center

def nearest(pca, species, Z):
    means = pca.scores.groupby(species).mean()
    return means.index[((np.array(Z)[:, None] - means.values) ** 2).sum(axis=2).argmin(axis=1)]
"""
REST = "; return t.drop(test.index), test"
MEANS = "m = z.groupby(species).mean().sort_values(); return m.index, "
FIT = "pca = fit(old, scale=scale, n_components=k); return nearest(pca, species, "
SHAKEN = "shaken = [0.87, 0.63, 0.86, 0.78]"

ANSWERS = {
    "penguins which_birds": [("right", "which_birds = 'C.'")],
    "penguins split(t, share, rng)": [
        ("right", "test = t.sample(frac=share, random_state=rng)" + REST),
        ("right", "test = t.groupby('species').sample(frac=share, random_state=rng)" + REST),
        ("right, but never draws", "test = t.sample(frac=share, random_state=0)" + REST),
        ("whatever `share` is", "test = t.sample(frac=0.3, random_state=rng)" + REST),
        ("tossing a coin", "test = t[rng.random(len(t)) < share]" + REST),
        ("leakage", "test = t.loc[rng.choice(t.index, round(share * len(t)))]" + REST),
    ],
    "penguins card": [
        ("right", "weights, constant = card(train, sign=-1)"),
        ("right", "weights, constant = card(train.iloc[:, ::-1])"),
        ("right", "weights, constant = card(train); weights = dict(weights)"),
        ("leakage", "weights, constant = card(birds)"),
        ("leakage", "weights, constant = card(birds, sign=-1, ddof=0)"),
    ],
    "penguins cut_points(z, species)": [
        ("right", MEANS + "m.rolling(2).mean().dropna()"),
        ("an error", MEANS + "[(m.iloc[j] + m.iloc[j + 1]) / 2 for j in (0, 1)]"),
        ("lined_up_by_label", MEANS + "(m[1:] + m[:-1]) / 2"),
        ("half_gap_for_midpoint", MEANS + "np.diff(m) / 2"),
    ],
    "penguins classify(z, order, cuts)": [
        ("right", "return pd.cut(z, [-np.inf, *cuts, np.inf], labels=order)"),
        ("an error", "return [order[(s > cuts[0]) + (s > cuts[1])] for s in z]"),
    ],
    "penguins accuracy": [("a count of birds", "accuracy = 93")],
    "penguins muddled": [("right", "muddled = 'Chinstrap, Adelie'")],
    "penguins nearest_species(old, species, new, k, scale)": [
        ("right", FIT + "pca.transform(new))"),
        ("new_rows_own_fit", FIT + "fit(new, scale=scale, n_components=k).scores)"),
        ("new_rows_not_centred", FIT + "new @ pca.loadings)"),
        ("The shape is right", "return ['Adelie'] * len(new)"),
    ],
    "penguins remeasure(t, sd, rng)": [
        ("right", "return t.apply(lambda column: rng.normal(column, sd[column.name]))"),
        ("one_error_for_a_row", "return t + rng.normal(size=(len(t), 1)) * sd.values"),
        ("noise_of_wrong_size", "return t + rng.uniform(-sd, sd, t.shape)"),
        ("Add the errors to the table", "return rng.normal(0, sd, t.shape)"),
    ],
    "penguins shaken": [
        ("right", SHAKEN),
        ("percent_for_proportion", SHAKEN + "; shaken = 100 * np.array(shaken)"),
    ],
    "penguins all_birds": [
        ("right", "pc1_share, by_k = 0.69, {1: 0.88, 2: 0.88, 3: 0.97}"),
        ("variances_for_shares", "pc1_share, by_k = 2.754, [0.88, 0.88, 0.97]"),
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


def split_by_two_draws(table, share, rng):
    return tuple(table.sample(frac=part, random_state=rng) for part in (1 - share, share))


def split_at_the_end(table, share, rng):
    cut = round((1 - share) * len(table))
    return table[:cut], table[cut:]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("counts", {"n_birds": 342, "n_hurried": 34}),
        ("all_birds", {"pc1_share": 0.6884, "by_k": [0.883, 0.880, 0.968]}),
    ],
)
def test_a_published_figure_or_another_good_answer_is_right(question, answer):
    assert verdict("penguins", question, answer).right


@pytest.mark.parametrize("seed", range(10))
def test_any_draw_of_penguins_is_right_with_either_sign(seed):
    birds = load("penguins").dropna(subset="body_mass_g")
    test = birds.sample(frac=0.3, random_state=seed)
    pca = fit(birds.drop(test.index), scale=True)
    weights = (-1) ** seed * pca.loadings["PC1"] / pca.scale
    centroids = pca.scores["PC1"].groupby(pca.labels["species"], observed=True).mean()
    guesses = [(centroids - score).abs().idxmin() for score in pca.transform(test)["PC1"]]
    answers = {
        "weights": weights,
        "constant": -weights @ pca.center,
        "accuracy": (test["species"] == guesses).mean(),
    }
    assert verdict("penguins", "card", answers).right
    assert verdict("penguins", "accuracy", answers).right


@pytest.mark.parametrize(
    ("question", "answer", "mistake"),
    [
        ("split", split_by_two_draws, "leakage"),
        ("split", split_at_the_end, "split_not_random"),
        ("remeasure", lambda t, sd, rng: t + rng.normal(0, sd), "one_error_for_all"),
    ],
)
def test_a_slip_as_a_learner_writes_it_is_named(question, answer, mistake):
    found = verdict("penguins", question, answer)
    assert found.mistake == mistake, found.text()


def test_the_prose_agrees_with_pcalib():
    birds = load("penguins").dropna(subset="body_mass_g")
    pca = fit(birds, scale=True)
    weights, z = pca.loadings["PC1"] / pca.scale, pca.scores["PC1"]
    centroids = z.groupby(birds["species"], observed=True).mean()
    wrong = birds["species"] != [(centroids - score).abs().idxmin() for score in z]
    adelies = wrong.groupby([birds["species"], birds["sex"]], observed=True).mean()["Adelie"]
    quotations = [
        f"z = {weights['bill_length_mm']:.3f} ",
        f"- {-weights['bill_depth_mm']:.2f} ",
        f"+ {weights['flipper_length_mm']:.3f} ",
        f"+ {weights['body_mass_g']:.5f} ",
        f"- {weights @ pca.center:.1f}.$$",
        f"its loading, {pca.loadings['PC1']['body_mass_g']:.2f}",
        f"PC2 holds {pca.proportions['PC2']:.0%}",
        f"PC3 holds {pca.proportions['PC3']:.0%}",
        f"{adelies['male']:.0%} of the male Adelies and only {adelies['female']:.0%}",
    ]
    assert unquoted("penguins", quotations) == []


def test_the_old_birds_species_come_in_no_fixed_order():
    """Or `species.unique()[nearest]` would pass for a right answer."""
    key = load_keys(installed_course().solutions / "penguins")["nearest_species"].visible()
    orders = [list(decode(case["arguments"])[1].unique()) for case in key.cases]
    assert any(order != sorted(order) for order in orders)
