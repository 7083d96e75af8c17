"""visible.json, as it is written and as learners already have it."""

import json
import math
from dataclasses import asdict

import pytest

from pcacourse.checking.keys import Key, read_visible, visible_json

ANSWER = [1.5, math.nan, math.inf, -math.inf, "NaN"]
KEY = Key("gaps", ["gaps"], [], "", {}, [{"visible": True, "arguments": None, "right": [ANSWER]}])


def test_the_file_is_json_that_any_program_can_open():
    json.loads(visible_json("pears", {"gaps": KEY}), parse_constant=pytest.fail)


@pytest.mark.parametrize(
    "text",
    [
        visible_json("pears", {"gaps": KEY}),
        json.dumps({"exercise": "pears", "questions": [asdict(KEY)]}),
    ],
    ids=["tagged", "bare"],
)
def test_numbers_that_are_not_finite_are_read_back(text, tmp_path):
    (tmp_path / "visible.json").write_text(text)
    assert repr(read_visible(tmp_path).keys["gaps"]) == repr(KEY)
