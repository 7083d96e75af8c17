"""How many days late a hand-in is, as far as the download can tell."""

import math
from dataclasses import dataclass
from datetime import datetime

from dateutil.parser import parse

from pcacourse.grading.store.classroom import HandIn

DAY = 86_400


@dataclass(frozen=True)
class Days:
    """The fewest and the most that it can be. A part of a day counts as one."""

    least: float
    most: float

    @classmethod
    def between(cls, least: float, most: float) -> "Days":
        """From seconds."""
        return cls(*(max(math.ceil(s / DAY), 0) if s < math.inf else s for s in (least, most)))

    @property
    def are_certain(self) -> bool:
        return self.least == self.most


ON_TIME, UNKNOWN = Days(0, 0), Days(0, math.inf)


def days_late(hand_in: HandIn, due: datetime | None, extension: datetime | None) -> Days:
    deadline = extension or due
    if hand_in.timestamp and deadline:
        seconds = seconds_after(parse(hand_in.timestamp), deadline)
        return Days.between(seconds, seconds)
    # A file's own time is that of its upload or its saving, and not of pressing Submit.
    saved = datetime.fromtimestamp(hand_in.modified) if hand_in.modified else None
    if hand_in.late_by is None:
        is_after = saved and deadline and seconds_after(saved, deadline) > 0
        has_own_time = hand_in.by_itself or hand_in.platform in ("moodle", "ilias")
        return UNKNOWN if is_after and has_own_time and hand_in.platform != "canvas" else ON_TIME
    least, most = hand_in.late_by
    if most == 0:
        return ON_TIME
    if most is None or (extension and (due is None or hand_in.extended)):
        return UNKNOWN
    # Moodle's "3 days" may be a few minutes more. A file's time that agrees with it tells.
    if saved and due and not hand_in.extended and least <= seconds_after(saved, due) <= most:
        least = most = seconds_after(saved, due)
    granted = seconds_after(extension, due) if extension and due else 0
    return Days.between(least - granted, most - granted)


def seconds_after(moment: datetime, deadline: datetime) -> float:
    """A time with no zone is read on the deadline's clock."""
    if moment.tzinfo is None:
        return (moment - deadline.replace(tzinfo=None)).total_seconds()
    return (moment - deadline.astimezone()).total_seconds()
