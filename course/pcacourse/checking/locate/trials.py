"""Running an edited answer, and telling whether it has come right."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np

from pcacourse.checking.comparing import Differs, compare, parts
from pcacourse.checking.encoding import decode, encode
from pcacourse.checking.judging import judge
from pcacourse.checking.keys import Key
from pcacourse.checking.locate.guarding import Abandoned, Deadline
from pcacourse.checking.locate.replay import Replay
from pcacourse.checking.verdicts import Verdict

LARGE_COUNT = 100


def results(
    replay: Replay,
    deadline: Deadline,
    edited: Mapping[int, str] | None = None,
    extra: Mapping[str, Any] | None = None,
) -> list[Any]:
    """What the answer gives in each case of the key: a value, or the error that it raised."""
    answer = deadline.run(lambda: replay.answer(edited or {}, extra))
    if isinstance(answer, BaseException) or not replay.key.is_function:
        return [answer] * len(replay.key.cases)
    calls = decode(replay.key.request()["calls"])
    return [deadline.run(lambda given=given: answer(*given)) for given in calls]  # type: ignore[misc]


def judged(key: Key, values: list[Any]) -> Verdict:
    collected = [
        {"error": type(one).__name__} if isinstance(one, BaseException) else {"value": encode(one)}
        for one in values
    ]
    return judge(key, {"results": collected})


class Goal:
    """What an edit must bring about: one wrong part made right, and no right part spoilt.

    It is `telling` if that part holds real numbers or a large count, which luck will not hit.
    """

    def __init__(self, key: Key, before: list[Any]) -> None:
        self.key = key
        self.calls = [decode(case["arguments"]) for case in key.cases]
        self.rights = [decode(case["right"]) for case in key.cases]
        self.is_open = bool(key.cases[0]["must"])
        example = self.rights[0][0]
        self.kept: list[str] = []
        self.part = ""
        if isinstance(example, dict) and not self.is_open:
            right = [name for name in example if self.has_right(before, [name])]
            wrong = [name for name in example if name not in right]
            # With every part wrong, to mend just one may be to move the fault about.
            if wrong and (right or not key.is_function):
                self.part = next((name for name in wrong if _is_telling(example[name])), wrong[0])
                self.kept = [*right, self.part]
        aimed = [example[self.part]] if self.part else parts(example, example).values()
        self.telling = any(map(_is_telling, aimed)) and not (self.is_open or key.tolerance)

    def has_right(self, values: list[Any], names: list[str]) -> bool:
        cases = zip(values, self.rights, strict=True)
        return all(self.matches(value, rights, names) for value, rights in cases)

    def matches(
        self, value: Any, rights: list[Any], names: list[str], exactly: bool = False
    ) -> bool:
        for right in rights:
            try:
                given, wanted = parts(value, right), parts(right, right)
                if exactly:
                    name = self.part or next(iter(wanted))
                    given[name] = _unrounded(given[name], wanted[name])
                given, wanted = ({n: one[n] for n in names or one} for one in (given, wanted))
                compare(
                    given.get("", given), wanted.get("", wanted), self.key.signs, self.key.tolerance
                )
            except (Differs, TypeError, ValueError, AttributeError):
                continue
            return True
        return False

    def is_met(self, replay: Replay, edited: Mapping[int, str], deadline: Deadline) -> bool:
        def attempt() -> list[Any] | None:
            answer, values = replay.answer(edited), []
            for given, rights in zip(self.calls, self.rights, strict=True):
                values.append(answer if given is None else answer(*copy.deepcopy(given)))
                if not (self.is_open or self.matches(values[-1], rights, self.kept, self.telling)):
                    return None
            return values

        try:
            values = deadline.run(attempt)
        except Abandoned:
            return False
        if not isinstance(values, list):
            return False
        return bool(self.part) or judged(self.key, values).right


def _unrounded(value: Any, right: Any) -> Any:
    """Moved by a hair, so that an edit which gives 1 cannot pass for 0.998, rounded."""
    if np.asarray(right).dtype.kind != "f" or isinstance(value, dict):
        return value
    return np.multiply(value, 1 + 1e-9)


def _is_telling(value: Any) -> bool:
    return _is_real(value) or (isinstance(value, int) and value >= LARGE_COUNT)


def _is_real(value: Any) -> bool:
    if hasattr(value, "dtypes") and np.ndim(value) == 2:
        return any(dtype.kind == "f" for dtype in value.dtypes)
    array = np.asarray(value)
    return array.dtype.kind == "f" and not np.array_equal(array, array.round())
