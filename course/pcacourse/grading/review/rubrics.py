"""rubrics.json: each question's lines and comments, and the ticks behind each mark.

The marks themselves are in the gradebook. This is what lets a line's points be changed for all.
"""

import fcntl
import json
import math
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pcacourse.course import CourseError
from pcacourse.files import write_whole

RUBRICS = "rubrics.json"
LONGEST_COMMENT = 20_000
MOST_REUSED = 50


@dataclass
class RubricLine:
    text: str
    points: float


@dataclass(frozen=True)
class Given:
    """One marker's judgement of one answer."""

    ticks: list[int]
    points: float | None  # In place of the ticks' sum.
    comment: str
    by: str
    at: float = 0  # When, by the marker's clock.

    @classmethod
    def read(cls, sent: dict[str, Any], by: str, lines: int) -> "Given":
        """Raises ValueError, TypeError or KeyError for anything that the page would not send."""
        ticks, points = sorted({int(tick) for tick in sent["ticks"]}), sent["points"]
        if not set(ticks) <= set(range(lines)):
            raise ValueError("a tick is for no line of the rubric")
        comment = str(sent["comment"])[:LONGEST_COMMENT].strip()
        return cls(
            ticks, None if points is None else finite(points), comment, by, finite(sent["at"])
        )


def finite(value: Any) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(f"{value} is not a number of points")
    return number


@dataclass
class Rubric:
    lines: list[RubricLine]
    comments: list[str] = field(default_factory=list)
    given: dict[str, Given] = field(default_factory=dict)
    disputes: dict[str, list[Given]] = field(default_factory=dict)
    # For each answer and assistant, the time of the last judgement that was merged.
    merged: dict[str, dict[str, float]] = field(default_factory=dict)

    def score(self, given: Given, most: float) -> float:
        ticked = sum(self.lines[tick].points for tick in given.ticks)
        return round(min(max(ticked if given.points is None else given.points, 0), most), 6)

    def offer(self, comment: str) -> None:
        """Each paragraph of a comment can be used again."""
        known = dict.fromkeys([*self.comments, *filter(None, comment.split("\n\n"))])
        self.comments = list(known)[-MOST_REUSED:]


@dataclass
class Rubrics:
    secret: str  # It keeps answers anonymous.
    questions: dict[str, Rubric]


@contextmanager
def open_rubrics(root: Path) -> Iterator[Rubrics]:
    """One process at a time, so that `merge` can run beside `review`."""
    path = root / RUBRICS
    with (root / ".rubrics.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        rubrics = Rubrics(secrets.token_hex(16), {})
        if path.exists():
            try:
                saved = json.loads(path.read_bytes())
                questions = {name: rubric_from(q) for name, q in saved["questions"].items()}
                rubrics = Rubrics(saved["secret"], questions)
            except (ValueError, KeyError, TypeError) as error:
                raise CourseError(f"{path} is damaged. Restore it from a backup.") from error
        yield rubrics
        write_whole(path, json.dumps(rubrics, default=vars).encode())


def rubric_from(saved: dict[str, Any]) -> Rubric:
    return Rubric(
        [RubricLine(**line) for line in saved["lines"]],
        saved["comments"],
        {key: Given(**given) for key, given in saved["given"].items()},
        {key: [Given(**given) for given in each] for key, each in saved["disputes"].items()},
        saved["merged"],
    )
