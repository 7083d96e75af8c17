"""Join two rows that are one student, or remove one that is nobody."""

import shutil
from pathlib import Path

from pcacourse.grading.store.classroom import Classroom, HandIn
from pcacourse.grading.store.gradebook import (
    back_up,
    drop_submission,
    drop_unused,
    move_submission,
    open_gradebook,
    read_marks,
)
from pcacourse.grading.store.migrations import SHORT_DIGEST

# What marking made, and can make again. Nothing in originals/ is ever deleted.
MADE = ("submitted", "autograded", "feedback", "records")


def join(classroom: Classroom, pairs: list[tuple[str, str]]) -> Path:
    """Give the first student of each pair the second's work. Returns a copy of the gradebook.

    If both have work in one sitting, the later counts, or else the one marked by hand.
    The register is saved once the rest is in place, so an interrupted join can be done again.
    """
    with open_gradebook(classroom.gradebook) as book:
        backup, marks = back_up(classroom.gradebook), read_marks(book).grades

        def rank(student_id: str, sitting: str, hand_in: HandIn, same: bool) -> tuple:
            by_hand = sum(mark.by_hand for mark in marks[student_id, sitting].values())
            return (by_hand,) if same and hand_in.digest else classroom.recency(hand_in)

        for kept_id, other_id in pairs:
            kept, other = classroom.students[kept_id], classroom.students.pop(other_id)
            kept.ids = sorted({*kept.ids, *other.ids})
            if kept.anonymous:
                kept.name, kept.anonymous = other.name, other.anonymous
            copy(classroom, "originals", other_id, kept_id)
            for sitting, theirs in other.hand_ins.items():
                ours = kept.hand_ins.setdefault(sitting, theirs)
                same = ours.digest == theirs.digest
                if ours is theirs or rank(other_id, sitting, theirs, same) > rank(
                    kept_id, sitting, ours, same
                ):
                    ours, theirs = theirs, ours
                    for stage in MADE:
                        copy(classroom, stage, other_id, kept_id, sitting)
                    move_submission(book, sitting, other_id, kept_id, kept.name)
                    carry_history(classroom, sitting, other_id, kept_id)
                versions = {*ours.passed_over, *theirs.passed_over, theirs.digest[:SHORT_DIGEST]}
                ours.passed_over = sorted(versions - {"", ours.digest[:SHORT_DIGEST]})
                ours.key = ours.key or theirs.key
                kept.hand_ins[sitting] = ours
                drop_submission(book, sitting, other_id)
        drop_unused(book, classroom.students, classroom.exercises)
    classroom.save()
    for _, other_id in pairs:
        for stage in (*MADE, "originals"):
            shutil.rmtree(classroom.root / stage / other_id, ignore_errors=True)
    return backup


def remove(classroom: Classroom, student_id: str, sittings: list[str]) -> Path:
    """Drop a student's work in `sittings`, or with none named, the student. Returns a backup."""
    student = classroom.students[student_id]
    dropped = sittings or list(student.hand_ins)
    if not sittings:
        classroom.removed[student.name] = [
            digest[:SHORT_DIGEST]
            for hand_in in student.hand_ins.values()
            for digest in (hand_in.digest, *hand_in.passed_over)
        ]
        del classroom.students[student_id]
    for sitting in dropped:
        student.hand_ins.pop(sitting, None)
    for sitting in dropped:
        hand_ins = [other.hand_ins.get(sitting) for other in classroom.students.values()]
        if not any(hand_in and hand_in.digest for hand_in in hand_ins):
            forget(classroom, sitting)
    with open_gradebook(classroom.gradebook) as book:
        backup = back_up(classroom.gradebook)
        for sitting in dropped:
            drop_submission(book, sitting, student_id)
        drop_unused(book, classroom.students, classroom.exercises)
    classroom.save()
    for stage in MADE:
        for place in sittings or [""]:
            shutil.rmtree(classroom.root / stage / student_id / place, ignore_errors=True)
    return backup


def forget(classroom: Classroom, sitting: str) -> None:
    """Nobody's work is left in it, so it was a stray that came in as an exercise."""
    for listing in (classroom.exercises, classroom.repeats, classroom.releases):
        listing.pop(sitting, None)
    for student in classroom.students.values():
        student.hand_ins.pop(sitting, None)
    classroom.choices = [names for names in classroom.choices if sitting not in names]


def copy(classroom: Classroom, stage: str, source: str, target: str, sitting: str = "") -> None:
    if (folder := classroom.root / stage / source / sitting).is_dir():
        shutil.copytree(folder, classroom.root / stage / target / sitting, dirs_exist_ok=True)


def carry_history(classroom: Classroom, sitting: str, source: str, target: str) -> None:
    """A mark that only moves has not changed."""
    published = classroom.published or {}
    if (mark := published.pop(f"{source}/{sitting}", None)) is not None:
        published.setdefault(f"{target}/{sitting}", mark)
