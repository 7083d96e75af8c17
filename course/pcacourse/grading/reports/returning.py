"""return/: each exercise's feedback as one zip, in the form that Moodle or Canvas takes."""

import zipfile
from dataclasses import replace

from pcacourse.files import write_whole
from pcacourse.grading.grades import Row
from pcacourse.grading.intake.platforms import FEEDBACK_NAMES
from pcacourse.grading.reports.pages import feedback_page
from pcacourse.grading.store.classroom import Classroom, digest_of
from pcacourse.notebooks.repair import some

RETURN = "return"
ORDER = """\
Each zip here has every student's feedback page for one exercise.

Moodle
  1. Upload the filled worksheet first ("Upload grading worksheet").
  2. Then upload the zip ("Upload multiple feedback files in a zip").
  In the other order, Moodle skips the worksheet's marks without a word.

Canvas
  1. Import the filled sheet in the gradebook.
  2. Upload the zip with "Re-Upload Submissions", on the assignment's page.
"""


def write_returns(classroom: Classroom, rows: list[Row]) -> list[str]:
    """An exercise gets its zip once nothing in it is still to review. Returns remarks."""
    remarks = []
    for sitting in classroom.exercises:
        marked = [row for row in rows if row.exercise == sitting and row.marks and row.record]
        names = [(name_in_zip(classroom, row), row) for row in marked]
        pages = {name: row for name, row in names if name}
        path = classroom.root / RETURN / f"{sitting}-feedback.zip"
        if not pages or any(row.status == "to_review" for row in marked):
            path.unlink(missing_ok=True)
            continue
        sources = {
            name: classroom.feedback_path(row.student_id, sitting) for name, row in pages.items()
        }
        edition = digest_of([(name, source.stat().st_mtime_ns) for name, source in sources.items()])
        if path.exists():
            with zipfile.ZipFile(path) as earlier:
                if earlier.comment == edition.encode():
                    continue
        write_whole(path.with_name("README.txt"), ORDER.encode())
        unfinished = path.with_name(".part.zip")
        with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.comment = edition.encode()
            for name, row in pages.items():
                if row.hand_in and row.hand_in.group:
                    group = replace(row, student=row.hand_in.group)
                    archive.writestr(name, feedback_page(classroom, group))
                else:
                    archive.write(sources[name], name)
        unfinished.replace(path)
        said = f"{RETURN}/{path.name} has the feedback. Upload it after the grade sheet."
        if left := [row.student for name, row in names if not name]:
            said += f" It cannot reach {some(left)}: send those pages from feedback/."
        remarks.append(said)
    return remarks


def name_in_zip(classroom: Classroom, row: Row) -> str | None:
    student, hand_in = classroom.students.get(row.student_id), row.hand_in
    if student is None or hand_in is None:
        return None
    person = student.person([row.exercise])
    names = (naming(person, hand_in, f"{row.exercise}-feedback.html") for naming in FEEDBACK_NAMES)
    return next(filter(None, names), None)
