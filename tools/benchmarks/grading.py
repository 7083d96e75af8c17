"""`pca-course grade` against stock nbgrader, on the same varied submissions.

Usage: python -m tools.benchmarks.grading [NAME ...]
       python -m tools.benchmarks.grading --detail NAME [--otter FOLDER] [--thousand]
       python -m tools.benchmarks.grading --assessed

The first gives a row for each exercise, by default all in the syllabus, in under a minute each.
The second looks closely at one. The third writes an assessed exercise on the wines, and marks that.

Stock nbgrader and otter-grader take seconds for each submission, so they mark a sample, and
their time is scaled up with their start-up counted once. For --otter, first run
`pip install --target FOLDER otter-grader`.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil

from pcacourse.authoring.new import new_exercise
from pcacourse.course import Course, installed_course
from pcacourse.files import write_whole
from pcacourse.grading.demo import Attempts, saved
from pcacourse.grading.store.gradebook import open_gradebook, read_marks
from pcacourse.notebooks.matching import is_answer, is_test

COURSE = installed_course()
CLASS_SIZE, SAMPLE, QUICK_SAMPLE = 100, 9, 4
OWN_FIGURE = "plt.hist(np.random.default_rng({number}).normal(size=200));"
OWN_TABLE = "pd.DataFrame(np.random.default_rng({number}).normal(size=(20, 5))).describe()"
OTTER_TEST = """
from otter.test_files import test_case
OK_FORMAT = False
name, points = {name!r}, {points}

@test_case()
def test(env):
    from pcacourse.checking import cells, collecting, judging
    key = cells._all_keys({exercise!r}, "")[{name!r}]
    assert judging.judge(key, collecting.collect(key.request(), env)).right
"""
OTTER_RUN = """
import glob, sys
from otter.execute import grade_notebook
for path in sys.argv[1:]:
    assert grade_notebook(path, tests_glob=glob.glob("tests/*.py"), test_dir="tests").total > 0
"""


@dataclass
class Cost:
    seconds: float = 0
    cpu: float = 0
    megabytes: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, self.cpu + other.cpu)

    def scaled_up(self, start_up: "Cost", sample: int = SAMPLE) -> "Cost":
        def whole(measured: float, fixed: float) -> float:
            return fixed + (measured - fixed) * CLASS_SIZE / sample

        return Cost(whole(self.seconds, start_up.seconds), whole(self.cpu, start_up.cpu))


def measure(arguments: Sequence[object], cwd: Path, **variables: str) -> Cost:
    """Time, and the processor time and peak memory of the command with all that it starts."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # Everyone gets compiled bytecode, as in an ordinary installation.
    environment = os.environ | {"PATH": path, "PYTHONDONTWRITEBYTECODE": ""} | variables
    cost, began = Cost(), time.perf_counter()
    with (cwd / "log").open("w+") as log:
        command = [sys.executable, *map(str, arguments)]
        process = psutil.Popen(command, cwd=cwd, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error, subprocess.TimeoutExpired):
                family = [process, *process.children(recursive=True)]
                cost.cpu = max(cost.cpu, sum(sum(member.cpu_times()[:4]) for member in family))
                shares = (member.memory_full_info().pss for member in family)
                cost.megabytes = max(cost.megabytes, sum(shares) / 1e6)
                process.wait(0.25)
        cost.seconds = time.perf_counter() - began
    assert process.returncode == 0, (cwd / "log").read_text()
    return cost


def hand_in(folder: Path, exercise: str, numbers: Iterable[int]) -> Path:
    """Typical mistakes and saved outputs. No two answers are the same text; a third of the
    students add a figure of their own, and a third a table."""
    attempts = Attempts(COURSE, exercise)
    solution = nbformat.read(COURSE.solution(exercise), as_version=4)
    outputs = {cell.id: cell.outputs for cell in solution.cells if cell.cell_type == "code"}
    for number in numbers:
        notebook = attempts.of_student(number)
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = outputs.get(cell.id, [])
                cell.source += f"\n# Student {number}" if is_answer(cell) else ""
        if own := [OWN_FIGURE, OWN_TABLE, ""][number % 3]:
            notebook.cells.append(nbformat.v4.new_code_cell(own.format(number=number)))
        write_whole(folder / f"s{number:04}" / exercise / f"{exercise}.ipynb", saved(notebook))
    return folder


def grade(submissions: Path, out: Path, *options: object) -> Cost:
    arguments = ["grade", submissions, "--out", out, "--course", COURSE.root, *options]
    return measure(["-m", "pcacourse", *arguments], out.parent)


def stock(root: Path, exercise: str, sample: int = SAMPLE) -> Cost:
    shutil.copytree(COURSE.solutions, root / "solutions")
    hand_in(root / "course" / "submitted", exercise, range(1, sample + 1))
    shutil.copy(COURSE.nbgrader_config, root / "course")

    def nbgrader(*arguments: str) -> Cost:
        return measure(["-m", "nbgrader", *arguments], root / "course")

    nbgrader("generate_assignment", exercise)
    start_up = nbgrader("db", "assignment", "list")
    cost = nbgrader("autograde", exercise) + nbgrader("generate_feedback", exercise)
    return cost.scaled_up(start_up + start_up, sample)


def otter(root: Path, exercise: str, packages: Path) -> Cost:
    """Its quickest route: one process, no container and no feedback pages."""
    paths = sorted(hand_in(root, exercise, range(1, SAMPLE + 1)).glob("*/*/*.ipynb"))
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        for cell in filter(is_test, notebook.cells):
            name, points = cell.metadata.nbgrader.grade_id, cell.metadata.nbgrader.points
            test = OTTER_TEST.format(name=name, points=points, exercise=exercise)
            write_whole(root / "tests" / f"{name}.py", test.encode())
        notebook.cells = [cell for cell in notebook.cells if not is_test(cell)]
        path.write_text(json.dumps(notebook))
    variables = {
        "PYTHONPATH": str(packages.resolve()),
        "PCACOURSE_SOLUTIONS": str(COURSE.solutions),
    }
    measure(["-c", OTTER_RUN, paths[0]], root, **variables)
    start_up = measure(["-c", OTTER_RUN], root, **variables)
    return measure(["-c", OTTER_RUN, *paths], root, **variables).scaled_up(start_up)


def automatic_marks(path: Path) -> dict[tuple[object, str], float | None]:
    with open_gradebook(path) as book:
        grades = read_marks(book).grades
    return {(who, q): mark.auto_score for who, marks in grades.items() for q, mark in marks.items()}


def compared_marks(stock_root: Path, out: Path) -> int:
    """How many marks stock nbgrader gave. Each must equal ours."""
    theirs = automatic_marks(stock_root / "course" / "gradebook.db")
    assert theirs.items() <= automatic_marks(out / "gradebook.db").items()
    return len(theirs)


def every_exercise(folder: Path, names: Sequence[str]) -> None:
    grade(hand_in(folder / "one", names[0], [1]), folder / "warm-up")
    print(f"| {CLASS_SIZE} submissions | Stock, from {QUICK_SAMPLE} | Two jobs | Speed | CPU |")
    print("|---|--:|--:|--:|--:|")
    marks = 0
    for name in names:
        submissions = hand_in(folder / name / "in", name, range(1, CLASS_SIZE + 1))
        peer = stock(folder / name / "stock", name, QUICK_SAMPLE)
        ours = grade(submissions, folder / name / "class", "--jobs", 2)
        marks += compared_marks(folder / name / "stock", folder / name / "class")
        cells = f"{peer.seconds:.0f} s | {ours.seconds:.1f} s | {peer.seconds / ours.seconds:.1f}×"
        print(f"| {name} | {cells} | {ours.cpu:.1f} s |", flush=True)
    print(f"\nAll {marks} marks in the samples equal stock nbgrader's.")


def in_detail(folder: Path, exercise: str, otter_packages: Path | None, thousand: bool) -> None:
    grade(hand_in(folder / "one", exercise, [1]), folder / "warm-up")
    submissions = hand_in(folder / "in", exercise, range(1, CLASS_SIZE + 1))
    peer = stock(folder / "stock", exercise)
    costs = {f"stock `autograde` and `generate_feedback` (from {SAMPLE})": peer}
    if otter_packages:
        costs[f"otter-grader (from {SAMPLE})"] = otter(folder / "otter", exercise, otter_packages)
    costs["`grade --jobs 1`"] = grade(submissions, folder / "one job", "--jobs", 1)
    costs["`grade --jobs 2`"] = ours = grade(submissions, folder / "two jobs", "--jobs", 2)
    marks = compared_marks(folder / "stock", folder / "two jobs")

    print(f"| {CLASS_SIZE} submissions of {exercise} | Seconds | Speed | CPU seconds |")
    print("|---|--:|--:|--:|")
    for name, cost in costs.items():
        speed = peer.seconds / cost.seconds
        print(f"| {name} | {cost.seconds:.1f} | {speed:.1f}× | {cost.cpu:.1f} |")
    print(f"\nAll {marks} marks in the sample equal stock nbgrader's.", flush=True)

    if thousand:
        ten_times(folder, exercise, ours)


def ten_times(folder: Path, exercise: str, usual: Cost) -> None:
    submissions = hand_in(folder / "thousand", exercise, range(1, 1001))
    first = grade(submissions, folder / "large", "--jobs", 2)
    notebook = f"{exercise}/{exercise}.ipynb"
    shutil.copy(submissions / "s0001" / notebook, submissions / "s0002" / notebook)
    again = grade(submissions, folder / "large", "--jobs", 2)
    print("\n| Two jobs | Seconds | ms each | CPU seconds | Peak MB |\n|---|--:|--:|--:|--:|")
    for name, count, cost in [
        (f"{CLASS_SIZE} submissions", CLASS_SIZE, usual),
        ("1,000 submissions", 1000, first),
        ("again, with one changed", 1000, again),
    ]:
        each, cpu, memory = 1000 * cost.seconds / count, cost.cpu, cost.megabytes
        print(f"| {name} | {cost.seconds:.1f} | {each:.0f} | {cpu:.1f} | {memory:.0f} |")


def with_an_exam(root: Path) -> Course:
    for part in ("solutions", "exercises"):
        shutil.copytree(COURSE.root / part, root / part)
    (root / "course").mkdir()
    for name in ("syllabus.toml", "nbgrader_config.py"):
        shutil.copy(COURSE.root / "course" / name, root / "course")
    new_exercise("exam", COURSE.root / "datasets" / "wine.csv", Course(root), assessed=True)
    return Course(root)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[e.name for e in COURSE.entries("exercise")])
    parser.add_argument("--detail", metavar="NAME")
    parser.add_argument("--otter", type=Path, metavar="FOLDER")
    parser.add_argument("--thousand", action="store_true")
    parser.add_argument("--assessed", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        if options.assessed:
            COURSE, options.names = with_an_exam(Path(folder, "course")), ["exam"]
        if options.detail or options.otter or options.thousand:
            in_detail(Path(folder), options.detail or "wine", options.otter, options.thousand)
        else:
            every_exercise(Path(folder), options.names)
