import numpy as np
import pytest

from pcacourse.checking.relations import relation

RIGHT = np.array([[2.5, 0.3], [1.2, 0.8], [0.4, 4.0]])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (RIGHT * 23, "23 times the right one"),
        (RIGHT / 23, "1/23 of the right one"),
        (RIGHT**2, "the square of"),
        (RIGHT[::-1], "backwards"),
        (RIGHT + 2, "too large by 2"),
        (RIGHT * [2, 3], "Each column is the right one times"),
    ],
)
def test_a_simple_relation_is_put_in_words(answer, words):
    assert words in relation(answer, RIGHT, None, with_figures=True)


@pytest.mark.parametrize(("answer", "right"), [(np.sin(RIGHT), RIGHT), (0.7, 0.3123), (9, 3)])
def test_nothing_is_said_of_a_relation_that_any_two_values_might_have(answer, right):
    assert relation(answer, right, None, with_figures=True) == ""


def test_a_factor_that_would_give_a_value_away_is_withheld():
    assert "the same multiple" in relation(RIGHT * 23, RIGHT, None, with_figures=False)
