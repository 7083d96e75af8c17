"""Quick questions and predictions, in plain HTML: they work unrun, and on a web page."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from pcalib.plots.style import BLUE, GREEN, ORANGE, RED
from pcalib.widgets.engine.panels import OPTION_STYLE, inline, panel, require_letter

# Running the cell draws its options afresh, which would forget the reader's choice.
KEEP_CHOICE = (
    "<script>document.currentScript.parentNode.querySelectorAll('input').forEach(o => {"
    "o.onchange = () => sessionStorage.setItem(o.name, o.value);"
    "o.checked = sessionStorage.getItem(o.name) === o.value})</script>"
)


@dataclass(frozen=True, repr=False)
class QuickQuestion:
    question: str
    options: Mapping[str, str]
    right: str
    recall: bool = False

    @property
    def heading(self) -> str:
        return "Recall" if self.recall else "Quick question"

    def __repr__(self) -> str:
        return f"{self.heading}: {self.question}"

    def _repr_html_(self) -> str:
        options = "".join(
            self._option(letter, option, why)
            for letter, (option, why) in zip(ascii_uppercase, self.options.items(), strict=False)
        )
        asked = f"<div><strong>{self.heading}.</strong> {inline(self.question)}</div>"
        return panel("pcalib-question", BLUE, asked + options)

    def _option(self, letter: str, option: str, why: str) -> str:
        verdict, colour = ("✓ Right.", GREEN) if letter == self.right else ("✗ Not so.", RED)
        return (
            f'<details style="{OPTION_STYLE}">'
            '<summary style="cursor:pointer;padding:0.35em 0.7em">'
            f"<strong>{letter}</strong>&ensp;{inline(option)}</summary>"
            f'<div style="background-color:{colour}24;padding:0.45em 0.8em">'
            f"<strong>{verdict}</strong> {inline(why)}</div></details>"
        )


@dataclass(frozen=True, repr=False)
class Prediction:
    question: str
    options: Sequence[str]

    def __repr__(self) -> str:
        return f"Predict: {self.question}"

    def _repr_html_(self) -> str:
        group = f"pcalib-{zlib.crc32(repr([self.question, *self.options]).encode()):08x}"
        options = "".join(
            f'<label style="{OPTION_STYLE};display:block;cursor:pointer;padding:0.35em 0.7em">'
            f'<input type="radio" name="{group}" value="{number}">&ensp;{inline(option)}</label>'
            for number, option in enumerate(self.options)
        )
        asked = f'<div id="{group}"><strong>Predict.</strong> {inline(self.question)}</div>'
        choice = f'<div role="radiogroup" aria-labelledby="{group}">{options}</div>'
        return panel("pcalib-prediction", ORANGE, asked + choice + KEEP_CHOICE)


def quick_question(
    question: str, options: Mapping[str, str], *, right: str, recall: bool = False
) -> QuickQuestion:
    """A question whose options, lettered from A, each open to say why they are right or wrong.

    With `recall`, it is headed as a question on an earlier lesson.

    >>> quick_question("Is 9 prime?", {"Yes": "3 divides it.", "No": "It is 3 × 3."}, right="B")
    Quick question: Is 9 prime?
    """
    require_letter(right, len(options))
    return QuickQuestion(question, options, right, recall)


def predict(question: str, options: Sequence[str]) -> Prediction:
    """Ask the reader to commit to a guess. It holds no answer: the figure after it gives that.

    >>> predict("Which will land first?", ["The hammer", "The feather", "Both together"])
    Predict: Which will land first?
    """
    if isinstance(options, str) or len(options) < 2:
        raise ValueError("options must be a list of two or more guesses.")
    return Prediction(question, list(options))
