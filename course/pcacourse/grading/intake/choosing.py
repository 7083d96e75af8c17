"""Choose the file that counts for one student in one sitting. Only later work replaces work."""

from dataclasses import replace
from enum import Enum

from dateutil.parser import parse

from pcacourse.files import write_whole
from pcacourse.grading.intake.id_line import differ_only_in_id
from pcacourse.grading.intake.uploads import Upload, seconds
from pcacourse.grading.store.classroom import Classroom, HandIn
from pcacourse.grading.store.migrations import SHORT_DIGEST
from pcacourse.notebooks.parsing import parse_notebook
from pcacourse.notebooks.repair import some

ZIP_SECONDS = 2  # A zip rounds its times down to this.


class Manner(Enum):
    """How a file reached `grade`, which says how far its time can be trusted."""

    IN_A_DOWNLOAD = 1
    BY_ITSELF = 2
    INSISTED_ON = 3


def choose(
    classroom: Classroom,
    whose: tuple[str, str],
    notebooks: list[Upload],
    problems: list[Upload],
    fresh: HandIn,
    manner: Manner,
) -> HandIn:
    """What now counts. `fresh` has what the download says of the student, apart from files."""
    student_id, sitting = whose
    old = classroom.students[student_id].hand_ins.get(sitting) or fresh
    old = replace(old, key=fresh.key or old.key)
    causes = [f"{upload.name} {upload.finding.problem}." for upload in problems[:3]]
    worked = [upload for upload in notebooks if upload.finding.answers]
    able = [u for u in worked or notebooks if replaces(u, old, classroom, fresh.platform, manner)]
    versions = {upload.finding.digest[:SHORT_DIGEST] for upload in worked}
    versions |= {*old.passed_over, old.digest[:SHORT_DIGEST]}

    if able:
        best = max(able, key=lambda upload: (recency(upload), promise(upload)))
        new = counted(best, old, fresh)
        new.timestamp = first_handed_in(new.digest, notebooks, old)
        if manner is not Manner.IN_A_DOWNLOAD and mends_the_id(best, old, classroom, whose):
            new = replace(old, digest=new.digest)  # It is as late as it was, and no later.
        new.notes = causes + fresh.notes
        if others := [u for u in worked if u.finding.digest != new.digest]:
            new.notes.append(why_chosen(best, others))
        if not worked:
            new.notes.append("The notebook is the blank original.")
        if not (path := classroom.original(*whose, new.digest)).exists():
            write_whole(path, best.finding.file.read())
    elif old.digest:
        useless = problems + ([] if worked else notebooks)
        notes = [
            f"{u.name} {u.finding.problem or 'is the blank original'}. The earlier marks stand."
            for u in useless[:3]
            if not is_earlier(u, old, fresh.platform)
        ]
        new = replace(old, notes=list(dict.fromkeys([*old.notes, *notes])))
    elif causes:
        new = replace(fresh, key=old.key, status="unreadable", notes=causes)
    else:
        new = old if old.status == "unreadable" or not fresh.notes else replace(fresh, key=old.key)
    new.passed_over = sorted(versions - {"", new.digest[:SHORT_DIGEST]})
    return new


def mends_the_id(new: Upload, old: HandIn, classroom: Classroom, whose: tuple[str, str]) -> bool:
    earlier = classroom.original(*whose, old.digest)
    return earlier.is_file() and differ_only_in_id(
        parse_notebook(earlier.read_bytes()), parse_notebook(new.finding.file.read())
    )


def counted(best: Upload, old: HandIn, fresh: HandIn) -> HandIn:
    new = replace(
        fresh,
        key=old.key,
        status="",
        digest=best.finding.digest,
        assignment=best.assignment,
        sequence=best.sequence,
        modified=best.finding.handed_in,
        timestamp=best.timestamp,
        exempt=old.exempt,
        standing=["Handed in late."] * best.late,
        late_by=(0, None) if best.late else None,
    )
    if new.digest != old.digest:
        if new.by_itself and old.late_by and old.late_by[1] != 0:
            new.late_by = (0, None)  # What follows late work is late too, by days unknown.
        return new
    # The same work again, perhaps handed in once more.
    latest = max(new, old, key=lambda hand_in: (hand_in.sequence or 0, hand_in.modified or 0))
    told = new if new.standing else old
    grouped = new if new.group else old
    return replace(
        latest,
        group=grouped.group,
        group_number=grouped.group_number,
        standing=told.standing,
        late_by=told.late_by,
        extended=told.extended,
    )


def first_handed_in(digest: str, notebooks: list[Upload], old: HandIn) -> str | None:
    """Work that was on time is not made late by sending the very same file again."""
    stamps = [upload.timestamp for upload in notebooks if upload.finding.digest == digest]
    stamps += [old.timestamp] * (old.digest == digest)
    return min(filter(None, stamps), key=lambda stamp: seconds(parse(stamp)), default=None)


def why_chosen(best: Upload, others: list[Upload]) -> str:
    names = some([upload.name for upload in others])
    if any(recency(upload) == recency(best) for upload in others):
        return f"Marked {best.name}, and not {names}. Nothing says which is the newest."
    return f"Marked the newest notebook, {best.name}, and not {names}."


def promise(upload: Upload) -> tuple[int, bool, bool]:
    """Decides between files of the same time: more answers, and then the likelier name."""
    found, name = upload.finding, upload.finding.file.name.lower()
    return found.answers, "final" in name, name == f"{found.exercise}.ipynb"


def recency(upload: Upload) -> tuple:
    found = upload.finding
    times = found.handed_in or 0, found.file.modified or 0
    return upload.sequence or 0, upload.late, *times


def replaces(new: Upload, old: HandIn, classroom: Classroom, platform: str, manner: Manner) -> bool:
    found = new.finding
    if found.digest == old.digest or not classroom.is_worked(old):
        return True
    if not found.answers:
        return False
    if manner is Manner.INSISTED_ON:
        return True
    if platform == old.platform and new.sequence and old.sequence not in (None, new.sequence):
        return not is_earlier(new, old, platform)
    if found.digest[:SHORT_DIGEST] in old.passed_over:
        return False
    return manner is Manner.BY_ITSELF or not is_earlier(new, old, platform)


def is_earlier(new: Upload, old: HandIn, platform: str) -> bool:
    if old.sequence is not None:
        # Such a platform's files bear the time of the download, which proves nothing.
        return platform == old.platform and (new.sequence or old.sequence) < old.sequence
    if new.late and not old.standing:
        return False
    time = new.finding.handed_in
    return bool(time and old.modified and time < old.modified - ZIP_SECONDS)
