"""`check` and `hint`, as an exercise's cells call them.

The command imports this module too, so NumPy, pandas and IPython load at the first call.
"""

import os
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from pcacourse.checking.keys import Key, QuestionError, read_visible
from pcacourse.checking.verdicts import HINT_COLOUR, Verdict, card, paragraph

SOLUTIONS_VARIABLE = "PCACOURSE_SOLUTIONS"

# The card says all that the error after it says, so JupyterLab need not show both.
HIDE_ERROR = (
    "<style>.jp-OutputArea-child:has(.pca-raises) + .jp-OutputArea-child{display:none}</style>"
    '<span class="pca-raises"></span>'
)

_hints_shown: Counter[tuple[Path, str]] = Counter()


class NotRight(Exception):
    """Ends a test cell. nbgrader gives full marks to any cell that does not raise."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def check(question: str) -> None:
    """Say whether your answer to a question is right, and if it is not, what may be wrong.

    >>> outlier = 122
    >>> check("outlier")  # doctest: +ELLIPSIS
    ✓ Right: outlier...
    """
    namespace = sys._getframe(1).f_globals
    keys = _keys(question, namespace)
    verdict = verdict_on(keys[question], namespace, keys)
    if verdict.right:
        show(verdict.text(), verdict.html())
        return
    if "NBGRADER_EXECUTION" not in os.environ:
        footer = f'For a hint, run `hint("{verdict.follows or question}")` in a new cell.'
        show(question, verdict.html(footer=footer) + HIDE_ERROR)
    raise NotRight(verdict.text())


def hint(question: str) -> None:
    """Show a hint. Each call adds the next one, from a nudge to nearly the method.

    >>> hint("standardise")  # doctest: +ELLIPSIS
    Hint 1 of ...
    """
    last_resort = (
        "Still stuck? Unless your instructor has kept it back, the worked solution is at "
        f'`from pcacourse import solution; solution("{question}")`.'
    )
    show_hint(_keys(question, {})[question], Path.cwd(), last_resort)


def verdict_on(key: Key, namespace: dict[str, Any], keys: dict[str, Key] | None = None) -> Verdict:
    """Judge the answer in a notebook's variables, for an exercise and for a lesson alike.

    `keys` are those of the whole exercise, if one answer may be built on another.
    """
    from pcacourse.checking.collecting import collect
    from pcacourse.checking.judging import judge
    from pcacourse.checking.locate.explaining import explain

    verdict = judge(key, collect(key.request(), namespace))
    if "NBGRADER_EXECUTION" in os.environ:
        return verdict
    # IPython keeps the cells that have run in `_ih`. The shell that marks a class keeps none.
    return explain(verdict, keys or {key.name: key}, namespace.get("_ih", []), namespace)


def show_hint(key: Key, folder: Path, last_resort: str) -> None:
    question, hints = key.name, key.hints
    _hints_shown[folder, question] += 1
    shown = hints[: _hints_shown[folder, question]]
    lines = [f"{number}. {text}" for number, text in enumerate(shown, start=1)]
    if len(shown) < len(hints):
        lines.append("Try that first. Run this cell again for the next hint.")
    else:
        lines.append(last_resort)
    heading = f"Hint {len(shown)} of {len(hints)}"
    show(
        "\n".join([f"{heading}: {question}", *lines]),
        card(heading, question, "".join(map(paragraph, lines)), HINT_COLOUR),
    )


def show(text: str, markup: str, metadata: dict[str, str] | None = None) -> None:
    from IPython.display import display

    display({"text/plain": text, "text/html": markup}, metadata=metadata, raw=True)


def _keys(question: str, namespace: dict[str, Any]) -> dict[str, Key]:
    """The keys of the exercise in this folder, of which `question` must name one."""
    from pcacourse.checking.drawing import ID_VARIABLE, spelt_id

    try:
        visible = read_visible(Path.cwd())
        marking = os.environ.get("NBGRADER_EXECUTION") == "autograde"
        student_id = spelt_id(namespace.get(ID_VARIABLE))
        keys = _all_keys(visible.exercise, student_id) if marking else visible.keys
    except QuestionError as error:
        raise NotRight(str(error)) from None
    if not isinstance(question, str) or question not in keys:
        names = ", ".join(f'"{name}"' for name in keys)
        raise NotRight(f"Give the name of one of this exercise's questions, in quotes: {names}.")
    return keys


@cache
def _all_keys(exercise: str, student_id: str) -> dict[str, Key]:
    from pcacourse.checking.loading import load_questions

    if SOLUTIONS_VARIABLE not in os.environ:
        raise QuestionError(
            f"{SOLUTIONS_VARIABLE} is not set, so the unseen inputs cannot be found. "
            "Run nbgrader with the course's nbgrader_config.py."
        )
    return load_questions(Path(os.environ[SOLUTIONS_VARIABLE]) / exercise).keys_for(student_id)
