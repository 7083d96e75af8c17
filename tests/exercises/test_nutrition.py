"""The nutrition exercise: the verdicts on what learners type, and the numbers that it quotes."""

import numpy as np
import pandas as pd
import pytest

from learners_answers import assert_verdict, each_answer, namespace_of, unquoted, verdict
from pcalib import carry_over, fit, load

EARLIER_CELLS = """
import numpy as np
import pandas as pd
from pcalib import fit, load, stability

trace = load("usda_fndds")[["iron", "zinc", "selenium", "copper"]]
logged = np.log1p(trace)
unscaled, summary = fit(logged, scale=False), fit(logged, scale=True)
v, variance, share = unscaled.loadings.PC1, unscaled.variances.PC1, unscaled.proportions.PC1

def in_units(factors):
    pca = fit(np.log1p(trace * factors), scale=True)
    return pca.proportions.PC1, pca.scores.PC1.rank().corr(summary.scores.PC1.rank())

def noisy(table, log):
    refits = stability(table, scale=True, log=log, resample=True, noise=0.2, runs=50, seed=1)
    return refits.proportions.median()
"""
LOG = "t = np.log1p(raw) if log else raw; "
MICROGRAMS = "microgram_share, microgram_agreement = "
SHARED = "o = other.dropna(); most = np.array([(r == old).sum(axis=1).max() for r in o.values]); "

ANSWERS = {
    "nutrition top_share(t, m)": [
        (
            "variance_for_sum_of_squares",
            "return np.sort((t - t.mean()) ** 2, axis=0)[-m:].sum(axis=0) / t.var()",
        )
    ],
    "nutrition prepare(raw, log, center)": [
        ("right", LOG + "return fit(t, scale=True, center=center).standardised"),
        ("switches_not_independent", LOG + "return (t - t.mean()) / t.std() if center else t"),
        ("switches_not_independent", LOG + "return (t - (center > log) * t.mean()) / t.std()"),
        ("scaled_before_log", LOG + "return (t - center * raw.mean()) / t.std()"),
        ("wrong_axis", LOG + "return (t - center * np.mean(t)) / t.std()"),
    ],
    "nutrition four_shares": [("wrong order", "four_shares = [0.514, 0.429, 0.848, 0.626]")],
    "nutrition unscaled_correlations": [
        ("right", "unscaled_correlations = -v * variance**0.5 / logged.std(ddof=0)"),
        ("shares_for_variances", "unscaled_correlations = v * share**0.5 / logged.std()"),
        ("taken to be 1", "unscaled_correlations = v * variance**0.5 / unscaled.scale"),
    ],
    "nutrition agreement(a, b)": [
        ("ties_broken", "return abs(a.argsort().argsort().corr(b.argsort().argsort()))")
    ],
    "nutrition micrograms": [
        ("right", MICROGRAMS + "in_units([1, 1, 1, 1000])"),
        ("unit_converted_wrongly", MICROGRAMS + "in_units([1, 1, 1, 0.001])"),
        ("unit_converted_wrongly", MICROGRAMS + "in_units(1000)"),
    ],
    "nutrition noisy_share": [
        ("right", "noisy_share = noisy(trace, log=True)"),
        ("percent_for_proportion", "noisy_share = 58.8"),
        ("noise_after_transform", "noisy_share = noisy(logged, log=False)"),
        ("not_logged", "noisy_share = noisy(trace, log=False)"),
    ],
    "nutrition independent(other, old)": [
        ("right", SHARED + "return o[most < o.shape[1]]"),
        ("matched_by_column", SHARED + "return o[most <= 3]"),
        ("wrong order", SHARED + "return o[most < o.shape[1]].values[::-1]"),
    ],
    "nutrition carried_scores(new, old)": [
        (
            "new_rows_not_centred",
            "return np.log1p(new) @ fit(np.log1p(old), scale=True).loadings.PC1",
        )
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)


def profile_by_width(table, scores):
    return table.groupby(pd.cut(scores, 4), observed=True).median()


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("four_shares", {"four_shares": [0.514, 0.848, 0.429, 0.626]}),
    ],
)
def test_a_published_figure_or_another_good_answer_is_right(question, answer):
    assert verdict("nutrition", question, answer).right


@pytest.mark.parametrize(
    ("question", "answer", "mistake"),
    [
        ("quartile_profile", profile_by_width, "equal_widths_for_quartiles"),
        (
            "independent",
            lambda other, original: other[~other.isin(original).all(axis=1)].dropna(),
            "validation_not_independent",
        ),
    ],
)
def test_a_slip_as_a_learner_writes_it_is_named(question, answer, mistake):
    found = verdict("nutrition", question, answer)
    assert found.mistake == mistake, found.text()


def test_the_prose_agrees_with_pcalib():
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
