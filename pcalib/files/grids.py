"""Turn the bytes of a CSV, TSV or Excel file into a grid of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from io import BytesIO, StringIO
from itertools import islice
from typing import Any
from zipfile import BadZipFile, ZipFile

import charset_normalizer
import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from pcalib._numerics.inputs import check_choice, listed
from pcalib.files.spellings import NUMBER

Cells = NDArray[np.object_]

MOST_BYTES = 100_000_000
MOST_CELLS = 10_000_000
# A workbook is compressed XML, at some 40 bytes to a cell.
MOST_UNPACKED_BYTES = 40 * MOST_CELLS
# On a tie the earlier wins: a comma may be a decimal mark, the others never are.
SEPARATORS = "\t;,|"
SAMPLED_LINES, SAMPLED_CHARACTERS = 200, 1_000_000
PREAMBLE = re.compile(r"(?:[#!][^\r\n]*|[\r\n])*")
# The first that fits is taken: the library's own favourite turns a lone € in UTF-8 into â‚¬.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
OTHER_ENCODINGS = (
    "Save it as CSV UTF-8 or as xlsx, or name its encoding, such as encoding='cp1250' for "
    "Central Europe, 'cp1251' for Cyrillic, 'gbk' for Chinese or 'cp932' for Japanese."
)


class TextFile:
    """A text file, and the separator between its cells."""

    def __init__(self, content: bytes, encoding: str | None) -> None:
        text = _decoded(content, encoding)
        # Excel obeys a first line such as "sep=;".
        declared = re.match(r'"?sep=(.)"?[\r\n]', text)
        preamble = PREAMBLE.match(text, declared.end() if declared else 0)
        start = preamble.end() if preamble and preamble.end() < len(text) else 0
        comments, self.text = text[:start].splitlines(), text[start:]
        self.separator = declared[1] if declared else _separator(_opening(self.text))
        if comments and (header := self._as_header(comments[-1])):
            self.text, comments = f"{header}\n{self.text}", comments[:-1]
        self.skipped = len(comments)
        unchanged = self.text.isascii() and len(self.text) == len(content)
        self.utf8 = content if unchanged else self.text.encode()

    def cells(self, *, opening: bool = False) -> Cells:
        """Give all the cells, or only those of the opening lines."""
        if not opening:
            check_cells(self.text.count(self.separator))
        lines = _opening(self.text) if opening else StringIO(self.text, newline="")
        rows: list[list[str]] = [[] for _ in range(self.skipped)]
        try:
            for row in _rows(lines, self.separator, strict=True):
                rows.append(list(map(str.strip, row)))
        except csv.Error:
            raise ValueError(
                f"A quotation mark in row {len(rows) + 1} of the file is not closed where its cell "
                "ends. Close it or remove it."
            ) from None
        # R's write.table leaves out the cell above the row names, so the header is one short.
        header, *body = [row for row in rows if row] or [[]]
        if body and all(len(row) == len(header) + 1 for row in body):
            names = {row[0] for row in body}
            # In "1,5,2" the first comma may as well be a decimal mark.
            clear = self.separator != "," or self.text[0] == '"' or not all(map(str.isdigit, names))
            if len(names) == len(body) and any(row[-1] for row in body) and clear:
                header.insert(0, "")
        return _grid(rows)

    def offset(self, row: int) -> int:
        """Give the place in `utf8` at which one of the opening rows starts."""
        lines = _opening(self.text)
        reader = _rows(lines, self.separator)
        list(islice(reader, row - self.skipped))
        return len("".join(lines[: reader.line_num]).encode())

    def _as_header(self, comment: str) -> str:
        """Some programs write the header as a last comment. Give it, if this seems to be one."""
        header = comment.lstrip("# ") if self.separator == " " else comment
        rows = list(_rows([header, *_opening(self.text)[:1]], self.separator))
        if len(rows) < 2 or len(rows[0]) != len(rows[1]) or ", " in comment:
            return ""
        return header if rows[0][:1] == ["#"] or any(map(NUMBER.fullmatch, rows[1])) else ""


def sheet_cells(content: bytes, sheet: str | None) -> Cells:
    """Give the cells of the named sheet, or of the only visible one that holds numbers."""
    try:
        unpacked = sum(part.file_size for part in ZipFile(BytesIO(content)).infolist())
        if unpacked > MOST_UNPACKED_BYTES:
            raise ValueError(
                f"It unpacks to {unpacked / 1e6:,.0f} MB, and the limit is "
                f"{MOST_UNPACKED_BYTES / 1e6:.0f} MB. Save only the rows and columns that you need."
            )
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        if sheet is not None:
            check_choice("sheet", sheet, book.sheet_names)
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        wanted = visible if sheet is None else [sheet]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted]
    except (BadZipFile, CalamineError):
        raise ValueError(
            "It is not an xlsx workbook, or is damaged or locked by a password. "
            "Open it in a spreadsheet and save it afresh as xlsx or CSV."
        ) from None
    check_cells(sum((found.total_height + 1) * (found.total_width + 1) for found in sheets))
    grids = {found.name: found.to_python(skip_empty_area=False) for found in sheets if found.height}
    # A sheet of notes has no numbers, and is passed over.
    names = [name for name, rows in grids.items() if any(float in map(type, row) for row in rows)]
    names = names or list(grids)
    if len(names) > 1:
        raise ValueError(
            f"It has several sheets: {listed(names)}. Choose one with sheet={names[0]!r}, "
            "or save that sheet as a file of its own."
        )
    rows = grids[names[0]] if names else []
    return _grid([[c.strip() if isinstance(c, str) else c for c in row] for row in rows])


def _decoded(content: bytes, encoding: str | None) -> str:
    if encoding is None:
        # With Windows-1250 on this list, most French and Spanish files would be taken for it.
        possible = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS)
        best = min(possible, key=lambda match: ENCODINGS.index(match.encoding), default=None)
        text = "\0" if best is None else str(best)
    else:
        try:
            text = content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError):
            raise ValueError(f"It is not in the encoding {encoding!r}. {OTHER_ENCODINGS}") from None
    if "\0" in text:
        raise ValueError(f"It is not text that can be read. {OTHER_ENCODINGS}")
    return text


def _opening(text: str) -> list[str]:
    lines = list(islice(StringIO(text[:SAMPLED_CHARACTERS], newline=""), SAMPLED_LINES))
    cut = sum(map(len, lines)) == SAMPLED_CHARACTERS and len(lines) > 1
    return lines[:-1] if cut else lines


def _rows(lines: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    if separator == " ":
        lines = map(str.strip, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(lines: list[str]) -> str:
    """Choose what cuts the most lines alike. Names hold spaces too, so they come last."""
    counts = {separator: _regularity(lines, separator) for separator in SEPARATORS}
    best = max(counts, key=counts.__getitem__)
    only_decimal = best == "," and not any(re.search(r",(?<!\d,)|,\D", line) for line in lines)
    needed = counts[best] - 1 if only_decimal else 3 * counts[best]
    return " " if _regularity(lines, " ") > max(needed, 1) else best


def _regularity(lines: list[str], separator: str) -> int:
    """Count the lines that the separator cuts into the same number of cells."""
    try:
        widths = Counter(len(row) for row in _rows(lines, separator) if len(row) > 1)
    except csv.Error:
        return 0
    return max(widths.values(), default=0)


def _grid(rows: list[list[Any]]) -> Cells:
    """Stack the rows, and pad the short ones."""
    width = max(map(len, rows), default=0)
    check_cells(len(rows) * width)
    for row in rows:
        row.extend([""] * (width - len(row)))
    return np.array(rows, dtype=object).reshape(len(rows), width)


def check_cells(count: int) -> None:
    """Refuse a table past the limit."""
    if count > MOST_CELLS:
        raise ValueError(
            f"It has over {MOST_CELLS:,} cells, which is the limit. "
            "Save only the rows and columns that you need."
        )
