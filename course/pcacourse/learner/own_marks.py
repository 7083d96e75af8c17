"""Mark one's own notebook: repair it, run it in a fresh kernel, and judge each answer."""

import ast
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbformat import NotebookNode

from pcacourse.checking.judging import judge
from pcacourse.checking.keys import Key, read_visible
from pcacourse.checking.verdicts import HEADINGS, Verdict
from pcacourse.course import Course, CourseError
from pcacourse.kernel import Kernel, KernelLost, fresh_kernel
from pcacourse.notebooks.matching import grade_id, is_test, is_written
from pcacourse.notebooks.parsing import Unreadable, read_notebook
from pcacourse.notebooks.repair import is_worked, recognise, released_notebooks, repair

MAX_ERRORS = 5
# An expression, so that it leaves no name behind among the learner's.
COLLECT = (
    "__import__('json').dumps(__import__('pcacourse.checking.collecting', fromlist=['collect'])"
    ".collect(__import__('json').loads({request!r}), globals()))"
)


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    max_score: float

    @property
    def score(self) -> float:
        return self.max_score if self.verdict.right else 0


@dataclass(frozen=True)
class Marks:
    """The automatic marks. `written` says of each written question whether it has an answer."""

    exercise: str
    questions: list[Mark]
    written: dict[str, bool]
    notes: list[str]

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self.questions)

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.questions)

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
            lines.append(f"{HEADINGS[verdict.status][0]} {verdict.question:{width}}  {result}")
            if not (verdict.right or blank):
                lines += [f"    {line}" for line in verdict.text().splitlines()[1:]]
        for name, answered in self.written.items():
            result = "written, for a person to mark" if answered else "not written yet"
            lines.append(f"{'✎' if answered else '○'} {name:{width}}  {result}")
        lines += ["", *self.notes] if self.notes else []
        total = f"{self.exercise}: {self.score:g} of {self.max_score:g} automatic points."
        return "\n".join([*lines, "", total])


def mark_file(path: Path, course: Course, seconds: float) -> Marks:
    try:
        notebook = read_notebook(path)
    except Unreadable as cause:
        raise CourseError(f"{path} {cause}.") from cause
    released = released_notebooks(course)
    exercise = recognise(notebook, released)
    if exercise is None:
        raise CourseError(f"{path} is none of this course's exercises ({', '.join(released)}).")
    return mark_notebook(notebook, exercise, course, seconds)


def mark_notebook(notebook: NotebookNode, exercise: str, course: Course, seconds: float) -> Marks:
    """Each cell has `seconds` to run."""
    released = read_notebook(course.released(exercise))
    repaired = repair(notebook, released)
    cells = repaired.notebook.cells
    verdicts, errors = run_cells(cells, course.exercises / exercise, seconds)
    blanks = {cell.id: cell for cell in released.cells}
    return Marks(
        exercise,
        [Mark(verdicts[c.id], c.metadata.nbgrader.points) for c in cells if is_test(c)],
        {c.metadata.nbgrader.grade_id: is_worked(c, blanks[c.id]) for c in cells if is_written(c)},
        repaired.notes + errors,
    )


def run_cells(
    cells: list[NotebookNode], release: Path, seconds: float
) -> tuple[dict[str, Verdict], list[str]]:
    """Each test cell's verdict, and notes. A cell that loses the kernel is left out of a rerun.

    The notebook runs in a copy of the released folder, as it does when it is handed in.
    """
    keys = read_visible(release).keys
    lost: dict[str, str] = {}
    while True:
        verdicts, stops, errors = {}, [], []
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            shutil.copytree(release, scratch, dirs_exist_ok=True)
            with fresh_kernel(Path(scratch)) as kernel:
                for cell in (cell for cell in cells if cell.cell_type == "code"):
                    name = grade_id(cell) or ""
                    try:
                        if cell.id in lost and is_test(cell):
                            verdicts[cell.id] = wrong(name, f"Your answer {lost[cell.id]}.")
                        elif cell.id in lost:
                            stops.append(f"{describe(cell)} {lost[cell.id]}, and was left out.")
                        elif is_test(cell):
                            verdicts[cell.id] = run_test(kernel, cell, keys.get(name), seconds)
                        elif error := failure(kernel.run(cell.source, seconds)):
                            errors.append(f"{describe(cell)} raised {error}")
                    except KernelLost as cause:
                        lost[cell.id] = str(cause)
                        break
                else:
                    return verdicts, stops + errors[:MAX_ERRORS]


def run_test(kernel: Kernel, cell: NotebookNode, key: Key | None, seconds: float) -> Verdict:
    name = cell.metadata.nbgrader.grade_id
    if key is None:  # An instructor's own asserts.
        error = failure(kernel.run(cell.source, seconds))
        return wrong(name, error) if error else Verdict(name, "right", "Right.")
    reply = kernel.run("", seconds, answer=COLLECT.format(request=json.dumps(key.request())))
    answer = reply["user_expressions"]["answer"]
    if error := failure(answer):
        return wrong(name, f"Your answer could not be read: {error}")
    return judge(key, json.loads(ast.literal_eval(answer["data"]["text/plain"])))


def wrong(question: str, message: str) -> Verdict:
    return Verdict(question, "wrong", message)


def failure(reply: dict[str, Any]) -> str | None:
    if reply["status"] == "ok":
        return None
    return shorten(f"{reply.get('ename')}: {reply.get('evalue')}".removesuffix(": "), 200)


def describe(cell: NotebookNode) -> str:
    code = [line for line in cell.source.splitlines() if line.strip() and line.strip()[0] != "#"]
    return f"The cell that begins `{shorten(code[0], 50) if code else ''}`"


def shorten(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 1]}…"
