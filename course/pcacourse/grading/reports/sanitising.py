"""Make what a student wrote or printed safe to show, once, before it is stored.

Formgrader shows a notebook's HTML as it is, to someone who is signed in to a Jupyter server.
"""

import base64
import re
from typing import Any

import nh3
from nbformat import NotebookNode

from pcacourse.notebooks import markup
from pcacourse.notebooks.parsing import mapping, text
from pcacourse.notebooks.running.allowances import LONGEST_TABLE

TABLE_TAGS = {"div", "p", "table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td", "br"}
TEXT_TAGS = {"b", "i", "em", "strong", "code", "pre", "span", "sub", "sup", "ul", "ol", "li"}
TABLES = nh3.Cleaner(
    tags=TABLE_TAGS | TEXT_TAGS,
    attributes={"th": {"colspan", "rowspan"}, "td": {"colspan", "rowspan"}},
)


def safe_outputs(outputs: list[Any], count: int) -> list[dict[str, Any]]:
    """Valid outputs, made afresh from whatever the student's process sent."""
    safe: list[dict[str, Any]] = []
    for output in map(mapping, outputs):
        kind = output.get("output_type")
        if kind == "stream":
            name = "stderr" if output.get("name") == "stderr" else "stdout"
            safe.append({"output_type": kind, "name": name, "text": text(output.get("text"))})
        elif kind == "error":
            lines = output.get("traceback")
            trace = "\n".join(map(text, lines)) if isinstance(lines, list) else ""
            safe.append(error(text(output.get("ename")), text(output.get("evalue")), trace))
        elif kind in ("display_data", "execute_result"):
            data = safe_data(mapping(output.get("data")))
            number = {"execution_count": count} if kind == "execute_result" else {}
            safe.append({"output_type": kind, "data": data, "metadata": {}} | number)
    return safe


def error(name: str, message: str, trace: str = "") -> dict[str, Any]:
    lines = [trace or message]
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines}


def safe_data(data: dict[str, Any]) -> dict[str, str]:
    plain = {"text/plain": text(data.get("text/plain")) or "An output"}
    for mime in ("image/png", "image/jpeg"):
        if markup.BASE64.fullmatch(encoded := text(data.get(mime))):
            return plain | {mime: encoded}
    if drawing := text(data.get("image/svg+xml")):
        # As an image, an SVG runs no script and fetches nothing.
        encoded = base64.b64encode(drawing.encode()).decode()
        return plain | {"text/html": markup.picture("image/svg+xml", encoded, "A drawing")}
    if html := text(data.get("text/html")):
        tags = set(re.findall(r"<([a-z]+)", html.lower()))
        is_table = "table" in tags and tags <= TABLE_TAGS | TEXT_TAGS | {"style"}
        if is_table and len(html) <= LONGEST_TABLE:
            # pandas leaves the corner's heading empty, which a screen reader cannot use.
            return plain | {"text/html": TABLES.clean(html).replace("<th></th>", "<td></td>")}
        if plain["text/plain"].startswith("<IPython."):
            return {"text/plain": html}
    for mime in ("application/javascript", "text/latex", "text/markdown"):
        if source := text(data.get(mime)):
            return {"text/plain": source}
    return plain


def safe_prose(cell: NotebookNode) -> str:
    """Markdown that shows as the student's does, except that its HTML is text."""
    if cell.cell_type == "raw":
        html = markup.preformatted(cell.source)
    elif re.search(r"<|\]\(|\]:", cell.source):
        html = markup.markdown(cell.source, cell.get("attachments"), typeset=False)
    else:
        return cell.source
    # On one line it is one block of HTML, in which Markdown reads nothing further.
    return "<div>" + html.replace("\n", "&#10;") + "</div>"
