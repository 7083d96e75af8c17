"""Canvas: `NAME[_LATE]_USERID_ATTACHMENTID_FILE`, and the gradebook's export."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pcacourse.grading.intake.findings import Finding
from pcacourse.grading.intake.platforms.folders import Words
from pcacourse.grading.intake.sheet import NUMBER, Grid, Line, MarkColumn, Sheet
from pcacourse.grading.intake.uploads import Clues, Upload, matches, own_name
from pcacourse.grading.store.classroom import HandIn
from pcacourse.grading.store.people import Person

FILE = re.compile(r".*_[1-9]\d*_.+\.\w+")
IDS = re.compile(r"(?=(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_(?P<upload>[1-9]\d*)_(?P<file>.+))")
ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{2,})_(?P<upload>[1-9]\d*)_(?P<file>.+)"
)
COLUMN = re.compile(r"(?s)(?P<title>.*) \((?P<id>\d+)\)")
EXEMPT = ("ex", "excused", "n/a")
# The account with which a teacher previews the course.
TEST_STUDENT = Person.known_by("", name="Test Student").ids


def uploads(findings: list[Finding], clues: Clues) -> Iterator[Upload]:
    """None at all, unless the names hang together as Canvas's do."""
    words = Words(clues.exercises)
    found, names, neighbours = [], defaultdict(set), defaultdict(set)
    for finding, whole, above, below in matches(findings, FILE):
        if match := ANONYMOUS.fullmatch(whole[0]):
            label = f"anon_{match['id']}"
            sender = Person.known_by(f"Anonymous {match['id']}", anonymous=True, code=match["id"])
        elif match := likeliest_ids(whole[0], clues):
            name = whole[0][: match.start()]
            if name.lower() in clues.exercises:  # Such as wine_2026_11_final.ipynb
                continue
            label = f"{name}_{match['id']}"
            shown = f"{name} ({match['id']})".lstrip()
            sender = Person.known_by(shown, name=name, canvas=match["id"])
            names[match["id"]].add(name)
        else:
            continue
        neighbours[above].add(label)
        if finding.digest:
            # The same file, under this number, shows who an anonymous student was.
            sender = sender.with_ids({f"attachment:{match['upload']}-{finding.digest[:12]}"})
        name, number = own_name(match["file"], below), int(match["upload"])
        found.append(Upload(finding, sender, label, name, number, late=bool(match["late"])))
    in_own_folders = [
        above
        for above, labels in neighbours.items()
        if len(labels) == 1 and above and not words.is_common(above[-1])
    ]
    shared_ids = any(len(spellings) > 1 for spellings in names.values())
    if not shared_ids and 2 * len(in_own_folders) <= len(neighbours):
        yield from found


def likeliest_ids(name: str, clues: Clues) -> re.Match[str] | None:
    """A group's name may end in a small number, and a file's may begin with any."""
    return max(
        IDS.finditer(name),
        key=lambda m: (
            bool(m["late"]),
            len(m["id"]) > 2 and bool(clues.people.with_id(f"canvas:{m['id']}")),
            len(m["id"]) > 2 and len(m["upload"]) >= len(m["id"]) - 2,
            bool(clues.people.with_id(f"canvas:{m['id']}")),
        ),
        default=None,
    )


def sheet(grid: Grid) -> Sheet | None:
    found = grid.matching(COLUMN)
    if not found or len(grid.headings) < 3:
        return None
    id_at = 2 if grid.headings[:2] == ["LastName", "FirstName"] else 1
    # The rows for the points and the posting policy have no ID.
    others = [row for row in grid.body.values() if not row[id_at]]
    if not all(row[id_at].isdigit() for row in grid.body.values() if row[id_at]):
        return None
    lines = {}
    for number, row in grid.body.items():
        name = ", ".join(filter(None, row[:id_at]))
        login = grid.under("SIS Login ID", row)
        details = {"email" if "@" in login else "login": login}
        details |= {"number": grid.under("SIS User ID", row), "canvas": row[id_at], "name": name}
        person = Person.known_by(f"{name} ({row[id_at]})", anonymous=False, **details)
        if row[id_at] and not person.ids >= TEST_STUDENT:
            lines[number] = Line(
                person, exempt=[i for i, _ in found if row[i].casefold() in EXEMPT]
            )
    columns = [
        MarkColumn(i, m["title"], points_in(others, i), f"column:{m['id']}") for i, m in found
    ]
    details_end = grid.headings.index("Section") + 1 if "Section" in grid.headings else found[0][0]
    return Sheet(grid, "canvas", lines, columns, range(details_end))


def points_in(rows: list[list[str]], index: int) -> str:
    return next((row[index] for row in rows if NUMBER.fullmatch(row[index])), "")


def feedback_name(person: Person, hand_in: HandIn, file: str) -> str | None:
    """Canvas goes by the two numbers, which must be those of a file that it sent."""
    user = min(person.of_kind("canvas"), default=None)
    if not user or hand_in.platform != "canvas" or not hand_in.sequence:
        return None
    name = re.sub(r"[^a-z]", "", person.name.lower()) or "student"
    return f"{name}_{user}_{hand_in.sequence:.0f}_{file}"
