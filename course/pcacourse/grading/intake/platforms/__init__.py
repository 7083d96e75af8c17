"""A module for each platform, and the choice of one for a whole download or sheet.

Each has `uploads(findings, clues)`, which gives the files that bear its names. One whose grade
sheet can be filled in also has `sheet(grid)`, which gives None for another platform's. One that
takes feedback in a zip has `feedback_name`.
"""

from dataclasses import dataclass
from pathlib import Path

from pcacourse.course import CourseError
from pcacourse.grading.intake.findings import Finding
from pcacourse.grading.intake.platforms import (
    blackboard,
    brightspace,
    canvas,
    folders,
    gradescope,
    ilias,
    moodle,
)
from pcacourse.grading.intake.sheet import Grid, Sheet
from pcacourse.grading.intake.uploads import Clues, Doubt, Upload
from pcacourse.grading.store.people import Person
from pcacourse.notebooks.repair import some

# The most distinctive names come first: a student may call a file anything.
PLATFORMS = (moodle, blackboard, brightspace, gradescope, ilias, canvas)
WITH_SHEETS = (blackboard, canvas, moodle)
FEEDBACK_NAMES = (moodle.feedback_name, canvas.feedback_name)
MAX_SHEET_BYTES = 20_000_000


@dataclass(frozen=True)
class Download:
    platform: str
    uploads: list[Upload]
    unowned: list[Finding]

    @property
    def senders(self) -> set[str]:
        return {upload.label for upload in self.uploads if upload.finding.is_notebook}


def owners(findings: list[Finding], clues: Clues, way: list[str], name: str | None) -> Download:
    """`way` is the folders that lead to the files. `name` is whose they are, if that was said."""
    if found := from_platform(findings, clues):
        return found
    plain = from_folders([] if name else findings, clues)
    if len(plain.senders) > 1 or any(map(clues.people.called, plain.senders)):
        return plain

    # This is one student's work, given by itself, so their name may be on the way to it.
    enclosed = [finding.under(*way[-1:]) for finding in findings]
    if found := from_platform(enclosed, clues):
        return found
    nearest = [folder.removesuffix(".zip") for folder in reversed(way[-2:])]
    if name := name or next(filter(clues.people.called, nearest), None):
        sender = Person.known_by(name, name=name, folder=name)
        return Download("folder", [Upload(f, sender, name, f.file.path) for f in findings], [])
    if plain.senders:
        return plain
    # Beside students who are known, a folder such as Desktop/ would only add a phantom.
    if not clues.people.people and (found := from_folders(enclosed, clues)).senders:
        return found
    raise Doubt(
        f"Nothing says whose this is: {some([f.file.path for f in findings if f.is_notebook])}.",
        "If it is one student's, add --student NAME. Otherwise give each student's work a folder"
        " or a file of their name.",
    )


def from_platform(findings: list[Finding], clues: Clues) -> Download | None:
    """The platform whose names at least half of the senders' notebooks bear."""
    for platform in PLATFORMS:
        found = download(platform.__name__, list(platform.uploads(findings, clues)), findings)
        others = {f.file.parts[:2] for f in found.unowned if f.is_notebook}
        if found.senders and len(found.senders) >= len(others):
            return found
    return None


def from_folders(findings: list[Finding], clues: Clues) -> Download:
    return download("folder", list(folders.uploads(findings, clues)), findings)


def download(platform: str, uploads: list[Upload], findings: list[Finding]) -> Download:
    owned = {upload.finding for upload in uploads}
    return Download(platform.rpartition(".")[2], uploads, [f for f in findings if f not in owned])


def read_sheet(path: Path) -> Sheet:
    if path.stat().st_size > MAX_SHEET_BYTES:
        raise CourseError(f"{path.name} is larger than {MAX_SHEET_BYTES // 10**6} MB.")
    grid = Grid(path.name, path.read_bytes())
    for platform in WITH_SHEETS:
        if sheet := platform.sheet(grid):
            return sheet
    raise CourseError(
        f"{path.name} is not the grade sheet of Canvas or Blackboard, nor Moodle's offline grading"
        " worksheet. Download it again, after creating the assignment there."
    )
