"""A process that imports the libraries once, and forks a copy of itself for each notebook.

It is started afresh, with a bare environment, and never holds an answer or a student's work:
a copy is sent its notebook only after it has been shut in.
"""

import contextlib
import gc
import importlib
import json
import os
import resource
import shutil
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from pcacourse.grading.sandbox import allowances
from pcacourse.grading.sandbox.shell import Outputs, Shell, serve, start_shell

if TYPE_CHECKING:
    from pcacourse.grading.sandbox.isolation import Isolation

# The first figure, table and cell each load and compile much that later ones reuse.
REHEARSAL = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd, pcalib
from pcacourse import check, hint
table = pd.DataFrame(np.eye(3))
display(table, table.describe(), table[0])
table.plot(title="Rehearsal")
np.linalg.svd(table)
"""


def become_student(
    shell: Shell, channel: socket.socket, scratch: Path, isolation: "Isolation | None"
) -> NoReturn:
    try:
        os.chdir(scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (allowances.DISK, allowances.DISK))
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
        if sys.platform == "linux":  # macOS does not enforce it.
            resource.setrlimit(resource.RLIMIT_AS, (allowances.MEMORY, allowances.MEMORY))
        if isolation:
            isolation.apply(scratch)
        channel.sendall(b"{}\n")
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
    shell = start_shell()
    shell.run_cell(REHEARSAL).raise_error()
    shell.reset()
    shell.outputs = Outputs()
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
                for module in request["imports"]:
                    with contextlib.suppress(ImportError):
                        importlib.import_module(module)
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
