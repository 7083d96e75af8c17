"""Read and write marks in nbgrader's gradebook, one transaction at a time.

nbgrader's own preprocessors are not used: they commit once for each cell, flag every mark given
by hand for review again, and refuse an exercise whose cells have changed.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import NullPool, create_engine

from pcacourse.notebooks.matching import grade_id


@dataclass(frozen=True)
class Mark:
    score: float
    auto_score: float | None
    by_hand: bool
    to_review: bool


@dataclass(frozen=True)
class Question:
    points: float
    automatic: bool


@dataclass
class Marks:
    """Everything in a gradebook, by (student id, exercise) and then by cell."""

    questions: dict[str, dict[str, Question]]
    grades: dict[tuple[str, str], dict[str, Mark]]
    comments: dict[tuple[str, str], dict[str, str]]
    penalties: dict[tuple[str, str], float]


def open_gradebook(path: Path) -> api.Gradebook:
    if not path.exists():
        # Finding no schema version, nbgrader would run the `alembic` command. That takes a
        # second, and is not on the PATH of an installed tool.
        unfinished = path.with_name(".new.db")
        with create_engine(f"sqlite:///{unfinished}", poolclass=NullPool).begin() as connection:
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        unfinished.replace(path)
    return api.Gradebook(f"sqlite:///{path}")


def cell_rows(master: NotebookNode) -> dict[tuple[type, str], dict[str, Any]]:
    """The rows by which a gradebook knows an exercise's cells."""
    rows: dict[tuple[type, str], dict[str, Any]] = {}
    for cell in master.cells:
        if not (name := grade_id(cell)):
            continue
        rows[api.SourceCell, name] = {
            "cell_type": cell.cell_type,
            "locked": utils.is_locked(cell),
            "source": cell.source,
            "checksum": utils.compute_checksum(cell),
        }
        if utils.is_solution(cell):
            rows[api.SolutionCell, name] = {}
        if utils.is_grade(cell) or utils.is_task(cell):
            kind = api.TaskCell if utils.is_task(cell) else api.GradeCell
            points = float(cell.metadata.nbgrader.points)
            rows[kind, name] = {"max_score": points, "cell_type": cell.cell_type}
    return rows


def save_exercise(book: api.Gradebook, name: str, master: NotebookNode) -> Path | None:
    """Bring an exercise's cells up to date under the marks that are there.

    Marks for a cell that has gone go with it, so the gradebook is first copied: returns the copy.
    """
    book.update_or_create_assignment(name)
    kernel = json.dumps(master.metadata.get("kernelspec", {}))
    notebook = book.update_or_create_notebook(name, name, kernelspec=kernel)
    present = {
        (type(row), row.name): row
        for kind in ("grade_cells", "solution_cells", "task_cells", "source_cells")
        for row in getattr(notebook, kind)
    }
    wanted = cell_rows(master)
    gone = [row for key, row in present.items() if key not in wanted]
    backup = back_up(Path(book.engine.url.database)) if gone else None
    for row in gone:
        for kind in (api.Grade, api.Comment):
            book.db.query(kind).filter(kind.cell_id == row.id).delete()
        book.db.delete(row)
    for (kind, cell), values in wanted.items():
        if row := present.get((kind, cell)):
            for column, value in values.items():
                setattr(row, column, value)
        else:
            book.db.add(row := kind(name=cell, notebook=notebook, **values))
            for submitted in notebook.submissions:
                book.db.add_all(mark_rows(row, notebook=submitted, cell=row))
    book.db.commit()
    return backup


def back_up(path: Path) -> Path:
    number = len(list(path.parent.glob("gradebook-backup-*.db"))) + 1
    return Path(shutil.copy(path, path.with_name(f"gradebook-backup-{number}.db")))


def mark_rows(row: Any, **values: Any) -> list[Any]:
    """The empty grade or comment that each submission has for a cell."""
    graded = isinstance(row, api.GradeCell | api.TaskCell)
    commented = isinstance(row, api.SolutionCell | api.TaskCell)
    return [kind(**values) for kind, has in [(api.Grade, graded), (api.Comment, commented)] if has]


def save_student(book: api.Gradebook, student_id: str, name: str) -> None:
    if book.db.get(api.Student, student_id) is None:
        # Given both names, Formgrader would write them into a page without escaping them.
        book.db.add(api.Student(id=student_id, first_name="", last_name=name))


def save_marks(
    book: api.Gradebook,
    student_id: str,
    exercise: str,
    *,
    timestamp: str | None,
    scores: Mapping[str, float | None],
    unanswered: Collection[str],
    changed: Mapping[str, Collection[str]],
) -> None:
    """Marks and comments given by hand stay, and are flagged if their answer has changed.

    `changed` has those marked cells whose answer is new, each with the cells of that answer.
    """
    notebook = book.find_notebook(exercise, exercise)
    cells = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
    names = {cell.id: cell.name for cell in cells}
    try:
        submitted = book.find_submission_notebook(exercise, exercise, student_id)
    except api.MissingEntry:
        hand_in = api.SubmittedAssignment(
            assignment_id=notebook.assignment_id, student_id=student_id
        )
        submitted = api.SubmittedNotebook(notebook_id=notebook.id, assignment=hand_in)
        for cell in cells:
            mark_rows(cell, notebook=submitted, cell_id=cell.id)
        book.db.add(hand_in)
    with book.db.no_autoflush:
        submitted.assignment.timestamp = utils.parse_utc(timestamp)
        commented = {names[row.cell_id] for row in submitted.comments if row.manual_comment}
        for comment in submitted.comments:
            comment.auto_comment = "No response." if names[comment.cell_id] in unanswered else None
        for grade in submitted.grades:
            name = names[grade.cell_id]
            unscored = None in (grade.auto_score, scores[name])
            grade.auto_score = scores[name]
            by_hand = grade.manual_score is not None or grade.extra_credit is not None
            if name in changed and (by_hand or commented & set(changed[name])):
                grade.needs_manual_grade = True
            elif not by_hand and (name in changed or unscored):
                grade.needs_manual_grade = grade.auto_score is None
    book.db.commit()


def read_marks(book: api.Gradebook) -> Marks:
    """In three queries, however large the class."""
    marks = Marks({}, defaultdict(dict), defaultdict(dict), {})
    for assignment in book.assignments:
        for notebook in assignment.notebooks:
            written = {cell.name for cell in [*notebook.solution_cells, *notebook.task_cells]}
            marks.questions[assignment.name] = {
                cell.name: Question(cell.max_score, cell.name not in written)
                for cell in [*notebook.grade_cells, *notebook.task_cells]
            }
    owners = {}
    for notebook_id, student_id, exercise, penalty in (
        book.db.query(
            api.SubmittedNotebook.id,
            api.SubmittedAssignment.student_id,
            api.Assignment.name,
            api.SubmittedNotebook.late_submission_penalty,
        )
        .join(api.SubmittedNotebook.assignment)
        .join(api.SubmittedAssignment.assignment)
    ):
        owners[notebook_id] = student_id, exercise
        marks.penalties[student_id, exercise] = penalty or 0
    grade, comment = api.Grade, api.Comment
    for notebook_id, cell, score, auto_score, manual_score, to_review in book.db.query(
        grade.notebook_id,
        api.BaseCell.name,
        grade.score,
        grade.auto_score,
        grade.manual_score,
        grade.needs_manual_grade,
    ).join(grade.cell):
        mark = Mark(score, auto_score, manual_score is not None, to_review)
        marks.grades[owners[notebook_id]][cell] = mark
    for notebook_id, cell, text in (
        book.db.query(comment.notebook_id, api.BaseCell.name, comment.manual_comment)
        .join(comment.cell)
        .filter(comment.manual_comment != "")
    ):
        marks.comments[owners[notebook_id]][cell] = text
    return marks
