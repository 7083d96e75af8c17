"""Mark one's own notebook: as `grade` will, but for the unseen inputs."""

import re
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from pcacourse.checking.keys import read_visible
from pcacourse.checking.outcomes import Outcome
from pcacourse.checking.verdicts import HEADINGS, Verdict
from pcacourse.checking.whole_notebook import mark_notebook
from pcacourse.course import Course, CourseError
from pcacourse.notebooks.matching import grade_id, is_test, is_written
from pcacourse.notebooks.parsing import Unreadable, read_notebook
from pcacourse.notebooks.repair import recognise, released_notebooks, require_markable
from pcacourse.notebooks.running.allowances import TimeLimits
from pcacourse.notebooks.running.local import start_here
from pcacourse.notebooks.running.runner import Runner
from pcacourse.notebooks.running.steps import Reply
from pcacourse.notebooks.running.surroundings import files_beside

MAX_ERRORS = 5
IMPORT = re.compile(r"^\s*(?:import\s+(\w+)|from\s+(\w+)[\w.]*\s+import\b)", re.MULTILINE)
# Every installation of the course has these, and so has the one that marks a class.
COMMON_MODULES = """
    IPython ipywidgets joblib matplotlib mpl_toolkits numpy pandas pcacourse pcalib PIL scipy
    sklearn tqdm xlsxwriter
"""


@dataclass(frozen=True)
class OwnMark:
    verdict: Verdict
    score: float
    max_score: float


@dataclass(frozen=True)
class OwnMarks:
    """The automatic marks. `written` says of each written question whether it has an answer."""

    exercise: str
    questions: list[OwnMark]
    written: dict[str, bool]
    notes: list[str]
    # False after a trouble that may pass, such as a time-out, a crash or a missing module.
    is_settled: bool

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self.questions)

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.questions)

    @property
    def to_do(self) -> list[str]:
        wrong = [f"work on `{m.verdict.question}`" for m in self.questions if not m.verdict.right]
        unwritten = [name for name, answered in self.written.items() if not answered]
        return wrong + [f"write your answer to `{name}`" for name in unwritten]

    @property
    def why(self) -> list[str]:
        """A line for each answer that was tried and lost points, then the notes."""
        reasons = []
        for verdict in (mark.verdict for mark in self.questions):
            if not verdict.right and verdict.status != "not_attempted":
                said = " ".join([verdict.message, *verdict.detail.splitlines()[-1:]])
                reasons.append(f"`{verdict.question}`: {shorten(said, 400)}")
        return reasons + self.notes if self.score < self.max_score else []

    def to_json(self) -> dict[str, Any]:
        questions = [
            asdict(mark.verdict) | {"score": mark.score, "max_score": mark.max_score}
            for mark in self.questions
        ]
        totals = {"score": self.score, "max_score": self.max_score}
        return asdict(self) | totals | {"questions": questions}

    def __str__(self) -> str:
        names = [mark.verdict.question for mark in self.questions] + list(self.written)
        width = max(map(len, names), default=0)
        lines = []
        for mark in self.questions:
            verdict = mark.verdict
            blank = verdict.status == "not_attempted"
            result = "not attempted" if blank else f"{mark.score:g} of {mark.max_score:g}"
            if verdict.status == "well_formed":
                result = "in the right form, and judged when you hand it in"
            lines.append(f"{HEADINGS[verdict.status][0]} {verdict.question:{width}}  {result}")
            if not (verdict.right or blank):
                lines += [f"    {line}" for line in verdict.text().splitlines()[1:]]
        for name, answered in self.written.items():
            result = "written, for a person to mark" if answered else "not written yet"
            lines.append(f"{'✎' if answered else '○'} {name:{width}}  {result}")
        lines += ["", *self.notes] if self.notes else []
        total = f"{self.exercise}: {self.score:g} of {self.max_score:g} automatic points."
        if waiting := sum(mark.verdict.status == "well_formed" for mark in self.questions):
            total += (
                f" That leaves out the {waiting} marked ●, which only your instructor can judge."
            )
        return "\n".join([*lines, "", total])


def mark_file(path: Path, course: Course, seconds: float) -> OwnMarks:
    try:
        notebook = require_markable(read_notebook(path))
    except Unreadable as cause:
        raise CourseError(f"{path} {cause}.") from cause
    released = released_notebooks(course)
    exercise = recognise(notebook, released)
    if exercise is None:
        raise CourseError(f"{path} is none of this course's exercises ({', '.join(released)}).")
    return own_marks(notebook, exercise, course, seconds, explaining=True)


def own_marks(
    notebook: NotebookNode,
    exercise: str,
    course: Course,
    seconds: float,
    *,
    explaining: bool = False,
) -> OwnMarks:
    """Each cell has `seconds` to run."""
    released = read_notebook(course.released(exercise))
    files, keys = (
        files_beside(course.released(exercise)),
        read_visible(course.exercises / exercise).keys,
    )
    marked = mark_notebook(
        notebook,
        released,
        keys,
        {},
        lambda: Runner(start_here, files, TimeLimits.of(seconds)),
        explaining,
    )
    tests = {grade_id(cell) or "": (cell, reply) for cell, reply in marked.ran if is_test(cell)}
    errors = [
        f"{describe(cell)} {trouble}"
        for cell, reply in marked.ran
        if not is_test(cell) and (trouble := trouble_in(reply))
    ]
    written = [grade_id(cell) or "" for cell in released.cells if is_written(cell)]
    return OwnMarks(
        exercise,
        [mark_of(cell, reply, marked.outcomes[name]) for name, (cell, reply) in tests.items()],
        {name: name not in marked.unanswered for name in written},
        marked.notes + errors[:MAX_ERRORS] + doubtful_imports(notebook, released),
        not marked.troubled,
    )


def doubtful_imports(notebook: NotebookNode, released: NotebookNode) -> list[str]:
    """What is installed here may be missing there, and that cannot be tried from here."""

    def imported(one: NotebookNode) -> set[str]:
        code = "\n".join(cell.source for cell in one.cells if cell.cell_type == "code")
        return {plain or dotted for plain, dotted in IMPORT.findall(code)}

    known = {*sys.stdlib_module_names, *COMMON_MODULES.split(), *imported(released)}
    return [
        f"`{module}` does not come with the course. If you hand this in, a cell that imports it may"
        " fail: keep it out of your answers."
        for module in sorted(imported(notebook) - known)
    ]


def mark_of(test: NotebookNode, reply: Reply, outcome: Outcome) -> OwnMark:
    name, points = test.metadata.nbgrader.grade_id, test.metadata.nbgrader.points
    if outcome.verdict and outcome.verdict.status == "well_formed":
        return OwnMark(outcome.verdict, 0, 0)  # Its points are neither won nor lost yet.
    # An instructor's own asserts give no verdict.
    plain = Verdict(name, "right", "Right.")
    if outcome.score < points:
        said = reply.failure.message if reply.failure else "The test did not pass in full."
        plain = Verdict(name, "wrong", shorten(said, 200))
    return OwnMark(outcome.verdict or plain, outcome.score, points)


def trouble_in(reply: Reply) -> str:
    if reply.stopped:
        return f"{reply.stopped}, and was left out."
    if reply.failure and reply.failure.name != "SystemExit":
        return f"raised {shorten(reply.failure.message, 200)}"
    return ""


def describe(cell: NotebookNode) -> str:
    code = [line for line in cell.source.splitlines() if line.strip() and line.strip()[0] != "#"]
    return f"The cell that begins `{shorten(code[0], 50) if code else ''}`"


def shorten(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 1]}…"
