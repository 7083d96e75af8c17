"""A live figure keeps its frames and asks ahead. What moves while Python is busy was in hand."""

import time
from contextlib import contextmanager

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from pcacourse.learner.contents import KERNEL
from tools.lab_page import PATIENCE_MS, drag, open_notebook, run_all, wait_until_idle
from tools.lab_server import running
from tools.slow_link import slow_link

expect.set_options(timeout=PATIENCE_MS)

SETUP = """
import os, time
from pcalib.widgets.engine.controls import *
from pcalib.widgets.engine.live import LiveFigure, _View, canvas

def telling(word="at", padding=0):
    figure, (axes,) = canvas(size=(6, 1))
    axes.set(xlim=(0, 100), ylim=(0, 100))
    text = axes.text(0, 50, "", gid="x" * padding or None)
    def update(n, fruit, some, ring):
        text.set_text(f"{word} {n} {fruit} [{''.join(some)}] {ring[0, 0]:.0f},{ring[0, 1]:.0f}")
        with open("drawn", "a") as log:
            print(text.get_text(), file=log)
        return [text]
    steer = Drag(axes, lambda began, now, values: {"n": 10 * round(now[0] / 10)})
    return _View(LiveFigure(
        figure, update, "Words.", steer, n=Slider("Number", range(2000), 0),
        fruit=Choice("Fruit", ["fig", "plum"]), some=Ticks("Some", "ab"),
        ring=Handles(axes, [50, 90], ["Ring"])))
"""
FIGURE, OTHER = 1, 2


class Lab:
    def __init__(self, page, folder, link):
        self.page, self.folder, self.link = page, folder, link
        self.figure = self.cell(FIGURE).locator(".pcalib-live").first
        self.words = self.figure.locator(".moving text")
        self.slider = self.figure.get_by_role("slider")

    def cell(self, place):
        return self.page.locator(".jp-CodeCell").nth(place)

    def run(self, place, code):
        self.cell(place).locator(".cm-content").fill(code)
        self.page.keyboard.press("Control+Enter")

    def show(self, arguments=""):
        """A new figure, which no hand has been near."""
        self.page.mouse.move(0, 0)
        (self.folder / "drawn").write_text("")
        self.run(FIGURE, f"view = telling({arguments}); view")
        self.until(self.drawn)
        wait_until_idle(self.page)
        expect(self.words).to_contain_text(" 0 fig [] 50,90")

    def drawn(self):
        return set((self.folder / "drawn").read_text().splitlines())

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not condition():
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(20)

    def guessed(self, *frames):
        self.until(lambda: self.drawn() >= set(frames))

    @contextmanager
    def busy(self):
        self.run(
            OTHER, "print('Busy', flush=True)\nwhile not os.path.exists('go'): time.sleep(0.02)"
        )
        expect(self.cell(OTHER).locator(".jp-InputPrompt")).to_contain_text("*")
        expect(self.cell(OTHER).locator(".jp-OutputArea")).to_contain_text("Busy")
        try:
            yield
        finally:
            (self.folder / "go").touch()
            wait_until_idle(self.page)
            (self.folder / "go").unlink()


@pytest.fixture(scope="module")
def opened(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("learner")
    cells = [new_code_cell(source) for source in (SETUP, "time.sleep(0.3)", "")]
    cells[0].metadata.jupyter = {"source_hidden": True}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), folder / "a.ipynb")
    with running("start", folder) as address, slow_link(address) as link:
        page = browser.new_page(viewport={"width": 1200, "height": 1000})
        open_notebook(page, link.address, "a.ipynb")
        run_all(page)
        yield Lab(page, folder, link)
        page.close()


@pytest.fixture
def lab(opened):
    opened.link.delay = 0
    opened.show()
    return opened


def test_nothing_is_guessed_until_a_hand_comes_near(lab):
    with lab.busy():
        assert lab.drawn() == {"at 0 fig [] 50,90"}
    lab.slider.hover()
    lab.guessed("at 1 fig [] 50,90", "at 20 fig [] 50,90", "at 0 plum [] 50,90")

    with lab.busy():
        for n in range(1, 21):
            lab.slider.press("ArrowRight")
            expect(lab.words).to_have_text(f"at {n} fig [] 50,90")
        lab.slider.fill("1999")
        expect(lab.figure.get_by_text("Waiting for Python")).to_be_visible()
        expect(lab.words).to_be_hidden()
        lab.slider.fill("7")
        expect(lab.words).to_have_text("at 7 fig [] 50,90")
        expect(lab.words).to_be_visible()
    # The frame that was wanted on the way has come since, and must not show.
    lab.run(OTHER, "view.state['n']")
    expect(lab.cell(OTHER).locator(".jp-OutputArea-output")).to_have_text("7")
    expect(lab.words).to_have_text("at 7 fig [] 50,90")


def test_a_sweep_shows_the_nearest_stop_that_it_passed_until_its_own_comes(lab):
    for n in (1407, 1410, 1416, 0):  # A move from Python brings no guesses.
        lab.run(OTHER, f"view.state = view.state | {{'n': {n}}}")
        expect(lab.words).to_contain_text(f"at {n} fig")
    with lab.busy():
        lab.slider.fill("1405")
        expect(lab.words).to_contain_text("at 0 fig")
        lab.slider.fill("1415")
        expect(lab.words).to_contain_text("at 1410 fig")
        expect(lab.words).to_be_hidden()
    expect(lab.words).to_contain_text("at 1415 fig")


def test_choices_boxes_and_rings_have_neighbours(lab):
    ring = lab.figure.get_by_role("button", name="Ring")
    ring.focus()
    lab.guessed(*(f"at 0 fig [] {at}" for at in ("52,90", "50,80")))
    lab.guessed("at 0 plum [] 50,90", "at 0 fig [b] 50,90")
    moves = {
        "plum [] 50,90": lab.figure.get_by_label("plum").check,
        "fig [b] 50,90": lab.figure.get_by_label("b", exact=True).check,
        "fig [] 52,90": lambda: [ring.press("ArrowRight") for _ in range(2)],
        "fig [] 50,80": lambda: ring.press("Shift+ArrowDown"),
    }
    with lab.busy():
        for words, move in moves.items():
            move()
            expect(lab.words).to_have_text(f"at 0 {words}")
            lab.figure.get_by_role("button", name="Reset").click()


def test_a_cell_that_is_run_again_has_none_of_its_old_frames(lab):
    lab.slider.press("ArrowRight")
    expect(lab.words).to_contain_text("at 1 fig")
    lab.show("'now'")
    lab.slider.press("ArrowRight")
    expect(lab.words).to_contain_text("now 1 fig")


def test_two_views_follow_each_other_and_python(lab):
    lab.run(OTHER, "view.state = view.state | {'n': 1500}; view")
    second = lab.cell(OTHER).locator(".pcalib-live")
    both = lab.page.locator(".moving text")
    expect(both).to_have_text(["at 1500 fig [] 50,90"] * 2)
    second.get_by_role("slider").press("ArrowLeft")
    expect(both).to_have_text(["at 1499 fig [] 50,90"] * 2)
    expect(lab.slider).to_have_value("1499")

    lab.run(OTHER, "pass")
    expect(second).to_have_count(0)
    lab.slider.fill("900")
    expect(lab.words).to_contain_text("at 900 fig")


def test_on_a_slow_link_a_drag_arrives_and_never_undoes_a_later_move(lab):
    lab.link.delay = 0.2
    drag(lab.page, lab.figure.locator(".drag"), (0.1, 0.8), (0.7, 0.8))
    expect(lab.words).to_contain_text("at 70 fig")
    expect(lab.slider).to_have_value("70")

    with lab.busy():
        drag(lab.page, lab.figure.locator(".drag"), (0.1, 0.8), (0.3, 0.8))
        lab.slider.fill("1200")
    expect(lab.words).to_contain_text("at 1200 fig")
    lab.run(OTHER, "view.state['n']")
    expect(lab.cell(OTHER).locator(".jp-OutputArea-output")).to_have_text("1200")
    expect(lab.slider).to_have_value("1200")


def test_the_oldest_frames_make_room_for_new_ones(lab):
    lab.show("padding=3_000_000")
    for n in ("500", "1000", "1500", "1999"):
        lab.slider.fill(n)
        expect(lab.words).to_contain_text(f"at {n} fig")
    with lab.busy():
        lab.slider.fill("500")
        expect(lab.figure.get_by_text("Waiting for Python")).to_be_visible()
    expect(lab.words).to_contain_text("at 500 fig")
