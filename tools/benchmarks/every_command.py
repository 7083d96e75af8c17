"""How long each of the instructor's commands takes, on a small input and on a large one.

Usage: python -m tools.benchmarks.every_command [STUDENTS]

Each is run once, from its start-up, in a copy of the course. The large class has 1,000 made-up
students unless STUDENTS says otherwise.
"""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pcacourse.course import installed_course
from pcacourse.grading.reports.publishing import current_rows
from pcacourse.grading.review.rubrics import open_rubrics
from pcacourse.grading.review.sharing import id_of
from pcacourse.grading.review.written import written_questions
from pcacourse.grading.store.classroom import Classroom
from tools import simulated
from tools.benchmarks.commands import COMMAND, seconds

COPIED = ("course", "exercises", "lessons", "solutions")


def write_marks(root: Path, path: Path) -> None:
    """A marker's file, in which every written answer has its first line ticked."""
    classroom = Classroom(root)
    with open_rubrics(root) as rubrics:
        questions = written_questions(classroom, current_rows(classroom), rubrics)
    given = {"ticks": [0], "points": None, "comment": "", "at": 1}
    marks = {question.id: dict.fromkeys(question.answers, given) for question in questions}
    path.write_text(json.dumps({"class": id_of(rubrics), "marker": "A", "marks": marks}))


def main(folder: Path, students: int) -> None:
    source = installed_course().root
    for name in COPIED:
        shutil.copytree(source / name, folder / name, ignore=shutil.ignore_patterns("pcacourse"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(source / name, folder)

    def row(work: str, *commands: str) -> None:
        times = [f"{seconds([*COMMAND, *command.split()], folder):.1f} s" for command in commands]
        print(f"| {work} | {times[0]} | {''.join(times[1:])} |", flush=True)

    def for_both_classes(work: str, command: str) -> None:
        row(work, *(command.replace("#", str(size)) for size in (20, students)))

    print("| Command: small / large | Small | Large |\n|---|--:|--:|")
    row("`start --copy-only`", "start ../learner --copy-only")
    row("`solution`", "solution wine components")
    row("`build`: one exercise / the course", "build wine", "build")
    for name in ("handout", "site"):
        one = f"{name} ../one-{name} --exercise wine"
        row(f"`{name}`: one exercise / all", one, f"{name} ../{name}")
    row("`slides`", "slides ../slides")
    row("`quiz`: 10 versions / 50", "quiz ../few.xml", "quiz ../many.xml --versions 50")
    rng = np.random.default_rng(0)
    simulated.factors(rng, 60, 6).add_prefix("x").to_csv(folder / "small.csv", index=False)
    simulated.factors(rng, 100_000, 40).add_prefix("x").to_csv(folder / "large.csv", index=False)
    new = (f"new {size} --table {size}.csv --assessed" for size in ("small", "large"))
    row("`new --assessed`: 60 × 6 / 100,000 × 40", *new)

    sizes = f"20 students / {students:,}"
    for_both_classes(f"`demo-class`: {sizes}", "demo-class ../in# --exercise wine --students #")
    for work in ("`grade`", "`grade` again, with nothing new"):
        for_both_classes(work, "grade ../in# --out ../class#")
    for_both_classes("`share`", "share ../class# ../parts# --markers A,B")
    for size in (20, students):
        write_marks(folder.parent / f"class{size}", folder.parent / f"marks{size}.json")
    for_both_classes("`merge`", "merge ../class# ../marks#.json")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch, "course"), int(sys.argv[1]) if sys.argv[1:] else 1000)
