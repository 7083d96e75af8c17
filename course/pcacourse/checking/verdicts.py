"""A verdict, and how it and the hints are shown. Every word in them stays text."""

import html
import re
from dataclasses import dataclass
from textwrap import indent
from typing import Literal

# Where the lessons are, seen from an exercise's folder.
LESSONS = "../../lessons"

# Each colour is only a bar and a faint tint: the ink is the page's own, so both themes work.
HEADINGS = {
    "right": ("✓", "Right", "#009e73"),
    "well_formed": ("●", "In the right form", "#56b4e9"),
    "not_attempted": ("○", "Not attempted yet", "#888888"),
    "mistake": ("✗", "A common mistake", "#e69f00"),
    "guess": ("✗", "Not right yet, and perhaps a common mistake", "#e69f00"),
    "located": ("✗", "Look at this line", "#e69f00"),
    "follows": ("↑", "Follows from an earlier answer", "#cc79a7"),
    "wrong": ("✗", "Not right yet", "#d55e00"),
}
HINT_COLOUR = "#56b4e9"


@dataclass(frozen=True)
class Verdict:
    question: str
    status: Literal[
        "right", "well_formed", "not_attempted", "mistake", "located", "follows", "wrong"
    ]
    message: str
    mistake: str | None = None
    lesson: str | None = None
    detail: str = ""
    lines: str = ""  # The learner's own, which the message is about.
    follows: str | None = None
    guessed: bool = False

    @property
    def right(self) -> bool:
        """Right as far as can be told. Of a withheld answer, only the form can be."""
        return self.status in ("right", "well_formed")

    def _heading(self) -> tuple[str, str, str]:
        return HEADINGS["guess" if self.guessed else self.status]

    def text(self) -> str:
        symbol, heading, _ = self._heading()
        taught = f"This is taught in {_lesson_title(self.lesson)}." if self.lesson else ""
        title = f"{symbol} {heading}: {self.question}"
        lines = [title, indent(self.lines, "    "), self.message, self.detail, taught]
        return _printable("\n".join(filter(None, lines)))

    def html(self, lessons: str | None = LESSONS, footer: str = "") -> str:
        """A card. It links to the lesson if `lessons` says where those are."""
        symbol, heading, colour = self._heading()
        body = _block(self.lines) + "".join(map(paragraph, self.message.split("\n")))
        body += _block(self.detail)
        last_line = [_marked_up(footer)] if footer else []
        if self.lesson:
            title = _escape(_lesson_title(self.lesson))
            link = f'<a href="{_escape(f"{lessons}/{self.lesson}.ipynb")}">{title}</a>'
            last_line.insert(0, f"This is taught in {link if lessons else title}.")
        if last_line:
            body += f'<div style="margin-top:.3em">{" ".join(last_line)}</div>'
        return card(f"{symbol} {heading}", self.question, body, colour)


def card(heading: str, question: str, body: str, colour: str) -> str:
    style = (
        f"border-left:4px solid {colour};background:{colour}1f;border-radius:3px;"
        "padding:.5em .9em;margin:.2em 0;max-width:52em;line-height:1.5"
    )
    return (
        f'<div class="pca-card" role="status" style="{style}">'
        f"<strong>{_escape(heading)}</strong> · {_marked_up(f'`{question}`')}{body}</div>"
    )


def paragraph(text: str) -> str:
    return f'<div style="margin-top:.3em">{_marked_up(text)}</div>' if text else ""


def _block(text: str) -> str:
    style = "margin:.4em 0 0;padding:.4em;white-space:pre-wrap;background:#8882"
    return f'<pre style="{style}">{_escape(text)}</pre>' if text else ""


def _lesson_title(name: str) -> str:
    number = name.partition("_")[0]
    return f"lesson {number}" if number.isdigit() else f"the lesson on {name.replace('_', ' ')}"


def _printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def _escape(text: str) -> str:
    return html.escape(_printable(text))


def _marked_up(text: str) -> str:
    return re.sub(r"`([^`]+)`", r'<code style="background:#8882">\1</code>', _escape(text))
