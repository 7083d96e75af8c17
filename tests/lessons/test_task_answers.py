"""The verdicts on what learners type in the lessons' tasks."""

import pytest

from learners_answers import assert_verdict, each_answer, namespace_of

EARLIER_CELLS = """
import numpy as np
from pcalib import fit, load

total = load("penguins").query("island == 'Dream'")[["flipper_length_mm", "bill_length_mm"]]
total = total.var().sum()
copper = load("usda_fndds")["copper"]
sds = np.array([9.0, 6.0, 4.2, 3.9, 2.0, 1.2, 0.5])
foods = load("food_groups")
pca = fit(foods, scale=True)
dot = pca.scores.loc["Nuts and seeds", ["PC1", "PC2"]]
arrow = pca.loadings.loc["protein", ["PC1", "PC2"]]
"""
IN_PLACE = "direction /= np.linalg.norm(direction); kept = (table @ direction).var(); "
IN_GRAMS = " * foods['protein'].std() + foods['protein'].mean()"
ANSWERS = {
    "01_projection share_kept(table, direction)": [
        ("right", IN_PLACE + "return kept / table.var().sum()"),
        ("total_of_the_lesson", IN_PLACE + "return kept / total"),
    ],
    "03_scaling copper_skew": [
        ("use `np.log`", "copper_skew = np.log1p(copper + copper[copper > 0].min() / 2).skew()"),
    ],
    "04_scree paper_kept": [("passes_not_counted", "paper_kept = sds**2 > (sds**2).mean()")],
    "05_loadings nut_protein": [
        ("right", "nut_protein = dot @ arrow" + IN_GRAMS),
        ("shadow_for_reading", "nut_protein = dot @ arrow / np.linalg.norm(arrow)" + IN_GRAMS),
    ],
}


@pytest.mark.parametrize(("question", "expected", "code"), each_answer(ANSWERS))
def test_the_verdict(question, expected, code):
    assert_verdict(namespace_of(EARLIER_CELLS), question, expected, code)
