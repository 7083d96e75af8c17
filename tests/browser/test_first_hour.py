"""A learner's first hour, in a real JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

from tools.lab_page import (
    PATIENCE_MS,
    accessibility_faults,
    drag,
    open_notebook,
    run_all,
    wait_until_idle,
)
from tools.lab_server import running

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with running("start", tmp_path_factory.mktemp("learner")) as address:
        yield address


def cell_with(page, text):
    cell = page.locator(".jp-CodeCell", has=page.locator(".jp-InputArea", has_text=text)).first
    cell.scroll_into_view_if_needed()
    return cell


def lines_of(figure):
    return figure.locator(".moving g path").evaluate_all("all => all.map(e => e.getAttribute('d'))")


def test_lesson_01_follows_the_hand_and_the_keyboard(page, address):
    # As on a very slow computer, every widget misses anywidget's deadline for loading.
    page.add_init_script(
        "const timeout = AbortSignal.timeout.bind(AbortSignal);"
        "AbortSignal.timeout = (ms) => timeout(ms === 2000 ? 0 : ms);"
    )
    open_notebook(page, address, "lessons/01_projection.ipynb")
    turning = cell_with(page, "turn_a_line")
    expect(turning.locator(".jp-OutputArea-output")).to_have_count(0)

    question = page.locator(".pcalib-question").first
    question.get_by_text("(0.5, 0.5)").press("Enter")
    expect(question.get_by_text("These add up to 1")).to_be_visible()
    expect(question.get_by_text("✓ Right.")).to_be_hidden()

    expect(page.locator(".jp-Cell:has(.pcalib-question) .jp-InputPlaceholder").first).to_be_hidden()

    guesses = page.locator(".pcalib-prediction").first.get_by_role("radio")
    guesses.first.check()
    guesses.first.press("ArrowDown")
    expect(guesses.nth(1)).to_be_checked()

    run_all(page)
    page.locator(".jp-Cell:has(.pcalib-prediction)").first.scroll_into_view_if_needed()
    expect(guesses.nth(1)).to_be_checked()
    turning.scroll_into_view_if_needed()
    slider = turning.get_by_role("slider", name="Angle of the line")
    slider.fill("33")
    expect(turning.locator(".moving")).to_contain_text("71.9")
    slider.press("Home")
    expect(turning.locator(".moving")).to_contain_text("56.4")
    slider.press("ArrowUp")
    expect(turning.locator(".moving")).to_contain_text("v = (1.00, 0.02)")
    drag(page, turning.locator(".drag"), (0.9, 0.5), (0.5, 0.05))
    expect(turning.locator(".moving")).to_contain_text("35.4")
    expect(slider).to_have_value("90")
    expect(turning.get_by_role("status")).to_contain_text("35.4")

    points = cell_with(page, "pca_and_regression")
    ring = points.get_by_role("button", name="Point 1")
    ring.wait_for()
    seen = [lines_of(points)]
    for move in (lambda: drag(page, ring, (0.5, 0.5), (1, -5)), lambda: ring.press("ArrowRight")):
        frame = points.locator(".moving > svg").element_handle()
        move()
        page.wait_for_function("frame => !frame.isConnected", arg=frame)
        wait_until_idle(page)
        assert lines_of(points) not in seen
        seen.append(lines_of(points))

    assert not accessibility_faults(page, ".pcalib-live, .pcalib-question, .pcalib-prediction")


def answer(page, cell, code):
    """Type an answer, then run it and the check below it."""
    cell.locator(".cm-content").fill(code)
    for _ in range(2):
        page.keyboard.press("Shift+Enter")
    wait_until_idle(page)


def test_wine_names_a_mistake_and_accepts_flipped_signs(page, address):
    open_notebook(page, address, "exercises/wine/wine.ipynb")
    run_all(page)
    verdict = cell_with(page, 'check("components")').locator(".jp-OutputArea")
    expect(verdict).to_contain_text(re.compile("not attempted", re.IGNORECASE))

    code = (
        "def components(table):\n"
        "    _, d, Vt = np.linalg.svd(table - table.mean(), full_matrices=False)\n"
        "    return d**2 / (len(table) - 1), "
    )
    answer(page, cell_with(page, "def components"), code + "Vt")
    expect(verdict).to_contain_text(re.compile("transpose", re.IGNORECASE))
    expect(verdict).not_to_contain_text("Traceback")
    answer(page, cell_with(page, "def components"), code + "-Vt.T")
    expect(verdict).to_contain_text("✓")
