"""A process that imports the libraries once, and forks a copy of itself for each notebook.

It is started afresh, with a bare environment, and never holds an answer or a student's work:
a copy is sent its notebook only after it has been shut in.
"""

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from pcacourse.notebooks.running.serving import preload, serve, warm_shell
from pcacourse.notebooks.running.shell import Shell
from pcacourse.notebooks.running.surroundings import move_in

if TYPE_CHECKING:
    from pcacourse.grading.sandbox.isolation import Isolation


def become_student(
    shell: Shell, channel: socket.socket, scratch: Path, isolation: "Isolation | None"
) -> NoReturn:
    try:
        move_in(scratch)
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
        if isolation:
            isolation.apply(scratch)
        serve(shell, channel)
    finally:
        os._exit(0)


def end(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):  # It has ended by itself.
        os.killpg(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def main(control: socket.socket, home: Path, hidden: list[str] | None) -> None:
    isolation = None
    if hidden is not None:
        from pcacourse.grading.sandbox.isolation import Isolation

        isolation = Isolation(map(Path, hidden))
    shell = warm_shell()
    children: set[int] = set()
    try:
        while True:
            message, descriptors, _, _ = socket.recv_fds(control, 2**16, 1)
            if not message:  # The marker has finished, or was killed.
                break
            request = json.loads(message)
            if pid := request.get("end"):
                children.remove(pid)
                end(pid)
            else:
                preload(**request["wanted"])
                gc.freeze()  # Or a copy's first collection touches, and so copies, every page.
                with socket.socket(fileno=descriptors[0]) as channel:
                    if (pid := os.fork()) == 0:
                        control.close()
                        become_student(shell, channel, Path(request["scratch"]), isolation)
                os.setpgid(pid, pid)
                children.add(pid)
            control.sendall(str(pid).encode())
    finally:
        for pid in children:
            end(pid)
        shutil.rmtree(home, ignore_errors=True)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])), Path.home(), json.loads(sys.argv[2]))
    os._exit(0)
