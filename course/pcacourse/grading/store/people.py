"""What a person is known by, and whether two such descriptions are of the same person."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, TypeVar

Place = TypeVar("Place", bound=Hashable)

# Nobody has two ids of one of these kinds, so people whose ids differ are different people.
ACCOUNTS = ("canvas", "blackboard", "brightspace", "ilias")
DETAILS = ("email", "number", "login")
# Moodle numbers its participants afresh for each assignment.
PARTICIPANT = "participant"


@dataclass(frozen=True)
class Person:
    """Each id is "kind:value". One of the kind "name" proves nothing, since names are shared."""

    name: str
    ids: frozenset[str]
    anonymous: bool = False

    @classmethod
    def known_by(cls, shown: str, /, *, anonymous: bool = False, **ids: str) -> "Person":
        spelt = {kind: spelling(kind, value) for kind, value in ids.items()}
        return cls(shown, frozenset(f"{k}:{v}" for k, v in spelt.items() if v), anonymous)

    def of_kind(self, *kinds: str) -> set[str]:
        return {value for kind, value in self._parts if kind in kinds}

    @cached_property
    def _parts(self) -> list[tuple[str, str]]:
        return [(kind, value) for kind, _, value in (i.partition(":") for i in self.ids)]

    def with_ids(self, ids: frozenset[str] | set[str]) -> "Person":
        return replace(self, ids=self.ids | ids)

    @property
    def handles(self) -> set[str]:
        """All that an instructor might call this person's folder."""
        ids = self.of_kind(*ACCOUNTS, *DETAILS)
        mailboxes = {email.partition("@")[0] for email in self.of_kind("email")}
        return {*map(folded, ids | mailboxes)} | self.of_kind("name")

    def differs_from(self, other: "Person", kinds: tuple[str, ...] = ACCOUNTS + DETAILS) -> bool:
        pairs = ((self.of_kind(kind), other.of_kind(kind)) for kind in kinds)
        return any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)

    def may_be_called_as(self, other: "Person") -> bool:
        """Lenient, since a site shows one name in several forms, and may run its words together."""
        ours, theirs = (" ".join(p.of_kind("name")).split() for p in (self, other))
        return not ours or not theirs or any(a in b or b in a for a in ours for b in theirs)


def spelling(kind: str, value: str) -> str:
    if kind == "name":
        return folded(value)
    return value.strip().casefold() if kind in ("email", "login") else value.strip()


def folded(name: str) -> str:
    """The same for "O'Neil, Zoé" and "zoe_oneil"."""
    bare = re.sub("[\u0300-\u036f'’`]", "", unicodedata.normalize("NFKD", name)).casefold()
    words = [word for word in re.split(r"[\s_,.()-]+", bare) if word]
    return " ".join(words if re.search(r"\d", bare) else sorted(words))


class Directory(Generic[Place]):
    """Finds people in a class or on a sheet."""

    def __init__(self, people: Mapping[Place, Person]) -> None:
        self.people = people
        self._by_id: dict[str, set[Place]] = defaultdict(set)
        self._by_handle: dict[str, set[Place]] = defaultdict(set)
        for place, person in people.items():
            for id_ in person.ids:
                self._by_id[id_].add(place)
            for handle in person.handles:
                self._by_handle[handle].add(place)

    def with_id(self, id_: str) -> set[Place]:
        return self._by_id.get(id_, set())

    def called(self, name: str) -> set[Place]:
        return self.with_id(f"folder:{name}") or self._by_handle.get(folded(name), set())

    def by_id(self, person: Person) -> set[Place]:
        found = {p for i in person.ids if not i.startswith("name:") for p in self.with_id(i)}
        return {place for place in found if not person.differs_from(self.people[place], ACCOUNTS)}

    def by_name(self, person: Person) -> set[Place]:
        """Those whose name is one of this person's handles, or the other way round."""
        found = {p for name in person.of_kind("name") for p in self._by_handle.get(name, ())}
        found |= {p for handle in person.handles for p in self.with_id(f"name:{handle}")}
        return {place for place in found if not person.differs_from(self.people[place])}
