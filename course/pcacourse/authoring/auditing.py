"""Faults in a question that would otherwise show only when a student met them."""

from collections.abc import Iterator
from typing import Any

from pcacourse.checking.judging import judge
from pcacourse.checking.keys import Key


def as_collected(answers: list[Any]) -> dict[str, Any]:
    """What `collect` would give for these encoded answers, one for each case."""
    return {"results": [{"value": answer} for answer in answers]}


def faults(key: Key) -> Iterator[str]:
    """Judge the question's own right and wrong answers, as a learner's notebook and a marker do."""
    for seen in (key.visible(), key) if key.is_function else (key,):
        verdict = judge(seen, as_collected([case["right"][0] for case in seen.cases]))
        if not verdict.right:
            yield f"its own right answer is refused: {verdict.message}"
        for name in key.mistakes:
            verdict = judge(seen, as_collected([case["wrong"][name][0] for case in seen.cases]))
            if verdict.right:
                yield f'the mistake "{name}" gives a right answer, so it cannot be recognised'
            elif verdict.mistake != name:
                taken_for = verdict.mistake or verdict.message
                yield f'the mistake "{name}" is taken for "{taken_for}"'

    if key.is_function:
        visible = [case["right"][0] for case in key.visible().cases]
        for guess in visible:
            remembered = visible + [guess] * (len(key.cases) - len(visible))
            if judge(key, as_collected(remembered)).right:
                yield "a visible answer passes on every unseen input, so vary the inputs more"
