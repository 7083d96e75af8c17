"""What a cell's metadata says about its slides. A cue quotes the cell, and adds no words to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from nbformat import NotebookNode

KEY = "slides"
KINDS = {
    "above": list,
    "points": list,
    "below": list,
    "omit": list,
    "show": list,
    "code": list,
    "answer": str,
    "output": bool,
    "preview": bool,
}
SPELT = {list: "a list of quotations", str: "a quotation", bool: "true or false"}
Found = TypeVar("Found")


@dataclass
class Cues:
    """A cue that cannot be followed is noted in `faults`, and the general rule takes its place."""

    cell: NotebookNode
    faults: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        given = self.cell.metadata.get(KEY, {})
        if not isinstance(given, dict):
            self.faults.append(f'"{KEY}" must hold cues, such as {{"points": []}}')
            given = {}
        self.given = {name: cue for name, cue in given.items() if self.is_sound(name, cue)}

    def is_sound(self, name: str, cue: object) -> bool:
        quotes = cue if isinstance(cue, list) else [cue] if isinstance(cue, str) else []
        if name not in KINDS:
            self.faults.append(f'"{name}" is not one of the cues {", ".join(KINDS)}')
        elif not isinstance(cue, KINDS[name]) or not all(isinstance(q, str) and q for q in quotes):
            self.faults.append(f'"{name}" must be {SPELT[KINDS[name]]}')
        else:
            return True
        return False

    def switch(self, name: str, default: bool) -> bool:
        return bool(self.given.get(name, default))

    def quoted(self, name: str, find: Callable[[str], Found | None]) -> list[Found] | None:
        """What `find` makes of each of a cue's quotations, or None if the rule is to choose."""
        if name not in self.given:
            return None
        quotes = [self.given[name]] if KINDS[name] is str else self.given[name]
        found = [find(quote) for quote in quotes]
        lost = [quote for quote, each in zip(quotes, found, strict=True) if each is None]
        self.faults += [f'"{name}" quotes "{quote}", which the cell does not say' for quote in lost]
        return None if lost else [each for each in found if each is not None]
