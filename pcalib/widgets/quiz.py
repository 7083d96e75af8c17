"""Quick questions. They are plain HTML, so they work in an unrun notebook and on a web page."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_uppercase

import mistune

from pcalib.plots.style import BLUE, GREEN, GREY, RED

_markdown = mistune.create_markdown(escape=True)


@dataclass(frozen=True, repr=False)
class QuickQuestion:
    question: str
    options: Mapping[str, str]
    right: str

    def __repr__(self) -> str:
        return f"Quick question: {self.question}"

    def _repr_html_(self) -> str:
        options = "".join(
            self._option(letter, option, why)
            for letter, (option, why) in zip(ascii_uppercase, self.options.items(), strict=False)
        )
        # The attribute keeps JupyterLab from taking the Enter key.
        return (
            '<div class="pcalib-question" data-lm-suppress-shortcuts="true" style="max-width:46em;'
            f'border-left:4px solid {BLUE};padding:0.3em 1em;margin:0.3em 0;line-height:1.5">'
            f"<div><strong>Quick question.</strong> {_inline(self.question)}</div>{options}</div>"
        )

    def _option(self, letter: str, option: str, why: str) -> str:
        verdict, colour = ("✓ Right.", GREEN) if letter == self.right else ("✗ Not so.", RED)
        return (
            f'<details style="border:1px solid {GREY}66;border-radius:6px;margin:0.45em 0">'
            '<summary style="cursor:pointer;padding:0.35em 0.7em">'
            f"<strong>{letter}</strong>&ensp;{_inline(option)}</summary>"
            f'<div style="background-color:{colour}24;padding:0.45em 0.8em">'
            f"<strong>{verdict}</strong> {_inline(why)}</div></details>"
        )


def quick_question(question: str, options: Mapping[str, str], *, right: str) -> QuickQuestion:
    """A question whose options, lettered from A, each open to say why they are right or wrong.

    >>> quick_question("Is 9 prime?", {"Yes": "3 divides it.", "No": "It is 3 × 3."}, right="B")
    Quick question: Is 9 prime?
    """
    letters = list(ascii_uppercase[: len(options)])
    if right not in letters:
        raise ValueError(f"right={right!r} is not one of the options {', '.join(letters)}.")
    return QuickQuestion(question, options, right)


def _inline(text: str) -> str:
    return str(_markdown(text)).strip().removeprefix("<p>").removesuffix("</p>")
