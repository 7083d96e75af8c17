"""Live figures on the site, moved in Chromium straight from the disk."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

from pcacourse.authoring.frames import choose_stops, record
from pcacourse.authoring.recordings import with_recordings
from pcacourse.authoring.site import build_site
from pcacourse.course import Course
from pcalib.widgets.engine.controls import Choice, Slider, Ticks
from pcalib.widgets.engine.live import LiveFigure, canvas
from tools.lab_page import accessibility_faults, chromium

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")

SETUP = """
from pcalib.widgets.engine.controls import *
from pcalib.widgets.engine.live import LiveFigure, canvas

def telling(end, controls):
    figure, (axes,) = canvas()
    text = axes.text(0, 0.5, "")
    def update(**values):
        text.set_text(" ".join(map(str, values.values())))
        return [text]
    return LiveFigure(figure, update, "Words, </script> too.", end=end, **controls(axes))
"""
SLIDERS = """telling({"n": 777}, lambda axes: dict(
    n=Slider("Number", range(2001), 0), fruit=Choice("Fruit", ["fig", "plum"]), on=Switch("Ripe")))
"""
RINGS = """telling({"at": [1, 1], "some": ["b", "a"]}, lambda axes: dict(
    at=Handles(axes, [0, 0], ["dot"]), some=Ticks("Some", "abc")))
"""
BOXES = """telling({"some": ["c", "d"]}, lambda axes: dict(
    some=Ticks("Some", [*"abcd", *range(30)], "ba")))
"""
BROKEN = """
live = telling({}, lambda axes: dict(n=Slider("Number", [0, 1], 0)))
live.update = lambda n: 1 / 0
live
"""


def add_figures(lesson, *sources):
    notebook = nbformat.read(lesson, 4)
    still = notebook.cells[1].outputs[0].data | {"text/plain": "Live figure: Words."}
    notebook.cells = [notebook.cells[0], new_code_cell(SETUP)] + [
        new_code_cell(
            source, metadata={"alt": "A still."}, outputs=[new_output("execute_result", still)]
        )
        for source in sources
    ]
    nbformat.write(notebook, lesson)


@pytest.fixture(scope="module")
def site(built_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    course = Course(shutil.copytree(built_course.root, folder / "course"))
    add_figures(course.lessons / "01_sums.ipynb", SLIDERS, BROKEN, RINGS, BOXES)
    build_site(course, folder / "site")
    return folder / "site"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_figures_move_offline_by_touch_and_by_keyboard(site, theme):
    with chromium() as browser:
        phone = {"width": 375, "height": 800}
        page = browser.new_page(viewport=phone, offline=True, has_touch=True, color_scheme=theme)
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto((site / "lessons/01_sums.html").as_uri())
        sliders, rings, boxes = page.locator(".recorded").all()
        words = sliders.locator(".moving text")
        expect(words).to_have_text("0 fig False")
        expect(page.get_by_alt_text("A still.")).to_be_visible()
        assert not [url for url in requested if "_frames" in url]

        sliders.get_by_label("plum").tap()
        expect(words).to_have_text("0 plum False")
        sliders.get_by_label("Ripe").tap()
        sliders.get_by_role("slider").press("ArrowRight")
        expect(sliders.locator(".readout")).to_have_text("2")
        expect(words).to_have_text("2 plum True")
        sliders.get_by_role("button", name="Show me").tap()
        expect(words).to_have_text("777 fig False")
        expect(sliders).to_contain_text("For finer steps")
        assert len([url for url in requested if "_frames" in url]) == 1

        expect(rings).to_contain_text("To drag in the picture")
        rings.get_by_role("button", name="Show me").press("Enter")
        expect(rings.locator(".moving text")).to_have_text("[[1. 1.]] ['b', 'a']")

        expect(boxes).to_contain_text("With 2 ticked, untick one")
        expect(boxes.get_by_label("d", exact=True)).to_be_disabled()
        boxes.get_by_label("a", exact=True).tap()
        expect(boxes.locator(".moving text")).to_have_text("['b']")
        boxes.get_by_label("d", exact=True).press("Space")
        expect(boxes.locator(".moving text")).to_have_text("['b', 'd']")

        picture = boxes.get_by_role("img", name="Words")
        assert picture.bounding_box()["width"] > 360
        boxes.get_by_role("button", name="Enlarge").tap()
        assert picture.bounding_box()["width"] > 600
        assert boxes.locator(".moving").bounding_box() == picture.bounding_box()

        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        expect(rings.locator("..")).to_have_css("background-color", paper)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert not accessibility_faults(page)
    assert [url for url in requested if not url.startswith((site.as_uri(), "data:"))] == []


def test_a_figure_says_when_its_frames_are_missing(site, tmp_path):
    shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("_frames"))
    with chromium() as browser:
        page = browser.new_page()
        page.goto((tmp_path / "site/lessons/01_sums.html").as_uri())
        page.get_by_role("slider").focus()
        expect(page.get_by_text("could not be loaded")).to_be_visible()
        expect(page.get_by_role("slider")).to_be_disabled()


def test_figures_below_an_error_keep_their_stills(course, tmp_path, capsys):
    lesson = course.lessons / "01_sums.ipynb"
    add_figures(lesson, "1 / 0", RINGS)
    assert with_recordings(lesson, course.root, tmp_path) == nbformat.read(lesson, 4)
    assert "cell 4, keeps its still: cell 3 raised ZeroDivisionError" in capsys.readouterr().err


def test_coarser_stops_keep_both_ends_the_task_and_every_choice():
    controls = {"n": Slider("n", range(100), 13), "c": Choice("c", "abcde")}
    live = LiveFigure(canvas()[0], lambda n, c: [], "", end={"n": 71}, **controls)
    assert choose_stops(live, 500)["n"] == list(range(100))
    assert choose_stops(live, 20) == {"n": [0, 13, 71, 99], "c": [0, 1, 2, 3, 4]}
    with pytest.raises(ValueError, match="over 19 states"):
        choose_stops(live, 19)


def test_boxes_are_recorded_up_to_as_many_ticks_as_fit_or_else_only_played():
    def boxes(count, end):
        ticks = Ticks("t", range(count), [1, 0])
        return LiveFigure(canvas()[0], lambda t: [], "", end={"t": end}, t=ticks)

    live = boxes(4, [3])
    assert len(choose_stops(live, 16)["t"]) == 16
    assert sorted(map(len, choose_stops(live, 14)["t"])) == [0] + [1] * 4 + [2] * 6
    assert choose_stops(live, 10)["t"] == [[1, 0], [3]]
    assert record(live)["scene"]["note"] == ""

    scene = record(boxes(200, [3]))["scene"]
    assert scene["controls"][0]["most"] == 0
    assert "To tick the boxes yourself" in scene["note"]
