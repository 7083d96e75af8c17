"""The feedback pages and the report. Each is one file, which fetches nothing and runs nothing."""

import json
import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from pcacourse.checking.verdicts import paragraph
from pcacourse.files import files_in, write_whole
from pcacourse.grading.grades import Row
from pcacourse.grading.store.classroom import Classroom, digest_of
from pcacourse.notebooks.markup import markdown

TEMPLATES = Environment(
    loader=PackageLoader("pcacourse.grading.reports"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["number"] = lambda value: f"{round(value, 2):g}"
TEMPLATES.filters["message"] = lambda text: Markup(paragraph(text))
TEMPLATES.filters["comment"] = lambda text: Markup(markdown(text))
BANDS = 10
# A page is written again when its templates change.
LAYOUT = digest_of(*(path.read_bytes() for path in files_in(Path(__file__).with_name("templates"))))


def write_feedback(classroom: Classroom, row: Row) -> None:
    """A page that is up to date is left alone."""
    path = classroom.feedback_path(row.student_id, row.exercise)
    shown = row.student, row.record, row.marks, row.score, sorted(row.comments.items()), row.notes
    edition = digest_of(LAYOUT, *shown, row.worked)
    if path.exists():
        with path.open("rb") as page:
            if edition.encode() in page.read(500):
                return
    write_whole(path, feedback_page(classroom, row, edition))


def feedback_page(classroom: Classroom, row: Row, edition: str = "") -> bytes:
    html = TEMPLATES.get_template("feedback.html").render(
        edition=edition,
        row=row,
        parts=parts_of(row),
        title=classroom.exercises[row.exercise],
        lessons=classroom.lessons,
        cells=json.loads(classroom.cells_path(row.student_id, row.exercise).read_bytes()),
    )
    return html.encode(errors="replace")


def parts_of(row: Row) -> list[tuple[str, float, float]]:
    """Each kind of question, with the points that count now and those that could."""
    parts = []
    for automatic, label in [(True, "for code"), (False, "for written answers")]:
        asked = {name: q.points for name, q in row.questions.items() if q.automatic == automatic}
        marks = [mark for name, mark in row.marks.items() if name in asked]
        if any(mark.auto_score is None and not mark.by_hand for mark in marks):
            label += ", not all read yet"
        if asked:
            parts.append((label, sum(mark.score for mark in marks), sum(asked.values())))
    return parts


@dataclass(frozen=True)
class CommonMistake:
    message: str
    lesson: str | None
    students: int
    questions: list[str]


def write_report(classroom: Classroom, rows: list[Row]) -> None:
    exercises = [
        summarise(name, title, [row for row in rows if row.exercise == name])
        for name, title in classroom.exercises.items()
    ]
    students_by_lesson = defaultdict(set)
    for row in rows:
        for verdict in mistakes_of(row):
            if verdict["lesson"]:
                students_by_lesson[verdict["lesson"]].add(row.student_id)
    revisit = Counter({lesson: len(ids) for lesson, ids in sorted(students_by_lesson.items())})
    html = TEMPLATES.get_template("report.html").render(
        exercises=exercises,
        revisit=revisit.most_common(),
        lessons=classroom.lessons,
        students=len({row.student_id for row in rows}),
    )
    write_whole(classroom.root / "report.html", html.encode())


def mistakes_of(row: Row) -> list[dict[str, Any]]:
    return [v for v in row.record.verdicts.values() if v["mistake"]] if row.record else []


def summarise(name: str, title: str, rows: list[Row]) -> dict[str, Any]:
    """Automatic marks only: they are complete before anyone has read a written answer."""
    marked = [row for row in rows if row.marks]
    shares = [row.auto_score / (row.auto_max or 1) for row in marked]
    bands = Counter(min(math.floor(BANDS * share + 1e-9), BANDS - 1) for share in shares)
    right = {
        question: sum(row.marks[question].auto_score == asked.points for row in marked)
        for question, asked in sorted(rows[0].questions.items())
        if asked.automatic
    }
    verdicts = [row.record.verdicts for row in marked if row.record]
    followed = {
        question: sum(bool(theirs.get(question, {}).get("follows")) for theirs in verdicts)
        for question in right
    }
    return {
        "name": name,
        "title": title,
        "rows": rows,
        "marked": len(marked),
        "statuses": Counter(row.status for row in rows),
        "median": statistics.median([row.auto_score for row in marked] or [0]),
        "auto_max": rows[0].auto_max,
        "bands": [bands[band] for band in range(BANDS)],
        "questions": sorted(right.items(), key=lambda item: item[1] + followed[item[0]]),
        "followed": followed,
        "mistakes": common_mistakes(marked),
    }


def common_mistakes(rows: list[Row]) -> list[CommonMistake]:
    verdicts, students = defaultdict(list), defaultdict(set)
    for row in rows:
        for verdict in mistakes_of(row):
            verdicts[verdict["mistake"]].append(verdict)
            students[verdict["mistake"]].add(row.student_id)
    mistakes = [
        CommonMistake(
            statistics.mode(verdict["message"] for verdict in made),
            made[0]["lesson"],
            len(students[mistake]),
            sorted({verdict["question"] for verdict in made}),
        )
        for mistake, made in sorted(verdicts.items())
    ]
    return sorted(mistakes, key=lambda mistake: -mistake.students)
