"""Whose file is whose, in a folder of students or a learning platform's download."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from pcacourse.grading.intake.archives import File, inner_files, list_files
from pcacourse.notebooks.parsing import Unreadable

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
CANVAS = re.compile(r"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<upload>\d+)_(?P<file>.+)")
TIMESTAMP = re.compile(r"(?P<moment>2[\d-]{9} [\d:.]{8,15})( [A-Z]{1,5}| [+-]\d{4})?", re.A)
RECEIPT = re.compile(r"[^:\n]*:\s*(?P<name>.* \((?P<username>[^()\n]+)\))")


@dataclass(frozen=True)
class Sender:
    platform: str  # canvas, moodle, blackboard or folder
    key: str  # What the platform's grade sheet knows them by.
    name: str


@dataclass(frozen=True)
class Upload:
    file: File
    name: str  # As the student named it.
    # The platform's own order of handing in, which holds from one download to the next.
    sequence: float | None = None
    timestamp: str | None = None
    late: bool = False


def read_uploads(source: Path, exercises: Collection[str]) -> dict[Sender, list[Upload]]:
    files = unwrapped(list_files(source), {*exercises, "exercises", "lessons"})
    by_path = {file.parts: file for file in files}
    uploads: dict[Sender, list[Upload]] = defaultdict(list)
    for file in files:
        if found := from_platform(file, by_path) or from_folder(file, by_path):
            sender, upload = found
            inside = inner_files(file) if file.name.lower().endswith(".zip") else []
            unpacked = [replace(upload, file=inner, name=inner.name) for inner in inside]
            uploads[sender] += unpacked or [upload]
    return uploads


def unwrapped(files: list[File], course_folders: set[str]) -> list[File]:
    """Step into a lone folder that holds the whole class, but not into a lone student's."""
    while len({file.parts[0] for file in files}) == 1 and len(files[0].parts) > 1:
        inside = [replace(file, parts=file.parts[1:]) for file in files]
        folders = {f.parts[0] for f in inside if len(f.parts) > 1 and f.name.endswith(".ipynb")}
        senders = {found[0] for file in inside if (found := from_platform(file, {}))}
        wrapper = files[0].parts[0] in ("submitted", "submissions")
        if not wrapper and len(folders - course_folders) < 2 and len(senders) < 2:
            break
        files = inside
    return files


def from_platform(file: File, files: dict[tuple[str, ...], File]) -> tuple[Sender, Upload] | None:
    top = file.parts[0]
    if match := MOODLE.fullmatch(top):
        name = "/".join(file.parts[1:]) or match["file"]
        return Sender("moodle", match["id"], match["name"]), Upload(file, name)
    if len(file.parts) > 1:
        return None
    if match := BLACKBOARD.fullmatch(top):
        # The title and the username may both hold underscores; the receipt tells them apart.
        receipt = RECEIPT.match(
            opening(files.get((f"{match['who']}_attempt_{match['time']}.txt",)))
        )
        username = receipt["username"] if receipt else match["who"].rpartition("_")[2]
        sender = Sender("blackboard", username, receipt["name"] if receipt else username)
        stamp = "{}-{}-{} {}:{}:{}".format(*match["time"].split("-"))
        return sender, dated(Upload(file, match["file"] or "a receipt"), stamp)
    if match := CANVAS.fullmatch(top):
        sender = Sender("canvas", match["id"], f"{match['name']} ({match['id']})".lstrip())
        return sender, Upload(file, match["file"], int(match["upload"]), late=bool(match["late"]))
    return None


def from_folder(file: File, files: dict[tuple[str, ...], File]) -> tuple[Sender, Upload] | None:
    """STUDENT/..., as in nbgrader's submitted/, or a loose STUDENT.ipynb."""
    student, *rest = file.parts
    if not rest:
        stem = student.removesuffix(".ipynb")
        return (Sender("folder", stem, stem), Upload(file, student)) if stem != student else None
    stamp = opening(files.get((*file.parts[:-1], "timestamp.txt"))).strip()
    return Sender("folder", student, student), dated(Upload(file, "/".join(rest)), stamp)


def dated(upload: Upload, stamp: str) -> Upload:
    """`stamp` is as nbgrader writes it: 2026-03-01 09:30:00.000000 UTC."""
    match = TIMESTAMP.fullmatch(stamp)
    try:
        moment = datetime.fromisoformat(match["moment"] if match else "")
    except ValueError:
        return upload
    return replace(upload, sequence=(moment - datetime.min).total_seconds(), timestamp=stamp)


def opening(file: File | None) -> str:
    with contextlib.suppress(Unreadable):
        return file.read(2000).decode("utf-8-sig", errors="replace") if file else ""
    return ""


def may_be_notebook(upload: Upload) -> bool:
    """Browsers and mail programs save notebooks as .txt or .json, too."""
    if upload.name.lower().endswith(".ipynb"):
        return True
    return bool(re.match(r'\s*\{\s*"(cells|metadata|nbformat)"', opening(upload.file)))
