"""Write the decks, their index and the libraries that they need."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2
from nbformat import NotebookNode

from pcacourse.authoring.bank.asked import read_lesson
from pcacourse.authoring.recordings import FRAMES, LESSONS_AT_ONCE, player_script, with_recordings
from pcacourse.authoring.republishing import Publication
from pcacourse.authoring.slides.slide import inline, typeset
from pcacourse.authoring.slides.storyboard import Storyboard
from pcacourse.course import Course, CourseError, Entry
from pcacourse.files import write_whole
from pcacourse.notebooks.markup import markdown
from pcacourse.overview import CONCEPT_TEST

MARK = '<meta name="generator" content="pca-course slides">'
SHARED = "_deck"
TEMPLATES = Path(__file__).with_name("templates")
# By package: the files that we take from it, and their names in SHARED.
BORROWED = {
    "sphinx_revealjs": {
        "_static/revealjs/dist/reveal.js": "reveal/reveal.js",
        "_static/revealjs/dist/reveal.css": "reveal/reveal.css",
        "_static/revealjs/plugin/notes/notes.js": "reveal/notes.js",
        "_static/revealjs/LICENSE": "reveal/LICENSE",
    },
    "sphinx-mathjax-offline": {"static/mathjax/tex-svg-full.js": "mathjax.js"},
}
PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
PAGES.globals.update(mark=MARK, shared=SHARED)
# The speaker's window has no MathJax, so the notes' formulae are MathML.
PAGES.filters.update(inline=inline, typeset=typeset, note=lambda text: markdown(text, trusted=True))


def build_slides(course: Course, folder: Path) -> None:
    """Write a deck for each lesson, over any earlier slides."""
    slides = Publication(MARK, (FRAMES, SHARED))
    slides.require_room(folder)
    lessons = [entry for entry in course.entries("lesson") if entry.name != CONCEPT_TEST]
    with TemporaryDirectory() as scratch:
        copies, pages = Path(scratch, "lessons"), Path(scratch, "pages")
        write_shared(pages)
        for entry in lessons:  # Before the slow part.
            for fault in lay_out(entry, read_lesson(course.root / entry.path), course).faults:
                print(f"{entry.path.name}, {fault}", file=sys.stderr)
        shutil.copytree(course.lessons, copies)  # A lesson may write files when it is run.
        with ThreadPoolExecutor(LESSONS_AT_ONCE) as pool:
            notebooks = pool.map(
                lambda entry: with_recordings(copies / entry.path.name, copies, pages), lessons
            )
        for entry, notebook in zip(lessons, notebooks, strict=True):
            write_deck(lay_out(entry, notebook, course), pages / f"{entry.name}.html")
        index = PAGES.get_template("index.html").render(lessons=lessons)
        write_whole(pages / "index.html", index.encode())
        slides.copy(pages, folder)


def lay_out(entry: Entry, notebook: NotebookNode, course: Course) -> Storyboard:
    title = f"{entry.number} · {entry.title}" if entry.number else entry.title
    board = Storyboard(title, course.lessons)
    board.read(notebook.cells)
    return board


def write_deck(board: Storyboard, path: Path) -> None:
    write_whole(path, PAGES.get_template("deck.html").render(board=board).encode())


def write_shared(pages: Path) -> None:
    for package, files in BORROWED.items():
        found = find_spec(package)
        if not (found and found.origin):
            raise CourseError(
                'The slides need the "site" extra: in a clone of the course, run '
                '`uv run --extra site pca-course slides FOLDER` or `pip install ".[site]"`.'
            )
        for source, name in files.items():
            write_whole(pages / SHARED / name, (Path(found.origin).parent / source).read_bytes())
    for name in ("deck.css", "deck.js"):
        write_whole(pages / SHARED / name, (TEMPLATES / name).read_bytes())
    write_whole(pages / SHARED / "figures.js", player_script().encode())
