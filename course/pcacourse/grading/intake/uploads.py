"""What each platform's module makes of a download: files, with who sent them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime

from pcacourse.course import CourseError
from pcacourse.grading.intake.findings import Finding
from pcacourse.grading.store.people import Directory, Person


class Doubt(CourseError):
    """It is not clear who is who, or what for."""

    def __init__(self, seen: str, remedy: str) -> None:
        super().__init__(f"{seen}\n{remedy}\nNothing was changed.")


@dataclass(frozen=True)
class Upload:
    finding: Finding
    sender: Person
    label: str  # The sender, as the download spells them.
    name: str  # The file, as the student named it.
    # The platform's own order of handing in, which holds from one download to the next.
    sequence: float | None = None
    timestamp: str | None = None
    late: bool = False
    group: str = ""
    assignment: str = ""  # The platform's name or number for it, if its file names have one.
    filed_under: str | None = None  # The exercise that nbgrader's folder names.


@dataclass(frozen=True)
class Clues:
    """What helps to read a download's names."""

    exercises: Collection[str]
    people: Directory[int]  # Those in the class, on the sheet, or named by the instructor.


def matches(
    findings: list[Finding], pattern: re.Pattern[str], first: int = 0
) -> Iterator[tuple[Finding, re.Match[str], tuple[str, ...], tuple[str, ...]]]:
    """Each file with a part that fits, however deep, and the parts before and after that one."""
    for finding in findings:
        parts = finding.file.parts
        for depth in range(first, len(parts)):
            if match := pattern.fullmatch(parts[depth]):
                yield finding, match, parts[:depth], parts[depth + 1 :]
                break


def own_name(in_name: str | None, below: tuple[str, ...]) -> str:
    """A platform puts the student's file in a folder, or its name at the end of a longer one."""
    return "/".join(below) or in_name or ""


def seconds(moment: datetime) -> float:
    """A `sequence` from a time, as it reads on the platform's clock."""
    return (moment.replace(tzinfo=None) - datetime.min).total_seconds()
