"""Fill in a kept grade sheet, so that uploading it changes those marks and nothing else."""

from collections import Counter, defaultdict

from pcacourse.files import write_whole
from pcacourse.grading.grades import Row
from pcacourse.grading.intake.entrants import lines_of
from pcacourse.grading.intake.platforms import read_sheet
from pcacourse.grading.intake.sheet import MarkColumn, Sheet
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.people import Directory
from pcacourse.notebooks.repair import some

MOST_LISTED = 10


def fill_sheet(
    classroom: Classroom, name: str, rows: list[Row]
) -> tuple[dict[str, str], list[str]]:
    """Returns the marks that it holds, by cell, and what the instructor should know of it."""
    kept, sheet = classroom.sheets[name], read_sheet(classroom.sheet_path(name))
    columns = [column for column in sheet.columns if sheet.heading(column) in kept.plan]
    marks, remarks = {}, []
    for column in columns:
        sittings = kept.plan[sheet.heading(column)]
        best = best_work([row for row in rows if row.exercise in sittings and row.marks])
        places = places_of(classroom, sheet, best, sittings)
        cells = {number: sheet.grid.body[number][column.index] for number in sheet.lines}
        exempt = [number for number, line in sheet.lines.items() if column.index in line.exempt]
        exempt += [n for n, row in places.items() if row.status == "excused" and n not in exempt]
        filled = {n: written(row, column, sheet) for n, row in places.items() if n not in exempt}
        for number, mark in filled.items():
            sheet.grid.write(number, column.index, mark)
            marks[f"{column.index}:{number}"] = mark
        before = {n: kept.told.get(f"{column.index}:{n}", cells[n]) for n in filled}
        placed = {row.student_id for row in places.values()}
        placed |= on_other_sheets(classroom, name, [r for r in best if r.student_id not in placed])
        listed = {
            "no one row matches": [r.student for r in best if r.student_id not in placed],
            "left as it was, with no mark:": [
                sheet.lines[n].person.name for n in cells if n not in places and n not in exempt
            ],
            "left as excused:": [sheet.lines[n].person.name for n in exempt],
        }
        said = [f"{what} {some(names, MOST_LISTED)}" for what, names in listed.items() if names]
        if len(sittings) > 1:
            said.append(f"each student has the better of {' and '.join(sittings)}")
        points = number_in(column.points)
        for most in sorted({row.max_score for row in best} - {points} if points else ()):
            said.append(f"marks out of {most:g} were scaled to {points:g}")
        if sheet.on_correction and any(before[n] not in ("", filled[n]) for n in filled):
            said.append(sheet.on_correction)
        if any(row.status == "to_review" for row in rows if row.exercise in sittings):
            said.append("it lacks the marks that are still to review: do not upload it yet")
        remarks += [f"{classroom.filled_path(name).name}, {column.title}: {s}." for s in said]
    keep = {*sheet.needed, *(column.index for column in columns)}
    write_whole(classroom.filled_path(name), sheet.grid.to_bytes(keep))
    return marks, remarks


def on_other_sheets(classroom: Classroom, name: str, rows: list[Row]) -> set[str]:
    """Those whose work has a row in another section's sheet."""
    found = set()
    for other, kept in classroom.sheets.items():
        sittings = [sitting for each in kept.plan.values() for sitting in each]
        if other != name and (theirs := [row for row in rows if row.exercise in sittings]):
            places = places_of(classroom, read_sheet(classroom.sheet_path(other)), theirs, sittings)
            found |= {row.student_id for row in places.values()}
    return found


def best_work(rows: list[Row]) -> list[Row]:
    """Where the class could choose between exercises, each student's better one."""
    by_student = defaultdict(list)
    for row in rows:
        by_student[row.student_id].append(row)
    return [max(theirs, key=lambda row: row.share) for theirs in by_student.values()]


def places_of(
    classroom: Classroom, sheet: Sheet, rows: list[Row], sittings: list[str]
) -> dict[int, Row]:
    """By row of the sheet. A student who is in doubt is left out."""
    lines = Directory({number: line.person for number, line in sheet.lines.items()})
    found = [
        (row, lines_of(student.person(sittings), lines, sheet.platform))
        for row in rows
        if (student := classroom.students.get(row.student_id))
    ]
    claims = Counter(number for _, numbers in found for number in numbers)
    return {min(ns): row for row, ns in found if len(ns) == 1 == claims[min(ns)]}


def written(row: Row, column: MarkColumn, sheet: Sheet) -> str:
    """Scaled to the column's points, with the sheet's own decimal mark."""
    points = number_in(column.points)
    mark = f"{row.share * points if points else row.score:.2f}"
    marks = [c for c in column.points if c in ".,"] or ["," if sheet.grid.delimiter == ";" else "."]
    return mark.replace(".", marks[-1])


def number_in(text: str) -> float:
    """The last comma or point is the decimal mark."""
    whole, mark, decimals = text.replace(",", ".").rpartition(".")
    return float(f"{whole.replace('.', '')}{mark}{decimals}" or 0)
