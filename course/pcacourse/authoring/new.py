"""`pca-course new`: a whole exercise on an instructor's table.

Its words, questions and worked answers are in solutions/template/, so that no handout holds them.
"""

import json
import random
import re
import secrets
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pcacourse.authoring.building import build
from pcacourse.authoring.new_findings import findings
from pcacourse.authoring.new_notebook import worked_notebook
from pcacourse.authoring.new_table import Material, prepare, size_of_draw
from pcacourse.checking.comparing import listed
from pcacourse.checking.drawing import EXAMPLE_ID, own_rows
from pcacourse.course import SYLLABUS, TASKS, Course, CourseError
from pcacourse.files import write_whole

# In an installation, this is the course's folder too.
PACKAGE = Path(__file__).parents[1]
TEMPLATE = "template"
TABLE_FILE = "table.csv"
MINUTES = 145
ENTRY = """
[[notebook]]
kind = "exercise"
name = "{name}"
title = {title}
minutes = {minutes}
prerequisites = ["05_loadings"]
"""


def new_exercise(
    name: str,
    table_file: Path,
    course: Course,
    *,
    title: str | None = None,
    leave_out: Sequence[str] = (),
    keep: Sequence[str] = (),
    assessed: bool = False,
) -> str:
    """Returns what to tell the instructor. If it stops, the course is as it was."""
    require_own_copy(course)
    require_free(name, course)
    title = " ".join((title or name.replace("_", " ").capitalize()).split())
    material = prepare(table_file, leave_out, keep)
    files = source_files(name, title, material, course, assessed=assessed)

    syllabus = course.root / SYLLABUS
    before = syllabus.read_bytes()
    entry = ENTRY.format(name=name, title=quoted(title), minutes=MINUTES)
    try:
        for file_name, text in files.items():
            write_whole(course.solutions / name / file_name, text.encode())
        write_whole(syllabus, before + entry.encode())
        build(course.root, [name])
    except BaseException:
        for folder in (course.solutions, course.exercises):
            shutil.rmtree(folder / name, ignore_errors=True)
        if syllabus.read_bytes() != before:
            write_whole(syllabus, before)
        raise
    return "\n".join([*material.notes, summary(name, material, course, assessed)])


def require_own_copy(course: Course) -> None:
    if not (course.solutions / TEMPLATE).is_dir():
        raise CourseError(
            f"{course.root} has no solutions/{TEMPLATE}/, from which a new exercise is written. "
            "A handout has none. Name the instructor's copy of the course with --course."
        )
    if course.root.resolve() == PACKAGE.resolve():
        raise CourseError(
            "This is the installed course, which may be read-only and is replaced by each upgrade. "
            f"Work in a copy of your own: a clone of the repository, or a copy of {course.root}. "
            "Run the command in that folder, or name the folder with --course."
        )


def require_free(name: str, course: Course) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise CourseError(
            "An exercise's name is a small letter, and then up to 39 small letters, digits or "
            "underscores, such as soils_2. Give any other wording with --title."
        )
    taken = {entry.name for entry in course.syllabus} | {TASKS, "common"}
    if name in taken or any((f / name).exists() for f in (course.solutions, course.exercises)):
        raise CourseError(f"The name {name} is taken in {course.root}. Choose another.")


def source_files(
    name: str, title: str, material: Material, course: Course, *, assessed: bool
) -> dict[str, str]:
    """The contents of solutions/NAME/."""
    rows, groups = material.numbers, material.groups
    size = size_of_draw(rows, name) if assessed else None
    seed = secrets.randbits(128) if assessed else None
    shuffler = random.Random(seed or name)

    @cache
    def letters(question: str) -> list[str]:
        """A letter for each option of a choice, of which the template lists the right one first."""
        return shuffler.sample("abcd", 4)

    example = own_rows(rows, EXAMPLE_ID, size=size, salt=name) if size else rows
    values: dict[str, Any] = findings(example, material.newcomer) | {
        "name": name,
        "title": title,
        "minutes": MINUTES,
        "total": len(rows),
        "columns": list(rows.columns),
        "group": None if groups is None else groups.name,
        "newcomer": {column: float(value) for column, value in material.newcomer.items()},
        "assessed": assessed,
        "size": size,
        "seed": seed,
        "example_id": EXAMPLE_ID,
        "letters": letters,
    }
    templates = environment(course)
    notebook = worked_notebook(name, templates.get_template("exercise.md.jinja").render(values))
    table = rows if groups is None else rows.join(groups)
    return {
        f"{name}.ipynb": nbformat.writes(notebook) + "\n",
        "questions.py": templates.get_template("questions.py.jinja").render(values),
        TABLE_FILE: table.to_csv(lineterminator="\n"),
    }


def environment(course: Course) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(course.solutions / TEMPLATE),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "quoted": quoted,
        "code": lambda name: f"`{name}`",
        "listed": listed,
        "prose": lambda text: re.sub(r"([\\`*_\[\]<>$#&])", r"\\\1", text),
        "two": lambda number: f"{number:.2f}".replace("-", "−"),
        "figures": lambda x: f"{x:,.0f}" if 100 <= x < 1e15 else f"{x:.3g}",
        "percent": lambda share: "over 99.9%" if share > 0.9994 else f"{share:.1%}",
    }
    return templates


def quoted(text: str) -> str:
    """As a string in Python, and in TOML."""
    return json.dumps(text, ensure_ascii=False)


def summary(name: str, material: Material, course: Course, assessed: bool) -> str:
    n, p = material.numbers.shape
    labels = "" if material.groups is None else f", and the labels in `{material.groups.name}`"
    lines = [
        f"Wrote and built {name}. Students get {n + 1} rows, without their names, of the {p} "
        f"columns {listed(material.numbers.columns, 12)}{labels}.",
        f"Read {course.solution(name)}. Say in its first cell what the data are and whose, and "
        "put the model answers in your subject's words.",
        f"After any edit, run: pca-course build {name}",
    ]
    if assessed:
        lines.append(
            "Its questions.py holds the secret seed. Keep that folder out of anything public, and "
            f"give students only what this writes: pca-course handout FOLDER --exercise {name}"
        )
    return "\n".join(lines)
