"""Choose the file that counts for each student and exercise, and copy it into the class."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from nbformat import NotebookNode
from tqdm import tqdm

from pcacourse.course import CourseError
from pcacourse.files import write_whole
from pcacourse.grading.intake.uploads import Sender, Upload, may_be_notebook
from pcacourse.grading.store.classroom import Classroom, HandIn, digest_of
from pcacourse.notebooks.parsing import Unreadable, parse_notebook
from pcacourse.notebooks.repair import effort, recognise, repair, require_markable, some

Released = Mapping[str, NotebookNode]


@dataclass(frozen=True)
class Candidate:
    upload: Upload
    exercise: str | None  # For a file with a problem, only a guess.
    digest: str = ""
    answers: int = 0
    problem: str = ""

    @property
    def recency(self) -> tuple[float, float, int]:
        return self.upload.sequence or 0, self.upload.file.modified, self.answers


def examine(upload: Upload, released: Released, seen: dict[str, list]) -> Candidate:
    data = b""
    try:
        data = upload.file.read()
        digest = digest_of(data)
        if digest not in seen or seen[digest][0] not in released:
            notebook = require_markable(parse_notebook(data))
            if (name := recognise(notebook, released)) is None:
                raise Unreadable("is not one of this course's exercises")
            seen[digest] = [name, effort(repair(notebook, released[name]).notebook, released[name])]
        return Candidate(upload, seen[digest][0], digest, seen[digest][1])
    except Exception as error:  # No file may stop the rest.
        cause = error if isinstance(error, Unreadable) else f"cannot be read ({error!r})"
        words = re.findall(r"pca-course exercise: (\S+)", data[:2000].decode(errors="replace"))
        words += [name for name in released if name.lower() in upload.name.lower()]
        guess = next((word for word in words if word in released), None)
        return Candidate(upload, guess, problem=f"{upload.name} {cause}.")


def take_in(
    classroom: Classroom, uploads: Mapping[Sender, list[Upload]], released: Released
) -> list[str]:
    """Register what was handed in, and return the exercises that it is for."""
    candidates = {
        sender: [examine(u, released, classroom.seen) for u in files if may_be_notebook(u)]
        for sender, files in tqdm(
            uploads.items(), "Reading", unit=" students", delay=2, disable=None
        )
    }
    exercises = exercises_set(candidates, released)
    namesakes = Counter(sender.name for sender in uploads)
    for sender, theirs in candidates.items():
        student_id = identify(classroom, sender, exercises, namesakes[sender.name] > 1)
        hand_ins = classroom.students[student_id].hand_ins
        for exercise in exercises:
            earlier = hand_ins.get(exercise)
            hand_in, upload = choose(sender, exercise, theirs)
            if not theirs:
                names = some([upload.name for upload in uploads[sender]])
                hand_in.notes.append(f"No notebook is among the files: {names}.")
            if earlier is None or supersedes(hand_in, earlier):
                hand_ins[exercise] = hand_in
                path = classroom.original(student_id, exercise, hand_in.digest)
                if upload and not path.exists():
                    write_whole(path, upload.file.read())
            elif hand_in.status == "unreadable":
                note = f"{' '.join(hand_in.notes)} The earlier marks stand."
                earlier.notes = list(dict.fromkeys([*earlier.notes, note]))
    return exercises


def exercises_set(candidates: Mapping[Sender, list[Candidate]], released: Released) -> list[str]:
    """A student who hands in their whole folder has not set the class its untouched exercises."""
    names: set[str | None] = set()
    for theirs in candidates.values():
        readable = [c for c in theirs if not c.problem]
        names |= {c.exercise for c in [c for c in readable if c.answers] or readable or theirs}
    if not names - {None}:
        problems = [c.problem for theirs in candidates.values() for c in theirs]
        raise CourseError(f"There is nothing to mark. {' '.join(problems[:3])}")
    return [name for name in released if name in names]


def identify(classroom: Classroom, sender: Sender, exercises: list[str], namesake: bool) -> str:
    known = {i: s for i, s in classroom.students.items() if s.platform == sender.platform}
    for student_id, student in known.items():
        if any(hand_in.key == sender.key for hand_in in student.hand_ins.values()):
            return student_id
    name = sender.name
    if sender.platform == "moodle":
        # Moodle numbers its participants afresh for each assignment, so only the name carries
        # over. Two people of one name are kept apart, never guessed at.
        same = [i for i, student in known.items() if student.name == name]
        if namesake or any(set(exercises) & set(known[i].hand_ins) for i in same):
            name = f"{name} (participant {sender.key})"
        elif same:
            return same[0]
    return classroom.enrol(name, sender.platform, sender.key)


def choose(sender: Sender, exercise: str, theirs: list[Candidate]) -> tuple[HandIn, Upload | None]:
    """The newest notebook that has been worked on."""
    readable = [c for c in theirs if c.exercise == exercise and not c.problem]
    problems = [c.problem for c in theirs if c.exercise == exercise and c.problem]
    if all(c.problem for c in theirs):
        problems += [c.problem for c in theirs if c.exercise is None]
    if not readable:
        return HandIn(sender.key, "unreadable" if problems else "missing", notes=problems[:3]), None
    worked = [c for c in readable if c.answers]
    best = max(worked or readable, key=lambda candidate: candidate.recency)
    notes = problems[:3]
    if others := [c.upload.name for c in worked if c.digest != best.digest]:
        notes.append(f"Marked the newest notebook, {best.upload.name}, and not {some(others)}.")
    if not worked:
        notes.append("The notebook is the blank original.")
    if best.upload.late:
        notes.append("Handed in late.")
    upload = best.upload
    return HandIn(sender.key, "", best.digest, upload.sequence, upload.timestamp, notes), upload


def supersedes(new: HandIn, old: HandIn) -> bool:
    if new.status:
        return bool(old.status and (new.notes or not old.notes))
    # An older download, marked again, must not undo a later one.
    return new.sequence is None or old.sequence is None or new.sequence >= old.sequence
