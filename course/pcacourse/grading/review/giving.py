"""Put a marker's judgements in the gradebook."""

from collections.abc import Mapping

from pcacourse.grading.review.rubrics import Given, RubricLine
from pcacourse.grading.review.written import Written
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.gradebook import open_gradebook, save_hand_marks


def give(classroom: Classroom, question: Written, judgements: Mapping[str, Given | None]) -> None:
    """By answer. None takes a mark away, and leaves the answer to review."""
    rubric = question.rubric
    marks: dict[str, tuple[float, str] | None] = {}
    for key, given in judgements.items():
        mark = (rubric.score(given, question.points), given.comment) if given else None
        marks |= {row.student_id: mark for row in question.answers[key]}
        rubric.given.pop(key, None)
        if given:
            rubric.given[key] = given
            rubric.disputes.pop(key, None)
            rubric.offer(given.comment)
    with open_gradebook(classroom.gradebook) as book:
        save_hand_marks(book, question.sitting, question.name, marks)


def change_lines(classroom: Classroom, question: Written, lines: list[RubricLine]) -> None:
    """All who were marked by ticks get the new points. A line may be added, but not removed."""
    if len(lines) < len(question.rubric.lines):
        raise ValueError("a line cannot be removed: give it 0 points")
    ticked = {key: g for key in question.answers if (g := question.given(key)) and g.points is None}
    question.rubric.lines = lines
    give(classroom, question, ticked)
