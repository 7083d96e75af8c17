"""The site's questions, answers and search, from the disk and from a folder of a static server."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from pcacourse.authoring.site import build_site
from pcacourse.course import Course
from pcalib.widgets import predict, quick_question
from pcalib.widgets.self_test import Item, SelfTest
from tools.lab_page import PATIENCE_MS, accessibility_faults, chromium

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")

LESSONS = {"01_sums": "Sums"} | {f"more_{n}": f"A lesson with a long title, {n}" for n in range(19)}
ITEMS = [Item("Is it odd?", ["Odd", "Even"], "B", "Halve it.", lesson) for lesson in LESSONS]
ASKED = [
    predict("Which lands first?", ["Hammer", "Feather"]),
    quick_question("Is 9 prime?", {"Prime": "Three divides it.", "Square": "So."}, right="B"),
    SelfTest("numbers", ITEMS, LESSONS),
]
ANSWER = "<details>\n<summary><b>Answer</b></summary>\n\n```python\nmean = 41\n```\n\n</details>"
PROSE = (
    "Nothing here. We rotate $x_1$ while `a <img src=b>`.\n\n|Word|Sense|\n|-|-|\n|Elbow|A bend|"
)


@pytest.fixture(scope="module")
def addresses(built_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("asked")
    course = Course(shutil.copytree(built_course.root, folder / "course"))
    lesson = nbformat.read(course.lessons / "02_means.ipynb", 4)
    shown = [new_output("display_data", {"text/html": each._repr_html_()}) for each in ASKED]
    lesson.cells += [new_markdown_cell(PROSE), new_markdown_cell(ANSWER)]
    lesson.cells += [new_code_cell("ask()", outputs=[output]) for output in shown]
    nbformat.write(lesson, course.lessons / "02_means.ipynb")
    build_site(course, folder / "site")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {
            "disk": (folder / "site").as_uri(),
            "server": f"http://127.0.0.1:{server.server_port}/site",
        }
        server.shutdown()


@pytest.fixture(params=[("disk", "dark"), ("server", "light")], ids="-".join)
def phone(request, addresses):
    """A page and the site's address. No request may leave the site, and no script may fail."""
    place, theme = request.param
    requested, errors = [], []
    with chromium() as browser:
        size = {"width": 375, "height": 740}
        page = browser.new_page(viewport=size, has_touch=True, color_scheme=theme)
        page.on("request", lambda request: requested.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        yield page, addresses[place]
    assert [url for url in requested if not url.startswith((addresses[place], "data:"))] == []
    assert errors == []


def test_questions_and_answers_work_by_touch_and_by_keyboard(phone):
    page, site = phone
    page.goto(f"{site}/lessons/02_means.html")
    expect(page.get_by_text("mean = 41")).to_be_hidden()
    page.locator("summary", has_text="Answer").first.tap()
    expect(page.get_by_text("mean = 41")).to_be_visible()

    page.get_by_text("Hammer").tap()
    page.get_by_label("Hammer").press("ArrowDown")
    expect(page.get_by_label("Feather")).to_be_checked()
    expect(page.get_by_text("Three divides it.")).to_be_hidden()
    page.locator("summary", has_text="Prime").press("Enter")
    expect(page.get_by_text("Three divides it.")).to_be_visible()
    # On the theme's light card, every option of the dark theme would look chosen.
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    expect(page.locator(".pcalib-prediction").locator("..")).to_have_css("background-color", paper)

    page.get_by_text("Even").nth(1).tap()
    page.get_by_role("button", name="Show my result").tap()
    expect(page.get_by_text("You got 1 of 20 right.")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert not accessibility_faults(page, "article")
    page.locator(".result").get_by_role("link", name="Sums").press("Enter")
    expect(page).to_have_url(f"{site}/lessons/01_sums.html")


def test_a_search_result_has_an_excerpt(phone):
    page, site = phone
    page.goto(f"{site}/search.html?q=rotations")
    excerpt = page.locator("#search-results .context")
    expect(excerpt.locator(".highlighted")).to_have_text("rotate", timeout=PATIENCE_MS)
    expect(excerpt.locator("mjx-container")).to_have_count(1, timeout=PATIENCE_MS)
    expect(excerpt).to_contain_text("while a <img src=b>.")
    expect(excerpt).not_to_contain_text("Nothing here")

    page.goto(f"{site}/search.html?q=elbow")
    expect(excerpt).to_have_text("Elbow · A bend", timeout=PATIENCE_MS)

    page.goto(f"{site}/search.html?q=the+centroid")
    expect(excerpt).to_have_text(["The Centroid", "A barycentre."], timeout=PATIENCE_MS)
