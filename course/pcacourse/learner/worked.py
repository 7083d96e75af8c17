"""A question's worked solution, or a written question's model answer, on request."""

from dataclasses import dataclass
from pathlib import Path

from pcacourse.checking.keys import QuestionError, read_visible
from pcacourse.course import Course, CourseError, find_course
from pcacourse.notebooks.parsing import read_notebook
from pcacourse.notebooks.solved import solved_questions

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
    questions = solved_questions(read_notebook(course.solution(exercise)))
    names = ", ".join(f"`{name}`" for name in questions)
    if question is None:
        return f"The questions in {exercise} are {names}."
    if question not in questions:
        raise CourseError(f"Name one of the questions in {exercise}: {names}.")

    solved = questions[question]
    heading = f"**A worked solution to `{question}`.** Read it, then write your own."
    if solved.is_written:
        heading = f"**A model answer to `{question}`.** Compare it with yours, point by point."
    return "\n\n".join([heading, solved.answer, *(text for _, text in solved.notes)])
