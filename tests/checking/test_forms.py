"""Answers whose content is right, in forms that the exercise's next step may not take."""

import numpy as np
import pytest

from learners_answers import keys_of
from pcacourse.checking.collecting import collect
from pcacourse.checking.encoding import decode
from pcacourse.checking.judging import judge


def verdict_on(exercise, question, **variables):
    key = keys_of(exercise)[question]
    return judge(key, collect(key.request(), variables))


def test_what_is_sure_to_break_the_next_step_is_refused():
    assert verdict_on("wine", "outlier", outlier="122").mistake == "number_as_text"
    suspect = verdict_on("turtles", "suspect", suspect="34", odd_measurement="height_mm")
    assert suspect.mistake == "number_as_text"
    right = decode(keys_of("hitters")["first_two_steps"].cases[0]["right"][0])
    right["first_two"] = [name.upper() for name in right["first_two"]]
    assert verdict_on("hitters", "first_two_steps", **right).mistake == "name_misspelt"


@pytest.mark.parametrize("outlier", [[122], np.array([122]), 122.0])
def test_what_might_break_it_keeps_its_points_and_is_told(outlier):
    verdict = verdict_on("wine", "outlier", outlier=outlier)
    assert verdict.right
    assert "Later steps expect" in verdict.message


def test_a_function_that_drops_the_labels_is_told():
    def standardise(table):
        return ((table - table.mean()) / table.std()).to_numpy()

    verdict = verdict_on("wine", "standardise", standardise=standardise)
    assert verdict.right
    assert "as a DataFrame" in verdict.message


def test_the_form_that_was_asked_for_gets_no_remark():
    assert "mend" not in verdict_on("wine", "outlier", outlier=np.int64(122)).message


def test_a_cause_of_a_random_answer_is_offered_as_a_guess():
    verdict = verdict_on("protein", "share_interval", share_interval=[0.1, 0.25])
    assert verdict.mistake
    assert "perhaps" in verdict.text()
    assert "can only be guessed" in verdict.message
