"""Write the class's CSV files, in which a student's text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from pcacourse.files import write_whole
from pcalib.files.writing import safe_cell

Cell = str | float | None


def write_csv(
    path: Path, columns: Sequence[str], rows: Iterable[Iterable[Cell]], *, append: bool = False
) -> None:
    table = io.StringIO()
    writer = csv.writer(table)
    if append and path.exists():
        table.write(path.read_bytes().decode("utf-8-sig", errors="replace"))
    else:
        writer.writerow(columns)
    writer.writerows(map(as_text, row) for row in rows)
    text = table.getvalue()
    # Without a byte-order mark, Excel misreads every name that is not plain ASCII.
    write_whole(path, text.encode("ascii" if text.isascii() else "utf-8-sig"))


def as_text(value: Cell) -> object:
    return "" if value is None else safe_cell(value) if isinstance(value, str) else f"{value:g}"
