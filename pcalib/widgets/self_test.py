"""A test that says nothing until it is handed in. The page marks it, so it needs no kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from string import ascii_uppercase

from pcalib.plots.style import BLUE, GREEN, GREY, RED
from pcalib.widgets.engine.panels import OPTION_STYLE, inline, panel, require_letter

STYLE = f"""<style>
.pcalib-test fieldset {{border:0;margin:1.4em 0 0;padding:0;min-width:0}}
.pcalib-test legend {{float:none;font-size:inherit;margin:0;padding:0}}
.pcalib-test label {{{OPTION_STYLE};display:flex;align-items:baseline;gap:0.6em;
  cursor:pointer;padding:0.35em 0.7em}}
.pcalib-test label:has(:checked) {{background:{BLUE}24;border-color:{BLUE}}}
.pcalib-test details {{background:{RED}24;border-radius:6px;padding:0.45em 0.8em}}
.pcalib-test details.right {{background:{GREEN}24}}
.pcalib-test .result {{border-top:1px solid {GREY};margin-top:1.5em;padding-top:1em}}
.pcalib-test .score {{font-size:1.25em}}
.pcalib-test summary {{cursor:pointer}}
.pcalib-test button {{background:{BLUE}24;border:1px solid {GREY};border-radius:6px;
  color:inherit;cursor:pointer;font:inherit;margin:1em 0;padding:0.45em 1em}}
.pcalib-test :focus-visible {{outline:2px solid {BLUE};outline-offset:2px}}
</style>"""


@dataclass(frozen=True)
class Item:
    """A question, its options, the right one's letter, why, and the lesson that teaches it."""

    question: str
    options: Sequence[str]
    right: str
    why: str
    lesson: str

    def __post_init__(self) -> None:
        require_letter(self.right, len(self.options))


@dataclass(frozen=True, repr=False)
class SelfTest:
    """`lessons` gives the title of each notebook that an item names, in the course's order.

    The browser keeps the reader's scores under `name`.

    >>> item = Item("Is 9 prime?", ["Yes", "No"], "B", "It is 3 × 3.", "01_primes")
    >>> SelfTest("numbers", [item], {"01_primes": "Primes"})
    A test with questions 1 to 1. Run this cell to take it.
    """

    name: str
    items: Sequence[Item]
    lessons: Mapping[str, str]

    def __post_init__(self) -> None:
        if unknown := sorted({item.lesson for item in self.items} - set(self.lessons)):
            raise ValueError(f"lessons has no title for {', '.join(unknown)}.")

    def __repr__(self) -> str:
        return f"A test with questions 1 to {len(self.items)}. Run this cell to take it."

    def _repr_html_(self) -> str:
        questions = "".join(self._question(n, item) for n, item in enumerate(self.items, 1))
        revisit = "".join(
            f'<li data-lesson="{escape(name)}" hidden>{self._link(name)}<span></span></li>'
            for name in self.lessons
        )
        script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
        body = (
            f'<div class="pcalib-test" data-name="{escape(self.name)}">'
            '<p class="asleep">To have this test marked, run its cell in Jupyter.</p>'
            f'<p class="earlier" hidden></p>{questions}'
            '<button type="button" class="hand-in">Show my result</button> <span class="count">'
            '</span><div class="result" role="group" aria-label="Your result" tabindex="-1" hidden>'
            '<p><strong class="score"></strong> <span class="before"></span></p>'
            f'<p class="advice"></p><ul>{revisit}</ul>'
            "<p>Under each question you can now open its answer, with the reason.</p>"
            '<button type="button" class="again">Clear my answers and start again</button></div>'
            f"<script>{script}</script></div>{STYLE}"
        )
        return panel("pcalib-question", BLUE, body)

    def _question(self, number: int, item: Item) -> str:
        options = "".join(
            f'<label><input type="radio" name="{escape(self.name)}-{number}" value="{letter}">'
            f"<strong>{letter}</strong><span>{inline(option)}</span></label>"
            for letter, option in zip(ascii_uppercase, item.options, strict=False)
        )
        return (
            f'<fieldset data-right="{item.right}" data-lesson="{escape(item.lesson)}">'
            f"<legend><strong>Question {number}.</strong> {inline(item.question)}</legend>{options}"
            "<details hidden><summary><strong></strong> The answer, and why</summary>"
            f"<strong>{item.right}.</strong> {inline(item.why)} See {self._link(item.lesson)}."
            "</details></fieldset>"
        )

    def _link(self, lesson: str) -> str:
        return f'<a href="{escape(lesson)}.ipynb">{escape(self.lessons[lesson])}</a>'
