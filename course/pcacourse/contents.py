"""The page that the course opens on, made from the syllabus."""

from collections.abc import Iterable, Sequence

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pcacourse.layout import Course, CourseError, Entry

CONTENTS = "contents.ipynb"
KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}

WELCOME = """\
# Principal component analysis

Nobody can picture a table with thirty columns. Principal component analysis (PCA) finds the few
directions that show most of what is in it. By the end of this course you will be able to run a PCA
on a table of your own, defend each choice, say how sure the result is, and tell when PCA is the
wrong tool.

You need basic Python and a first course in statistics. **Begin with {first}.**"""

PROGRESS = """\
## How far have you come?

Save your exercises, then click the cell below and press **Shift+Enter**. It marks each exercise
afresh and says what to do next. Everything in this folder is yours to change: to get a clean copy
of a notebook, rename yours and run `pca-course start` again."""


def contents_page(course: Course) -> NotebookNode:
    cells = [
        new_markdown_cell(overview(course), id="overview"),
        new_markdown_cell(PROGRESS, id="about-progress"),
        new_code_cell("from pcacourse import progress\n\nprogress()", id="progress"),
    ]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def overview(course: Course) -> str:
    """The welcome, the paths and the table of notebooks, in Markdown."""
    entries = course.entries()
    if not entries:
        raise CourseError(f"{course.root} holds none of the notebooks in its syllabus.")
    parts = [WELCOME.format(first=link(entries[0]))]
    if course.paths:
        paths = [f"- **{p.title}**, {duration(p.entries)}. {p.outcome}" for p in course.paths]
        parts += ["## Choose a path", "\n".join(paths)]
    rows = [
        (
            link(entry),
            str(entry.minutes),
            *("✓" if entry in path.entries else "" for path in course.paths),
        )
        for entry in entries
    ]
    parts += [
        "## Lessons and exercises",
        "Take them from the top, and leave out those that your path does not tick.",
        table(["Notebook", "Minutes", *(path.title for path in course.paths)], rows),
    ]
    if (course.lessons / "glossary.ipynb").is_file():
        parts.append("Every term and symbol is in the [glossary](lessons/glossary.ipynb).")
    return "\n\n".join(parts)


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
