"""Fill in a grade sheet from Canvas, Moodle or Blackboard, and change nothing else in it."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from pcacourse.course import CourseError
from pcacourse.grading.intake.archives import tidy

MAX_BYTES = 20_000_000
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
BLACKBOARD_COLUMN = re.compile(r"(?P<title>.*?) ?\[[^\]]*?(?P<points>\d+(?:[.,]\d+)?).*\] ?\|\d+")
CANVAS_COLUMN = re.compile(r"(?P<title>.*) \(\d+\)")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    points: str  # As written: the decimal mark is the sheet's own.


@dataclass(frozen=True)
class Entry:
    """A student's result, and what they may be known by."""

    platform: str
    key: str
    name: str
    score: float
    max_score: float


class Sheet:
    """Cells are kept as they were written, quotes and all, so that the rest is left untouched."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        if decoded is None or data.startswith((b"PK\x03\x04", b"\xd0\xcf")):
            raise CourseError(f"{name} is not text. Download the grade sheet as CSV.")
        self.encoding = decoded.encoding
        if decoded.bom and self.encoding == "utf_8":
            self.encoding = "utf_8_sig"
        text = str(decoded).removeprefix("\ufeff")
        self.delimiter = max(",;\t", key=re.sub(r'"[^"]*"', "", text[:5000]).split("\n")[0].count)
        self.rows, self.endings = split(text, self.delimiter)
        self.values = [[unquoted(cell) for cell in row] for row in self.rows]
        self.headings = self.values[0] if self.values else []
        self.platform, self.columns = self.recognise()
        # Canvas has rows for the posting policy and the points, which have no ID.
        self.people = [
            number
            for number, row in enumerate(self.values)
            if number and len(row) > 2 and self.key(row)
        ]

    @classmethod
    def read(cls, path: Path) -> "Sheet":
        if path.stat().st_size > MAX_BYTES:
            raise CourseError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB.")
        return cls(path.name, path.read_bytes())

    def recognise(self) -> tuple[str, list[Column]]:
        """By shape, since the headings follow the site's language."""
        body = [row for row in self.values[1:] if len(row) == len(self.headings) and any(row)]
        if found := self.matching(BLACKBOARD_COLUMN):
            return "blackboard", [Column(i, m["title"], m["points"]) for i, m in found]
        if len(self.headings) > 2 and (found := self.matching(CANVAS_COLUMN)):
            points = {i: row[i] for row in body if not row[1] for i, _ in found if row[i]}
            return "canvas", [Column(i, m["title"], points.get(i, "")) for i, m in found]
        if body and all(re.fullmatch(r"\D+\d+\D*", row[0]) for row in body):
            # Moodle's grade stands just before the maximum, which is the same in every row.
            for i in reversed(range(2, len(self.headings))):
                if re.fullmatch(r"\d+[.,]\d+", "|".join({row[i] for row in body})):
                    return "moodle", [Column(i - 1, self.headings[i - 1], body[0][i])]
        raise CourseError(
            f"{self.name} has no column for marks that is in the form of Canvas, Moodle or"
            " Blackboard. Download it again, after creating the assignment there."
        )

    def matching(self, pattern: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
        return [(i, m) for i, text in enumerate(self.headings) if (m := pattern.fullmatch(text))]

    def key(self, row: list[str]) -> str:
        if self.platform == "moodle":
            return re.sub(r"\D", "", row[0])
        usual = {"canvas": ("ID", 1), "blackboard": ("Username", 2)}[self.platform]
        index = self.headings.index(usual[0]) if usual[0] in self.headings else usual[1]
        return row[index] if index < len(row) else ""

    def plan(self, exercises: Mapping[str, str], heading: str | None) -> dict[str, list[str]]:
        """Which exercises go under which heading. `exercises` maps names to titles."""
        columns = self.columns
        if heading:
            columns = [c for c in columns if heading in (c.title, self.headings[c.index])]
        if len(columns) == 1 and (heading or self.platform == "moodle"):
            return {self.headings[columns[0].index]: list(exercises)}
        plan: dict[str, list[str]] = {}
        for name, title in exercises.items():
            words = rf"(?i)(?<![a-z])({re.escape(name)}|{re.escape(title)})(?![a-z])"
            named = [c for c in columns if re.search(words, c.title)]
            if not named and len(columns) == len(exercises) == 1:
                named = columns
            if len(named) != 1:
                raise CourseError(
                    f"Which column of {self.name} is for {name}? Name it with --column, from: "
                    + ", ".join(f'"{self.headings[c.index]}"' for c in self.columns)
                )
            plan.setdefault(self.headings[named[0].index], []).append(name)
        return plan

    def fill(self, heading: str, entries: list[Entry]) -> list[str]:
        """Returns what the instructor should know. A name that is in doubt is left out."""
        column = next(c for c in self.columns if self.headings[c.index] == heading)
        rows = self.rows_of(entries)
        points = float(column.points.replace(",", ".")) if NUMBER.fullmatch(column.points) else 0
        comma = "," in column.points or (self.delimiter == ";" and "." not in column.points)
        remarks = []
        for entry, number in rows.items():
            score = entry.score * points / (entry.max_score or 1) if points else entry.score
            written = f"{score:.2f}".replace(".", "," if comma else ".")
            row = self.rows[number]
            row += [""] * (column.index + 1 - len(row))
            quoted = self.delimiter in written or row[column.index].startswith('"')
            row[column.index] = f'"{written}"' if quoted else written
        if entries and points not in (0, entries[0].max_score):
            remarks.append(f"marks out of {entries[0].max_score:g} were scaled to {points:g}")
        if unmatched := [entry.name for entry in entries if entry not in rows]:
            remarks.append(f"no one row matches {'; '.join(unmatched)}")
        filled = set(rows.values())
        if left := [self.label(self.values[n]) for n in self.people if n not in filled]:
            remarks.append(f"left as it was, with no mark: {'; '.join(left)}")
        return [f"{self.name}, {column.title}: {remark}." for remark in remarks]

    def rows_of(self, entries: list[Entry]) -> dict[Entry, int]:
        """A platform's id is looked up in its own column; a folder's name may be any name or id."""
        known: dict[tuple[str, str], set[int]] = {}
        for number in self.people:
            row = self.values[number]
            known.setdefault((self.platform, self.key(row)), set()).add(number)
            for value in row[: min(4, self.columns[0].index)]:
                known.setdefault(("folder", value), set()).add(number)
        found = {entry: known.get((entry.platform, entry.key), set()) for entry in entries}
        claims = Counter(number for numbers in found.values() for number in numbers)
        return {e: min(rows) for e, rows in found.items() if len(rows) == 1 == claims[min(rows)]}

    def label(self, row: list[str]) -> str:
        return row[1] if self.platform == "moodle" else f"{row[0]} ({self.key(row)})"

    def to_bytes(self) -> bytes:
        lines = zip(self.rows, self.endings, strict=True)
        return "".join(self.delimiter.join(row) + end for row, end in lines).encode(self.encoding)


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
