"""Read a notebook that someone else saved, or say why it cannot be read."""

import json
import re
from itertools import count
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from pcacourse.course import CourseError

MAX_BYTES = 100_000_000
MAX_CELLS = 5_000
TOO_LARGE = f"is larger than {MAX_BYTES // 1_000_000} MB"
OTHER_FORMATS = {
    b"%PDF": "is a PDF, not a notebook",
    b"PK\x03\x04": "is a zip archive or an Office document, not a notebook",
    b"<": "is a web page, not a notebook",
    b"{\\rtf": "is a word processor's document, not a notebook",
}
# The start of an id that we had to make up, and which so identifies nothing.
UNNAMED = "unnamed-"
PICTURES = ("image/png", "image/jpeg", "image/gif")


class Unreadable(CourseError):
    """The message is a cause that reads well after the file's name."""


def read_notebook(path: Path) -> NotebookNode:
    if path.stat().st_size > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    return parse_notebook(path.read_bytes())


def parse_notebook(data: bytes) -> NotebookNode:
    """The cells of a saved notebook, well formed and without their outputs."""
    if len(data) > MAX_BYTES:
        raise Unreadable(TOO_LARGE)
    try:
        saved = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Unreadable(why_not_json(data, error)) from error
    cells = saved.get("cells") if isinstance(saved, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise Unreadable("is JSON, but not a notebook: it has no list of cells")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS:,} cells")
    try:
        notebook = nbformat.v4.new_notebook(metadata=mapping(saved.get("metadata")))
    except (nbformat.ValidationError, RecursionError):
        notebook = nbformat.v4.new_notebook()
    taken: set[str] = set()
    try:
        notebook.cells = [well_formed(cell, taken) for cell in cells]
    except RecursionError as error:
        raise Unreadable("is damaged: its cells' metadata is nested without end") from error
    return notebook


def why_not_json(data: bytes, error: Exception) -> str:
    content = data.removeprefix(b"\xef\xbb\xbf").strip(b" \t\r\n\0")
    if not content:
        return "is empty"
    if b"\n<<<<<<< " in data:
        return "holds an unresolved git merge conflict"
    for opening, cause in OTHER_FORMATS.items():
        if content.startswith(opening):
            return cause
    if not content.startswith(b"{"):
        return "is not a notebook: save it from Jupyter as an .ipynb file"
    if isinstance(error, json.JSONDecodeError):
        read = error.doc.rstrip()
        if error.pos >= len(read) or not read.endswith("}") or "Unterminated" in error.msg:
            return "is cut short: it was not saved or uploaded to the end"
        return f"is damaged at line {error.lineno}"
    return "is damaged: it is not JSON in UTF-8"


def well_formed(saved: dict[str, Any], taken: set[str]) -> NotebookNode:
    """A cell with every field that nbformat requires, and an id that is not yet `taken`."""
    kind = saved.get("cell_type")
    metadata = mapping(saved.get("metadata"))
    cell: dict[str, Any] = {
        "cell_type": kind if kind in ("code", "markdown") else "raw",
        "id": unique_id(saved.get("id", metadata.get("id")), taken),  # Colab's is in the metadata.
        "metadata": metadata,
        "source": text(saved.get("source")),
    }
    if kind == "code":
        cell |= {"execution_count": None, "outputs": []}
    elif attachments := mapping(saved.get("attachments")):
        cell["attachments"] = {
            text(name): {form: text(bundle[form]) for form in PICTURES if form in mapping(bundle)}
            for name, bundle in attachments.items()
        }
    return nbformat.from_dict(cell)


def unique_id(wanted: object, taken: set[str]) -> str:
    name = wanted if isinstance(wanted, str) and re.fullmatch(r"[\w-]{1,64}", wanted, re.A) else ""
    spares = (f"{UNNAMED}{number}" for number in count(len(taken)))
    while not name or name in taken:
        name = next(spares)
    taken.add(name)
    return name


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def text(value: object) -> str:
    """A notebook's text, which is saved whole or as a list of lines."""
    lines = value if isinstance(value, list) else [value]
    joined = "".join(line for line in lines if isinstance(line, str))
    # Half of an emoji is valid JSON, but cannot be written as UTF-8.
    return joined.encode(errors="replace").decode().replace("\r\n", "\n")
