"""A question's key: everything needed to judge it, as plain JSON with no code in it."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from pcacourse.checking.vocabulary import Mistake

VISIBLE_FILE = "visible.json"
# JSON has no NaN or Infinity, so the file holds {"not finite": "NaN"} in their place.
NOT_FINITE = "not finite"
Case = dict[str, Any]
OPTIONAL = ("by_hand", "reused", "random", "from_scratch", "forms", "no_id")


class QuestionError(Exception):
    """An exercise's questions are faulty, or cannot be found."""


@dataclass(frozen=True)
class Key:
    """One question.

    A value or a choice has one case, and a function has one for each call, visible ones first.
    A case holds `visible`, `arguments`, `right` (a list of answers), `wrong` (such a list for each
    mistake's id) and `must` (properties, which take the place of comparing), all encoded.
    It holds `labelled` too if the answer must keep its row labels.
    """

    name: str
    variables: list[str]
    hints: list[str]
    remark: str
    mistakes: dict[str, dict[str, Any]]
    cases: list[dict[str, Any]]
    signs: str | dict[str, str] | None = None
    tolerance: float = 0.0
    options: list[str] = field(default_factory=list)
    by_hand: list[dict[str, Any]] = field(default_factory=list)  # Cases that earn no marks.
    reused: list[str] = field(default_factory=list)
    random: bool = False
    from_scratch: bool = False
    # Of an assessed value or choice: what `check` may know of each variable.
    forms: dict[str, dict[str, Any]] = field(default_factory=dict)
    no_id: bool = False  # There was no ID to draw this student's data by.

    @property
    def is_function(self) -> bool:
        return self.cases[0]["arguments"] is not None

    @property
    def is_personal(self) -> bool:
        return bool(self.forms) and not self.options

    @property
    def is_withheld(self) -> bool:
        return not self.cases[0]["right"]

    def mistake(self, mistake_id: str) -> Mistake:
        return Mistake(mistake_id, **self.mistakes[mistake_id])

    def request(self) -> dict[str, Any]:
        """What `collect` needs to know, which includes no answer."""
        calls = [case["arguments"] for case in self.cases] if self.is_function else None
        options = {"from_scratch": self.from_scratch, "personal": self.is_personal}
        return {"variables": self.variables, "calls": calls, **options}

    def visible(self) -> "Key":
        return replace(self, cases=[case for case in self.cases if case["visible"]])

    def shipped(self) -> "Key":
        """What students get. Of an assessed value or choice, that is nothing that tells of it."""
        if not self.forms:
            return self.visible()
        empty: Case = self.cases[0] | {"right": [], "wrong": {}, "must": []}
        return replace(self, cases=[empty], mistakes={}, remark="")


@dataclass(frozen=True)
class Visible:
    """The contents of an exercise's visible.json."""

    exercise: str
    keys: dict[str, Key]


def visible_json(exercise: str, keys: dict[str, Key]) -> str:
    """The text of visible.json, with a line to a question so that a diff names what changed."""
    lines = ",\n".join(_strict_json(_fields(key.shipped())) for key in keys.values())
    return f'{{"exercise":{json.dumps(exercise)},"questions":[\n{lines}\n]}}\n'


def _fields(key: Key) -> dict[str, Any]:
    return {name: value for name, value in asdict(key).items() if value or name not in OPTIONAL}


def _strict_json(value: Any) -> str:
    tagged = json.loads(json.dumps(value), parse_constant=lambda name: {NOT_FINITE: name})
    return json.dumps(tagged, separators=(",", ":"))


def _untagged(fields: dict[str, Any]) -> Any:
    return float(fields[NOT_FINITE]) if NOT_FINITE in fields else fields


def read_visible(folder: Path) -> Visible:
    path = folder / VISIBLE_FILE
    try:
        contents = json.loads(path.read_text(encoding="utf-8-sig"), object_hook=_untagged)
        keys = [Key(**question) for question in contents["questions"]]
        return Visible(contents["exercise"], {key.name: key for key in keys})
    except FileNotFoundError:
        raise QuestionError(
            f"There is no {VISIBLE_FILE} in {folder}. It comes with the exercise and holds its "
            "checks and hints, so keep the notebook in the same folder, and run it from there."
        ) from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise QuestionError(
            f"{path} cannot be read ({error}). Replace it with a fresh copy from the course."
        ) from None
