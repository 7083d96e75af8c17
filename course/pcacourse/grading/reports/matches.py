"""matches/: work that is like the solution or a classmate's, with the two side by side."""

import json
from pathlib import Path

from pcacourse.course import Course
from pcacourse.files import write_whole
from pcacourse.grading.copies.likeness import CODE, PROSE, SOLUTION, matches
from pcacourse.grading.copies.pieces import code_pieces, phrases
from pcacourse.grading.grades import Match, Row
from pcacourse.grading.reports.pages import TEMPLATES
from pcacourse.grading.store.classroom import Classroom, digest_of
from pcacourse.notebooks.matching import grade_id, is_answer, without_markers
from pcacourse.notebooks.parsing import read_notebook

MATCHES = "matches"
KINDS = {"code": CODE, "writing": PROSE}


def note_matches(classroom: Classroom, rows: list[Row]) -> None:
    """Sets `match` on each row that has one, and writes its page."""
    pages = set()
    for sitting in classroom.exercises:
        marked = [row for row in rows if row.exercise == sitting and row.marks and row.record]
        if marked and Course(classroom.root).solution(sitting).is_file():
            pages |= compare(classroom, sitting, marked)
    for page in set((classroom.root / MATCHES).glob("*.html")) - pages:
        page.unlink()


def compare(classroom: Classroom, sitting: str, marked: list[Row]) -> set[Path]:
    # A group hands in one piece of work.
    works: dict[str, list[Row]] = {}
    for row in marked:
        works.setdefault((row.hand_in and row.hand_in.group) or row.student_id, []).append(row)
    owners = list(works.values())
    paths = [classroom.place("submitted", rows[0].student_id, sitting) for rows in owners]
    digests = [rows[0].record.digest if rows[0].record else "" for rows in owners]
    pieces = remembered_pieces(classroom, sitting, dict(zip(digests, paths, strict=True)))
    course = Course(classroom.root)
    solution, blank = (
        pieces_of(path) for path in (course.solution(sitting), course.released(sitting))
    )
    pages = set()
    for kind, bar in reversed(KINDS.items()):
        given = set(blank[kind])
        own = [set(pieces[digest][kind]) - given for digest in digests]
        for place, other in matches(own, set(solution[kind]) - given, bar).items():
            is_public = other == SOLUTION
            name = "the solution" if is_public else owners[other][0].student
            edition = digest_of(digests[place], "" if is_public else digests[other], name)[:12]
            page = f"{MATCHES}/{sitting}-{owners[place][0].student_id}-{edition}.html"
            for row in owners[place]:
                row.match = Match(f"Its {kind} is much like {name}'s.", page)
            pages.add(path := classroom.root / page)
            if not path.exists():
                sides = paths[place], course.solution(sitting) if is_public else paths[other]
                html = TEMPLATES.get_template("match.html").render(
                    sitting=sitting,
                    names=[owners[place][0].student, name],
                    sides=[answers_in(side) for side in sides],
                )
                write_whole(path, html.encode(errors="replace"))
    return pages


def remembered_pieces(
    classroom: Classroom, sitting: str, notebooks: dict[str, Path]
) -> dict[str, dict[str, list[int]]]:
    """By each notebook's digest, so that only new work is parsed."""
    path = classroom.root / MATCHES / f".{sitting}.pieces.json"
    known = json.loads(path.read_bytes()) if path.exists() else {}
    pieces = {digest: known.get(digest) or pieces_of(file) for digest, file in notebooks.items()}
    if pieces.keys() != known.keys():
        write_whole(path, json.dumps(pieces, sort_keys=True).encode())
    return pieces


def pieces_of(path: Path) -> dict[str, list[int]]:
    return {
        "code": sorted(code_pieces(answers_in(path, "code"))),
        "writing": sorted(phrases(answers_in(path, "markdown"))),
    }


def answers_in(path: Path, kind: str | None = None) -> dict[str, str]:
    return {
        grade_id(cell) or "": without_markers(cell.source).strip("\n")
        for cell in read_notebook(path).cells
        if is_answer(cell) and kind in (None, cell.cell_type)
    }
