"""How often the search for copies is right, on model-written solutions and disguised copies.

Usage: python -m tools.benchmarks.copies

copies.json holds made-up students who each worked from the blank notebook, and copies of their
work. A class of 180 is made from them by giving each student the answer of any of them, question
by question. Its students are thus more alike than independent people would be.
"""

import json
import random
import time
from pathlib import Path

from pcacourse.course import installed_course
from pcacourse.grading.copies.likeness import CODE, matches
from pcacourse.grading.copies.pieces import code_shapes
from pcacourse.grading.reports.matches import answers_in

WORK = json.loads(Path(__file__).with_name("copies.json").read_text(encoding="utf-8"))
Answers = dict[str, str]


def flagged(exercise: str, students: list[Answers]) -> set[int]:
    course = installed_course()
    paths = course.solution(exercise), course.released(exercise)
    solution, blank = (code_shapes(answers_in(path, "code")) for path in paths)
    return set(matches([code_shapes(each) - blank for each in students], solution - blank, CODE))


def mixed(students: list[Answers], size: int) -> list[Answers]:
    chance = random.Random(0)
    return [
        {question: chance.choice(students).get(question, "") for question in students[0]}
        for _ in range(size)
    ]


def rates(exercise: str, size: int) -> tuple[int, int, int]:
    """Honest students flagged; copies found, each added to the class in turn; and copies."""
    honest = WORK["honest"][exercise]
    students = honest + mixed(honest, size - len(honest))
    copies = [copy["answers"] for copy in WORK["disguised"] if copy["exercise"] == exercise]
    found = sum(size in flagged(exercise, [*students, copy]) for copy in copies)
    return len(flagged(exercise, students)), found, len(copies)


if __name__ == "__main__":
    print("| Exercise | Class | Honest, flagged | Copies found |\n|---|--:|--:|--:|")
    for name, own in WORK["honest"].items():
        for size in (len(own), 180):
            wrongly, found, copies = rates(name, size)
            print(f"| {name} | {size} | {wrongly} | {found} of {copies} |")
    thousand, began = mixed(WORK["honest"]["wine"], 1000), time.perf_counter()
    flagged("wine", thousand)
    print(f"\n1,000 students take {time.perf_counter() - began:.1f} s.")
