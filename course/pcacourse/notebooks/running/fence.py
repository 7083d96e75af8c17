"""Refuse on a learner's own computer what isolation will refuse when the class is marked.

It is no defence against anyone. It keeps `check` from showing marks that `grade` cannot give.
"""

import errno
import os
import sys
from pathlib import Path
from typing import Any

from pcacourse.notebooks.running.surroundings import software_paths

# Python's audit events.
REFUSED = """
    subprocess.Popen os.fork os.forkpty os.exec os.posix_spawn os.spawn os.startfile os.symlink
    os.link resource.setrlimit socket.getaddrinfo socket.gethostbyname socket.sendto
"""
WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
FONTS = (".ttf", ".ttc", ".otf")


def put_up_fence(scratch: Path) -> None:
    writable = [scratch.resolve(), Path(os.devnull).resolve()]
    readable = [*writable, *software_paths(), Path("/proc/self").resolve()]
    if sys.platform != "linux":  # Python keeps its parts in other folders there.
        readable += [Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve()]
    # On Windows, asyncio wakes itself by connecting a socket.
    refused = {*REFUSED.split(), *([] if sys.platform == "win32" else ["socket.connect"])}

    def require(path: Any, places: list[Path]) -> None:
        if not isinstance(path, int):
            name = os.fsdecode(path or ".")
            if not any(map(Path(name).resolve().is_relative_to, places)):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)

    def inspect(event: str, arguments: tuple[Any, ...]) -> None:
        if event in refused or (event == "os.truncate" and not isinstance(arguments[0], int)):
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))
        match event, arguments:
            case "open", (path, _, flags) if not str(path).lower().endswith(FONTS):
                require(path, writable if flags & WRITES else readable)
            case "os.listdir" | "os.scandir", (path,):
                require(path, readable)
            case "os.mkdir" | "os.remove" | "os.rmdir" | "sqlite3.connect", (path, *_):
                require(path, writable)
            case "os.rename", (source, target, *_):
                require(source, writable)
                require(target, writable)

    sys.addaudithook(inspect)
