"""How many of each lesson's tasks a learner has got right. Saved cards tell, so nothing is run."""

import json
from contextlib import suppress
from pathlib import Path

from pcacourse.checking.keys import read_visible
from pcacourse.checking.lesson_tasks import PASSED
from pcacourse.course import Course


def passed_tasks(folder: Path) -> set[str]:
    """Each is "lesson/task". A card names its own lesson, so a renamed notebook counts too."""
    passed = set()
    for path in (folder / "lessons").glob("*.ipynb"):
        # A file that is no notebook shows no card.
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            for cell in json.loads(path.read_bytes())["cells"]:
                for output in cell.get("outputs", []):
                    if task := output.get("metadata", {}).get(PASSED):
                        passed.add(task)
    return passed


def task_count(lesson: str, passed: set[str], course: Course) -> tuple[int, int]:
    """How many of a lesson's tasks are right, and how many it has."""
    folder = course.task_keys(lesson)
    names = read_visible(folder).keys if folder.is_dir() else {}
    return sum(f"{lesson}/{name}" in passed for name in names), len(names)
