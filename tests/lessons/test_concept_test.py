"""The concept test's questions, and the numbers in their answers."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from pcacourse.course import Course
from pcacourse.overview import overview
from pcalib import fit
from pcalib.widgets.self_test import Item, SelfTest
from tools.lesson_parts import self_test_items
from tools.refresh import ROOT, read

(CELL,) = filter(self_test_items, read(ROOT / "lessons" / "concept_test.ipynb").cells)
TEST = eval(CELL.source.partition("\n\n")[2], {"Item": Item, "SelfTest": SelfTest})


def test_neither_place_nor_length_beats_chance():
    assert len(TEST.items) == self_test_items(CELL) == 20
    assert Counter(item.right for item in TEST.items) == dict.fromkeys("ABCD", 5)
    longer = Counter(
        sum(len(option) > len(item.options["ABCD".index(item.right)]) for option in item.options)
        for item in TEST.items
    )
    assert longer == dict.fromkeys(range(4), 5)


def test_it_names_lessons_as_the_syllabus_does():
    listed = [(e.name, e.label) for e in Course(ROOT).entries() if e.name in TEST.lessons]
    assert list(TEST.lessons.items()) == listed


def test_the_stored_page_is_up_to_date_and_the_contents_lead_to_it():
    assert CELL.outputs[0].data["text/html"] == TEST._repr_html_(), "run tools.refresh on it"
    assert "[concept test](lessons/concept_test.ipynb)" in overview(Course(ROOT))


def test_a_slip_in_writing_a_question_is_refused():
    with pytest.raises(ValueError, match="not one of the options A, B"):
        Item("Is 9 prime?", ["Yes", "No"], "C", "It is 3 × 3.", "01_primes")
    with pytest.raises(ValueError, match="no title for 01_projection"):
        SelfTest("untitled", TEST.items[:1], {})


def test_forty_random_respondents_give_eight_or_nine_variances_above_one():
    tables = np.random.default_rng(0).standard_normal((50, 40, 20))
    above = [(fit(table, scale=True).variances > 1).sum() for table in tables]
    assert np.isin(above, [8, 9]).mean() > 0.8


def test_filling_with_means_shrinks_the_first_share():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 1)) + 0.4 * rng.normal(size=(200, 6)))
    gappy = table.mask(rng.random(table.shape) < 1 / 3)
    whole, filled = (
        fit(t, scale=True).proportions["PC1"] for t in (table, gappy.fillna(gappy.mean()))
    )
    assert filled < whole - 0.1
