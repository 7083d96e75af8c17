"""What a learner waits for on the command line, each against a yardstick from the same run.

Usage: python -m tools.benchmarks.commands
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from pcacourse.course import installed_course
from pcacourse.learner.folder import fill
from pcacourse.learner.progress import MARKED

REPEATS = 3
COMMAND = ["-m", "pcacourse"]


def seconds(arguments: list[str], cwd: Path) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=cwd, check=True, capture_output=True)
    return time.perf_counter() - began


def medians(*timers: Callable[[], float]) -> list[float]:
    """The timers take turns, so that a busy spell falls on all of them."""
    rounds = [[timer() for timer in timers] for _ in range(REPEATS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main(folder: Path) -> None:
    course = installed_course()
    fill(folder, course)
    exercises = course.entries("exercise")
    for entry in exercises:
        shutil.copy(course.solution(entry.name), folder / entry.path)
    wine = folder / "exercises" / "wine"

    def cold() -> float:
        (folder / MARKED).unlink(missing_ok=True)
        return seconds([*COMMAND, "check"], folder)

    rows = {
        ("`--help`", "importing pandas and pyplot"): medians(
            lambda: seconds([*COMMAND, "--help"], folder),
            lambda: seconds(["-c", "import pandas, matplotlib.pyplot"], folder),
        ),
        ("`check` on the solved wine exercise", "`nbgrader validate`"): medians(
            lambda: seconds([*COMMAND, "check", "wine.ipynb"], wine),
            lambda: seconds(["-m", "nbgrader", "validate", "wine.ipynb"], wine),
        ),
        ("the progress table, nothing changed", f"the same, {len(exercises)} exercises to run"): (
            medians(cold, lambda: seconds([*COMMAND, "check"], folder))[::-1]
        ),
    }
    print("| Command | Seconds | Against | Seconds | Speed |\n|---|--:|---|--:|--:|")
    for (name, yardstick), (ours, theirs) in rows.items():
        print(f"| {name} | {ours:.2f} | {yardstick} | {theirs:.2f} | {theirs / ours:.1f}× |")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["JUPYTER_DATA_DIR"] = str(Path(scratch, "jupyter"))
        main(Path(scratch, "notebooks"))
