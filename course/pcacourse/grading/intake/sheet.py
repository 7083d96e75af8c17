"""A platform's grade sheet: its cells as they were written, its people and its columns."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from charset_normalizer import from_bytes

from pcacourse.course import CourseError
from pcacourse.grading.intake.archives import tidy
from pcacourse.grading.store.people import ACCOUNTS, PARTICIPANT, Person

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
ROW_KEYS = (*ACCOUNTS, PARTICIPANT)  # The kinds of id by which a platform knows a row.


class Grid:
    """Cells are kept with their quotes, so that what is not filled in comes back untouched."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.data = name, data
        decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if decoded is None or data.startswith((b"PK\x03\x04", b"\xd0\xcf")):
            raise CourseError(f"{name} is not text. Download the grade sheet as CSV.")
        self.encoding = decoded.encoding
        if decoded.bom and self.encoding == "utf_8":
            self.encoding = "utf_8_sig"
        text = str(decoded).removeprefix("\ufeff")
        self.delimiter = max(",;\t", key=re.sub(r'"[^"]*"', "", text[:5000]).split("\n")[0].count)
        self.rows, self.endings = split(text, self.delimiter)
        self.headings = list(map(unquoted, self.rows[0]))
        width = len(self.headings)
        # By row number, without empty rows, and as wide as the headings.
        self.body = {
            number: cells
            for number, row in enumerate(self.rows)
            if number and any(cells := [*map(unquoted, row), *[""] * (width - len(row))])
        }

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.body.values()]

    def under(self, heading: str, row: list[str]) -> str:
        return row[self.headings.index(heading)] if heading in self.headings else ""

    def matching(self, pattern: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
        return [(i, m) for i, text in enumerate(self.headings) if (m := pattern.fullmatch(text))]

    def write(self, number: int, index: int, text: str) -> None:
        row = self.rows[number]
        row += [""] * (index + 1 - len(row))
        row[index] = f'"{text}"' if self.delimiter in text or row[index].startswith('"') else text

    def to_bytes(self, columns: Collection[int]) -> bytes:
        return "".join(
            self.delimiter.join(cell for i, cell in enumerate(row) if i in columns) + ending
            for row, ending in zip(self.rows, self.endings, strict=True)
        ).encode(self.encoding)


@dataclass(frozen=True)
class MarkColumn:
    index: int
    title: str
    points: str  # As written: the decimal mark is the sheet's own.
    key: str = ""  # The platform's id for it, if the sheet has one.
    refusal: str = ""  # Why it cannot take a number of points.


@dataclass(frozen=True)
class Status:
    """What a sheet says of a student's hand-in. The fields are those of a `HandIn`."""

    standing: list[str]
    late_by: tuple[float, float | None]
    extended: bool


@dataclass(frozen=True)
class Line:
    """One student's row."""

    person: Person
    group: str = ""
    status: Status | None = None
    exempt: Collection[int] = ()  # The columns in which they are excused.


@dataclass
class Sheet:
    grid: Grid
    platform: str
    lines: dict[int, Line]  # By row number.
    columns: list[MarkColumn]
    # What an upload needs besides the marks. Any other column would undo later changes to it.
    needed: Collection[int]
    # What to say when a mark differs from one that the platform may have already.
    on_correction: str = ""
    repeated: list[str] = field(init=False)  # Those who have two rows, as after a paste.

    def __post_init__(self) -> None:
        """An id that two rows share, such as a placeholder, identifies neither."""
        counts = Counter(id_ for line in self.lines.values() for id_ in line.person.ids)
        twice = {id_ for id_ in counts if counts[id_] > 1 and id_.startswith(ROW_KEYS)}
        self.repeated = sorted({n.person.name for n in self.lines.values() if n.person.ids & twice})
        for number, line in self.lines.items():
            own = {i for i in line.person.ids if counts[i] == 1 or i.startswith("name:")}
            self.lines[number] = replace(line, person=replace(line.person, ids=frozenset(own)))

    def heading(self, column: MarkColumn) -> str:
        return self.grid.headings[column.index]

    def columns_called(self, heading: str | None) -> list[MarkColumn]:
        return [c for c in self.columns if heading in (None, c.title, self.heading(c))]

    def plan(self, exercises: Mapping[str, str], heading: str | None) -> dict[str, MarkColumn]:
        """The column for each exercise. `exercises` maps names to titles."""
        columns = self.columns_called(heading)
        named = {}
        for name, title in exercises.items():
            words = rf"(?i)(?<![a-z])({re.escape(name)}|{re.escape(title)})(?![a-z])"
            named[name] = [c for c in columns if re.search(words, c.title)]
        for name, found in named.items():
            if len(columns) == 1:
                found[:] = columns
            if len(found) != 1:
                raise CourseError(
                    f"Which column of {self.grid.name} is for {name}? Name it with --column, from: "
                    + ", ".join(f'"{self.heading(c)}"' for c in self.columns)
                )
            if found[0].refusal:
                raise CourseError(f"{self.grid.name} cannot be filled in: {found[0].refusal}")
        return {name: found[0] for name, found in named.items()}


def split(text: str, delimiter: str) -> tuple[list[list[str]], list[str]]:
    """Rows of cells as they are written, and each row's line ending."""
    cell = re.compile(rf'((?:"(?:[^"]|"")*+")?[^{delimiter}\r\n]*)({delimiter}|\r\n|\r|\n|\Z)')
    rows: list[list[str]] = [[]]
    endings = []
    for written, end in cell.findall(text):
        rows[-1].append(written)
        if end != delimiter:
            endings.append(end)
            rows.append([])
    return rows[:-1], endings


def unquoted(cell: str) -> str:
    if cell.startswith('"'):
        cell = cell[1:].removesuffix('"').replace('""', '"')
    return tidy(cell.strip())
