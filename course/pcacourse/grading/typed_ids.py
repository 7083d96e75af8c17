"""The doubts that the IDs typed into an assessed exercise can raise."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from pcacourse.checking.drawing import spelt_id
from pcacourse.grading.store.classroom import Classroom
from pcacourse.grading.store.people import ACCOUNTS, DETAILS, Person
from pcacourse.notebooks.repair import some

# The kinds of id that a student would take for their own, unlike a platform's account number.
KNOWN_TO_STUDENTS = ("number", "login")
MISSING = "No ID could be read, so the values that depend on it earn nothing."


def doubts_about(
    classroom: Classroom, sitting: str, typed: Mapping[str, str]
) -> dict[str, list[str]]:
    """`typed` has each student's ID. A doubt may name a classmate, so no feedback shows it."""
    if not typed:
        return {}
    people = {key: student.person() for key, student in classroom.students.items()}
    owners, users = defaultdict(set), defaultdict(set)
    for key, person in people.items():
        for one in ids_of(person):
            owners[one].add(key)
    for key, one in typed.items():
        users[one].add(key)

    # Any other kind, such as an address, is expected only if most of the class has typed that.
    is_custom = 2 * sum(key in owners[bare(one)] for key, one in typed.items()) > len(typed)

    def sender(key: str) -> str:
        """A group hands in one notebook, with the ID of any one of its members."""
        return classroom.students[key].hand_ins[sitting].group or key

    def named(keys: set[str]) -> str:
        return some(sorted(people[key].name for key in keys))

    def doubts(key: str, one: str) -> Iterator[str]:
        members = {other for other in users[one] if sender(other) == sender(key)}
        if others := users[one] - members:
            yield f"The ID {one} was also used by {named(others)}."
        if members & (whose := owners.get(bare(one), set())):
            return
        usual = ids_of(people[key]) if is_custom else set()
        if expected := sorted(people[key].of_kind(*KNOWN_TO_STUDENTS) or usual):
            yield f"Typed the ID {one}, but is listed as {' or '.join(expected)}."
        elif whose:
            yield f"Typed the ID {one}, which is listed for {named(whose)}."

    return {key: list(doubts(key, one)) if one else [MISSING] for key, one in typed.items()}


def ids_of(person: Person) -> set[str]:
    mailboxes = {email.partition("@")[0] for email in person.of_kind("email")}
    return {bare(one) for one in person.of_kind(*ACCOUNTS, *DETAILS, "folder") | mailboxes}


def bare(one: str) -> str:
    """A spreadsheet drops the zeros that a number begins with."""
    return spelt_id(one).lstrip("0")
