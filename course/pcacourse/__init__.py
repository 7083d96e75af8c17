"""The course: its checker, its command and its grader."""

from importlib import import_module
from typing import Any

from pcacourse.checking.cells import check, hint
from pcacourse.checking.lesson_tasks import tasks

__all__ = ["check", "hint", "own_rows", "progress", "solution", "tasks"]

# These need pandas or read notebooks, so they are imported only when a cell asks for them.
_ON_REQUEST = {
    "own_rows": "pcacourse.checking.drawing",
    "progress": "pcacourse.learner.progress",
    "solution": "pcacourse.learner.worked",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_REQUEST:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_ON_REQUEST[name]), name)
