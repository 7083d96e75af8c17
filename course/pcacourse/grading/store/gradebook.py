"""Read and write marks in nbgrader's gradebook, one transaction at a time.

nbgrader's own preprocessors are not used: they commit once for each cell, flag every mark given
by hand for review again, and refuse an exercise whose cells have changed.
"""

import json
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import NullPool, create_engine, insert
from sqlalchemy.exc import DatabaseError

from pcacourse.checking.releasing import gradebook_address
from pcacourse.course import CourseError
from pcacourse.notebooks.matching import grade_id

COURSE_ID = "default_course"  # What nbgrader calls a course that is given no name.


@dataclass(frozen=True)
class CellMark:
    score: float
    auto_score: float | None
    by_hand: bool
    to_review: bool


@dataclass(frozen=True)
class MarkedCell:
    points: float
    automatic: bool


@dataclass
class GradebookContents:
    """Everything in a gradebook, by (student id, exercise) and then by cell."""

    questions: dict[str, dict[str, MarkedCell]]
    grades: dict[tuple[str, str], dict[str, CellMark]]
    comments: dict[tuple[str, str], dict[str, str]]
    penalties: dict[tuple[str, str], float]  # What stock nbgrader has taken off for lateness.
    due: dict[str, datetime] = field(default_factory=dict)
    extensions: dict[tuple[str, str], timedelta] = field(default_factory=dict)


@contextmanager
def open_gradebook(path: Path) -> Iterator[api.Gradebook]:
    try:
        if not path.exists():
            create(path)
        with api.Gradebook(gradebook_address(path)) as book:
            yield book
    except DatabaseError as error:
        raise CourseError(
            f"Cannot use {path}: {error.orig}. If the disk is full, make room and run the command"
            " again: no mark is lost."
        ) from error


def create(path: Path) -> None:
    """Finding no schema version, nbgrader would run the `alembic` command.

    That takes a second, and is not on the PATH of an installed tool.
    """
    unfinished = path.with_name(".new.db")
    unfinished.unlink(missing_ok=True)
    with create_engine(gradebook_address(unfinished), poolclass=NullPool).begin() as connection:
        MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        api.Base.metadata.create_all(connection)
        connection.execute(insert(api.Course).values(id=COURSE_ID))
    unfinished.replace(path)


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
    try:
        notebook = book.find_notebook(name, name)
    except api.MissingEntry:
        assignment = book.db.query(api.Assignment).filter_by(name=name).one_or_none()
        notebook = api.Notebook(
            name=name, assignment=assignment or api.Assignment(name=name, course_id=COURSE_ID)
        )
        book.db.add(notebook)
    notebook.kernelspec = json.dumps(master.metadata.get("kernelspec", {}))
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
    # Given both names, Formgrader would write them into a page without escaping them.
    book.db.merge(api.Student(id=student_id, first_name="", last_name=name))


def rename_students(book: api.Gradebook, names: Mapping[str, str]) -> None:
    """An anonymous student may since have been revealed."""
    for student in book.students:
        student.last_name = names.get(student.id, student.last_name)
    book.db.commit()


def submission(book: api.Gradebook, sitting: str, student_id: str) -> Any:
    query = book.db.query(api.SubmittedAssignment).join(api.SubmittedAssignment.assignment)
    whose = api.SubmittedAssignment.student_id == student_id
    return query.filter(api.Assignment.name == sitting, whose).one_or_none()


def drop_submission(book: api.Gradebook, sitting: str, student_id: str) -> None:
    if handed_in := submission(book, sitting, student_id):
        for notebook in handed_in.notebooks:
            for row in (*notebook.grades, *notebook.comments, notebook):
                book.db.delete(row)
        book.db.delete(handed_in)
        book.db.flush()


def move_submission(book: api.Gradebook, sitting: str, source: str, target: str, name: str) -> None:
    """With its marks and comments, and in place of any that the target has."""
    if handed_in := submission(book, sitting, source):
        drop_submission(book, sitting, target)
        save_student(book, target, name)
        handed_in.student_id = target
        book.db.flush()


def drop_unused(book: api.Gradebook, students: Collection[str], sittings: Collection[str]) -> None:
    """Commit, and clear away the empty rows of those who have left the register."""
    book.db.commit()
    for student in book.students:
        if student.id not in students and not student.submissions:
            book.db.delete(student)
    book.db.commit()
    for assignment in book.assignments:
        if assignment.name not in sittings and not assignment.submissions:
            book.remove_assignment(assignment.name)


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


def save_hand_marks(
    book: api.Gradebook, sitting: str, cell: str, marks: Mapping[str, tuple[float, str] | None]
) -> None:
    """Each student's points and comment. None leaves the answer to review."""
    for student_id, mark in marks.items():
        where = cell, sitting, sitting, student_id
        grade = book.find_grade(*where)
        grade.manual_score, grade.needs_manual_grade = mark and mark[0], mark is None
        grade.extra_credit = None
        book.find_comment(*where).manual_comment = (mark and mark[1]) or None
    book.db.commit()


def read_marks(book: api.Gradebook) -> GradebookContents:
    """In three queries, however large the class."""
    marks = GradebookContents({}, defaultdict(dict), defaultdict(dict), {})
    for assignment in book.assignments:
        if assignment.duedate:
            marks.due[assignment.name] = assignment.duedate.replace(tzinfo=UTC)
        for notebook in assignment.notebooks:
            written = {cell.name for cell in [*notebook.solution_cells, *notebook.task_cells]}
            marks.questions[assignment.name] = {
                cell.name: MarkedCell(cell.max_score, cell.name not in written)
                for cell in [*notebook.grade_cells, *notebook.task_cells]
            }
    owners = {}
    for notebook_id, student_id, exercise, penalty, extension in (
        book.db.query(
            api.SubmittedNotebook.id,
            api.SubmittedAssignment.student_id,
            api.Assignment.name,
            api.SubmittedNotebook.late_submission_penalty,
            api.SubmittedAssignment.extension,
        )
        .join(api.SubmittedNotebook.assignment)
        .join(api.SubmittedAssignment.assignment)
    ):
        owners[notebook_id] = student_id, exercise
        marks.penalties[student_id, exercise] = penalty or 0
        if extension:
            marks.extensions[student_id, exercise] = extension
    grade, comment = api.Grade, api.Comment
    for notebook_id, cell, score, auto_score, manual_score, to_review in book.db.query(
        grade.notebook_id,
        api.BaseCell.name,
        grade.score,
        grade.auto_score,
        grade.manual_score,
        grade.needs_manual_grade,
    ).join(grade.cell):
        mark = CellMark(score, auto_score, manual_score is not None, to_review)
        marks.grades[owners[notebook_id]][cell] = mark
    for notebook_id, cell, text in (
        book.db.query(comment.notebook_id, api.BaseCell.name, comment.manual_comment)
        .join(comment.cell)
        .filter(comment.manual_comment != "")
    ):
        marks.comments[owners[notebook_id]][cell] = text
    return marks
