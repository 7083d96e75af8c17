"""An exercise as the marker needs it."""

from copy import deepcopy
from dataclasses import dataclass
from importlib.metadata import version

from nbformat import NotebookNode

from pcacourse.checking.keys import QuestionError
from pcacourse.checking.loading import Declared, load_questions
from pcacourse.course import Course, CourseError
from pcacourse.grading.store.classroom import digest_of
from pcacourse.notebooks.matching import grade_id, is_marked, is_test, judged_answers
from pcacourse.notebooks.parsing import read_notebook
from pcacourse.notebooks.running.surroundings import files_beside

HIDDEN_TESTS = "BEGIN HIDDEN TESTS"


@dataclass(frozen=True)
class Exercise:
    """Plain data, so that it can be sent to another machine."""

    name: str
    released: NotebookNode
    # The whole source of each plain test cell of which students see only a part.
    hidden_tests: dict[str, str]
    # What lies beside the released notebook.
    files: dict[str, bytes]
    # It changes whenever the marks might.
    fingerprint: str

    def master(self) -> NotebookNode:
        """The released notebook with its hidden tests, which is what a gradebook holds."""
        master = deepcopy(self.released)
        for cell in master.cells:
            cell.source = self.hidden_tests.get(grade_id(cell) or "", cell.source)
        return master

    def answer_cells(self) -> dict[str, list[str]]:
        return judged_answers(self.released)


def points(notebook: NotebookNode) -> dict[str | None, float]:
    return {grade_id(c): c.metadata.nbgrader.points for c in notebook.cells if is_marked(c)}


def load_exercise(course: Course, name: str) -> Exercise:
    if not course.solution(name).is_file():
        raise CourseError(
            f"Marking needs {course.solution(name)}. Name the instructor's copy with --course."
        )
    released, solution = read_notebook(course.released(name)), read_notebook(course.solution(name))
    if points(released) != points(solution):
        raise CourseError(f"The questions of {name} have changed. First run: pca-course build")
    hidden_tests = {
        grade_id(cell) or "": cell.source
        for cell in solution.cells
        if is_test(cell) and HIDDEN_TESTS in cell.source
    }
    files, private = files_beside(course.released(name)), files_beside(course.solution(name))
    shared = [path.read_bytes() for path in sorted(course.solutions.glob("*.py"))]
    cells = [(cell.source, cell.metadata) for cell in released.cells]
    fingerprint = digest_of(version("pca-course"), cells, hidden_tests, files, private, shared)
    return Exercise(name, released, hidden_tests, files, fingerprint)


def questions_of(course: Course, name: str) -> Declared:
    """An exercise may consist of plain test cells alone."""
    folder = course.solutions / name
    if not (folder / "questions.py").is_file():
        return Declared(folder, {})
    try:
        return load_questions(folder)
    except QuestionError as error:
        raise CourseError(str(error)) from error
