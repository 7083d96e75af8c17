"""The notebook's end of the channel: it runs the steps that it is sent."""

import contextlib
import importlib
import json
import pkgutil
import socket
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from pcacourse.notebooks.running.shell import Keyboard, Outputs, Shell, Stream, start_shell
from pcacourse.notebooks.running.substitutes import fix_chance, substitute
from pcacourse.notebooks.running.surroundings import own_software
from pcalib import load

# The first figure, table and cell each load and compile much that later ones reuse.
REHEARSAL = """
import matplotlib.pyplot as plt, numpy as np, pandas as pd, pcalib
import pcacourse.checking.collecting
table = pd.DataFrame(np.eye(3))
display(table, table.describe(), table[0])
table.plot(title="Rehearsal")
np.linalg.svd(table)
"""


def warm_shell() -> Shell:
    substitute()
    shell = start_shell()
    shell.run_cell(REHEARSAL).raise_error()
    shell.reset()
    shell.outputs = Outputs()
    private_paths()
    return shell


def preload(modules: Iterable[str], tables: Iterable[str]) -> None:
    for module in modules:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    for table in tables:
        with contextlib.suppress(ValueError):
            load(table)


@cache
def private_paths() -> list[str]:
    """Warnings and errors name the marker's folders, which are not for a feedback page."""
    # One as short as /usr could be part of a picture, so it is hidden with the name after it.
    folders = {path.parent if len(str(path.parent)) > 8 else path for path in own_software()}
    # As JSON spells them, the longest first.
    return sorted((json.dumps(str(f))[1:-1] for f in folders), key=len, reverse=True)


def serve(shell: Shell, channel: socket.socket) -> None:
    """Send an empty line when ready. Then answer each `Step`, a line of JSON, with a `Reply`."""
    fix_chance()
    sys.stdin, sys.stdout, sys.stderr = Keyboard(), Stream(shell, "stdout"), Stream(shell, "stderr")
    hidden = [json.dumps(str(Path.cwd()))[1:-1], *private_paths()]
    namespaces: dict[str, dict[str, Any]] = {}
    channel.sendall(b"\n")
    for line in channel.makefile("rb"):
        step = json.loads(line)
        shell.outputs, shell.draws = Outputs(), step["shown"]
        collected = None
        if step["test"]:
            # A test that comes round again sees the names as they were the first time.
            names = namespaces.setdefault(step["test"], dict(shell.user_ns))
            shell.user_ns.clear()
            shell.user_ns.update(names)
        if step["collector"]:
            collected = pkgutil.resolve_name(step["collector"])(step["request"], shell.user_ns)
        else:
            shell.run(step["source"])
        outputs = shell.outputs
        reply = json.dumps({"outputs": outputs.items, "cut": outputs.cut, "collected": collected})
        for folder in hidden:
            reply = reply.replace(folder, "...")
        channel.sendall(reply.encode() + b"\n")
