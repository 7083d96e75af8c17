"""`slides`, and lesson 01's deck in Chromium, straight from the disk."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from pcacourse.authoring.slides.decks import build_slides
from pcacourse.course import SYLLABUS, Course, installed_course
from tools.lab_page import accessibility_faults, chromium

WALL = 90  # words, not counting those in figures, code and its output
# What is in view on the current slide: its words, its smallest type, and what is off the screen.
MEASURE = """() => {
  const sheet = Reveal.getCurrentSlide().querySelector(".sheet");
  const walker = document.createTreeWalker(sheet, NodeFilter.SHOW_TEXT);
  const boxes = [...sheet.querySelectorAll("img, table, .pcalib-live, mjx-container > svg")];
  let words = "", smallest = Infinity;
  for (let text; (text = walker.nextNode()); ) {
    const parent = text.parentElement;
    if (!text.data.trim() || parent.closest(".recorded, mjx-container")) continue;
    if (!parent.checkVisibility({ visibilityProperty: true })) continue;
    smallest = Math.min(smallest, parseFloat(getComputedStyle(parent).fontSize));
    if (!parent.closest("pre, .dataframe")) words += ` ${text.data}`;
    boxes.push(new Range());
    boxes.at(-1).selectNode(text);
  }
  const off = (box) => box.left < 0 || box.top < 0 || box.right > 1280 || box.bottom > 720;
  const cut = boxes.filter((box) => off(box.getBoundingClientRect()));
  return { words, smallest, off: cut.map(String) };
}"""


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    real, course = installed_course(), Course(tmp_path_factory.mktemp("course"))
    for name in (SYLLABUS, "lessons/01_projection.ipynb", "lessons/matrices.ipynb"):
        (course.root / name).parent.mkdir(exist_ok=True)
        shutil.copy(real.root / name, course.root / name)
    build_slides(course, course.root / "my slides")
    return course.root / "my slides"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_deck(decks, browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)
    requested, errors = [], []
    context.on("request", lambda request: requested.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))

    def open_deck(name, selector=None):
        page = context.new_page()
        page.goto((decks / f"{name}.html").as_uri())
        page.locator(".reveal.ready").wait_for(timeout=60_000)
        if selector:
            page.locator(selector).first.evaluate("at => Reveal.slide(Reveal.getIndices(at).h)")
        return page

    yield open_deck
    context.close()
    assert errors == []
    assert [url for url in requested if not url.startswith((decks.as_uri(), "data:"))] == []


@pytest.mark.parametrize("name", ["01_projection", "matrices"])
def test_every_click_fits_the_screen_and_can_be_read_from_the_back(open_deck, name):
    page, seen = open_deck(name), []
    while not seen or not page.evaluate("Reveal.isLastSlide()"):
        page.keyboard.press("PageDown")
        seen.append(page.evaluate(MEASURE))
    assert len(seen) > page.evaluate("Reveal.getTotalSlides()") > 25
    assert [view for view in seen if view["off"] or view["smallest"] < 22] == []
    assert [view for view in seen if len(view["words"].split()) > WALL] == []
    assert [view for view in seen if "$" in view["words"] or "*" in view["words"]] == []
    assert page.locator("mjx-container").count() > 10
    assert page.locator("[data-mjx-error]").count() == 0


def test_arrows_move_a_slider_and_a_clicker_gives_the_answer(open_deck):
    page = open_deck("01_projection", "section.exhibit:has(.recorded)")
    slide, place = page.locator("section.present"), page.evaluate("Reveal.getIndices()")
    assert slide.locator(".pcalib-live").bounding_box()["width"] > 900
    slide.get_by_role("slider").press("ArrowRight")
    expect(slide.get_by_role("slider")).to_have_value("101")
    assert page.evaluate("Reveal.getIndices()") == place

    answer = slide.locator(".sheet .verdict")
    page.keyboard.press("PageDown")
    expect(slide.get_by_role("slider")).to_have_value("101")
    expect(answer).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(answer).to_contain_text("nearer to level")
    expect(answer).to_be_visible()
    expect(slide.get_by_role("img").first).to_contain_text("71.9")


def test_a_poll_keeps_its_answer_for_a_click_and_the_speaker_has_the_rest(open_deck):
    page = open_deck("01_projection", "section.poll")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("These add up to 1", timeout=60_000)

    right = page.locator("section.present .right")
    expect(right).to_be_hidden()
    opened.value.keyboard.press("PageDown")
    expect(right).to_be_visible()
    expect(right).to_contain_text("(0.6, −0.8)")


def test_each_kind_of_slide_passes_axe(open_deck, decks):
    page = open_deck("01_projection")
    assert page.locator("img").count() > page.locator("img[alt='']").count() == 0
    kinds = [".title", ".prediction", ".poll", ".pause", ".list", ".points:has(mjx-container)"]
    for kind in [*kinds, ".exhibit:has(.recorded)", ":has(.code):has(.dataframe)"]:
        slide = page.locator(f".slides > section{kind}").first
        slide.evaluate("at => Reveal.slide(Reveal.getIndices(at).h, 0, 0)")
        assert accessibility_faults(page) == [], kind
    page.goto((decks / "index.html").as_uri())
    assert accessibility_faults(page) == []


def test_slides_are_updated_in_place_and_other_files_stay(command, course, tmp_path):
    folder = tmp_path / "slides"
    assert command("slides", folder).exit_code == 0
    decks = {path.name for path in folder.glob("*.html")}
    assert {"index.html", "01_sums.html"} < decks
    assert "Hakim El Hattab" in (folder / "_deck/reveal/LICENSE").read_text("utf-8")

    (folder / "timetable.html").write_text("mine")
    (course.lessons / "01_sums.ipynb").unlink()
    assert command("slides", folder).exit_code == 0
    assert {p.name for p in folder.glob("*.html")} == decks ^ {"01_sums.html", "timetable.html"}
    assert "already holds other files" in command("site", folder).stderr


def test_a_folder_with_other_files_is_refused(command, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "already holds other files" in command("slides", tmp_path).stderr
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_cue_that_has_lost_its_words_is_reported(command, course, tmp_path):
    lesson = nbformat.read(course.lessons / "01_sums.ipynb", 4)
    lesson.cells[0].metadata.slides = {"points": ["Long gone"]}
    nbformat.write(lesson, course.lessons / "01_sums.ipynb")
    run = command("slides", tmp_path / "slides")
    assert run.exit_code == 0
    assert '01_sums.ipynb, cell 1: "points" quotes "Long gone"' in run.stderr
