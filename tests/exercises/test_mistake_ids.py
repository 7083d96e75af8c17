"""Class reports count by a mistake's id, so an id must mean one thing."""

import re
from collections import Counter
from pathlib import Path

SOLUTIONS = Path(__file__).parents[2] / "solutions"


def test_each_id_is_declared_once():
    # No report counts the mistakes in a lesson's tasks.
    marked = [path for path in SOLUTIONS.rglob("*.py") if path.parent.name != "tasks"]
    source = "".join(path.read_text("utf-8") for path in marked)
    declared = Counter(re.findall(r'\bMistake\(\s*"(\w+)"', source))
    assert "no_centring" in declared
    twice = [name for name, count in declared.items() if count > 1]
    assert twice == [], "declare it in solutions/common.py, and reword it with .saying()"
