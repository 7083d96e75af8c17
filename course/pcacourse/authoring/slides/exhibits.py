"""What a slide shows of a code cell: its figure, or its short code and its output."""

import ast
import base64
import io
import mimetypes
import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode
from PIL import Image

from pcacourse.authoring.slides.cues import Cues
from pcacourse.notebooks import markup

# What can be read from the back of a room. Anything larger stays in the notebook.
CODE_LINES, OUTPUT_LINES, COLUMNS = 5, 13, 84
# Past these, an exhibit leaves no room for words beside it, or under it.
WIDE_PICTURE, WIDE_TABLE, TALL_TABLE = 1.65, 46, 6
HOUSEKEEPING = re.compile(r"(?m)^(import|from) |\bload\(")
RECORDED = 'class="recorded"'
IMAGE = re.compile(r"!\[(?P<alt>[^]]*)\]\((?P<address>[^) ]*)")


@dataclass(frozen=True)
class Exhibit:
    """Its words go over it if its `layout` is "wide", at its side if "beside", else around it."""

    html: str
    layout: str = "column"
    caption: str = ""  # for a picture of which the lesson's prose says nothing

    @property
    def is_live(self) -> bool:
        return RECORDED in self.html


def exhibit_of(cell: NotebookNode, cues: Cues) -> Exhibit | None:
    outputs = cell.outputs if cues.switch("output", True) else []
    quoted = cues.quoted("code", lambda quote: find_statement(quote, cell.source))
    if figures := [each for output in outputs if (each := figure_in(output, cell))]:
        if len(figures) == 1 and not quoted:
            return figures[0]
        pictures = "".join(figure.html for figure in figures)
        return Exhibit(f'{listing(quoted or [])}<div class="row">{pictures}</div>', "wide")
    code = quoted if quoted is not None else short_code(cell.source) if outputs else []
    whole = code == [cell.source]
    shown = [result for output in outputs if (result := printed(output, whole))]
    lines = [line for _, text in shown for line in text.splitlines()]
    if sum(html.count("<tr") or len(text.splitlines()) for html, text in shown) > OUTPUT_LINES:
        shown = []
    if not (shown or quoted):
        return None
    narrow = shown and len(lines) >= TALL_TABLE and max(map(len, lines)) <= WIDE_TABLE
    html = listing(code) + "".join(html for html, _ in shown)
    return Exhibit(html, "beside" if narrow and not code else "column")


def figure_in(output: NotebookNode, cell: NotebookNode) -> Exhibit | None:
    data, alt = output.get("data", {}), cell.metadata.get("alt", "")
    if RECORDED in data.get("text/html", ""):
        return Exhibit(data["text/html"], "wide")
    for mime in ("image/png", "image/jpeg"):
        if mime in data:
            picture = pictured(mime, data[mime], alt or "A figure that the lesson's code draws")
            return replace(picture, caption=alt.partition(". ")[0])
    return None


def pictured(mime: str, data: str, alt: str) -> Exhibit:
    html = markup.picture(mime, data, alt)
    try:
        width, height = Image.open(io.BytesIO(base64.b64decode(data))).size
    except (OSError, ValueError):  # Such as SVG, which only the browser can measure.
        return Exhibit(html, "wide")
    return Exhibit(html, "wide" if width / height > WIDE_PICTURE else "beside")


def image_in(text: str, cell: NotebookNode, folder: Path) -> Exhibit | None:
    """A picture that is pasted into a cell, or is among the lessons. One on the web is not."""
    if not (image := IMAGE.match(text)):
        return None
    name = unquote(image["address"]).removeprefix("attachment:")
    bundle, path = dict(cell.get("attachments", {}).get(name, {})), folder / name
    mime = mimetypes.guess_type(name)[0] or ""
    if mime.startswith("image/") and path.is_file():
        bundle[mime] = base64.b64encode(path.read_bytes()).decode()
    return next((pictured(*each, image["alt"] or name) for each in bundle.items()), None)


def printed(output: NotebookNode, with_code: bool) -> tuple[str, str] | None:
    """An output as HTML and as text, if it is a table or a few lines."""
    data = output.get("data", {})
    text = output.text if output.get("name") == "stdout" else data.get("text/plain", "")
    if not with_code:  # "They agree: True" says nothing away from its code.
        text = re.sub(r"(?m)^.*\bTrue$\n?", "", text)
    text = re.sub(r"\n(Name: .*, )?dtype: \w+$", "", text.rstrip())
    if not text or max(map(len, text.splitlines())) > COLUMNS:
        return None
    if table := re.search(r"(?s)<table.*</table>", data.get("text/html", "")):
        return abridged(table[0]).replace("<th></th>", "<td></td>"), text
    return None if "text/html" in data else (markup.preformatted(text), text)


def abridged(table: str) -> str:
    """A long table keeps its first rows and its last."""
    rows = re.findall(r"(?s)<tr.*?</tr>\s*", table.partition("<tbody>")[2])
    if not rows or table.count("<tr") <= OUTPUT_LINES or "rowspan" in table:
        return table
    gap = "<tr>" + "<td>⋮</td>" * len(re.findall("<t[hd]", rows[0])) + "</tr>"
    return table.replace("".join(rows), "".join([*rows[:5], gap, *rows[-3:]]))


def short_code(source: str) -> list[str]:
    lines = [line for line in source.splitlines() if line.strip()]
    short = len(lines) <= CODE_LINES and all(len(line) <= COLUMNS for line in lines)
    return [source] if short and not HOUSEKEEPING.search(source) else []


def find_statement(quote: str, source: str) -> str | None:
    """The statement that opens with these words, with its comment if there is room."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return None
    for each in statements:
        bare = ast.get_source_segment(source, each) or ""
        if bare.startswith(quote):
            lines = source.splitlines()[each.lineno - 1 : each.end_lineno]
            return "\n".join(lines) if max(map(len, lines)) <= COLUMNS else bare
    return None


def listing(statements: list[str]) -> str:
    code = re.sub(r"\n\s*\n", "\n", "\n".join(statements))
    return markup.code(code) if code else ""


def fenced(text: str) -> Exhibit | None:
    opening, *lines = text.removesuffix("```").rstrip().splitlines()
    if not lines or len(lines) > OUTPUT_LINES or max(map(len, lines)) > COLUMNS:
        return None
    body = "\n".join(lines)
    plain = opening in ("```", "```text")
    return Exhibit(markup.preformatted(body) if plain else markup.code(body))
