"""Start the warm process, and ask it for copies of itself."""

import contextlib
import json
import os
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pcacourse.course import Course, CourseError, installed_course
from pcacourse.notebooks.running.surroundings import (
    VARIABLES,
    software_paths,
    wanted_early,
    write_files,
)


class Launcher:
    """`hidden` lists what a copy must not read, even among the software. None: no isolation."""

    def __init__(self, hidden: tuple[str, ...] | None) -> None:
        self.home = tempfile.mkdtemp(prefix="pca-course-")
        self.lock = threading.Lock()
        self.control, theirs = socket.socketpair()
        arguments = [str(theirs.fileno()), json.dumps(hidden)]
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "pcacourse.grading.sandbox.warm", *arguments],
                cwd=self.home,
                env=bare_environment(self.home),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # It outlives a killed marker, to clear up after it.
            )

    def ask(self, request: dict[str, Any], *descriptors: int) -> int:
        with self.lock, contextlib.suppress(OSError, ValueError):
            socket.send_fds(self.control, [json.dumps(request).encode()], descriptors)
            return int(self.control.recv(64))
        raise CourseError("The process that runs the notebooks has stopped. Run the command again.")

    @contextlib.contextmanager
    def fork(
        self, files: Mapping[str, bytes], code: str
    ) -> Iterator[tuple[int, socket.socket, Path]]:
        """A new process, the channel to it, and its working folder, which holds `files`."""
        ours, theirs = socket.socketpair()
        with ours, tempfile.TemporaryDirectory(dir=self.home, ignore_cleanup_errors=True) as folder:
            write_files(Path(folder), files)
            with theirs:
                pid = self.ask({"scratch": folder, "wanted": wanted_early(code)}, theirs.fileno())
            try:
                yield pid, ours, Path(folder)
            finally:
                self.ask({"end": pid})


def bare_environment(home: str) -> dict[str, str]:
    return VARIABLES | {
        "HOME": home,
        "PATH": os.defpath,
        "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),
        "PYTHONUSERBASE": site.getuserbase(),
        # matplotlib's list of fonts takes seconds to make afresh.
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
    }


_launchers: dict[tuple[str, ...] | None, Launcher] = {}
_starting = threading.Lock()


def shared_launcher(hidden: tuple[str, ...] | None) -> Launcher:
    """One warm process serves all the threads of a marker, or of a worker in a cluster."""
    with _starting:
        hidden = None if hidden is None else among_software(hidden)
        if hidden not in _launchers or _launchers[hidden].process.poll() is not None:
            _launchers[hidden] = Launcher(hidden)
        return _launchers[hidden]


def private_folders(course: Course) -> list[str]:
    """nbgrader's stock route keeps its gradebook and submissions under course/."""
    state = [path for path in (course.root / "course").glob("*") if path.name != "pcacourse"]
    return [str(path) for path in (course.solutions, *sorted(state))]


@cache
def among_software(hidden: tuple[str, ...]) -> tuple[str, ...]:
    """Only these need a rule: whatever is not software is out of reach as it is."""
    try:
        if sys.platform != "linux":
            raise OSError("that takes Linux")
        import pyseccomp  # noqa: F401
        from py_landlock import get_abi_version

        get_abi_version()
    except Exception as error:  # No Landlock in the kernel, or no libseccomp.
        raise CourseError(
            f"Students' code cannot be isolated on this system ({error}). To mark anyway, add"
            " --no-isolation: their code can then read and change whatever you can."
        ) from error
    roots = software_paths()
    # A worker's own copy of the course may lie elsewhere than the marker's.
    paths = {Path(path).resolve() for path in (*hidden, *private_folders(installed_course()))}
    return tuple(sorted(str(path) for path in paths if any(map(path.is_relative_to, roots))))
