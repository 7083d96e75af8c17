"""Find each entrant's one row in the class: by an id if there is one, and else by name."""

from collections import Counter, defaultdict
from itertools import combinations

from pcacourse.grading.intake.entrants import SAY_WHO, Entrant, group_spelling
from pcacourse.grading.intake.uploads import Doubt
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.joining import join
from pcacourse.grading.store.people import ACCOUNTS, DETAILS, PARTICIPANT, Directory
from pcacourse.notebooks.repair import some

BY_EMAIL = (
    "Grade this download, and the earlier ones, each with its grade sheet, whose emails tell people"
    " apart. If two rows are one student, run pca-course join."
)


def find_rows(entrants: list[Entrant], classroom: Classroom, sittings: list[str]) -> list[Entrant]:
    """Sets each entrant's `rows`, and changes nothing in the class. One entrant to a person."""
    people = {key: student.person(sittings) for key, student in classroom.students.items()}
    directory = Directory(people)
    for entrant in entrants:
        if not entrant.settled:
            entrant.rows = rows_by_id(entrant, directory)
    rows_by_name(entrants, directory, classroom, sittings)
    find_namesakes(entrants, directory)
    return merged(entrants, classroom)


def rows_by_id(entrant: Entrant, directory: Directory[str]) -> list[str]:
    person, rows = entrant.person, []
    for row in sorted(directory.by_id(person)):
        other = directory.people[row]
        kinds = {id_.partition(":")[0] for id_ in person.ids & other.ids} - {"name"}
        is_only_numbered = kinds <= {PARTICIPANT} or (kinds <= {"canvas"} and not entrant.line)
        if not is_only_numbered or (
            person.may_be_called_as(other) and not person.differs_from(other)
        ):
            rows.append(row)
        elif not entrant.line:
            raise Doubt(
                f"{entrant.label} has the number of {other.name}, but another name.",
                f"Give the grade sheet with --sheet. {SAY_WHO.format(label=entrant.label)}",
            )
    for one, other in combinations(map(directory.people.__getitem__, rows), 2):
        if one.differs_from(other):
            raise Doubt(
                f"{entrant.label} has ids of both {one.name} and {other.name}.",
                "If they are one student, run pca-course join. If not, correct the sheet.",
            )
    return rows


def rows_by_name(
    entrants: list[Entrant], directory: Directory[str], classroom: Classroom, sittings: list[str]
) -> None:
    claimed = {row for entrant in entrants for row in entrant.rows}
    # If these are the numbers of an assignment already seen, its other numbers are other people.
    numbers = {id_ for entrant in entrants for id_ in entrant.person.ids}
    for sitting in sittings:
        keys = {
            row: hand_in.key
            for row, student in classroom.students.items()
            if (hand_in := student.hand_ins.get(sitting)) and hand_in.key.startswith(PARTICIPANT)
        }
        if any(key in numbers and row in claimed for row, key in keys.items()):
            claimed |= set(keys)
    seekers = [
        (entrant, sorted(directory.by_name(entrant.person) - claimed))
        for entrant in entrants
        if not entrant.settled and all(directory.people[row].anonymous for row in entrant.rows)
    ]
    wanted = Counter(row for _, rows in seekers for row in rows)
    for entrant, rows in seekers:
        if not rows:
            continue
        first = directory.people[rows[0]]
        # A lone new number for the same exercise: a resit, or a namesake who was late?
        is_lone = len(entrants) == 1 and not entrant.line and entrant.person.of_kind(PARTICIPANT)
        may_be_namesake = is_lone and first.of_kind(PARTICIPANT) and not first.of_kind(*DETAILS)
        if len(rows) > 1 or wanted[rows[0]] > 1 or may_be_namesake:
            labels = [other.label for other, theirs in seekers if set(theirs) & set(rows)]
            raise Doubt(
                f"A name does not settle who is who. Here: {some(labels)}. In the class:"
                f" {some(sorted(directory.people[row].name for row in rows))}.",
                f"{BY_EMAIL} {SAY_WHO.format(label=entrant.label)}",
            )
        entrant.rows += rows


def find_namesakes(entrants: list[Entrant], directory: Directory[str]) -> None:
    """If one of a class leaves as another of that name comes, an email may only have changed."""
    claimed = {row for entrant in entrants for row in entrant.rows}
    is_same_class = 2 * len(claimed) > len(directory.people)
    for entrant in entrants:
        if entrant.rows or entrant.settled or not entrant.line:
            continue
        entrant.namesakes = [
            directory.people[row].name
            for name in entrant.person.of_kind("name")
            for row in sorted(directory.with_id(f"name:{name}") - claimed)
            if not entrant.person.differs_from(directory.people[row], ACCOUNTS)
        ]
        if entrant.namesakes and entrant.uploads and is_same_class:
            raise Doubt(
                f"{entrant.label} has the name of {some(entrant.namesakes)}, who is no longer on"
                " the sheet, but another email or ID.",
                f"{SAY_WHO.format(label=entrant.label)} For a new student, give the new email.",
            )


def merged(entrants: list[Entrant], classroom: Classroom) -> list[Entrant]:
    """A folder and a sheet's row may prove to be one student. Two senders must be said to be."""
    first: dict[str, Entrant] = {}
    kept = []
    for entrant in entrants:
        places = entrant.rows or ([f"={entrant.person.name}"] if entrant.settled else [])
        other = next((first[place] for place in places if place in first), entrant)
        first |= dict.fromkeys(places, other)
        if other is entrant:
            kept.append(entrant)
            continue
        both = (other.uploads and entrant.uploads) or (other.line and entrant.line)
        if both and not (
            other.settled or entrant.settled or were_joined(other, entrant, classroom)
        ):
            raise Doubt(
                f"{other.label} and {entrant.label} both seem to be"
                f" {classroom.students[places[0]].name}.",
                SAY_WHO.format(label=entrant.label),
            )
        other.person = other.person.with_ids(entrant.person.ids)
        other.uploads, other.line = other.uploads + entrant.uploads, other.line or entrant.line
        other.rows = sorted({*other.rows, *entrant.rows})
    return kept


def were_joined(one: Entrant, other: Entrant, classroom: Classroom) -> bool:
    known = classroom.students[other.rows[0]].person().of_kind("folder")
    return all(entrant.person.of_kind("folder") & known for entrant in (one, other))


def enrol(entrants: list[Entrant], classroom: Classroom, sittings: list[str]) -> dict[str, Entrant]:
    """Each entrant by their student id, once the class has exactly one row for each."""
    take_over_groups(entrants, classroom, sittings)
    for entrant in entrants:
        entrant.rows.sort(key=lambda row: classroom.students[row].anonymous)
    if pairs := [(entrant.rows[0], row) for entrant in entrants for row in entrant.rows[1:]]:
        join(classroom, pairs)
    unnamed = [e for e in entrants if not e.rows or classroom.students[e.rows[0]].anonymous]
    names = Counter(entrant.person.name for entrant in unnamed)
    names.update(student.name for student in classroom.students.values() if not student.anonymous)
    enrolled = {}
    for entrant in entrants:
        person = entrant.person
        student_id = entrant.rows[0] if entrant.rows else classroom.enrol(person)
        student = classroom.students[student_id]
        if not entrant.rows or (student.anonymous and not person.anonymous):
            student.name, student.anonymous = person.name, person.anonymous
            if names[person.name] > 1:
                numbers = [f"participant {number}" for number in person.of_kind(PARTICIPANT)]
                details = [min(found) for kind in DETAILS if (found := person.of_kind(kind))]
                student.name += f" ({[*details, *numbers, student_id][0]})"
        lasting = {id_ for id_ in person.ids if not id_.startswith(PARTICIPANT)}
        student.ids = sorted({*student.ids, *lasting})
        enrolled[student_id] = entrant
    return enrolled


def take_over_groups(entrants: list[Entrant], classroom: Classroom, sittings: list[str]) -> None:
    """Without its worksheet, a group was taken for a student. A member takes over its marks."""
    members = defaultdict(list)
    for entrant in entrants:
        if entrant.group and entrant.line:
            members[group_spelling(entrant.group)].append(entrant)
    for row, student in classroom.students.items():
        group = members.get(group_spelling(student.name))
        is_bare = all(id_.startswith("name:") for id_ in student.ids)
        if group and is_bare and set(student.hand_ins) <= set(sittings):
            for hand_in in student.hand_ins.values():
                hand_in.key = ""
            student.ids, student.anonymous = [], True  # So that the member's name is kept.
            group[0].rows.append(row)
