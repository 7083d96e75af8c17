"""A question's worked solution, or a written question's model answer, on request."""

from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from nbformat import NotebookNode

from pcacourse.checking.keys import QuestionError, read_visible
from pcacourse.course import Course, CourseError, find_course
from pcacourse.notebooks.matching import (
    INSTRUCTOR_TAGS,
    grade_id,
    is_answer,
    is_test,
    is_written,
    without_markers,
)
from pcacourse.notebooks.parsing import read_notebook

WITHHELD = "This copy of the course comes without solutions: try a hint, or ask your instructor."


@dataclass(frozen=True, repr=False)
class Prose:
    """Markdown in a notebook, and the same text anywhere else."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def solution(question: str) -> Prose:
    """Show the worked solution, or the model answer, of a question in this exercise.

    >>> solution("standardise")  # doctest: +ELLIPSIS
    **A worked solution to `standardise`.** ...
    """
    try:
        return Prose(worked_solution(find_course(), read_visible(Path.cwd()).exercise, question))
    except (CourseError, QuestionError) as error:
        return Prose(str(error))


def worked_solution(course: Course, exercise: str, question: str | None) -> str:
    course.require_exercise(exercise)
    if not course.solution(exercise).is_file():
        return WITHHELD
    cells = read_notebook(course.solution(exercise)).cells
    places = {grade_id(c): i for i, c in enumerate(cells) if is_test(c) or is_written(c)}
    names = ", ".join(f"`{name}`" for name in places)
    if question is None:
        return f"The questions in {exercise} are {names}."
    if question not in places:
        raise CourseError(f"Name one of the questions in {exercise}: {names}.")

    place = places[question]
    if is_written(cells[place]):
        heading = f"**A model answer to `{question}`.** Compare it with yours, point by point."
        answers = [cells[place]]
    else:
        heading = f"**A worked solution to `{question}`.** Read it, then write your own."
        previous = max((i for i in places.values() if i < place), default=-1)
        answers = [cell for cell in cells[previous + 1 : place] if is_answer(cell)]
    explanations = takewhile(explains, cells[place + 1 :])
    return "\n\n".join([heading, *map(as_markdown, [*answers, *explanations])])


def explains(cell: NotebookNode) -> bool:
    return bool(INSTRUCTOR_TAGS & set(cell.metadata.get("tags", [])))


def as_markdown(cell: NotebookNode) -> str:
    source = without_markers(cell.source).strip()
    return f"```python\n{source}\n```" if cell.cell_type == "code" else source
