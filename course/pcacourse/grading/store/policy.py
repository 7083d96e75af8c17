"""The instructor's policy.toml: due dates, penalties, extensions, excusals and weights."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from importlib.resources import files
from typing import Any

from pcacourse.course import CourseError
from pcacourse.files import write_whole
from pcacourse.grading.store.classroom import Classroom

POLICY = "policy.toml"
Reader = Callable[[Any], Any]


@dataclass(frozen=True)
class Terms:
    """For one sitting. Students are under their ids."""

    due: datetime | None = None
    weight: float = 1
    extensions: dict[str, datetime] = field(default_factory=dict)
    excused: dict[str, bool] = field(default_factory=dict)
    days_late: dict[str, float] = field(default_factory=dict)
    explanations: bool = False
    resit_of: str | None = None
    instead_of: str | None = None

    @property
    def is_over(self) -> bool:
        """Nobody may still hand in on time."""
        if self.due is None:
            return False
        last = max(moment.astimezone() for moment in (self.due, *self.extensions.values()))
        return last <= datetime.now().astimezone()


@dataclass(frozen=True)
class Policy:
    percent_per_day: float = 0
    most_percent: float = 100
    platform_deducts: bool | None = None  # None: the instructor has not said.
    cap_percent: float = 100
    exercises: dict[str, Terms] = field(default_factory=dict)
    strangers: list[str] = field(default_factory=list)  # Names that fit no one student.

    def terms(self, sitting: str) -> Terms:
        return self.exercises.get(sitting, Terms())


def offer_policy(classroom: Classroom) -> None:
    if not (path := classroom.root / POLICY).exists():
        write_whole(path, (files(__package__) / "policy_template.txt").read_bytes())


def read_policy(classroom: Classroom) -> Policy:
    path, strangers = classroom.root / POLICY, []

    def by_student(reader: Reader) -> Reader:
        def read(given: Any) -> dict[str, Any]:
            if reader is switch and not isinstance(given, dict):
                names = expect(given, isinstance(given, list), 'a list, such as ["Bo Li"]')
                given = dict.fromkeys(map(str, names), True)
            found = {}
            for name, value in table(given).items():
                rows, value = classroom.find(str(name)), reader(value)
                if len(rows) == 1:
                    found[rows[0]] = value
                else:
                    strangers.append(name)
            return found

        return read

    terms = section(
        due=moment,
        weight=amount,
        extensions=by_student(moment),
        excused=by_student(switch),
        days_late=by_student(amount),
        explanations=switch,
        resit_of=word,
        instead_of=word,
    )
    whole = section(
        late=section(percent_per_day=percent, most_percent=percent, platform_deducts=switch),
        resits=section(cap_percent=percent),
        exercises=lambda given: section(**dict.fromkeys(table(given), terms))(given),
    )
    try:
        read = whole(tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {})
    except ValueError as error:
        raise CourseError(f"{path}: {error}.") from error
    exercises = {name: Terms(**given) for name, given in read.get("exercises", {}).items()}
    settings = read.get("late", {}) | read.get("resits", {})
    return Policy(**settings, exercises=exercises, strangers=strangers)


def section(**readers: Reader) -> Reader:
    """Reads a table, and says where in it a fault lies."""

    def read(given: Any) -> dict[str, Any]:
        values = {}
        for key, value in table(given).items():
            if key not in readers:
                raise ValueError(f"{key} is not one of {', '.join(readers)}")
            try:
                values[key] = readers[key](value)
            except ValueError as error:
                raise ValueError(f"{key}: {error}") from error
        return values

    return read


def expect(value: Any, fits: bool, wanted: str) -> Any:
    if not fits:
        raise ValueError(f"{value!r} should be {wanted}")
    return value


def table(value: Any) -> Mapping[str, Any]:
    return expect(value, isinstance(value, dict), "a table")


def switch(value: Any) -> bool:
    return expect(value, isinstance(value, bool), "true or false")


def word(value: Any) -> str:
    return expect(value, isinstance(value, str), "an exercise's name, in quotes")


def amount(value: Any) -> float:
    return expect(value, type(value) in (int, float) and 0 <= value < 1e6, "a number, 0 or more")


def percent(value: Any) -> float:
    return expect(value, amount(value) <= 100, "100 at most")


def moment(value: Any) -> datetime:
    """A day by itself lasts until its end."""
    expect(value, isinstance(value, date), "a time such as 2027-02-12T17:00:00, with no quotes")
    return value if isinstance(value, datetime) else datetime.combine(value, time.max)
