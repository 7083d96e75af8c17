"""Serve the marking page, and take what is done on it."""

import getpass
from dataclasses import replace
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from tornado.web import authenticated

from pcacourse.course import CourseError
from pcacourse.grading.reports.publishing import current_rows
from pcacourse.grading.review.giving import change_lines, give
from pcacourse.grading.review.page import marking_page
from pcacourse.grading.review.rubrics import Given, RubricLine, Rubrics, finite, open_rubrics
from pcacourse.grading.review.written import (
    Written,
    for_the_page,
    lines_for_the_page,
    written_questions,
)
from pcacourse.grading.store.classroom import Classroom


class Desk:
    """The class's questions. Reading them takes a second in a large class, so they are kept."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.questions: dict[str, Written] = {}

    def read(self, rubrics: Rubrics) -> Classroom:
        classroom = Classroom(self.root)
        questions = written_questions(classroom, current_rows(classroom), rubrics)
        self.questions = {question.id: question for question in questions}
        self.classroom = classroom
        return classroom


class Marking(JupyterHandler):
    def initialize(self, desk: Desk) -> None:
        self.desk = desk

    @authenticated
    def get(self) -> None:
        """One exercise at a time: by default, the first with answers to mark."""
        with open_rubrics(self.desk.root) as rubrics:
            classroom = self.desk.read(rubrics)
        questions = list(self.desk.questions.values())
        waiting = dict.fromkeys((question.sitting for question in questions), 0)
        for question in questions:
            waiting[question.sitting] += sum(not question.given(key) for key in question.answers)
        first = next((name for name in waiting if waiting[name]), next(iter(waiting), ""))
        sitting = self.get_argument("exercise", first)
        data = {
            "served": True,
            "xsrf": self.xsrf_token.decode(),
            "exercise": sitting,
            "exercises": waiting,
            "questions": [
                for_the_page(classroom, question, list(question.answers), named=True)
                for question in questions
                if question.sitting == sitting and question.answers
            ],
        }
        self.finish(marking_page(data))

    @authenticated
    def put(self) -> None:
        try:
            with open_rubrics(self.desk.root) as rubrics:
                reply = self.carry_out(self.get_json_body() or {}, rubrics)
        except (CourseError, KeyError, TypeError, ValueError) as error:
            self.set_status(409)
            reply = {"error": f"{error}"}
        self.finish(reply)

    def carry_out(self, sent: dict[str, Any], rubrics: Rubrics) -> dict[str, Any]:
        desk, name = self.desk, sent["question"]
        if "lines" in sent or name not in desk.questions:
            desk.read(rubrics)
        question = replace(desk.questions[name], rubric=rubrics.questions[name])
        if "lines" in sent:
            lines = [
                RubricLine(str(each["text"]), finite(each["points"])) for each in sent["lines"]
            ]
            change_lines(desk.classroom, question, lines)
            return {"lines": lines_for_the_page(question.rubric)}
        rows = question.answers.get(sent["key"], [])
        records = [
            (row.record, desk.classroom.record(row.student_id, row.exercise)) for row in rows
        ]
        if not rows or any(
            not (old and new) or old.answers.get(question.name) != new.answers.get(question.name)
            for old, new in records
        ):
            raise CourseError("This answer has been replaced since. Reload the page")
        given = Given.read(sent["given"], getpass.getuser(), len(question.rubric.lines))
        give(desk.classroom, question, {sent["key"]: given})
        return {}
