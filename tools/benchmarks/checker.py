"""What `check` adds to the student's own code, after its first call, for each exercise."""

import contextlib
import io
import statistics
import time
from pathlib import Path
from typing import Any

from pcacourse import check
from pcacourse.authoring.building import exercise_names
from pcacourse.checking.cells import NotRight
from pcacourse.checking.encoding import decode
from pcacourse.checking.keys import Key, read_visible

ROOT = Path(__file__).parents[2]
GOAL_MS = 50


def milliseconds(key: Key, answers: list[Any]) -> float:
    """The median time of a check whose function, if it has one, only hands back `answers`."""
    times = []
    for _ in range(6):
        remaining = iter(answers)
        if key.is_function:
            namespace = {key.name: lambda *_, remaining=remaining: next(remaining)}
        else:
            namespace = dict(answers[0]) if len(key.variables) > 1 else {key.name: answers[0]}
        began = time.perf_counter()
        with contextlib.suppress(NotRight), contextlib.redirect_stdout(io.StringIO()):
            exec(f"check({key.name!r})", namespace | {"check": check})
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times[1:])


def spoilt(encoded: Any) -> Any:
    """Wrong in no named way, which is the slowest case: every mistake is tried."""
    if isinstance(encoded, dict):
        return {name: spoilt(value) for name, value in encoded.items()}
    if isinstance(encoded, list):
        return [spoilt(value) for value in encoded]
    return 1.37 * encoded + 0.11 if isinstance(encoded, float) else encoded


if __name__ == "__main__":
    print("| Exercise | Right, median | Right, slowest | Wrong, slowest | Slowest over the goal |")
    print("|---|---|---|---|---|")
    for name in exercise_names(ROOT):
        right, wrong = [], []
        with contextlib.chdir(ROOT / "exercises" / name):
            for key in read_visible(Path.cwd()).keys.values():
                answers = [case["right"][0] for case in key.cases]
                right.append(milliseconds(key, decode(answers)))
                wrong.append(milliseconds(key, decode(spoilt(answers))))
        figures = [f"{ms:.1f} ms" for ms in (statistics.median(right), max(right), max(wrong))]
        print(f"| {name} | {' | '.join(figures)} | {max(right + wrong) / GOAL_MS:.2f} |")
