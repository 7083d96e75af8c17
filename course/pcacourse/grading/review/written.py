"""The written questions of a class, each with its answers, as the marking page needs them."""

import json
import re
from dataclasses import dataclass
from typing import Any

from pcacourse.course import Course
from pcacourse.grading.grades import Row
from pcacourse.grading.review.rubrics import Given, Rubric, RubricLine, Rubrics
from pcacourse.grading.store.classroom import Classroom, digest_of
from pcacourse.notebooks.markup import course_markdown, markdown
from pcacourse.notebooks.parsing import read_notebook
from pcacourse.notebooks.solved import Solved, solved_questions

RUBRIC_ROW = re.compile(r"^\s*\|\s*(-?\d+(?:\.\d+)?)\s*\|(.+)\|\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Written:
    """One question in one sitting. An answer is a student's, or a whole group's."""

    sitting: str
    name: str
    points: float
    solved: Solved
    rubric: Rubric
    answers: dict[str, list[Row]]  # By a key that does not show whose it is.

    @property
    def id(self) -> str:
        return f"{self.sitting}/{self.name}"

    def given(self, key: str) -> Given | None:
        """What the gradebook holds, with its ticks unless it has been changed in Formgrader."""
        row, own = self.answers[key][0], self.rubric.given.get(key)
        mark, comment = row.marks[self.name], row.comments.get(self.name, "")
        if mark.to_review or not mark.by_hand:
            return None
        if own and self.rubric.score(own, self.points) == mark.score:
            return Given(own.ticks, own.points, comment, own.by, own.at)
        return Given([], mark.score, comment, "Formgrader")


def written_questions(classroom: Classroom, rows: list[Row], rubrics: Rubrics) -> list[Written]:
    questions = []
    for sitting in classroom.exercises:
        marked = [row for row in rows if row.exercise == sitting and row.marks and row.record]
        if not marked:
            continue
        for name, solved in solved_questions(
            read_notebook(Course(classroom.root).solution(sitting))
        ).items():
            asked = marked[0].questions.get(name)
            if asked is None or asked.automatic:
                continue
            answers: dict[str, list[Row]] = {}
            for row in marked:
                if row.marks[name].auto_score is None or row.marks[name].by_hand:
                    answers.setdefault(key_of(row, name, rubrics.secret), []).append(row)
            fresh = Rubric(lines_of(solved, asked.points))
            rubric = rubrics.questions.setdefault(f"{sitting}/{name}", fresh)
            # In the keys' order, which is shuffled, and differently for each question.
            answers = dict(sorted(answers.items()))
            questions.append(Written(sitting, name, asked.points, solved, rubric, answers))
    return questions


def key_of(row: Row, question: str, secret: str) -> str:
    """It changes with the answer, so that no mark lands on words that its marker did not read."""
    assert row.record
    whose = (row.hand_in and row.hand_in.group) or row.student_id
    return digest_of(secret, row.exercise, question, whose, row.record.answers.get(question))[:12]


def lines_of(solved: Solved, points: float) -> list[RubricLine]:
    """The rows of the rubric's table."""
    rows = RUBRIC_ROW.findall("\n".join(solved.tagged("rubric")))
    lines = [RubricLine(text.strip(), float(worth)) for worth, text in rows]
    return lines or [RubricLine("answers the question in full", points)]


def for_the_page(
    classroom: Classroom, question: Written, keys: list[str], *, named: bool
) -> dict[str, Any]:
    prose = [RUBRIC_ROW.sub("", text) for text in question.solved.tagged("rubric")]
    return {
        "id": question.id,
        "title": f"{question.sitting}: {question.name}",
        "points": question.points,
        "prompt": course_markdown(question.solved.prompt),
        "model": course_markdown(question.solved.answer),
        "guidance": course_markdown(re.sub(r"(?m)^(\s*\|.*|\W*Rubric\W*)$", "", "\n".join(prose))),
        "lines": lines_for_the_page(question.rubric),
        "comments": question.rubric.comments,
        "answers": [answer_for_the_page(classroom, question, key, named) for key in keys],
    }


def lines_for_the_page(rubric: Rubric) -> list[dict[str, Any]]:
    return [vars(line) | {"html": markdown(line.text)} for line in rubric.lines]


def answer_for_the_page(
    classroom: Classroom, question: Written, key: str, named: bool
) -> dict[str, Any]:
    """Its HTML is the feedback page's, in which a student's text is already only text."""
    rows, given = question.answers[key], question.given(key)
    cells = json.loads(classroom.cells_path(rows[0].student_id, question.sitting).read_bytes())
    return {
        "key": key,
        "who": ", ".join(row.student for row in rows) if named else "",
        "html": "".join(cell["html"] for cell in cells if cell["name"] == question.name),
        "results": markdown(rows[0].record.own_results) if rows[0].record else "",
        "given": given and vars(given),
        "changed": question.name in rows[0].changed,
        "disputed": [] if given else list(map(vars, question.rubric.disputes.get(key, []))),
    }
