"""Plain folders and files: `STUDENT/…` or `STUDENT.ipynb`, perhaps inside folders for sections.

The task is to find the part of each path that names the student. Common words such as "late" or
"week 3" never do. Of the rest, it is the outermost, unless the download's shape says otherwise.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pcacourse.grading.intake.findings import Finding
from pcacourse.grading.intake.uploads import Clues, Doubt, Upload, seconds
from pcacourse.grading.store.people import Person, folded
from pcacourse.notebooks.repair import some

ABOUT_WORK = """
    assignment attempt backup completed copy corrected draft exercise exercises final fixed homework
    hw late latest new notebook notebooks old pca resit resubmission revised solution solved try
    untitled updated v version work
"""
ABOUT_PLACE = """
    abgaben all class code course data desktop documents download downloads export files first in
    lab lessons my of on part project second section sections src students submission submissions
    submitted time tutorial week
"""
ENDINGS = re.compile(r"(?i)(\.(ipynb|json|txt|zip|pdf|html|py|docx))+$")
SAVED_AGAIN = re.compile(r" ?\(\d\)$")  # As a browser names a second ann.ipynb.
TIMESTAMP = re.compile(r"(?P<moment>2[\d-]{9} [\d:.]{8,15})( [A-Z]{1,5}| [+-]\d{4})?", re.A)
BY_HAND = (
    "Give each student's work a folder or file of their name, side by side; or give the grade"
    ' sheet with --sheet; or, if a folder is one student\'s, say so with --student "NAME=NAME".'
)


class Words:
    """Tells a person's name from words for work and for places."""

    def __init__(self, exercises: Collection[str]) -> None:
        def any_of(words: Collection[str]) -> str:
            return rf"(?:{'|'.join(map(re.escape, words))})\d?\d?"

        work = [*exercises, *ABOUT_WORK.split()]
        self.common = re.compile(rf"(?i)(?<![^\W_]){any_of(work + ABOUT_PLACE.split())}(?![^\W_])")
        edge = rf"{any_of(work)}(?:[ _-]*\(\d\))?"
        self.edges = re.compile(rf"(?i)^(?:{edge}[ _.-]+)+|(?:[ _.-]+\(?{edge}\)?)+$")

    def is_common(self, name: str) -> bool:
        """Such as "Section B", "wine (1)" or "week 3 late". A student's number has five digits."""
        rest, count = self.common.subn(" ", name)
        return bool(count) and not re.search(r"[^\W\d_]{2}|[^\W\da-zA-Z_]|\d{5}|[a-zA-Z]\d\d", rest)

    def without_work(self, name: str) -> str:
        """So that ann_wine and ann_turtles_final are both ann."""
        return self.edges.sub("", name) or name


@dataclass(frozen=True)
class Node:
    """A folder, a zip or a file, with all that is in it."""

    parts: tuple[str, ...]
    findings: list[Finding]

    @cached_property
    def is_folder(self) -> bool:
        inside = len(self.findings[0].file.parts) > len(self.parts)
        return inside or self.parts[-1].lower().endswith(".zip")

    @cached_property
    def children(self) -> list["Node"]:
        inside = defaultdict(list)
        for finding in self.findings:
            if len(finding.file.parts) > len(self.parts):
                inside[finding.file.parts[: len(self.parts) + 1]].append(finding)
        return [Node(parts, findings) for parts, findings in inside.items()]

    @cached_property
    def name(self) -> str:
        return ENDINGS.sub("", self.parts[-1])

    @cached_property
    def exercises(self) -> set[str | None]:
        return {finding.exercise for finding in self.findings if finding.digest}

    @property
    def path(self) -> str:
        return "/".join(self.parts)


class Layout:
    def __init__(self, clues: Clues) -> None:
        self.clues, self.words = clues, Words(clues.exercises)
        self.course_folders = {*clues.exercises, "exercises", "lessons"}

    def is_known(self, node: Node) -> bool:
        return any(map(self.clues.people.called, (node.name, self.words.without_work(node.name))))

    def named_in(self, node: Node) -> list[Node]:
        """The outermost things in `node` whose names could be a student's."""
        named = []
        for child in node.children:
            if self.is_known(child):
                named.append(child)
            elif self.words.is_common(child.name):
                named += self.named_in(child)
            elif child.is_folder or child.findings[0].may_be_work:
                named.append(child)
        return named

    def side_by_side(self, node: Node) -> list[Node]:
        """As `named_in`, but beside others, a draft/ with nobody in it is a student's folder."""
        folders = sum(child.is_folder and bool(child.exercises) for child in node.children)
        level = []
        for child in node.children:
            if self.is_known(child) or not self.words.is_common(child.name):
                level += self.named_in(Node(node.parts, child.findings))
            elif any(len(each.name) > 1 or each.is_folder for each in self.named_in(child)):
                level += self.side_by_side(child)
            elif (
                folders > 1
                and child.is_folder
                and child.exercises
                and child.name not in self.course_folders
            ):
                level.append(child)
            else:
                level += self.named_in(child)
        return level

    def others_in(self, node: Node) -> list[Node]:
        """Notebooks in `node` that bear someone else's name, as ann/ann_v2.ipynb does not."""
        own = set(folded(self.words.without_work(node.name)).split())
        return [
            child
            for child in self.named_in(node)
            if child.exercises
            and (self.is_known(child) or len(child.name) > 1)
            and not own <= set(folded(child.name).split())
        ]

    def crowd_in(self, node: Node, alone: bool) -> list[Node]:
        """Signs that `node` holds several people: a known name, or one exercise twice."""
        others = [] if self.is_known(node) else self.others_in(node)
        counts = Counter(exercise for child in others for exercise in child.exercises)
        return [
            child
            for child in others
            if self.is_known(child)
            or max(counts[exercise] for exercise in child.exercises) > 1
            or (alone and len(others) > 1)
        ]

    def students(self, level: list[Node]) -> list[Node]:
        """One decision for all that stand side by side: are they students, or do they hold some?"""
        worked = [node for node in level if node.exercises]
        crowds = {node.parts: self.crowd_in(node, len(worked) == 1) for node in worked}
        crowded = [node for node in worked if crowds[node.parts]]
        if 2 * len(crowded) > len(worked):
            outer = {node.parts for node in worked if not self.is_known(node)}
            inner = [self.named_in(node) if node.parts in outer else [] for node in level]
            kept = [node for node, named in zip(level, inner, strict=True) if not named]
            return kept + self.students([child for named in inner for child in named])
        for node in worked:
            crowd = crowds[node.parts]
            if len(worked) == 1 and not self.is_known(node):
                crowd = [child for child in self.others_in(node) if child.is_folder]
            # A student may well keep two versions under any names.
            versions = len(crowd) == 2 and 2 * len(crowded) < len(worked)
            if crowd and not (versions and not any(c.is_folder or self.is_known(c) for c in crowd)):
                names = some([child.path for child in crowd])
                raise Doubt(
                    f"Is {node.path} one student, or does it hold others: {names}?", BY_HAND
                )
        return level


def uploads(findings: list[Finding], clues: Clues) -> Iterator[Upload]:
    layout = Layout(clues)
    stamps = {f.file.parts[:-1]: f.file for f in findings if f.file.name == "timestamp.txt"}
    by_name: dict[str, list[Node]] = defaultdict(list)
    students = layout.students(layout.side_by_side(Node((), findings)))
    names = {layout.words.without_work(node.name) for node in students}
    for node in students:
        bare = layout.words.without_work(node.name)
        if (first := SAVED_AGAIN.sub("", bare)) in names or clues.people.called(first):
            bare = bare if clues.people.with_id(f"folder:{bare}") else first
        is_plain_folder = node.is_folder and node.name == node.parts[-1]
        by_name[node.name if is_plain_folder else bare].append(node)
    for name, nodes in by_name.items():
        check_one_person(nodes)
        spellings = {name, *(node.name for node in nodes)}
        sender = Person.known_by(name, name=layout.words.without_work(name))
        sender = sender.with_ids({f"folder:{spelling}" for spelling in spellings})
        for node in nodes:
            for finding in node.findings:
                below = finding.file.parts[len(node.parts) :]
                stamp = stamps.get(finding.file.parts[:-1])
                yield Upload(
                    finding,
                    sender,
                    name,
                    "/".join(below) or node.parts[-1],
                    *dated(stamp.opening().strip() if stamp else ""),
                    late=is_late(node),
                    filed_under=below[0] if len(below) == 2 else None,
                )


def is_late(node: Node) -> bool:
    return any("late" in folded(part).split() for part in node.parts[:-1])


def check_one_person(nodes: list[Node]) -> None:
    """One name in two sections may be two people. In late/ too, it is one who came back."""
    places: dict[str | None, dict[tuple[str, ...], Node]] = defaultdict(dict)
    for node in nodes:
        for exercise in set() if is_late(node) else node.exercises:
            places[exercise][node.parts[:-1]] = node
    for found in places.values():
        if len(found) > 1:
            raise Doubt(
                f"Are {' and '.join(node.path for node in found.values())} one student?",
                "If so, put their files in one folder. If not, give them different names.",
            )


def dated(stamp: str) -> tuple[float | None, str | None]:
    """`stamp` is as nbgrader writes it: 2026-03-01 09:30:00.000000 UTC."""
    match = TIMESTAMP.fullmatch(stamp)
    try:
        return seconds(datetime.fromisoformat(match["moment"] if match else "")), stamp
    except ValueError:
        return None, None
