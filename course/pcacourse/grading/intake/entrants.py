"""The people of one download: those who sent files, set beside the rows of the grade sheet."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pcacourse.grading.intake.platforms import Download
from pcacourse.grading.intake.sheet import Line, Sheet
from pcacourse.grading.intake.uploads import Doubt, Upload
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.migrations import SHORT_DIGEST
from pcacourse.grading.store.people import PARTICIPANT, Directory, Person
from pcacourse.notebooks.repair import some

SAY_WHO = 'Say who is meant with --student "{label}=STUDENT", by name, email or ID.'
SAME_ASSIGNMENT = "Give the worksheet of the same assignment as the submissions, with --sheet."


@dataclass
class Entrant:
    person: Person
    label: str
    uploads: list[Upload] = field(default_factory=list)
    group: str = ""
    group_number: str = ""
    line: Line | None = None
    settled: bool = False  # The instructor has said who this is.
    # The students in the class who are this person: none, one, or several to join.
    rows: list[str] = field(default_factory=list)
    # Those in the class who have this name but another email or ID, and are not in the download.
    namesakes: list[str] = field(default_factory=list)

    def take_line(self, line: Line) -> None:
        """The name on the files stays, unless it is Moodle's, which lacks any apostrophes."""
        keeps_name = not self.person.of_kind(PARTICIPANT) or line.person.anonymous
        shown = self.person if keeps_name else line.person
        self.person, self.line = shown.with_ids(self.person.ids | line.person.ids), line


def senders(download: Download) -> list[Entrant]:
    found: dict[str, Entrant] = {}
    for upload in download.uploads:
        entrant = found.setdefault(upload.label, Entrant(upload.sender, upload.label))
        entrant.person, entrant.group = entrant.person.with_ids(upload.sender.ids), upload.group
        entrant.uploads.append(upload)
    return list(found.values())


def settle(entrants: list[Entrant], said: Mapping[str, str], classroom: Classroom) -> None:
    """`said` is what the instructor gave with --student: for a sender, or for "", a student."""
    labels = {entrant.label: entrant for entrant in entrants}
    for label, name in said.items():
        meant = entrants if not label else [labels[label]] if label in labels else []
        if len(meant) != 1:
            raise Doubt(
                f"--student must name one of this download's senders: {some(list(labels))}.",
                'Write it as --student "SENDER=STUDENT".',
            )
        (entrant,) = meant
        entrant.settled, entrant.rows = True, classroom.find(name)
        if len(entrant.rows) > 1:
            names = some([classroom.students[row].name for row in entrant.rows])
            raise Doubt(f"{name} could be any of {names}.", "Write the name as grades.csv has it.")
        known = [classroom.students[row].person() for row in entrant.rows]
        person = known[0] if known else Person.known_by(name, name=name, folder=name)
        entrant.person = person.with_ids({i for i in entrant.person.ids if i[:5] != "name:"})


def with_sheet(entrants: list[Entrant], sheet: Sheet, platform: str) -> list[Entrant]:
    """Everyone on the sheet is an entrant, whether or not they sent anything."""
    if sheet.repeated:
        raise Doubt(
            f"{sheet.grid.name} has more than one row for {some(sheet.repeated)}.",
            "Delete the extra rows, or download it again.",
        )
    if platform == "moodle" and any(line.group for line in sheet.lines.values()):
        entrants = members_of_groups(entrants, sheet)
    directory = Directory({number: line.person for number, line in sheet.lines.items()})
    taken: dict[int, Entrant] = {}
    for entrant in entrants:
        numbers = lines_of(entrant.person, directory, sheet.platform)
        if len(numbers) > 1:
            raise Doubt(
                f"{entrant.label} fits {len(numbers)} rows of {sheet.grid.name}.",
                SAY_WHO.format(label=entrant.label),
            )
        for number in numbers:
            if (other := taken.setdefault(number, entrant)) is not entrant and not entrant.settled:
                raise Doubt(
                    f"{other.label} and {entrant.label} fit the same row of {sheet.grid.name}.",
                    SAY_WHO.format(label=entrant.label),
                )
            entrant.take_line(sheet.lines[number])
    if not taken and any(entrant.person.anonymous for entrant in entrants) and platform != "moodle":
        return entrants  # Nobody can be called missing until the names are revealed.
    absent = [line for number, line in sheet.lines.items() if number not in taken]
    return entrants + [Entrant(line.person, line.person.name, line=line) for line in absent]


def lines_of(person: Person, lines: Directory[int], platform: str) -> set[int]:
    """Someone whom the sheet's own platform has numbered is never looked for by name."""
    numbered = person.of_kind(PARTICIPANT if platform == "moodle" else platform)
    if platform == "moodle" and numbered:
        # A group's number may be some participant's too.
        places = {place for n in numbered for place in lines.with_id(f"{PARTICIPANT}:{n}")}
        return {place for place in places if person.may_be_called_as(lines.people[place])}
    return lines.by_id(person) or (set() if numbered else lines.by_name(person))


def members_of_groups(groups: list[Entrant], sheet: Sheet) -> list[Entrant]:
    """A group's files are each member's. The zip gives its name without punctuation."""
    names, members = defaultdict(set), defaultdict(list)
    for line in sheet.lines.values():
        names[group_spelling(line.group)].add(line.group)
        members[line.group].append(line)
    spellings = [group_spelling(group.person.name) for group in groups]
    entrants = []
    for group, spelt in zip(groups, spellings, strict=True):
        if len(names[spelt]) != 1 or spellings.count(spelt) > 1:
            raise Doubt(
                f"{sheet.grid.name} is of a group assignment, and {len(names[spelt])} of its groups"
                f" fit {group.label}.",
                f"{SAME_ASSIGNMENT} Groups need names that differ in more than punctuation.",
            )
        group.group_number = min(group.person.of_kind(PARTICIPANT), default="")
        entrants += [
            replace(group, person=line.person, label=line.person.name, group=line.group, rows=[])
            for line in members[min(names[spelt])]
        ]
    return entrants


def group_spelling(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def require_members(entrants: list[Entrant], classroom: Classroom) -> None:
    """Only Moodle's worksheet says who is in a group."""
    hand_ins = [h for student in classroom.students.values() for h in student.hand_ins.values()]
    known = {group_spelling(hand_in.group) for hand_in in hand_ins if hand_in.group}
    for entrant in entrants:
        is_group = entrant.group or group_spelling(entrant.person.name) in known
        if is_group and not entrant.line and not entrant.settled:
            raise Doubt(f"{entrant.person.name} is a group, and not a student.", SAME_ASSIGNMENT)


def forget_other_numbers(entrant: Entrant, classroom: Classroom, sittings: list[str]) -> None:
    """A notebook taken out of another exercise's download is late work, and not a resit."""
    elsewhere = {
        hand_in.key
        for row in entrant.rows
        for sitting, hand_in in classroom.students[row].hand_ins.items()
        if sitting not in sittings
    }
    entrant.person = replace(entrant.person, ids=entrant.person.ids - elsewhere)


def was_removed(entrant: Entrant, classroom: Classroom) -> bool:
    """The same files under the same name are still nobody's, unless the instructor says whose."""
    removed = set(classroom.removed.get(entrant.person.name, ()))
    sent = {u.finding.digest[:SHORT_DIGEST] for u in entrant.uploads if u.finding.answers}
    is_claimed = entrant.rows or entrant.line or entrant.settled
    return entrant.person.name in classroom.removed and sent <= removed and not is_claimed


def require_overlap(entrants: list[Entrant], sheet: Sheet) -> None:
    hidden = any(e.person.anonymous for e in entrants) and sheet.platform != "moodle"
    if not hidden and not any(entrant.uploads and entrant.line for entrant in entrants):
        sent = [entrant.label for entrant in entrants if entrant.uploads]
        advice = SAME_ASSIGNMENT if sheet.platform == "moodle" else "Is it this class's sheet?"
        raise Doubt(
            f"Nobody who handed in ({some(sent)}) has a row in {sheet.grid.name}.",
            f"{advice} {SAY_WHO.format(label=sent[0])}",
        )
