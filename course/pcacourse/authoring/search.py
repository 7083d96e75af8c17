"""Excerpts for the site's search. Sphinx fetches its own, which a page on file:// may not do."""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from pcacourse.files import write_whole

SCRIPT = Path(__file__).with_name("search.js")


def add_excerpts(sphinx: Sphinx) -> None:
    """Have a build give its search page the passages of every other page, and search.js."""
    pages: dict[str, list[tuple[str, str]]] = {}

    def collect(_: Sphinx, page: nodes.document, name: str) -> None:
        pages[name] = passages(page)

    def link(_: Sphinx, name: str, *_context: Any) -> None:
        if name == "search":
            sphinx.add_js_file(SCRIPT.name)

    def write(*_: Any) -> None:
        script = f"{SCRIPT.read_text('utf-8')}\nshowExcerpts({json.dumps(pages)});"
        write_whole(Path(sphinx.outdir, "_static", SCRIPT.name), script.encode())

    sphinx.connect("doctree-resolved", collect)
    sphinx.connect("html-page-context", link)
    sphinx.connect("build-finished", write)


def passages(page: nodes.document) -> list[tuple[str, str]]:
    """Each paragraph, table row, heading and line of code, with the id of its section."""
    prose = [
        (section_of(each), words_of(each))
        for each in page.findall(nodes.paragraph)
        if not isinstance(each.parent, nodes.note | nodes.entry)  # The note is on every page.
    ]
    rows = [
        (section_of(row), " · ".join(filter(None, map(words_of, row.findall(nodes.paragraph)))))
        for row in page.findall(nodes.row)
    ]
    # A heading never stands for its own section: the result's link already says it.
    headings = [("", words_of(each)) for each in page.findall(nodes.title)]
    code = [
        (section_of(block), line.strip())
        for block in page.findall(nodes.literal_block)
        for line in block.astext().splitlines()
    ]
    return [(section, text) for section, text in prose + rows + headings + code if text]


def section_of(node: nodes.Element) -> str:
    while node.parent and not isinstance(node, nodes.section):
        node = node.parent
    return next(iter(node["ids"]), "")


def words_of(paragraph: nodes.TextElement) -> str:
    parts = (
        rf"\({text}\)" if isinstance(text.parent, nodes.math) else text
        for text in paragraph.findall(nodes.Text)
        if not isinstance(text.parent, nodes.raw)
    )
    return " ".join("".join(parts).split())
