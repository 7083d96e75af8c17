"""Which sentences of a Markdown cell go on a slide.

Each is said of the figure or output `above`, or introduces the one `below`, or is one of the
`points` that get a slide of their own.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pcacourse.authoring.slides.cues import Cues
from pcacourse.authoring.slides.prose import (
    TRY_IT,
    Block,
    Span,
    find_quote,
    length,
    masked,
    sentences,
)

BREAK, TASK = "**A good place for a break.**", "**Task.**"
AIMS = "**You will learn to**"
CAPTION_WORDS = 36
TERSE_WORDS = 9  # A sentence that is shorter needs its neighbour.
LEANS_BACK = re.compile(r"\**(This|That|These|Those|Such|It|Its|They|Their|But|Yet|Then|So)\b")
INTRODUCES = re.compile(r"(Here (is|are)|The next figure|Let us)\b")
RUN_AND = re.compile(r"^Run the cell, and (.)")
OR_DRAG = " or by dragging in the picture"  # which a recording cannot follow
AT_A_DESK = re.compile(r"Show me|Run the cell|When you come back")
Place = tuple[int, Span]  # a block's number, and a stretch of it


@dataclass
class Excerpts:
    blocks: list[Block]
    cues: Cues
    after_exhibit: bool
    before_exhibit: bool
    opening: bool

    def __post_init__(self) -> None:
        self.omitted = self.cues.quoted("omit", self.find_anywhere) or []
        self.shown_at = self.cues.quoted("show", self.find)
        rules = {"above": self.comment, "points": self.key_sentences, "below": self.introduction}
        cued = {role: self.cues.quoted(role, self.find) for role in rules}
        self.chosen = {role: places or [] for role, places in cued.items()}
        self.chosen["points"] += self.free(self.essentials())
        for role, rule in rules.items():
            if cued[role] is None:
                self.chosen[role] += self.free(rule())
        if not self.cues.given and not any(self.chosen.values()):
            self.chosen["points"] = self.free(self.topic_sentences())

    def of(self, role: str, number: int) -> list[str]:
        spans = sorted(span for block, span in self.chosen[role] if block == number)
        return [span.of(self.blocks[number].text) for span in spans]

    def showing(self) -> list[str] | None:
        """The sentence with which Show me is to play, if a cue names one."""
        if self.shown_at is None:
            return None
        return [span.of(self.blocks[number].text) for number, span in self.shown_at]

    def instructions(self, number: int) -> list[str]:
        """A Try it or a break, without what is only for someone at the notebook."""
        text = self.blocks[number].text
        spans = self.free((number, span) for span in sentences(text)[1:])
        steps = [RUN_AND.sub(lambda verb: verb[1].upper(), span.of(text)) for _, span in spans]
        return [step.replace(OR_DRAG, "") for step in steps if not AT_A_DESK.search(step)]

    def is_omitted(self, number: int) -> bool:
        return any(block == number for block, _ in self.omitted)

    def find(self, quote: str) -> Place | None:
        return self.find_anywhere(quote, ("paragraph", "list"))

    def find_anywhere(self, quote: str, kinds: tuple[str, ...] = ()) -> Place | None:
        for number, block in enumerate(self.blocks):
            if (not kinds or block.kind in kinds) and (span := find_quote(quote, block.text)):
                return number, span
        return None

    def free(self, places: Iterator[Place]) -> list[Place]:
        taken = [*self.omitted, *(place for each in self.chosen.values() for place in each)]
        return [
            (number, span)
            for number, span in dict.fromkeys(places)
            if not any(number == block and span.overlaps(other) for block, other in taken)
        ]

    def paragraphs(self) -> dict[int, dict[Span, str]]:
        """The sentences of each paragraph that teaches."""
        return {
            number: {span: block.text[span.start : span.end] for span in sentences(block.text)}
            for number, block in enumerate(self.blocks)
            if block.kind == "paragraph" and not block.text.startswith((TRY_IT, BREAK, TASK))
        }

    def essentials(self) -> Iterator[Place]:
        """Displayed formulae, and the words that head the list of aims."""
        for number, said in self.paragraphs().items():
            yield from ((number, span) for span in said if "$$" in said[span] or said[span] == AIMS)

    def comment(self) -> Iterator[Place]:
        """A cell opens with what the figure showed, and its bold words give the moral."""
        said = self.paragraphs().get(0, {}) if self.after_exhibit else {}
        words = 0
        for span in said:
            if words < TERSE_WORDS and not (words and INTRODUCES.match(said[span])):
                yield 0, span
            words += length(said[span])
        yield from ((0, span) for span in stressed(said))

    def introduction(self) -> Iterator[Place]:
        """The end of the last paragraph, from its "Here is" if it has one."""
        last = len(self.blocks) - 1
        last -= last > 0 and self.blocks[last].text.startswith(TRY_IT)
        said = self.paragraphs().get(last, {}) if self.before_exhibit else {}
        introducing = [span for span in said if INTRODUCES.match(said[span])]
        ending = [span for span in said if not introducing or span >= introducing[-1]]
        while ending and length(" ".join(said[span] for span in ending)) > CAPTION_WORDS:
            ending.pop(-1 if introducing else 0)
        yield from ((last, span) for span in ending)

    def key_sentences(self) -> Iterator[Place]:
        """The lesson's question, whatever is in bold, and the words that lead into a list."""
        for count, (number, said) in enumerate(self.paragraphs().items()):
            if self.opening:
                yield from ((number, span) for span in said if count == 0)
            else:
                left = {span: said[span] for _, span in self.free((number, s) for s in said)}
                yield from ((number, span) for span in stressed(left))
            following = [block.kind for block in self.blocks[number + 1 : number + 2]]
            if following in (["list"], ["table"], ["fence"]) and not self.is_omitted(number + 1):
                yield number, list(said)[-1]

    def topic_sentences(self) -> Iterator[Place]:
        """For prose with nothing in bold."""
        for number, said in self.paragraphs().items():
            yield number, next(iter(said))


def stressed(said: dict[Span, str]) -> list[Span]:
    bold = [span for span in said if "**" in masked(said[span])]
    return [each for span in bold for each in with_context(span, said)]


def with_context(span: Span, said: dict[Span, str]) -> list[Span]:
    """A sentence that opens with "This" brings the one before it, and a terse one the next."""
    earlier = [other for other in said if other < span and LEANS_BACK.match(said[span])]
    later = [other for other in said if other > span and length(said[span]) < TERSE_WORDS]
    return [*earlier[-1:], span, *later[:1]]


def gist(item: str) -> str:
    """A long item of a list keeps its first sentence and its bold ones."""
    if length(item) <= CAPTION_WORDS:
        return item
    said = {span: span.of(item) for span in sentences(item)}
    first = list(said)[: 1 if length(next(iter(said.values()))) >= TERSE_WORDS else 2]
    return " ".join(said[span] for span in said if span in [*first, *stressed(said)])
