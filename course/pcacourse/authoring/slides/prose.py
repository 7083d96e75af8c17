"""A lesson's Markdown, cut into blocks and sentences that are still Markdown."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

BLOCK = re.compile(
    r"<details.*?</details>|```.*?```|\#{1,6}\ [^\n]*"
    r"|(?=\S)(?:\$\$.*?\$\$|(?!\n\s*\n|\n```|\n\#+\ |(?<=:)\n(?:[-*]|1\.)\ ).)+",
    re.DOTALL,
)
ITEM = r"(?:[-*+]|\d+\.) "
OPENINGS = {
    "heading": r"#+ ",
    "box": r"<(details|div|style|script|table|!--)",
    "fence": r"```",
    "table": r".*\|.*\n[ |:]*-[ |:-]*\n",
    "list": ITEM,
    "image": r"!\[[^]]*\]\([^)]*\)$",
}
VERBATIM = re.compile(r"\$\$.*?\$\$|`[^`]*`|\$[^$\n]*\$|\[[^]]*\]\([^)]*\)", re.DOTALL)
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bal)(?<!\bvs)[.?!][*\"”)]*(?=\s)")
# A displayed formula takes the room, and the reading, of about this many words.
FORMULA_WORDS = 12
TRY_IT = "**Try it.**"
THROUGH = " … "


@dataclass(frozen=True)
class Block:
    kind: str
    text: str


@dataclass(frozen=True, order=True)
class Span:
    """A stretch of a paragraph."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def of(self, text: str) -> str:
        """Its words as a sentence of their own, even if they were only part of one."""
        words = text[self.start : self.end].strip().rstrip(",;")
        words = open_emphasis(text[: self.start]) + words
        words += open_emphasis(words)
        if text[: self.start].strip() and self.start not in [s.start for s in sentences(text)]:
            words = re.sub(r"^(\**)([a-z])", lambda m: m[1] + m[2].upper(), words)
        return (
            words
            if re.search(r"[.?!:…][*\"”)]*$", masked(words)) or words.endswith("$$")
            else f"{words}."
        )


def blocks_in(source: str) -> list[Block]:
    blocks: list[Block] = []
    for text in (match[0].strip() for match in BLOCK.finditer(source)):
        if text.startswith(">"):
            blocks += blocks_in(re.sub(r"(?m)^> ?", "", text))
            continue
        kind = next((k for k, opening in OPENINGS.items() if re.match(opening, text)), "paragraph")
        if blocks and blocks[-1].kind == kind and carries_on(blocks[-1], text):
            text = f"{blocks.pop().text}\n\n{text}"
        blocks.append(Block(kind, text))
    return blocks


def carries_on(block: Block, text: str) -> bool:
    """A list or a Try it may have blank lines in it, and a sentence a displayed formula."""
    through = text.startswith("$$") or (block.text.endswith("$$") and text[0].islower())
    through |= block.text.startswith(TRY_IT)
    return block.kind == "list" or (block.kind == "paragraph" and through)


def masked(text: str) -> str:
    """The same length, without the stops and stars that code, formulae and links hold."""

    def mask(match: re.Match[str]) -> str:
        asks = re.search(r"\?\]\(", match[0]) and not re.match(r" [a-z]", text[match.end() :])
        ends = asks or re.search(r"\.\s*\$\$$", match[0])
        return "x" * (len(match[0]) - 1) + ("." if ends else "x")

    return VERBATIM.sub(mask, text)


def open_emphasis(text: str) -> str:
    """The stars that would close the bold or italic with which the text ends."""
    plain = masked(text)
    return "**" * (plain.count("**") % 2) + "*" * (plain.replace("**", "").count("*") % 2)


def sentences(text: str) -> list[Span]:
    """Emphasis or brackets that run over a full stop keep their sentences together."""
    plain, spans, start = masked(text), [], 0
    for end in [*(match.end() for match in SENTENCE_END.finditer(plain)), len(text)]:
        part = plain[start:end]
        closed = not open_emphasis(part) and part.count("(") <= part.count(")")
        if part.strip() and (closed or end == len(text)):
            spans.append(Span(end - len(part.lstrip()), end))
            start = end
    return spans


def find_quote(quote: str, text: str) -> Span | None:
    """From the quoted words to the end of their sentence, or "from these … to these"."""
    parts = [r"\**".join(map(re.escape, part)) for part in quote.split(THROUGH)]
    found = re.search(r"(?s)\**" + ".*?".join(parts) + r"[.?!]?\**", text)
    if not found:
        return None
    if len(parts) > 1:
        return Span(*found.span())
    return Span(found.start(), next(s.end for s in sentences(text) if s.end >= found.end()))


def items_in(block: Block) -> list[str]:
    return [item.strip() for item in re.split(rf"(?m)^{ITEM}", block.text)[1:]]


def length(text: str) -> int:
    """In words. A short formula or a piece of code is one."""
    plain = re.sub(r"(?s)\$\$.*?\$\$", " x " * FORMULA_WORDS, text)
    plain = re.sub(r"</?\w[^>]*>|\[|\]\([^)]*\)", "", plain.replace("><", "> <"))
    return sum(any(map(str.isalnum, word)) for word in masked(plain).split())


def in_groups(
    parts: Sequence[str], most: int, size: Callable[[str], int] = length
) -> list[list[str]]:
    """In order, in as few groups as `most` allows, and those as even as they can be."""

    def fill(room: int) -> list[list[str]]:
        groups: list[list[str]] = []
        for part in parts:
            if not groups or sum(map(size, [*groups[-1], part])) > room:
                groups.append([])
            groups[-1].append(part)
        return groups

    fewest = len(fill(most))
    return next(groups for room in range(most + 1) if len(groups := fill(room)) == fewest)
