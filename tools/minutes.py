"""How long a newcomer needs for a notebook, from a count of what is in it.

Optional sections, collapsed boxes and code that is only quoted are left out. The rates are a
judgement: no learner has been timed.
"""

import re
from collections import Counter

import click
from nbformat import NotebookNode

from pcacourse.course import SYLLABUS, Course, Entry
from tools.lesson_parts import (
    count_words,
    is_check,
    is_prediction,
    is_quick_question,
    required,
    self_test_items,
    tasks_in,
)
from tools.refresh import ROOT, is_live, pictures, read

MINUTES_EACH = {
    "words": 1 / 100,
    "formulae in a sentence": 0.1,
    "displayed formulae": 0.5,
    "lines of given code": 0.25,
    "still figures": 1,
    "live figures": 3,
    "predictions": 0.5,
    "quick questions": 1.5,
    "tasks": 5,
    "values and choices to give": 4,
    "functions to write": 10,
    "written answers": 10,
}
# Stated minutes are a multiple of this, and may be this far out: a small edit moves nothing.
STEP = 5
# In a lesson's first cell, and in an exercise's.
STATED = re.compile(r"(?:(?<=\*\*)|(?<=\*About ))\d+(?= minutes)")


def count(cells: list[NotebookNode]) -> Counter[str]:
    cells = required(cells)
    counts: Counter[str] = Counter()
    blanks = {task.blank.id for task in tasks_in(cells)} if not is_exercise(cells) else set()
    for cell in cells:
        counts.update({"tasks": 1} if cell.id in blanks else count_cell(cell))
    return counts


def is_exercise(cells: list[NotebookNode]) -> bool:
    return any("nbgrader" in cell.metadata for cell in cells)


def count_cell(cell: NotebookNode) -> dict[str, int]:
    role = cell.metadata.get("nbgrader", {})
    if role.get("solution"):
        if cell.cell_type == "markdown":
            return {"written answers": 1}
        is_function = "raise NotImplementedError" in cell.source
        return {"functions to write" if is_function else "values and choices to give": 1}
    if cell.cell_type == "markdown":
        prose = re.sub(r"(?s)<details>.*?</details>|```.*?```|(?<=\])\([^)]*\)", "", cell.source)
        sentences, displayed = re.subn(r"(?s)\$\$.*?\$\$", "", prose)
        return {
            "words": count_words(sentences),
            "formulae in a sentence": sentences.count("$") // 2,
            "displayed formulae": displayed,
        }
    if is_quick_question(cell):
        return {"quick questions": 1}
    if items := self_test_items(cell):
        return {"quick questions": items}
    if is_prediction(cell):
        return {"predictions": 1}
    lines = [line for line in cell.source.splitlines() if line.strip()]
    hidden = is_check(cell) or cell.metadata.get("jupyter", {}).get("source_hidden")
    # A released exercise has no outputs, but the cells that draw have alt text.
    figure = {"live figures": 1} if is_live(cell) else {"still figures": int(is_drawing(cell))}
    return {"lines of given code": 0 if hidden else len(lines), **figure}


def is_drawing(cell: NotebookNode) -> bool:
    return bool(pictures(cell) or cell.metadata.get("alt"))


def minutes(cells: list[NotebookNode]) -> float:
    return sum(MINUTES_EACH[kind] * number for kind, number in count(cells).items())


def rounded(exact: float) -> int:
    return max(STEP, STEP * round(exact / STEP))


def write(course: Course, entry: Entry, stated: int) -> None:
    """Change the syllabus and the notebook's first cell, and leave every other byte."""
    in_syllabus = re.compile(rf'(?s)(name = "{entry.name}"\n.*?minutes = )\d+')
    changes = [
        (course.root / SYLLABUS, in_syllabus, rf"\g<1>{stated}"),
        (course.root / entry.path, STATED, str(stated)),
        (course.solution(entry.name), STATED, str(stated)),
    ]
    for path, pattern, new in changes:
        if path.is_file():
            path.write_bytes(pattern.sub(new, path.read_bytes().decode(), count=1).encode())


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--write", "writing", is_flag=True, help="Set the syllabus and each first cell.")
def main(names: tuple[str, ...], writing: bool) -> None:
    course = Course(ROOT)
    entries = {entry.name: entry for entry in course.entries()}
    for name in names or entries:
        if name not in entries:
            raise click.ClickException(f"{name} is not a notebook in {SYLLABUS}.")
        cells = read(ROOT / entries[name].path).cells
        exact = minutes(cells)
        if writing:
            write(course, entries[name], rounded(exact))
        stated = rounded(exact) if writing else entries[name].minutes
        print(f"{name}: {exact:.0f} minutes, stated as {stated}")
        if len(names) == 1:
            for kind, number in (+count(cells)).items():
                print(f"{number:6} {kind:28}{MINUTES_EACH[kind] * number:5.1f}")


if __name__ == "__main__":
    main()
