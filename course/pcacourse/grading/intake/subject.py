"""Which exercises a download is for. A notebook of any other is a stray."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from statistics import mode

from pcacourse.course import CourseError
from pcacourse.grading.intake.platforms import Download
from pcacourse.grading.intake.uploads import Doubt
from pcacourse.grading.store.classroom import Classroom, HandIn, Student
from pcacourse.grading.store.people import PARTICIPANT, Person


def exercises_of(
    download: Download, title: str, column: str, offered: Collection[str], classroom: Classroom
) -> set[str]:
    """`title` is the download's own name, in which a platform may have put the assignment's.

    `column` is the key of the sheet's column that is to be filled, if that is known.
    """
    if filed := nbgraders_folders(download, offered):
        return filed
    work = work_by_sender(download)
    counts = Counter(name for names in work for name in names)
    hinted = {name for name in counts if re.search(rf"(?i)(?<![a-z]){name}(?![a-z])", title)}
    if not hinted and (known := set_before(download, column, classroom)):
        return known
    hinted |= numbered_for(download, classroom) & set(counts)
    commonest = {name for name in counts if counts[name] == max(counts.values())}
    # A platform's download is of one assignment. A class's folders may hold the whole term.
    is_one_assignment = (download.platform != "folder" and not lie_apart(download)) or len(
        work
    ) == 1
    if is_one_assignment:
        commonest = commonest & hinted or commonest
    earlier = {name for name in counts if name in classroom.exercises}
    companions = {name for names in classroom.choices if commonest & set(names) for name in names}
    if is_one_assignment and len(commonest) > 1 and earlier & commonest - companions:
        raise Doubt(
            f"As many students sent {' as '.join(sorted(commonest))}.",
            "Say which this download is for with --exercise NAME.",
        )

    def belongs(name: str) -> bool:
        share, sole = counts[name] / len(work), sum(names == {name} for names in work)
        if is_one_assignment and name in hinted | companions:
            return True
        if name in earlier - companions:
            return not is_one_assignment and share > 0.5
        if is_one_assignment and not sole:  # It only came along with other work.
            return share > 0.5
        return (counts[name] > 1 and share >= 0.25) or (sole > 1 and sole >= 0.1 * len(work))

    return commonest | set(filter(belongs, counts))


def lie_apart(download: Download) -> bool:
    """Several students' work is in each of several folders or zips, each for another exercise."""
    places = defaultdict(list)
    for upload in download.uploads:
        if upload.finding.answers:
            places[upload.finding.file.parts[0]].append(upload)
    subjects = {
        mode(upload.finding.exercise for upload in uploads)
        for uploads in places.values()
        if len({upload.label for upload in uploads}) > 1
    }
    return len(subjects) > 1


def set_before(download: Download, column: str, classroom: Classroom) -> set[str]:
    """If this is a small part of an assignment already seen, that assignment's exercises."""
    senders = numbered_senders(download)
    keys = {column, *(upload.assignment for upload in download.uploads)} - {""}
    sittings = {
        sitting
        for student in classroom.students.values()
        for sitting, hand_in in student.hand_ins.items()
        if keys & {hand_in.key, hand_in.assignment} or is_among(senders, student, hand_in)
    }
    before = sum(
        any(hand_in.digest for name, hand_in in student.hand_ins.items() if name in sittings)
        for student in classroom.students.values()
    )
    names = set(map(classroom.exercise_of, sittings))
    # A group keeps its number from one assignment to the next.
    is_one = len(names) == 1 or names in map(set, classroom.choices)
    return names if is_one and len(download.senders) <= before / 2 else set()


def nbgraders_folders(download: Download, offered: Collection[str]) -> set[str]:
    """The exercises in STUDENT/EXERCISE/FILE, if that is how most notebooks lie."""
    folders = [u.filed_under or "" for u in download.uploads if u.finding.is_notebook]
    filed = [name for name in folders if name in offered]
    return set(filed) if 2 * len(filed) > len(folders) else set()


def work_by_sender(download: Download) -> list[set[str]]:
    """A blank counts only if nobody has worked, and a guess only if nothing can be read."""
    for kind in ("answers", "digest", "problem"):
        work = defaultdict(set)
        for upload in download.uploads:
            if upload.finding.exercise and getattr(upload.finding, kind):
                work[upload.label].add(upload.finding.exercise)
        if work:
            return list(work.values())
    problems = [f"{u.name} {u.finding.problem}." for u in download.uploads if u.finding.problem]
    raise CourseError(f"There is nothing to mark. {' '.join(problems[:3])}")


def numbered_for(download: Download, classroom: Classroom) -> set[str]:
    """The exercises for which Moodle gave these same people these same numbers."""
    senders = numbered_senders(download)
    return {
        classroom.exercise_of(sitting)
        for student in classroom.students.values()
        for sitting, hand_in in student.hand_ins.items()
        if hand_in.digest and is_among(senders, student, hand_in)
    }


def numbered_senders(download: Download) -> dict[str, Person]:
    return {
        f"{PARTICIPANT}:{number}": upload.sender
        for upload in download.uploads
        for number in upload.sender.of_kind(PARTICIPANT)
    }


def is_among(senders: dict[str, Person], student: Student, hand_in: HandIn) -> bool:
    sender = senders.get(hand_in.key)
    return sender is not None and sender.of_kind("name") <= student.person().of_kind("name")
