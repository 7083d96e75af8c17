"""How often the search for copies is right, on model-written solutions and disguised copies.

Usage: python -m tools.benchmarks.copies

copies.json holds made-up students who each worked from the blank notebook, and copies of their
work. `how` begins with the level of a copy's disguise. Those that are `held_out` were written
after the search's constants had been chosen.
"""

import json
import random
import time
from pathlib import Path
from typing import Any

from pcacourse.course import installed_course
from pcacourse.grading.copies.likeness import CODE, matches
from pcacourse.grading.copies.pieces import code_pieces
from pcacourse.grading.reports.matches import answers_in

WORK = json.loads(Path(__file__).with_name("copies.json").read_text(encoding="utf-8"))
LEVELS = ("lazy", "middling", "careful")


class Class:
    def __init__(self, exercise: str, students: list[dict[str, str]]) -> None:
        course = installed_course()
        self.blank = code_pieces(answers_in(course.released(exercise), "code"))
        self.solution = self.own(answers_in(course.solution(exercise), "code"))
        self.works = list(map(self.own, students))

    def own(self, answers: dict[str, str]) -> set[int]:
        return code_pieces(answers) - self.blank

    def flagged(self) -> int:
        return len(matches(self.works, self.solution, CODE))

    def finds(self, copy: dict[str, Any]) -> bool:
        """Whether a copy is listed, when it alone is added to the class."""
        works = [*self.works, self.own(copy["answers"])]
        return len(self.works) in matches(works, self.solution, CODE)


def copies_of(exercise: str, level: str, held_out: bool) -> list[dict[str, Any]]:
    return [
        copy
        for copy in WORK["disguised"]
        if (copy["exercise"], copy.get("held_out", False)) == (exercise, held_out)
        and copy["how"].startswith(level)
    ]


if __name__ == "__main__":
    print("| Exercise | Class | Honest, flagged | Lazy copies found | Middling | Careful |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, held_out in [*((name, False) for name in WORK["honest"]), ("protein", True)]:
        honest = Class(name, WORK["honest"][name])
        groups = [copies_of(name, level, held_out) for level in LEVELS]
        found = " | ".join(f"{sum(map(honest.finds, group))} of {len(group)}" for group in groups)
        label = name + ", held-out copies" * held_out
        print(f"| {label} | {len(honest.works)} | {honest.flagged()} | {found} |")

    chance, many = random.Random(0), WORK["honest"]["protein"]
    flagged = sum(Class("protein", chance.sample(many, 25)).flagged() for _ in range(40))
    print(f"\nIn 40 classes of 25 drawn from the 180, {flagged / 10:.1f}% are flagged.")
    mixed = [{name: chance.choice(many)[name] for name in many[0]} for _ in range(1000)]
    began = time.perf_counter()
    Class("protein", mixed).flagged()
    print(f"1,000 students take {time.perf_counter() - began:.1f} s.")
