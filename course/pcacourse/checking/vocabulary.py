"""The words in which `solutions/NAME/questions.py` is written. See docs/writing-questions.md."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal

Signs = Literal["columns", "rows"]


@dataclass(frozen=True)
class Mistake:
    """A mistake with a name. The id is permanent, because class reports count by it."""

    id: str
    message: str
    lesson: str | None = None

    def saying(self, message: str, lesson: str | None = None) -> "Mistake":
        """The same mistake, in words that fit one question, and perhaps with another lesson."""
        return replace(self, message=message, lesson=lesson or self.lesson)


class OneOf:
    """Several answers, any of which will do."""

    def __init__(self, *answers: Any) -> None:
        self.answers = [one for answer in answers for one in alternatives(answer)]


def alternatives(answer: Any) -> list[Any]:
    return answer.answers if isinstance(answer, OneOf) else [answer]


@dataclass(frozen=True)
class Between:
    """Bounds, both included, on what a `Must` measures: numbers, or arrays of its shape."""

    low: Any
    high: Any


@dataclass(frozen=True)
class Must:
    """A property of a random or open answer: one of `properties.MEASURES` has this value."""

    measure: str
    expected: Any
    otherwise: str | Mistake
    _: KW_ONLY
    part: str | None = None
    given: Any = None


@dataclass(frozen=True)
class Question:
    """What every question has. Its name is the `grade_id` of its test cell."""

    name: str
    _: KW_ONLY
    hints: Sequence[str]
    remark: str = ""


@dataclass(frozen=True, kw_only=True)
class Computed(Question):
    """A question whose answer is computed, and so is compared with some give.

    `reused` names the variables, parts or function that later steps compute with. Those must have
    the form of `right` as well as its content.
    """

    signs: Signs | Mapping[str, Signs] | None = None
    tolerance: float = 0.0
    reused: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Value(Computed):
    """The student sets the variable `name`, or, if `right` is a dict, one variable per key."""

    right: Any
    mistakes: Mapping[Mistake, Any] = field(default_factory=dict)
    must: Sequence[Must] = ()
    random: bool = False  # If so, or with `must`, a mistake is offered only as a guess.


@dataclass(frozen=True, kw_only=True)
class Function(Computed):
    """The student defines the function `name`.

    `inputs(rng)` makes one tuple of arguments. `right`, `must` and each mistake are called with it.
    `examples` are further tuples, fixed and visible. With `labelled`, the answer must keep the row
    labels that `right` gives it. With `from_scratch`, it must not come from a ready-made PCA.
    """

    right: Callable[..., Any]
    inputs: Callable[..., Any]
    examples: Sequence[Any] = ()
    by_hand: Any = None  # Arguments small enough for paper, to show when the function is wrong.
    labelled: bool = False
    from_scratch: bool = False
    mistakes: Mapping[Mistake, Callable[..., Any]] = field(default_factory=dict)
    must: Callable[..., Sequence[Must]] | None = None


@dataclass(frozen=True, kw_only=True)
class Choice(Question):
    """The student sets `name` to an option, or, if `right` is a set, to all that apply."""

    right: str | bool | set[str]
    wrong: Mapping[Any, str | Mistake]
    lesson: str | None = None


@dataclass(frozen=True, kw_only=True)
class Assessed:
    """Stands for the list of questions when each student has data of their own.

    `draw(student_id)` gives those data. `questions` and `results` are called with them: the second
    gives Markdown for whoever marks the written answers. `seed` makes the unseen inputs.
    """

    draw: Callable[[str], Any]
    questions: Callable[[Any], Sequence[Question]]
    results: Callable[[Any], str]
    seed: int
