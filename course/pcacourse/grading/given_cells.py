"""Run an exercise's given cells once for the class, and keep what the display-only ones show."""

import threading
from dataclasses import replace
from itertools import takewhile

from pcacourse.course import CourseError
from pcacourse.grading.exercise import Exercise
from pcacourse.notebooks.matching import grade_id, is_answer, is_display_only, is_test
from pcacourse.notebooks.running.runner import Runner
from pcacourse.notebooks.running.steps import Reply, Step

LABEL = {
    "output_type": "stream",
    "name": "stdout",
    "text": "(Run once for the whole class, in the blank exercise: this is not from your work.)",
}

_shown: dict[str, dict[str | None, Reply]] = {}
_drawing = threading.Lock()


def shown_once(exercise: Exercise, runner: Runner) -> dict[str | None, Reply]:
    """The output of each display-only cell, by its name."""
    with _drawing:
        if exercise.fingerprint not in _shown:
            _shown[exercise.fingerprint] = run_blank(exercise, runner)
        return _shown[exercise.fingerprint]


def run_blank(exercise: Exercise, runner: Runner) -> dict[str | None, Reply]:
    cells = [c for c in exercise.released.cells if c.cell_type == "code" and not is_test(c)]
    ran = list(zip(cells, runner.run([Step(cell.source) for cell in cells]), strict=True))
    for cell, reply in takewhile(lambda pair: not is_answer(pair[0]), ran):
        # No student is to blame for this, and all of them would lose their marks.
        if problem := reply.stopped or (reply.failure and reply.failure.message):
            raise CourseError(f"The given cell {cell.id} fails when it is marked: {problem}")
    return {
        grade_id(cell): replace(reply, outputs=[LABEL, *reply.outputs])
        for cell, reply in ran
        if is_display_only(cell)
    }
