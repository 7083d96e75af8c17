"""Turn Markdown, code and outputs into HTML in which a student's text stays text."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

import mistune
import nh3
from latex2mathml.converter import convert
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from pcacourse.notebooks.running.allowances import LONGEST_PARSED

MATHML_TAGS = """
    math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover
    mtable mtr mtd mstyle mpadded mphantom menclose
"""
MATHML_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "width"}
MATHML = nh3.Cleaner(tags=set(MATHML_TAGS.split()), attributes={"*": MATHML_ATTRIBUTES})
LEXER, FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
INLINE_PICTURE = re.compile(r"\]\(data:(image/(?:png|jpeg|gif));base64,([A-Za-z0-9+/=]+)\)")


class Renderer(mistune.HTMLRenderer):
    """Nothing is fetched, and headings rank below those of the page."""

    def __init__(self, trusted: bool, typeset: bool, attachments: dict[str, Any]) -> None:
        super().__init__(escape=not trusted)
        self.typeset, self.attachments = typeset, attachments

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return super().heading(text, min(level + 2, 6))

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, url) if url.startswith(("https://", "http://")) else text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        # Once each, or a small notebook could make a huge page.
        bundle = self.attachments.pop(unquote(url.removeprefix("attachment:")), {})
        pictures = [picture(mime, data, "A pasted picture") for mime, data in bundle.items()]
        return pictures[0] if pictures else text

    def block_html(self, html: str) -> str:
        return super().block_html(re.sub(r"<!-- pca-course .*? -->", "", html))

    def inline_math(self, text: str) -> str:
        return mathematics(text, "inline") if self.typeset else f"${escape(text)}$"

    def block_math(self, text: str) -> str:
        return mathematics(text, "block") if self.typeset else f"<p>$${escape(text)}$$</p>"


def markdown(
    source: str,
    attachments: Mapping[str, Any] | None = None,
    *,
    trusted: bool = False,
    typeset: bool = True,
) -> str:
    """Only `trusted` text may hold HTML. Unless `typeset`, formulas are left for MathJax."""
    pictures = dict(attachments or {})

    def attach(match: re.Match[str]) -> str:
        pictures[name := f"inline-{len(pictures)}"] = {match[1]: match[2]}
        return f"](attachment:{name})"

    source = INLINE_PICTURE.sub(attach, source)  # Colab pastes a picture into the text itself.
    if len(source) > LONGEST_PARSED:
        return preformatted(source)
    renderer = Renderer(trusted, typeset, pictures)
    parse = mistune.create_markdown(renderer=renderer, plugins=["table", "strikethrough", "math"])
    # Jupyter takes $$ anywhere for a displayed formula; mistune wants lines of their own.
    spaced = re.sub(r"(?s)\$\$(.+?)\$\$", lambda m: f"\n\n$$\n{m[1].strip()}\n$$\n\n", source)
    return str(parse(spaced))


@lru_cache(maxsize=1024)
def course_markdown(source: str) -> str:
    return markdown(source, trusted=True)


def mathematics(tex: str, display: str) -> str:
    """MathML, which browsers show with no script and no network."""
    try:
        return MATHML.clean(convert(tex, display=display))
    except Exception:  # The converter has a dozen kinds of error, and no base class for them.
        return f"<code>{escape(tex)}</code>"


def code(source: str) -> str:
    return preformatted(source) if len(source) > LONGEST_PARSED else highlighted(source)


@lru_cache(maxsize=1024)
def highlighted(source: str) -> str:
    return f'<pre class="code">{highlight(source, LEXER, FORMATTER)}</pre>'


def preformatted(text: str, kind: str = "text") -> str:
    plain = re.sub(r"\x1b\[[0-9;]*m", "", text)
    return f'<pre class="{kind}">{escape(plain)}</pre>'


def picture(mime: str, data: str, description: str) -> str:
    if not BASE64.fullmatch(data):
        return ""
    return f'<img src="data:{mime};base64,{"".join(data.split())}" alt="{escape(description)}">'


def output(safe: Mapping[str, Any]) -> str:
    """`safe` is an output that `sanitising` has passed."""
    if safe["output_type"] == "stream":
        return preformatted(safe["text"])
    if safe["output_type"] == "error":
        return preformatted("\n".join(safe["traceback"]), "error")
    data = safe["data"]
    for mime in ("image/png", "image/jpeg"):
        if mime in data:
            return picture(mime, data[mime], data["text/plain"])
    if "text/html" in data:
        return f'<div class="wide" tabindex="0">{data["text/html"]}</div>'
    return preformatted(data["text/plain"])
