"""`site`, read in Chromium straight from the disk."""

import shutil
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from playwright.sync_api import expect

from pcacourse.authoring.site import build_site
from tools.lab_page import accessibility_faults, chromium

# Sphinx warns about its own extensions.
pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")


@pytest.fixture(scope="module")
def site(built_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build_site(built_course, folder)
    return folder


def test_a_lesson_reads_offline_on_a_phone(site):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto((site / "lessons/01_sums.html").as_uri())

        expect(page.locator("mjx-container")).to_have_count(2, timeout=60_000)
        expect(page.get_by_alt_text("One dot.")).to_be_visible()
        assert 'right="A"' not in page.locator("article").text_content()
        expect(page.get_by_text("Count them.")).to_be_hidden()
        page.locator("summary", has_text="Yes").click()
        expect(page.get_by_text("Count them.")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert not accessibility_faults(page)

        links = page.locator("article p a").evaluate_all("links => links.map(a => a.href)")
        assert len(links) == 3
        for link in map(urlsplit, links):
            assert link.path.endswith(".html")
            target = (site / url2pathname(link.path)).read_text(encoding="utf-8")
            assert not link.fragment or f'id="{unquote(link.fragment)}"' in target

        page.locator(".bd-header-article .primary-toggle").click()
        page.get_by_role("link", name="Pears", exact=True).click()
        expect(page.locator("article")).to_contain_text("Why pears?")

        page.goto((site / "search.html").as_uri() + "?q=barycentre")
        expect(page.locator("#search-results")).to_contain_text("Means", timeout=60_000)
    assert [url for url in requested if not url.startswith((site.as_uri(), "data:"))] == []


def test_the_theme_leaves_most_of_40_megabytes_to_the_lessons(site):
    assert sum(path.stat().st_size for path in site.rglob("*")) < 15e6


def test_the_site_holds_no_solution(site):
    text = "".join(path.read_text(encoding="utf-8") for path in site.rglob("*.html"))
    assert "Why pears?" in text
    assert "ripe" not in text
    assert not list(site.rglob("visible.json"))


def test_a_folder_with_other_files_is_refused(command, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "already holds other files" in command("site", tmp_path).stderr
    assert (tmp_path / "index.html").read_text() == "mine"


def test_an_exercise_that_holds_answers_is_refused(command, course, edit, tmp_path):
    edit(course.released("pears"), count_answer="count = 3")
    assert "run pca-course build" in command("site", tmp_path / "site").stderr
    assert "choose from" in command("site", tmp_path / "site", "--exercise", "figs").stderr
    assert not (tmp_path / "site").exists()


def test_nothing_is_left_of_what_is_no_longer_released(site, command, course, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    mine = [folder / name for name in ("CNAME", "exercises/timetable.html", ".git/HEAD")]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    assert list(folder.glob("_images/*"))
    lesson = nbformat.read(course.lessons / "01_sums.ipynb", 4)
    del lesson.cells[1]
    nbformat.write(lesson, course.lessons / "01_sums.ipynb")

    assert command("site", folder, "--exercise", "pears").exit_code == 0
    assert (folder / "exercises/pears/pears.html").is_file()
    assert not (folder / "exercises/plums").exists()
    assert not list(folder.glob("_images/*"))
    for path in [*folder.rglob("*.html"), folder / "searchindex.js"]:
        text = path.read_text(encoding="utf-8")
        assert "Plums" not in text and "plums/" not in text, path
    assert [path.read_text() for path in mine] == ["mine"] * 3
