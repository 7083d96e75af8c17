"""The course at a glance, in Markdown: the contents page and the site both open on it."""

from collections.abc import Iterable, Sequence

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from pcacourse.course import Course, CourseError, Entry

WELCOME = """\
# Principal component analysis

Nobody can picture a table with thirty columns. Principal component analysis (PCA) finds the few
directions that show most of what is in it. By the end of this course you will be able to run a PCA
on a table of your own, defend each choice, say how sure the result is, and tell when PCA is the
wrong tool.

You need basic Python and a first course in statistics. **Begin with {first}.**"""

CONCEPT_TEST = "concept_test"
BEFORE_AND_AFTER = """\
To see how much you learn, take the [concept test]({path}) now, and again at the end."""

SOURCE = """\
# Principal component analysis

These are the course's own files. To study, run `pca-course start`: it gives you a copy to work in,
with a contents page that adds minutes, paths and your progress to this list."""


def overview(course: Course) -> str:
    """The welcome, the paths and the table of notebooks, in Markdown."""
    entries = course.entries()
    if not entries:
        raise CourseError(f"{course.root} holds none of the notebooks in its syllabus.")
    first = next((entry for entry in entries if not entry.elective), entries[0])
    parts = [WELCOME.format(first=link(first))]
    if test := next((entry for entry in entries if entry.name == CONCEPT_TEST), None):
        parts.append(BEFORE_AND_AFTER.format(path=test.path))
    if course.paths:
        paths = [f"- **{p.title}**, {duration(p.entries)}. {p.outcome}" for p in course.paths]
        parts += ["## Choose a path", "\n".join(paths)]
    rows = [
        (
            listed(entry),
            str(entry.minutes),
            *("✓" if entry in path.entries else "" for path in course.paths),
        )
        for entry in entries
    ]
    parts += [
        "## Lessons and exercises",
        "Take them from the top, and leave out those that your path does not tick. The minutes are "
        "a newcomer's, with the tasks and without the optional sections."
        + (" Only an elective builds on an elective." if any(e.elective for e in entries) else ""),
        table(["Notebook", "Minutes", *(path.title for path in course.paths)], rows),
    ]
    if (course.lessons / "glossary.ipynb").is_file():
        parts.append("Every term and symbol is in the [glossary](lessons/glossary.ipynb).")
    return "\n\n".join(parts)


def source_contents(entries: list[Entry]) -> bytes:
    """A notebook for the course's own folder, so that the lessons' links back work there too."""
    lines = [f"- {listed(entry)}" for entry in entries]
    cell = new_markdown_cell("\n".join([SOURCE, "", *lines]), id="contents")
    return f"{nbformat.writes(new_notebook(cells=[cell]))}\n".encode()


def listed(entry: Entry) -> str:
    return link(entry) + (" *(elective)*" if entry.elective else "")


def link(entry: Entry) -> str:
    return f"[{entry.label}]({entry.path})"


def duration(entries: Iterable[Entry]) -> str:
    minutes = sum(entry.minutes for entry in entries)
    hours = f" (about {round(minutes / 60)} hours)" if minutes >= 120 else ""
    return f"{minutes:,} minutes{hours}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, [":--"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )
