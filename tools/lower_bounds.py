"""Use the course as a student and an instructor would. .ci/run does so at the lower bounds.

Usage: python -m tools.lower_bounds [NOTEBOOK ...]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from pcalib import load, read_table, write_table
from tools.lab_server import COMMAND, running
from tools.refresh import ROOT, execute

# It has biplots, live figures and grouped tables.
LESSON = ROOT / "lessons/05_loadings.ipynb"
EXERCISE = ROOT / "solutions/wine/wine.ipynb"


def warnings_in(path: Path) -> list[str]:
    """Those that a student would see. An error stops the run."""
    outputs = [o for cell in execute(path, {}).cells for o in cell.get("outputs", [])]
    return [f"{path.name}: {o.text}" for o in outputs if o.get("name") == "stderr"]


def use_spreadsheets(folder: Path) -> None:
    table = load("protein")
    for name in ("protein.csv", "protein.xlsx"):
        write_table(table, folder / name)
        assert read_table(folder / name).shape == table.shape


def use_the_commands(folder: Path) -> None:
    def run(*arguments: str | Path) -> bytes:
        return subprocess.check_output([*COMMAND, *arguments], cwd=folder)

    marks = json.loads(run("check", EXERCISE, "--json"))
    assert marks["score"] == marks["max_score"] > 0, marks
    run("demo-class", "in", "--students", "1", "--exercise", EXERCISE.stem)
    run("grade", "in", "--out", "class")
    for arguments in (["start", "work"], ["review", "class"]):
        with running(*arguments, cwd=folder) as address:
            build_opener(ProxyHandler({})).open(address).close()


if __name__ == "__main__":
    paths = [Path(name) for name in sys.argv[1:]] or [LESSON]
    seen = [warning for path in paths for warning in warnings_in(path)]
    with tempfile.TemporaryDirectory() as scratch:
        use_spreadsheets(Path(scratch))
        use_the_commands(Path(scratch))
    sys.exit("\n".join(seen) or None)
