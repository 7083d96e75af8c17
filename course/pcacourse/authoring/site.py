"""The course as a static site, built by Sphinx from the notebooks' stored outputs.

Only the live figures are made afresh, as recordings.
"""

import re
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from pcacourse.authoring.recordings import FRAMES, LESSONS_AT_ONCE, player_script, with_recordings
from pcacourse.authoring.republishing import Publication
from pcacourse.authoring.staging import for_students
from pcacourse.course import CONTENTS, Course, CourseError
from pcacourse.overview import CONCEPT_TEST, overview

try:
    import myst_nb  # noqa: F401
    from sphinx.application import Sphinx
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    from pcacourse.authoring.search import add_excerpts
except ModuleNotFoundError as error:
    raise CourseError(
        'The site needs the "site" extra: in a clone of the course, run '
        '`uv run --extra site pca-course site FOLDER` or `pip install ".[site]"`.'
    ) from error

TITLE = "Principal component analysis"
# On every page of every release, and so the mark by which an earlier site is known.
FOOTER = "Text under CC BY 4.0 and code under MIT. The data keep their own terms."
# Where the pages' pictures and frames go, and the files that they link to.
ATTACHMENTS = ("_images", "_downloads", FRAMES)
SCRIPT = "figures.js"
STYLE = Path(__file__).with_name("site.css")
NOTICES = {
    "lesson": "A figure with controls moves on this page too. To run the code, and to have your "
    "answers to the tasks checked, open the lesson with `pca-course start`.",
    "exercise": "To work this exercise and have your answers checked, open it with "
    "`pca-course start`.",
}


def jupyter_anchor(heading: str) -> str:
    return heading.replace(" ", "-")


SETTINGS = {
    "project": TITLE,
    "extensions": ["myst_nb", "sphinx-mathjax-offline"],
    "nb_execution_mode": "off",
    "nb_mime_priority_overrides": [("html", "application/vnd.jupyter.widget-view+json", None)],
    "nb_code_prompt_show": "Show the code",
    "nb_code_prompt_hide": "Hide the code",
    "myst_enable_extensions": ["amsmath", "dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 4,
    "myst_heading_slug_func": f"{__name__}.jupyter_anchor",
    "myst_mathjax_classes": "math|mathjax_process|text_html",
    "mathjax3_config": {
        "tex": {"inlineMath": [["\\(", "\\)"], ["$", "$"]]},
        "options": {"enableMenu": False},  # Some of its items load scripts from another host.
    },
    "highlight_language": "python",
    "html_title": TITLE,
    "html_theme": "sphinx_book_theme",
    "html_theme_options": {
        "back_to_top_button": False,  # On a phone it covers the figure.
        "home_page_in_toc": True,
        "navbar_persistent": [],
        "use_download_button": False,
        "use_fullscreen_button": False,
        "footer_content_items": ["extra-footer.html"],
        "extra_footer": FOOTER,
    },
    "html_sidebars": {"**": ["search-button-field.html", "sbt-sidebar-nav.html"]},
    "html_context": {"default_mode": "auto"},
    "html_copy_source": False,
    "html_show_search_summary": False,
    "html_static_path": [str(STYLE), SCRIPT],
    "html_css_files": [STYLE.name],
    "html_js_files": [SCRIPT],
    "suppress_warnings": ["myst.header"],
}


def build_site(course: Course, folder: Path, exercises: Sequence[str] = ()) -> None:
    """Write the lessons and the named exercises (by default all), over any earlier site."""
    site = Publication(FOOTER, ATTACHMENTS)
    site.require_room(folder)
    with (
        for_students(course, exercises) as staged,
        TemporaryDirectory() as scratch,
        patch_docutils(),
        docutils_namespace(),
    ):
        source, pages = Path(scratch, "source"), Path(scratch, "pages")
        write_source(staged, source, pages)
        (source / SCRIPT).write_text(player_script(), encoding="utf-8")
        sphinx = Sphinx(
            source, None, pages, Path(scratch, "doctrees"), "html", dict(SETTINGS), status=None
        )
        sphinx.set_html_assets_policy("always")  # A quick question may hold a page's only formula.
        add_excerpts(sphinx)
        sphinx.build()
        site.copy(pages, folder)
        lighten(folder, pages, sphinx.config.mathjax_path)


def lighten(folder: Path, pages: Path, mathjax: str) -> None:
    """Take out what the theme and MathJax bring and no page needs, which is half of the site."""
    static = pages / "_static"
    bundles = [path for path in static.glob("mathjax/*.js") if path != static / mathjax]
    for path in [*bundles, *static.rglob("*.map")]:
        (folder / path.relative_to(pages)).unlink()
    # Every page asks for this half a megabyte of icons, which the theme also has as a font.
    for path in static.glob("scripts/fontawesome.js"):
        (folder / path.relative_to(pages)).write_bytes(b"")


def write_source(course: Course, source: Path, pages: Path) -> None:
    kinds = {entry.path.as_posix(): entry.kind for entry in course.entries()}
    unlisted = []
    files = list(course.student_files())
    with ThreadPoolExecutor(LESSONS_AT_ONCE) as pool:
        notebooks = {
            path: pool.submit(with_recordings, path, course.root, pages)
            for path in files
            if path.suffix == ".ipynb"
        }
    for path in files:
        name = path.relative_to(course.root).as_posix()
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        if path.suffix != ".ipynb":
            shutil.copyfile(path, source / name)
            continue
        notebook = notebooks[path].result()
        for cell in notebook.cells:
            adapt(cell)
        if name not in kinds:
            unlisted.append(name)
        elif path.stem != CONCEPT_TEST:  # It works here just as it does in Jupyter.
            notice = f"```{{note}}\n{NOTICES[kinds[name]]}\n```"
            notebook.cells.insert(1, nbformat.v4.new_markdown_cell(notice))
        notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
        nbformat.write(notebook, source / name)

    sections = {
        "Lessons": [name for name, kind in kinds.items() if kind == "lesson"],
        "Exercises": [name for name, kind in kinds.items() if kind == "exercise"],
        "Reference": unlisted,
    }
    trees = [
        "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", "", *names, "```"])
        for caption, names in sections.items()
        if names
    ]
    (source / "index.md").write_text("\n\n".join([overview(course), *trees]), encoding="utf-8")


def adapt(cell: NotebookNode) -> None:
    """Say in MyST's terms what the cell says in Jupyter's."""
    if alt := cell.metadata.get("alt"):
        cell.metadata.mystnb = {"image": {"alt": alt}}
    if cell.metadata.get("jupyter", {}).get("source_hidden"):
        # A quick question's code holds its answers.
        asks = any("text/html" in output.get("data", {}) for output in cell.get("outputs", []))
        cell.metadata.tags = ["remove-input" if asks else "hide-input"]
    if cell.cell_type == "code" and cell.outputs and cell.source.startswith('check("'):
        # A task's stored card asks the reader to run a cell, and here none can be run.
        cell.metadata.tags = ["remove-cell"]
    if cell.cell_type == "markdown":
        cell.source = for_the_web(cell.source).replace(f"](../{CONTENTS})", "](../index.md)")
    for output in cell.get("outputs", []):
        if "text/html" in output.get("data", {}):
            output.data["text/html"] = for_the_web(output.data["text/html"])


def for_the_web(html: str) -> str:
    """MyST passes raw HTML through, with its links to notebooks and its formulae as they are."""
    html = re.sub(r'(href="[^":#]+)\.ipynb(#[^"]*)?', r"\1.html", html)
    html = html.replace("<th></th>", "<td></td>")  # A screen reader announces an empty heading.
    return html.replace("<summary>", '<summary class="mathjax_process">')
