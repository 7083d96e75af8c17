"""How many slips `check` names or locates: python -m tools.benchmarks.slips [FILE] [--list].

FILE is a JSON list. Each entry has `exercise`, `question`, `code` (the whole answer cell) and
`intended` ("wrong" or "right"), and may have `slip` (a description), `lines` (where the slip is,
counted from 1) and `earlier` (other answer cells, by question). The cell takes the place of the
worked one. The second that `check` allows is counted in CPU time, so a busy machine does no harm.

The slips in slips.json were written by a model, and the kinds of edit were widened after they had
been tried, so fresh slips will do less well.
"""

import argparse
import contextlib
import copy
import io
import json
import statistics
import time
from collections import Counter
from functools import cache
from pathlib import Path
from textwrap import indent
from types import FunctionType, ModuleType
from typing import Any

from pcacourse.checking.collecting import collect, quietly
from pcacourse.checking.judging import judge
from pcacourse.checking.keys import read_visible
from pcacourse.checking.locate.explaining import SECONDS, explain
from pcacourse.checking.locate.guarding import Deadline
from pcacourse.checking.verdicts import Verdict
from pcacourse.notebooks.matching import grade_id, is_display_only, is_test
from pcacourse.notebooks.parsing import read_notebook

ROOT = Path(__file__).parents[2]
OUTCOMES = {"mistake": "named", "located": "located", "follows": "followed"}
ROWS = [*OUTCOMES.values(), "located on another line", "stopped in its cell", "unhelped"]
ROWS += ["wrongly accepted"]


@cache
def worked_cells(exercise: str) -> dict[str, str]:
    cells = read_notebook(ROOT / "solutions" / exercise / f"{exercise}.ipynb").cells
    code = [c for c in cells if c.cell_type == "code" and not (is_test(c) or is_display_only(c))]
    return {grade_id(cell) or cell.id: cell.source for cell in code}


def run(source: str, namespace: dict[str, Any]) -> bool:
    with quietly(io.StringIO()), contextlib.suppress(Exception):
        exec(source, namespace)
        return True
    return False


@cache
def left_by(cells: tuple[str, ...]) -> dict[str, Any]:
    if not cells:
        return {"__name__": "__main__"}
    namespace = copy_of(left_by(cells[:-1]))
    run(cells[-1], namespace)
    return namespace


def copy_of(namespace: dict[str, Any]) -> dict[str, Any]:
    fresh: dict[str, Any] = {}
    for name, value in namespace.items():
        if isinstance(value, FunctionType) and value.__globals__ is namespace:
            value = FunctionType(value.__code__, fresh, name, value.__defaults__)
        elif not (isinstance(value, ModuleType) or name == "__builtins__"):
            value = copy.deepcopy(value)
        fresh[name] = value
    return fresh


def tried(slip: dict[str, Any], seconds: float = SECONDS) -> tuple[Verdict, bool, float]:
    """The verdict, whether the cell ran to its end, and the CPU time that explaining took."""
    others = {f"{name}_answer": code for name, code in slip.get("earlier", {}).items()}
    cells = worked_cells(slip["exercise"]) | others
    before = tuple(cells.values())[: list(cells).index(f"{slip['question']}_answer")]
    namespace = copy_of(left_by(before))
    ran = run(slip["code"], namespace)
    keys = read_visible(ROOT / "exercises" / slip["exercise"]).keys
    key = keys[slip["question"]]
    verdict = judge(key, collect(key.request(), namespace))
    began, deadline = time.process_time(), Deadline(seconds, time.process_time)
    verdict = explain(verdict, keys, [*before, slip["code"]], namespace, deadline)
    return verdict, ran, time.process_time() - began


def outcome(slip: dict[str, Any], verdict: Verdict, ran: bool) -> str:
    if slip["intended"] == "right":
        return "accepted" if verdict.right else "refused"
    if verdict.right:
        return "wrongly accepted"
    if verdict.status == "located" and slip.get("lines"):
        slipped = {slip["code"].splitlines()[number - 1].strip() for number in slip["lines"]}
        if not slipped & set(verdict.lines.splitlines()):
            return "located on another line"
    return OUTCOMES.get(verdict.status, "unhelped" if ran else "stopped in its cell")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_suffix(".json"))
    parser.add_argument("--list", action="store_true", help="print each slip and its verdict")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    times = []
    for slip in json.loads(options.file.read_text(encoding="utf-8")):
        verdict, ran, seconds = tried(slip)
        counts[result := outcome(slip, verdict, ran)] += 1
        times += [seconds] if verdict.status == "located" else []
        if options.list:
            print(f"## {result}: {slip['exercise']}, {slip.get('slip', '')} ({seconds:.2f} s)")
            print(indent(slip["code"], "    "), indent(verdict.text(), "> "), sep="\n", end="\n\n")
    slips = sum(counts[row] for row in ROWS)
    print(f"| Of {slips} slips | Number | Share |\n|---|---|---|")
    for row in ROWS:
        print(f"| {row} | {counts[row]} | {counts[row] / (slips or 1):.0%} |")
    print(f"\nRight answers: {counts['accepted']} accepted, {counts['refused']} refused.")
    print(f"Median time to locate: {statistics.median(times or [0]):.2f} s.")


if __name__ == "__main__":
    main()
