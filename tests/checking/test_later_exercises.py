"""The last four exercises take the published figures, quote true ones, and name real slips."""

from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

from pcacourse.checking.collecting import collect
from pcacourse.checking.judging import judge
from pcacourse.checking.keys import read_visible
from pcalib import carry_over, fit, load, pcr, r_squared, rankings, stepwise_criteria

SOLUTIONS = Path(__file__).parents[2] / "solutions"


@cache
def keys_of(exercise):
    return read_visible(SOLUTIONS / exercise).keys


def verdict(exercise, question, answers):
    key = keys_of(exercise)[question]
    return judge(key, collect(key.request(), answers))


def unquoted(exercise, quotations):
    cells = nbformat.read(SOLUTIONS / exercise / f"{exercise}.ipynb", as_version=4).cells
    prose = " ".join(" ".join(c.source for c in cells if c.cell_type == "markdown").split())
    return [words for words in quotations if words not in prose]


@pytest.mark.parametrize(
    ("exercise", "question", "answers"),
    [
        ("penguins", "counts", {"n_birds": 342, "n_hurried": 34}),
        ("penguins", "all_birds", {"pc1_share": 0.6884, "by_k": [0.883, 0.880, 0.968]}),
        ("nutrition", "four_shares", {"four_shares": [0.514, 0.848, 0.429, 0.626]}),
        ("hitters", "first_look", {"n_players": 263, "pc1_share": 0.3831}),
        (
            "hitters",
            "first_two_steps",
            {"first_two": ["career_rbi", "runs"], "first_two_r2": [0.843, 0.970]},
        ),
        ("hitters", "contest", {"efficacy": 0.229, "fair_efficacy": 0.038, "rival_needs": 8}),
        (
            "hitters",
            "lone_component",
            {"loner": "PC5", "loner_variable": "division", "loner_r2": 0.970},
        ),
    ],
)
def test_a_published_figure_is_right(exercise, question, answers):
    assert verdict(exercise, question, answers).right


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


def split_by_two_draws(table, share, rng):
    return tuple(table.sample(frac=part, random_state=rng) for part in (1 - share, share))


def split_at_the_end(table, share, rng):
    cut = round((1 - share) * len(table))
    return table[:cut], table[cut:]


def strongest_with_nan(table, y, m):
    return np.argsort(np.abs(np.corrcoef(table.T, y)[-1, :-1]))[::-1][:m]


def r_squared_through_origin(columns, z):
    return 1 - (z - columns @ np.linalg.lstsq(columns, z, rcond=None)[0]).var() / z.var()


def profile_by_width(table, scores):
    return table.groupby(pd.cut(scores, 4), observed=True).median()


@pytest.mark.parametrize(
    ("exercise", "question", "answer", "mistake"),
    [
        ("penguins", "split", split_by_two_draws, "leakage"),
        ("penguins", "split", split_at_the_end, "split_not_random"),
        ("penguins", "remeasure", lambda t, sd, rng: t + rng.normal(0, sd), "one_error_for_all"),
        ("nutrition", "quartile_profile", profile_by_width, "equal_widths_for_quartiles"),
        (
            "nutrition",
            "independent",
            lambda other, original: other[~other.isin(original).all(axis=1)].dropna(),
            "validation_not_independent",
        ),
        ("hitters", "r_squared", r_squared_through_origin, "no_intercept"),
        ("prediction", "strongest", strongest_with_nan, "constant_column_carried_through"),
    ],
)
def test_a_slip_as_a_learner_writes_it_is_named(exercise, question, answer, mistake):
    assert verdict(exercise, question, {question: answer}).mistake == mistake


def test_the_penguins_prose_agrees_with_pcalib():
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


def test_the_nutrition_prose_agrees_with_pcalib():
    foods = load("usda_fndds")
    trace = foods[["iron", "zinc", "selenium", "copper"]]
    pca, unscaled = fit(np.log1p(trace), scale=True), fit(np.log1p(trace), scale=False)
    other_unit = fit(np.log1p(trace * [1, 1, 1, 1000]), scale=True)
    complete = load("usda_sr28")[trace.columns].dropna()
    fresh = complete[~pd.MultiIndex.from_frame(complete).isin(pd.MultiIndex.from_frame(trace))]
    carried = carry_over(pca, np.log1p(fresh))
    agreements = carried.carried_scores.rank().corrwith(carried.refitted_scores.rank())
    ranks = pca.scores["PC1"].rank()
    quotations = [
        f"This PC1 has {unscaled.proportions['PC1']:.1%}",
        f"({unscaled.correlations['PC1']['zinc']:.2f} against",
        f"from {pca.proportions['PC1']:.1%} to {other_unit.proportions['PC1']:.1%}",
        f"agreement is {ranks.corr(other_unit.scores['PC1'].rank()):.3f}",
        f"Of the {len(complete):,} foods",
        f"which leaves {len(fresh):,}",
        f"agree to {agreements['PC1']:.3f}",
        f"only {carried.summary().loc['PC1', 'carried']:.1%}",
        f"protein, at {ranks.corr(foods['protein'].rank()):.2f}",
    ]
    assert unquoted("nutrition", quotations) == []


def test_the_hitters_prose_agrees_with_pcalib():
    table = pd.get_dummies(load("hitters").dropna(), drop_first=True, dtype=int)
    salary = table.pop("salary")
    pca = fit(table, scale=True)
    ranked, criteria = rankings(pca), stepwise_criteria(pca, ["PC1"]).loc["PC1"]
    best = r_squared(pca, "PC1", ["rbi", "career_runs"])
    quotations = [
        f"correlate {pca.scores['PC1'].corr(salary):.2f} with salary",
        f"manages {table.corrwith(salary).max():.2f}",
        f"only to {ranked['loading_r2'][2]:.3f}",
        f"efficacy is {criteria['efficacy']:.3f}",
        f"the gap is {criteria['fair_efficacy']:.3f}",
        f"with {ranked['squared_loadings'][1]:.3f} of a component",
        f"{best:.4f} to {ranked['stepwise_r2'][2]:.4f}",
        f"PC5's variance is {pca.variances['PC5']:.3f}",
    ]
    assert unquoted("hitters", quotations) == []


def test_the_prediction_prose_agrees_with_pcalib():
    gasoline = load("gasoline")
    model = pcr(gasoline, "octane", scale=False, k=4, folds=60)
    scaled = pcr(gasoline, "octane", scale=True, folds=60)
    pca = fit(gasoline.drop(columns="octane"), scale=False)
    r2 = pca.scores.corrwith(gasoline["octane"]) ** 2
    quotations = [
        f"PC1 holds {pca.proportions['PC1']:.0%}",
        f"PC4 holds {pca.proportions['PC4']:.1%} of the spectra's variance",
        f"explains {r2['PC4']:.0%} of octane's. PC1 explains {r2['PC1']:.0%}",
        f"three components the error is {model.errors[3]:.3f}",
        f"With four it is {model.errors[4]:.3f}",
        f"lowest error, {model.errors[9]:.3f}",
        f"reach {scaled.errors[6]:.3f} with six",
        f"is at {model.coefficients.idxmin().removeprefix('nm_')} nm",
    ]
    assert unquoted("prediction", quotations) == []
