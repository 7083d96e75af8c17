"""`check` and `hint` for the tasks in a lesson. They show a card, and never raise."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from pcacourse.checking.cells import show, show_hint, verdict_on
from pcacourse.checking.keys import Key, QuestionError, read_visible
from pcacourse.checking.verdicts import HINT_COLOUR, card, paragraph
from pcacourse.course import TASKS, find_course

# A right answer's card bears this in its metadata, from which the progress table counts.
PASSED = "pcacourse_task_passed"


def tasks(lesson: str) -> tuple[Callable[[str], None], Callable[[str], None]]:
    """The `check` and the `hint` for a lesson's tasks, whatever its notebook is now called.

    >>> check, hint = tasks("01_projection")
    >>> residual = 7.14
    >>> check("residual")  # doctest: +ELLIPSIS
    ✓ Right: residual...
    """
    own = LessonTasks(lesson)
    return own.check, own.hint


@dataclass(frozen=True)
class LessonTasks:
    lesson: str

    def check(self, task: str) -> None:
        """Say whether your answer to a task is right, and if it is not, what may be wrong."""
        if not (key := self._key(task)):
            return
        verdict = verdict_on(key, sys._getframe(1).f_globals)
        if verdict.lesson == self.lesson:
            verdict = replace(verdict, lesson=None)
        if verdict.right:
            show(verdict.text(), verdict.html(), {PASSED: f"{self.lesson}/{task}"})
            return
        footer = f'For a hint, run `hint("{task}")` in a new cell.'
        if verdict.status == "not_attempted":
            message = "Fill in the cell above and run it, then run this one."
            verdict = replace(verdict, message=message)
        show(verdict.text(), verdict.html(lessons=".", footer=footer))

    def hint(self, task: str) -> None:
        """Show a hint. Each call adds the next one, from a nudge to nearly the method."""
        if key := self._key(task):
            show_hint(
                key, self._folder(), "Still stuck? Open the answer, in the box below the task."
            )

    def _folder(self) -> Path:
        """Beside the notebook; or, for one that was taken elsewhere, in the course itself."""
        beside = Path.cwd() / TASKS / self.lesson
        return beside if beside.is_dir() else find_course().task_keys(self.lesson)

    def _key(self, task: str) -> Key | None:
        """The task's key. If there is none, a card says why."""
        try:
            keys = read_visible(self._folder()).keys
        except QuestionError:
            trouble = (
                f"The checks for `{self.lesson}` are missing or damaged. "
                "Run `pca-course start` again to put them back."
            )
        else:
            if isinstance(task, str) and task in keys:
                return keys[task]
            names = ", ".join(f'"{name}"' for name in keys)
            trouble = f"Give the name of one of this lesson's tasks, in quotes: {names}."
        show(trouble, card("Not checked", self.lesson, paragraph(trouble), HINT_COLOUR))
        return None
