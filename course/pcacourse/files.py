"""Listing and writing files."""

import errno
from pathlib import Path


def files_in(folder: Path) -> list[Path]:
    """At any depth, without the hidden files and caches that programs leave."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
    ]


def write_whole(path: Path, content: bytes) -> None:
    """An interruption leaves the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.part")
    partial.write_bytes(content)
    partial.replace(path)


def is_disk_full(error: BaseException) -> bool:
    """shutil gathers its errors as text, without their numbers."""
    return isinstance(error, OSError) and any(
        error.errno == code or f"[Errno {code}]" in str(error)
        for code in (errno.ENOSPC, errno.EDQUOT)
    )
