"""Under marking, a wrong answer is traced to an earlier one by reading the code alone."""

import pytest

from learners_answers import keys_of
from pcacourse.checking.following import traced
from pcacourse.checking.verdicts import Verdict

KEYS = keys_of("wine")
SCORE_NEW = "def score_new(new, old, V):\n    return new @ V"
BROKEN = Verdict("score_new", "wrong", "")
WRONG = Verdict("bottle_pc1", "wrong", "")


def after(cell, earlier=BROKEN, own=WRONG):
    cells = {"score_new": [SCORE_NEW], "bottle_pc1": [SCORE_NEW, cell]}
    return traced({"score_new": earlier, "bottle_pc1": own}, KEYS, cells)["bottle_pc1"]


@pytest.mark.parametrize(
    "cell",
    [
        "bottle_pc1 = score_new(bottle, kept, V)[0, 0]",
        "%matplotlib inline\nscores = score_new(bottle, kept, V)\nbottle_pc1 = scores[0, 0]",
        "def first(row):\n    return score_new(row, kept, V)[0, 0]\nbottle_pc1 = first(bottle)",
    ],
)
def test_an_answer_that_uses_a_wrong_one_follows_from_it(cell):
    assert after(cell).follows == "score_new"
    assert after(cell, earlier=Verdict("score_new", "right", "")) == WRONG


def test_an_answer_that_only_stands_beside_a_wrong_one_does_not():
    assert after("print(score_new(bottle, kept, V))\nbottle_pc1 = 1.5") == WRONG


def test_a_cell_that_a_broken_function_stopped_follows_but_a_blank_one_does_not():
    blank = Verdict("bottle_pc1", "not_attempted", "")
    assert after("bottle_pc1 = score_new(bottle, kept, V)[0, 0]", own=blank).follows == "score_new"
    assert after("bottle_pc1 = ...", own=blank) == blank


def test_a_named_mistake_that_the_earlier_answer_could_not_cause_is_kept():
    own = Verdict("bottle_pc1", "mistake", "", "percent")
    assert after("bottle_pc1 = 100 * score_new(bottle, kept, V)[0, 0]", own=own) == own
