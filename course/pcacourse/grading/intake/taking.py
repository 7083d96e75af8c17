"""Take a download into the class. Every doubt is raised before anything is changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pcacourse.course import Course
from pcacourse.grading.intake import entrants as people
from pcacourse.grading.intake import roster
from pcacourse.grading.intake.account import ACCOUNT, COLUMNS, Account
from pcacourse.grading.intake.archives import File, tidy
from pcacourse.grading.intake.choosing import Manner, choose
from pcacourse.grading.intake.entrants import Entrant
from pcacourse.grading.intake.findings import FOREIGN, look_inside
from pcacourse.grading.intake.keeping import keep_sheet
from pcacourse.grading.intake.platforms import Download, owners
from pcacourse.grading.intake.sheet import MarkColumn, Sheet
from pcacourse.grading.intake.sittings import key_of, sittings_for
from pcacourse.grading.intake.subject import exercises_of, lie_apart
from pcacourse.grading.intake.uploads import Clues, Upload
from pcacourse.grading.store.classroom import Classroom, HandIn
from pcacourse.grading.store.people import Directory, Person
from pcacourse.grading.store.tables import write_csv
from pcacourse.notebooks.repair import released_notebooks, some


@dataclass(frozen=True)
class Request:
    """What the instructor gave, and said of it."""

    source: Path
    files: list[File]
    sheet: Sheet | None = None
    column: str | None = None
    exercises: Sequence[str] = ()
    students: Mapping[str, str] = field(default_factory=dict)  # As for `entrants.settle`.

    @property
    def is_one_file(self) -> bool:
        return self.source.is_file() and [tidy(self.source.name)] == [f.name for f in self.files]

    @property
    def folders(self) -> list[str]:
        """Those that the files lie in, as far as the source, from the outermost."""
        return list(map(tidy, (self.source.parent if self.is_one_file else self.source).parts[1:]))


@dataclass(frozen=True)
class Plan:
    download: Download
    exercises: list[str]
    sheet: Sheet | None
    columns: dict[str, MarkColumn]
    entrants: list[Entrant]
    manner: Manner


def take_in(classroom: Classroom, course: Course, plan: Plan) -> list[str]:
    """Returns what the instructor should be told."""
    classroom.save()  # From here on, the folder is a class.
    account, was_empty = Account(), not classroom.students
    for finding in plan.download.unowned:
        account.unowned(finding)
    present = []
    for entrant in plan.entrants:
        if people.was_removed(entrant, classroom):
            account.removed(entrant.uploads, entrant.person.name)
        else:
            present.append(entrant)
    entrants = roster.enrol(present, classroom, classroom.sittings_of(*plan.exercises))
    listed = [entry.name for entry in course.syllabus]
    sittings = {
        name: sittings_for(classroom, name, entrants, plan.columns.get(name), listed)
        for name in plan.exercises
    }
    for student_id, entrant in entrants.items():
        own = {name: sittings[name][student_id] for name in plan.exercises}
        take_work(classroom, student_id, entrant, own, plan, account)
        is_expected = entrant.line and not entrant.namesakes
        if not (entrant.rows or is_expected or was_empty or entrant.person.anonymous):
            remark = "New to the class: {}. If one has a row already, run pca-course join."
            account.remarks[remark].append(classroom.students[student_id].name)
    for sitting in classroom.repeats.keys() - classroom.exercises.keys():
        remark = "This is another assignment of an earlier exercise, so its marks are kept as {}."
        account.remarks[remark].append(sitting)
    note_course(classroom, course, {s for each in sittings.values() for s in each.values()})
    are_together = len(plan.exercises) > 1 and not lie_apart(plan.download)
    if are_together and plan.exercises not in classroom.choices:
        classroom.choices.append(plan.exercises)
    if sheet := plan.sheet:
        filling: dict[str, list[str]] = {}
        for name, column in plan.columns.items():
            filling.setdefault(sheet.heading(column), []).extend(sorted({*sittings[name].values()}))
        keep_sheet(classroom, sheet, filling)
    classroom.save()
    write_csv(classroom.root / ACCOUNT, COLUMNS, sorted(account.lines))
    return account.summary()


def make_plan(classroom: Classroom, course: Course, request: Request) -> Plan:
    released, sheet = released_notebooks(course), request.sheet
    findings = look_inside(request.files, released, classroom.seen)
    known = [student.person() for student in classroom.students.values()]
    known += [line.person for line in sheet.lines.values()] if sheet else []
    known += [Person.known_by(label, name=label) for label in request.students if label]
    clues = Clues(list(released), Directory(dict(enumerate(known))))
    download = owners(findings, clues, request.folders, request.students.get(""))

    called = sheet.columns_called(request.column) if sheet else []
    column = called[0].key if len(called) == 1 else ""
    # To give a notebook by itself is to ask for it to be marked, wherever it was found.
    title = request.source.name
    if request.is_one_file:
        title = findings[0].exercise or title
    names = request.exercises or exercises_of(download, title, column, released, classroom)
    titles = {e.name: e.title for e in course.entries("exercise") if e.name in names}
    entrants = people.senders(download)
    people.settle(entrants, request.students, classroom)
    if sheet:
        entrants = people.with_sheet(entrants, sheet, download.platform)
    if download.platform == "moodle":
        people.require_members(entrants, classroom)
    entrants = roster.find_rows(entrants, classroom, classroom.sittings_of(*titles))
    if sheet:
        people.require_overlap(entrants, sheet)
    manner = Manner.IN_A_DOWNLOAD
    if request.is_one_file:
        manner = Manner.INSISTED_ON if request.students else Manner.BY_ITSELF
        for entrant in entrants:
            people.forget_other_numbers(entrant, classroom, classroom.sittings_of(*titles))
    columns = sheet.plan(titles, request.column) if sheet else {}
    return Plan(download, list(titles), sheet, columns, entrants, manner)


def take_work(
    classroom: Classroom,
    student_id: str,
    entrant: Entrant,
    sittings: dict[str, str],
    plan: Plan,
    account: Account,
) -> None:
    """One student's files, for each of the download's exercises."""
    student = classroom.students[student_id]
    readable = [upload for upload in entrant.uploads if upload.finding.digest]
    broken = [upload for upload in entrant.uploads if upload.finding.problem]
    strays = [upload for upload in readable if is_stray(upload, plan.exercises)]
    wanted = [upload for upload in readable if upload not in strays]
    done = sorted({upload.finding.exercise or "" for upload in wanted if upload.finding.answers})
    for upload in entrant.uploads:
        if upload in strays:
            account.stray(
                upload, student.name, plan.exercises, not done and upload.finding.answers > 0
            )
        elif upload not in wanted:
            account.other_file(upload, student.name)

    line = entrant.line
    for name, sitting in sittings.items():
        notebooks = [upload for upload in wanted if upload.finding.exercise == name]
        # A file that cannot be read may be anything, unless there is work beside it.
        problems = [
            upload
            for upload in broken
            if upload.finding.exercise == name
            or not (wanted or upload.finding.exercise in plan.exercises)
            or (notebooks and not upload.finding.exercise and upload.finding.problem != FOREIGN)
        ]
        fresh = HandIn(
            key_of(entrant, plan.columns.get(name)),
            "missing",
            platform=plan.download.platform,
            by_itself=plan.manner is not Manner.IN_A_DOWNLOAD,
            group=entrant.group,
            group_number=entrant.group_number,
        )
        if entrant.uploads and not notebooks:
            fresh.notes.append(why_missing(entrant.uploads, done, strays))
        hand_in = choose(classroom, (student_id, sitting), notebooks, problems, fresh, plan.manner)
        if line and line.status and hand_in.digest in [u.finding.digest for u in notebooks]:
            hand_in = replace(hand_in, **vars(line.status))
        if line:
            hand_in.exempt = plan.columns[name].index in line.exempt
        student.hand_ins[sitting] = hand_in
        account.notebooks(notebooks, student.name, hand_in)


def is_stray(upload: Upload, exercises: list[str]) -> bool:
    name, folder = upload.finding.exercise, upload.filed_under
    return name not in exercises or (folder in exercises and folder != name)


def why_missing(uploads: list[Upload], done: list[str], strays: list[Upload]) -> str:
    if done:
        return f"Handed in {some(done)}."
    if strays:
        return f"Sent only another exercise: {some([upload.name for upload in strays])}."
    return f"No notebook for it is among the files: {some([upload.name for upload in uploads])}."


def note_course(classroom: Classroom, course: Course, sittings: set[str]) -> None:
    """The titles that feedback shows, in the syllabus's order."""
    classroom.course = str(course.root)
    known = sorted({*classroom.exercises, *sittings}, key=lambda name: (len(name), name))
    listed = {
        sitting: entry.title
        for entry in course.syllabus
        for sitting in known
        if classroom.exercise_of(sitting) == entry.name
    }
    classroom.exercises = listed | classroom.exercises | listed
    classroom.lessons = {e.name: e.label for e in course.syllabus if e.kind == "lesson"}
