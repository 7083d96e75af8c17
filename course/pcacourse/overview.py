"""The course at a glance, in Markdown: the contents page and the site both open on it."""

from collections.abc import Iterable, Sequence

from pcacourse.course import Course, CourseError, Entry

WELCOME = """\
# Principal component analysis

Nobody can picture a table with thirty columns. Principal component analysis (PCA) finds the few
directions that show most of what is in it. By the end of this course you will be able to run a PCA
on a table of your own, defend each choice, say how sure the result is, and tell when PCA is the
wrong tool.

You need basic Python and a first course in statistics. **Begin with {first}.**"""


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
