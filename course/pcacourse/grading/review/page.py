"""The marking page: one file, the same whether it is served or handed to an assistant."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from pcacourse.grading.reports import pages

HERE = Path(__file__).parent
FOLDERS = [HERE / "templates", Path(pages.__file__).with_name("templates")]
TEMPLATES = Environment(loader=FileSystemLoader(FOLDERS), autoescape=True, trim_blocks=True)


def marking_page(data: dict[str, Any]) -> bytes:
    """Only the page's own script may run, whatever an answer holds."""
    script = (HERE / "marking.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    html = TEMPLATES.get_template("marking.html").render(data=data, script=script, digest=digest)
    return html.encode(errors="replace")
