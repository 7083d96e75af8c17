"""Run a subcommand that serves JupyterLab, for as long as a test needs it."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

COMMAND = (sys.executable, "-m", "pcacourse")
# In a hub's terminal, `start` would otherwise serve nothing.
OFF_THE_HUB = {"JUPYTERHUB_SERVICE_PREFIX": ""}


def private_jupyter(home: str | Path) -> dict[str, str]:
    """Variables that keep Jupyter and IPython away from the user's own settings."""
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    return {name: str(Path(home, name.lower())) for name in names}


@contextmanager
def running(
    *arguments: object,
    cwd: Path | None = None,
    env: dict[str, str] | None = None,
    command: Sequence[str] = COMMAND,
) -> Iterator[str]:
    """Yield the address, with its token, that `pca-course ARGUMENTS` prints."""
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(
            [*command, *map(str, arguments), "--no-browser", "--port", "0"],
            cwd=cwd,
            env=os.environ | private_jupyter(home) | OFF_THE_HUB | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        ) as server,
    ):
        try:
            addresses = (re.search(r"http://\S+token=\w+", line) for line in server.stdout or ())
            address = next(filter(None, addresses), None)
            assert address, "the server stopped before it printed its address"
            yield address[0]
        finally:
            server.terminate()
