"""Which sitting of an exercise a download belongs to.

One exercise may be set twice, as a resit is. Each assignment keeps its own marks, so that a later
one changes nothing in the earlier one's grade sheet.
"""

from collections.abc import Collection, Mapping
from itertools import count

from pcacourse.grading.intake.entrants import Entrant
from pcacourse.grading.intake.sheet import MarkColumn
from pcacourse.grading.store.classroom import Classroom, HandIn
from pcacourse.grading.store.migrations import SHORT_DIGEST
from pcacourse.grading.store.people import PARTICIPANT


def key_of(entrant: Entrant, column: MarkColumn | None) -> str:
    """Moodle's number for the student, or else the sheet's id for the column."""
    numbers = (entrant.line.person if entrant.line else entrant.person).of_kind(PARTICIPANT)
    return f"{PARTICIPANT}:{min(numbers)}" if numbers else column.key if column else ""


def sittings_for(
    classroom: Classroom,
    exercise: str,
    entrants: Mapping[str, Entrant],
    column: MarkColumn | None,
    taken: Collection[str],
) -> dict[str, str]:
    """By student id. A new sitting gets a name that is not `taken`."""
    sittings = classroom.sittings_of(exercise) or [exercise]
    keys = {student_id: key_of(entrant, column) for student_id, entrant in entrants.items()}
    if not any(keys.values()):
        return {
            student_id: own_sitting(classroom, student_id, entrant, sittings)
            for student_id, entrant in entrants.items()
        }
    fits = {name: fit(classroom, name, entrants, keys) for name in sittings}
    sitting = max(sittings, key=fits.__getitem__)
    if fits[sitting] < 0:
        names = (f"{exercise}-{number}" for number in count(2))
        sitting = next(name for name in names if name not in {*classroom.exercises, *taken})
        classroom.repeats[sitting] = exercise
    return dict.fromkeys(entrants, sitting)


def fit(
    classroom: Classroom, sitting: str, entrants: Mapping[str, Entrant], keys: Mapping[str, str]
) -> int:
    """1 if the download is of this sitting, -1 if it cannot be, and 0 if nothing is against it."""
    hidden = any(entrant.person.anonymous for entrant in entrants.values())
    verdict = 0
    for student_id, student in classroom.students.items():
        hand_in, key = student.hand_ins.get(sitting), keys.get(student_id, "")
        if hand_in is None or not hand_in.key:
            continue
        numbered = hand_in.key.startswith(PARTICIPANT)
        if hand_in.key == key or (key and not numbered and has(entrants[student_id], hand_in)):
            return 1
        # With no names, nothing else shows that these are the same people under other numbers.
        if key or (numbered and (hidden or student.anonymous)):
            verdict = -1
    return verdict


def has(entrant: Entrant, hand_in: HandIn) -> bool:
    """The very file that counts, so only the column was mistaken before."""
    sent = {(upload.finding.digest, upload.sequence) for upload in entrant.uploads}
    return bool(hand_in.digest) and (hand_in.digest, hand_in.sequence) in sent


def own_sitting(
    classroom: Classroom, student_id: str, entrant: Entrant, sittings: list[str]
) -> str:
    """Where these files were seen before; else where this student last handed in."""
    sent = {u.finding.digest[:SHORT_DIGEST] for u in entrant.uploads if u.finding.digest}

    def claim(sitting: str) -> tuple:
        hand_in = classroom.students[student_id].hand_ins.get(sitting)
        seen = [hand_in.digest[:SHORT_DIGEST], *hand_in.passed_over] if hand_in else []
        return not sent.isdisjoint(seen), classroom.recency(hand_in), hand_in is not None

    return max(sittings, key=claim)
