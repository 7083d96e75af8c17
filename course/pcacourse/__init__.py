"""The course: its checker, its command and its grader."""

from pcacourse.checking.cells import check, hint

__all__ = ["check", "hint"]
