"""Moodle: `NAME_NUMBER_assignsubmission_file/FILE`, and the offline grading worksheet.

A worksheet is read by its shape, since its headings follow the teacher's language.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from pcacourse.grading.intake.findings import Finding
from pcacourse.grading.intake.sheet import NUMBER, Grid, Line, MarkColumn, Sheet, Status
from pcacourse.grading.intake.uploads import Clues, Doubt, Upload, matches, own_name
from pcacourse.grading.store.classroom import HandIn
from pcacourse.grading.store.people import PARTICIPANT, Person
from pcacourse.notebooks.repair import some

# In a group assignment the number is the group's, and those in no group have none.
FILE = re.compile(r"(?P<label>(?P<name>.+?)(?:_(?P<number>\d+))?)_assignsubmission_[a-z]+_?(.*)")
IDENTIFIER = re.compile(r"\D+(\d+)\D*")
COMMENTS = "Feedback comments"
TIME = re.compile(r"-|.*\d{4}.*\d[:.h]\d\d.*|.*\d\d?/\d\d.*\d:\d\d.*")
EMAIL = re.compile(r"\S+@\S+")
DRAFT = re.compile(r"(?i)draft|entwurf|brouillon|borrador|bozza|rascunho|concept|utkast")
GROUP_HEADINGS = {"group", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp", "grupa"}
UNITS = {"year": 365 * 86_400, "day": 86_400, "hour": 3600, "min": 60, "sec": 1}
SKIPPED_CORRECTIONS = (
    "marks have changed. If you have uploaded marks before, Moodle skips the new ones without a"
    " word. So tick “Allow updating records that have been modified more recently in Moodle than"
    " in the spreadsheet” as you upload, or give grade a fresh worksheet"
)


def uploads(findings: list[Finding], clues: Clues) -> Iterator[Upload]:
    found = list(matches(findings, FILE))
    names = {match["name"] for _, match, _, _ in found}
    numbers = {match["number"] for _, match, _, _ in found}
    require_one_download([(match["name"], match["number"], above) for _, match, above, _ in found])
    # Under anonymous marking, everyone's name is the one word for a participant.
    anonymous = names == {"Participant"} or (
        len(names) == 1 < len(numbers) and " " not in min(names)
    )
    for finding, match, _, below in found:
        name, number = match["name"], match["number"] or ""
        yield Upload(
            finding,
            participant(number, name, anonymous),
            match["label"],
            own_name(match[4], below),
            group="" if number else name,
        )


def require_one_download(senders: list[tuple[str, str, tuple[str, ...]]]) -> None:
    """Each has a name, a number and a folder. Every assignment numbers the students afresh."""
    places: dict[str, dict[tuple[str, ...], set[str]]] = defaultdict(lambda: defaultdict(set))
    for name, number, above in senders:
        places[name][above].add(number)
    for name, numbers in places.items():
        if len({*map(frozenset, numbers.values())}) > 1 and all(numbers):
            raise Doubt(
                f"{name} has different numbers in {some(['/'.join(p) for p in numbers])}, so these"
                " seem to be downloads of different assignments.",
                "Give grade one at a time, each with its worksheet and the same --out.",
            )


def participant(number: str, name: str, anonymous: bool, /, **details: str) -> Person:
    if anonymous:
        return Person.known_by(f"Participant {number}", anonymous=True, participant=number)
    return Person.known_by(name, anonymous=False, name=name, participant=number, **details)


def sheet(grid: Grid) -> Sheet | None:
    if not grid.body or not all(map(IDENTIFIER.fullmatch, grid.column(0))):
        return None
    times = [i for i in range(len(grid.headings)) if all(map(TIME.fullmatch, grid.column(i)))]
    if (column := grade_column(grid, min(times, default=len(grid.headings)))) is None:
        return None
    grouped = has_groups(grid, column.index - 1)
    status = column.index - 1 - grouped
    lines = {
        number: Line(
            person_in(grid, row, status), row[status + 1] if grouped else "", status_in(row[status])
        )
        for number, row in grid.body.items()
    }
    # The comments follow the last time, without their markup: uploaded, they would replace the
    # real ones. A spreadsheet may have added columns after them, or changed the times' form.
    if COMMENTS in grid.headings:
        needed = range(grid.headings.index(COMMENTS))
    else:
        needed = range(max(times) + 1 if times else len(grid.headings))
    return Sheet(grid, "moodle", lines, [column], needed, SKIPPED_CORRECTIONS)


def grade_column(grid: Grid, before: int) -> MarkColumn | None:
    """It stands just before the maximum, or the scale, which is the same in every row."""
    for index in reversed(range(2, before)):
        maximum, *others = set(grid.column(index))
        if not others and NUMBER.fullmatch(maximum):
            return MarkColumn(index - 1, grid.headings[index - 1], maximum)
        if not others and ("\n" in maximum or grid.headings[index] == "Scale"):
            advice = (
                "this assignment is marked on a scale, and not in points. In its settings, set the"
                " grade's type to Point and download the worksheet again; or leave out --sheet,"
                " and choose each student's grade from grades.csv."
            )
            return MarkColumn(index - 1, grid.headings[index - 1], "", refusal=advice)
    return None


def has_groups(grid: Grid, index: int) -> bool:
    """Then this column is the group, and the status, with its dashes, comes before it."""
    dashed = [all(" - " in cell for cell in grid.column(i)) for i in (index - 1, index)]
    return grid.headings[index].casefold() in GROUP_HEADINGS or dashed == [True, False]


def person_in(grid: Grid, row: list[str], status: int) -> Person:
    """Between the name and the status stand whatever details the site shows."""
    details = {}
    for heading, cell in zip(grid.headings[2:status], row[2:status], strict=True):
        if EMAIL.fullmatch(cell):
            details["email"] = cell
        elif re.search(r"\bID\b|(?i:identification|matri)", heading):
            details["number"] = cell
        elif heading == "Username":
            details["login"] = cell
    return participant(re.sub(r"\D", "", row[0]), row[1], status == 1, **details)


def status_in(text: str) -> Status:
    """Such as "Submitted for grading - 3 days late - Graded". An extension's date has a colon."""
    state, *rest = (part.strip(" -") for part in text.split(" - "))
    notes = ["Only a draft: it was never submitted."] if DRAFT.match(state) else []
    late_by: tuple[float, float | None] = (0, 0)
    for part in rest:
        if re.search(r"\d", part) and ":" not in part:
            notes.append(f"Handed in {part}." if part.endswith("late") else f"Moodle says: {part}.")
            late_by = bounds_of(part)
    return Status(notes, late_by, extended=any(":" in part for part in rest))


def bounds_of(lateness: str) -> tuple[float, float | None]:
    """Moodle gives the two largest units, and drops the rest. Only English is understood."""
    amounts = re.findall(rf"(\d+) ({'|'.join(UNITS)})s?\b", lateness)
    if not amounts or not lateness.endswith("late"):
        return 0, None
    least = sum(int(count) * UNITS[unit] for count, unit in amounts)
    finest = max((size for size in UNITS.values() if size < UNITS[amounts[0][1]]), default=1)
    return least, least + finest - 1


def feedback_name(person: Person, hand_in: HandIn, file: str) -> str | None:
    """Moodle goes by the number alone. Those in no group have none that it accepts."""
    number = hand_in.group_number if hand_in.group else min(person.of_kind(PARTICIPANT), default="")
    name = " ".join(re.findall(r"[^\W_]+", hand_in.group or person.name))
    return f"{name}_{number}_assignsubmission_file_{file}" if number else None
