"""A new process for a notebook, on any system. It is for a learner's own work, and not isolated."""

import contextlib
import json
import os
import secrets
import select
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from pcacourse.course import CourseError
from pcacourse.notebooks.running.process import NOT_STARTED, TICK
from pcacourse.notebooks.running.surroundings import VARIABLES, wanted_early, write_files


@contextlib.contextmanager
def start_here(files: Mapping[str, bytes], code: str) -> Iterator[tuple[int, socket.socket, Path]]:
    """Windows cannot pass a socket to a child, so the child calls back with a password."""
    password = secrets.token_hex()
    with (
        TemporaryDirectory(prefix="pca-course-", ignore_cleanup_errors=True) as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        write_files(Path(folder), files)
        call_back = [*listener.getsockname(), password, os.getpid(), wanted_early(code)]
        child = psutil.Popen(
            [sys.executable, "-P", "-m", __package__],
            cwd=folder,
            env=os.environ | VARIABLES,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            with child.stdin:
                child.stdin.write(json.dumps(call_back).encode())
            while not select.select([listener], [], [], TICK)[0]:
                if child.poll() is not None:
                    raise CourseError(NOT_STARTED)
            with listener.accept()[0] as channel, channel.makefile("rb", buffering=0) as greeting:
                said, _, pid = greeting.readline(200).partition(b" ")
                if said != password.encode():
                    raise CourseError(NOT_STARTED)
                # On Windows, a virtual environment's Python is only the parent of the real one.
                yield int(pid), channel, Path(folder)
        finally:
            end_family(child)


def end_family(child: psutil.Popen) -> None:
    with contextlib.suppress(psutil.Error):
        for process in [*child.children(recursive=True), child]:
            process.kill()
    child.wait()
