"""`pca-course demo-class`: made-up submissions, spoilt in the ways that real ones are."""

import json
import random
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path

from nbformat import NotebookNode

from pcacourse.checking.drawing import ID_CELL, ID_VARIABLE
from pcacourse.checking.keys import Key, read_visible
from pcacourse.course import Course, CourseError, require_empty
from pcacourse.files import write_whole
from pcacourse.grading.slips import mistaken_sources
from pcacourse.notebooks.matching import grade_id, is_answer, without_markers
from pcacourse.notebooks.parsing import read_notebook


def demo_class(folder: Path, course: Course, students: int, names: Sequence[str]) -> list[str]:
    """Returns the exercises that were handed in."""
    require_empty(folder)
    known = [e.name for e in course.entries("exercise") if course.solution(e.name).is_file()]
    if not known:
        raise CourseError("A made-up class needs the solutions. Name their course with --course.")
    if unknown := set(names) - set(known):
        raise CourseError(f"There is no exercise {min(unknown)}. Choose from: {', '.join(known)}.")
    for name in names or known:
        attempts = Attempts(course, name)
        for number in range(1, students + 1):
            files = {f"{name}.ipynb": saved(attempts.of_student(number))}
            if mishap := MISHAPS.get(number % 20):
                files = mishap(name, attempts.of_student(number), attempts.blank)
            for file_name, content in files.items():
                write_whole(folder / f"Student {number:03}" / file_name, content)
    return list(names or known)


def model_answers(course: Course, name: str) -> dict[str, str]:
    """Each answer cell of the solution, without nbgrader's markers."""
    return {
        grade_id(cell) or "": without_markers(cell.source)
        for cell in read_notebook(course.solution(name)).cells
        if is_answer(cell)
    }


def filled_in(blank: NotebookNode, answers: Mapping[str, str]) -> NotebookNode:
    notebook = deepcopy(blank)
    for cell in notebook.cells:
        cell.source = answers.get(grade_id(cell) or "", cell.source)
    return notebook


class Attempts:
    def __init__(self, course: Course, name: str) -> None:
        self.name = name
        self.blank = read_notebook(course.released(name))
        self.right = model_answers(course, name)
        has_questions = (course.solutions / name / "questions.py").is_file()
        keys: dict[str, Key] = read_visible(course.exercises / name).keys if has_questions else {}
        self.wrong = {
            cell: mistaken_sources(key, self.right[cell])
            for question, key in keys.items()
            if (cell := f"{question}_answer") in self.right
        }

    def of_student(self, number: int) -> NotebookNode:
        """The first student has everything right. The others are the same on every run."""
        chance = random.Random(f"{self.name} {number}")
        care = 1 if number == 1 else random.Random(number).betavariate(7, 1.5)
        # Those who run out of time leave the end undone.
        reached = len(self.right) if chance.random() < care else len(self.right) * 3 // 4
        answers = dict(list(self.right.items())[:reached])
        if ID_CELL in answers:
            answers[ID_CELL] = f'{ID_VARIABLE} = "s{number:03}"'
        for cell, versions in self.wrong.items():
            if cell in answers and versions and chance.random() > care:
                weights = [1 / rank for rank in range(1, len(versions) + 1)]
                answers[cell] = chance.choices(versions, weights)[0]
        return filled_in(self.blank, answers)


def saved(notebook: NotebookNode) -> bytes:
    return json.dumps(notebook, indent=1).encode()


def renamed(name: str, notebook: NotebookNode, blank: NotebookNode) -> dict[str, bytes]:
    return {f"{name}.ipynb": saved(blank), f"{name} (final).ipynb": saved(notebook)}


def without_metadata(name: str, notebook: NotebookNode, blank: NotebookNode) -> dict[str, bytes]:
    for cell in notebook.cells:
        cell.metadata = {}
    return {f"{name}.ipynb": saved(notebook)}


def cut_short(name: str, notebook: NotebookNode, blank: NotebookNode) -> dict[str, bytes]:
    return {f"{name}.ipynb": saved(notebook)[:3000]}


# Which of every twenty students has which accident.
MISHAPS: dict[int, Callable[[str, NotebookNode, NotebookNode], dict[str, bytes]]] = {
    6: renamed,
    9: without_metadata,
    12: cut_short,
}
