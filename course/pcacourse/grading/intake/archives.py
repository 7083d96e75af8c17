"""List the files of a folder or a zip, without changing or unpacking it."""

import io
import os
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from pcacourse.course import CourseError
from pcacourse.notebooks.parsing import MAX_BYTES, TOO_LARGE, Unreadable, text

MAX_UNPACKED = 5 * 10**9
MAX_FILES = 100_000
MAX_INNER = 100
NOTEBOOK_ENDINGS = (".ipynb", ".ipynb.json", ".ipynb.txt")
UNDATED_YEAR = 1980
UTF8_NAMES = 0x800
# RuntimeError: a password is needed, or the compression is unknown.
DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    modified: float | None  # In seconds, as this machine reads a zip's local time.
    open: Callable[[], IO[Any]]

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def opening(self) -> str:
        """The start of a text file; nothing, if it cannot be read."""
        try:
            return self.read(2000).decode("utf-8-sig", errors="replace")
        except Unreadable:
            return ""

    def read(self, size: int | None = None) -> bytes:
        """The first `size` bytes, or all."""
        if size is None and self.size > MAX_BYTES:
            raise Unreadable(TOO_LARGE)
        try:
            with self.open() as stream:
                return stream.read(size or self.size)
        except DAMAGE as error:
            raise Unreadable(f"cannot be opened ({type(error).__name__})") from error


def list_files(source: Path) -> list[File]:
    """Those of a folder or a zip, or else the one file that was given."""
    if source.is_dir():
        files = list(folder_files(source))
    elif source.suffix.lower() != ".zip" and not zipfile.is_zipfile(source):
        files = [disk_file(source, source.parent)]
    else:
        try:
            files = zip_files(zipfile.ZipFile(source), source.name)
        except zipfile.BadZipFile as error:
            raise CourseError(f"{source} is not a whole zip. Try downloading it again.") from error
    return sorted(files, key=lambda file: file.parts)


def is_clutter(name: str) -> bool:
    """What an editor or an operating system leaves behind."""
    return name.startswith(".") or name in ("__MACOSX", "__pycache__")


def tidy(name: str) -> str:
    """macOS writes an accent as a character of its own."""
    return unicodedata.normalize("NFC", text(name))


def folder_files(root: Path) -> Iterator[File]:
    count = 0
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if not is_clutter(name)]
        if (count := count + len(names)) > MAX_FILES:
            raise CourseError(f"{root} holds more than {MAX_FILES:,} files.")
        for path in (Path(folder, name) for name in names if not is_clutter(name)):
            # A link could hand in the solution, or a classmate's work.
            if path.is_file() and not path.is_symlink():
                yield disk_file(path, root)


def disk_file(path: Path, root: Path) -> File:
    parts, status = tuple(map(tidy, path.relative_to(root).parts)), path.stat()
    return File(parts, status.st_size, status.st_mtime, partial(path.open, "rb"))


def zip_files(archive: zipfile.ZipFile, name: str) -> list[File]:
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_UNPACKED:
        raise CourseError(
            f"{name} is too large: the limit is {MAX_UNPACKED // 10**9} GB unpacked,"
            f" in {MAX_FILES:,} files."
        )
    files = []
    for member in members:
        spelling = member_name(member).replace("\\", "/")
        parts = tuple(part for part in spelling.split("/") if part not in ("", "."))
        if ".." in parts or spelling.startswith("/") or PureWindowsPath(spelling).is_absolute():
            raise CourseError(f"{name} is refused: it has a path outside itself, {spelling!r}.")
        if parts and not spelling.endswith("/") and not any(map(is_clutter, parts)):
            dated = member.date_time[0] > UNDATED_YEAR
            modified = time.mktime((*member.date_time, 0, 0, -1)) if dated else None
            files.append(File(parts, member.file_size, modified, partial(archive.open, member)))
    return files


def member_name(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write names in UTF-8 without saying so."""
    if not member.flag_bits & UTF8_NAMES:
        try:
            return tidy(member.filename.encode("cp437").decode())
        except UnicodeError:
            pass
    return tidy(member.filename)


def inner_notebooks(file: File) -> list[File]:
    """The notebooks in a zip that a student handed in."""

    def reopen(index: int) -> IO[bytes]:
        return listing()[index].open()

    def listing() -> list[File]:
        return zip_files(zipfile.ZipFile(io.BytesIO(file.read())), file.name)

    try:
        members = listing()
    except (CourseError, *DAMAGE) as error:
        raise Unreadable("is a zip that is damaged or refused") from error
    notebooks = [
        replace(member, parts=file.parts + member.parts, open=partial(reopen, index))
        for index, member in enumerate(members)
        if member.name.lower().endswith(NOTEBOOK_ENDINGS)
    ]
    if len(notebooks) > MAX_INNER:  # Each is read through the whole of the outer file.
        raise Unreadable(f"holds more than {MAX_INNER} notebooks: if it is a class's, unpack it")
    return notebooks
