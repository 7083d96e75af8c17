"""Live and still figures in a real JupyterLab: they answer the keyboard, and never look broken."""

import io
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from pcacourse.learner.contents import KERNEL
from tools.lab_page import (
    PATIENCE_MS,
    accessibility_faults,
    choose,
    dark_theme,
    drag,
    open_notebook,
    run_all,
    wait_until_idle,
)
from tools.lab_server import running

expect.set_options(timeout=PATIENCE_MS)

LAPTOP = {"width": 1280, "height": 720}
CELLS = {
    "imports": "from pcalib import load, plots\nfrom pcalib.widgets import projection, vectors\n"
    "plots.use_style()\nbirds = load('penguins').dropna().query('island == \"Dream\"')\n"
    "two = birds[['flipper_length_mm', 'bill_length_mm']]",
    "line": "projection.turn_a_line(two - two.mean(), ['flipper', 'bill'], 'mm')",
    "ring": "vectors.shadow(x=(3, 2))",
    "still": "plots.correlation_heatmap(two);",
}
AT_FIRST, WIDEST = "v = (−0.17, 0.98)", "v = (0.84, 0.54)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learner")
    cells = [new_markdown_cell("# Figures")]
    cells += [new_code_cell(source, id=name) for name, source in CELLS.items()]
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), folder / "a.ipynb")
    return folder


@pytest.fixture(scope="module")
def signatures(tmp_path_factory):
    """Servers that share these trust the same notebooks, as a learner's do from day to day."""
    return {"JUPYTER_DATA_DIR": str(tmp_path_factory.mktemp("jupyter"))}


@pytest.fixture(scope="module")
def lab(browser, folder, signatures):
    with running("start", folder, env=signatures) as address:
        page = browser.new_page(viewport=LAPTOP)
        open_notebook(page, address, "a.ipynb")
        yield page
        page.close()


@pytest.fixture
def line(lab):
    """The cell of a figure that is awake and at its start."""
    if not cell(lab, "line").locator("fieldset:enabled").count():
        run_all(lab)
    cell(lab, "line").get_by_role("button", name="Reset").click()
    expect(cell(lab, "line").locator(".moving")).to_contain_text(AT_FIRST)
    return cell(lab, "line")


def cell(page, name):
    found = page.locator(".jp-CodeCell").nth(list(CELLS).index(name))
    found.scroll_into_view_if_needed()
    return found


def run(page, name, code=None):
    editor = cell(page, name).locator(".cm-content")
    editor.fill(code or CELLS[name])
    page.keyboard.press("Control+Enter")


def restart(page):
    choose(page, "Kernel", "Restart Kernel…")
    page.get_by_role("button", name="Confirm Kernel Restart").click()


def save(page):
    with page.expect_response(
        lambda response: response.request.method == "PUT" and ".ipynb" in response.url
    ):
        page.keyboard.press("Control+s")


def test_a_figure_run_before_its_imports_says_so_and_offers_to_run_them(lab):
    if lab.locator(".jp-OutputArea-output").count():
        restart(lab)
        wait_until_idle(lab)
    run(lab, "line")
    output = cell(lab, "line").locator(".jp-OutputArea")
    expect(output).to_contain_text("projection comes from a cell above")
    expect(output).not_to_contain_text("NameError")
    output.get_by_role("button", name="Run them now").press("Enter")
    expect(output.locator(".moving")).to_contain_text(AT_FIRST)

    run(lab, "ring", "vector.shadow()")
    expect(cell(lab, "ring")).to_contain_text("NameError: name 'vector' is not defined")
    run(lab, "ring")
    expect(cell(lab, "ring").locator(".moving")).to_be_visible()


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_show_me_glides_to_the_end_unless_motion_is_unwelcome(lab, line, motion, glides):
    lab.emulate_media(reduced_motion=motion)
    slider = line.get_by_role("slider")
    at_once = line.get_by_role("button", name="Show me").evaluate(
        "(button) => (button.click(), button.getRootNode().querySelector('input').value)"
    )
    assert (at_once != "33") == glides
    expect(slider).to_have_value("33")
    expect(line.locator(".moving")).to_contain_text(WIDEST)


def test_the_arrow_keys_go_on_from_a_drag(lab, line):
    cell(lab, "imports").locator(".cm-content").click()
    drag(lab, line.locator(".drag"), (0.9, 0.5), (0.5, 0.05))
    expect(line.get_by_role("slider")).to_have_value("90")
    lab.keyboard.press("ArrowLeft")
    expect(line.get_by_role("slider")).to_have_value("89")

    ring = cell(lab, "ring").get_by_role("button", name="The point x")
    area = cell(lab, "ring").locator(".drag")
    drag(lab, area, (0.8, 0.25), (0.6, 0.5))
    expect(ring).to_be_focused()
    expect(cell(lab, "ring").locator(".moving")).to_contain_text(re.compile(r"x = \((1\.0|0\.9)"))
    lab.keyboard.press("Shift+ArrowLeft")
    expect(cell(lab, "ring").locator(".moving")).to_contain_text(re.compile(r"x = \(−?0\.0"))
    expect(lab.locator(".jp-collapseHeadingButton.jp-mod-collapsed")).to_have_count(0)


def test_jupyterlabs_keys_work_from_a_slider_but_no_bare_key_cuts_a_cell(lab, line):
    slider = line.get_by_role("slider")
    slider.click()
    save(lab)
    lab.keyboard.press("x")
    lab.keyboard.press("Escape")
    expect(line).to_be_focused()
    expect(lab.locator(".jp-CodeCell")).to_have_count(len(CELLS))

    slider.click()
    lab.keyboard.press("Shift+Enter")
    expect(cell(lab, "ring")).to_have_class(re.compile("jp-mod-active"))
    wait_until_idle(lab)


def test_tabbing_to_a_slider_brings_its_whole_figure_on_screen(lab, line):
    slider = cell(lab, "ring").get_by_role("slider")
    figure = cell(lab, "ring").locator(".pcalib-live")
    cell(lab, "ring").locator(".jp-OutputArea-output").evaluate(
        "(output) => { output.tabIndex = -1; output.focus(); }"
    )
    slider.evaluate("(input) => input.scrollIntoView({block: 'end'})")
    expect(figure).not_to_be_in_viewport(ratio=0.5)
    lab.keyboard.press("Tab")
    expect(slider).to_be_focused()
    expect(figure).to_be_in_viewport(ratio=0.99)


def test_a_busy_kernel_never_leaves_old_numbers_beside_a_new_setting(lab, line, folder):
    # Shown afresh, the figure has no frames in hand.
    lab.mouse.move(0, 0)
    line.locator(".pcalib-live").evaluate("(figure) => figure.classList.add('old')")
    run(lab, "line")
    expect(line.locator(".pcalib-live:not(.old)")).to_be_visible()
    run(lab, "still", "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)")
    line.get_by_role("slider").fill("33")
    expect(line.locator(".moving").get_by_text(AT_FIRST)).to_be_hidden()
    expect(line.get_by_text("Waiting for Python")).to_be_visible()
    (folder / "go").touch()
    expect(line.locator(".moving").get_by_text(WIDEST)).to_be_visible()
    expect(line.get_by_text("Waiting for Python")).to_be_hidden()
    run(lab, "still")


def crash(page):
    run(page, "still", "import os; os._exit(1)")
    page.get_by_role("button", name="Ok", exact=False).filter(
        has_text=re.compile("^ok$", re.I)
    ).click()
    cell(page, "still").locator(".cm-content").fill(CELLS["still"])


def shut_down(page):
    choose(page, "Kernel", "Shut Down Kernel")


@pytest.mark.parametrize("stop", [restart, crash, shut_down])
def test_without_its_kernel_a_figure_holds_still_and_says_how_to_wake_it(lab, line, stop):
    line.get_by_role("slider").fill("33")
    expect(line.locator(".moving")).to_contain_text(WIDEST)
    stop(lab)
    expect(line.get_by_text("To wake it")).to_be_visible()
    expect(line.get_by_role("slider")).to_be_disabled()
    expect(line.get_by_role("slider")).to_have_value("33")
    expect(line.locator(".moving")).to_contain_text(WIDEST)
    assert not accessibility_faults(lab, ".pcalib-live")

    line.get_by_role("button", name="Run them now").click()
    expect(line.locator(".moving")).to_contain_text(AT_FIRST)
    line.get_by_role("slider").fill("33")
    expect(line.locator(".moving")).to_contain_text(WIDEST)


@pytest.fixture(scope="module")
def next_day(browser, lab, folder, signatures, tmp_path_factory):
    """The saved notebook under a new server, in the dark theme. `old.ipynb` is not trusted."""
    run_all(lab)
    expect(cell(lab, "still").locator("img")).to_be_visible()
    save(lab)
    saved = nbformat.read(folder / "a.ipynb", 4)
    later = tmp_path_factory.mktemp("later")
    nbformat.write(saved, later / "a.ipynb")
    old = nbformat.read(folder / "a.ipynb", 4)
    for figure in old.cells[2:4]:
        del figure.outputs[0].metadata["pcalib"]
    nbformat.write(old, later / "old.ipynb")
    with running("start", later, env=signatures | dark_theme(later / "settings")) as address:
        page = browser.new_page(viewport=LAPTOP)
        yield page, address, saved.cells[2].outputs[0]
        page.close()


def assert_asleep_with(line, picture):
    expect(line.get_by_text("To wake it")).to_be_visible()
    expect(line.locator("img")).to_have_attribute("src", f"data:image/png;base64,{picture}")
    expect(line.page.get_by_text("model not found")).to_have_count(0)


def test_a_saved_figure_shows_its_start_and_wakes(next_day):
    page, address, output = next_day
    # ipywidgets tells the console when it gives up, which is when it writes its error.
    with page.expect_console_message(
        lambda said: "model not found" in said.text, timeout=PATIENCE_MS
    ):
        open_notebook(page, address, "a.ipynb")
    line = cell(page, "line")
    assert output.metadata.pcalib.start != output.data["image/png"]
    assert_asleep_with(line, output.metadata.pcalib.start)
    line.get_by_role("button", name="Run them now").click()
    expect(line.locator(".moving")).to_contain_text(AT_FIRST)
    expect(line.get_by_text("To wake it")).to_have_count(0)


def test_an_older_notebook_shows_its_pictures_on_the_dark_themes_paper(next_day):
    page, address, output = next_day
    open_notebook(page, address, "old.ipynb")
    assert_asleep_with(cell(page, "line"), output.data["image/png"])

    picture = cell(page, "still").locator("img.pcalib-paper")
    seen = Image.open(io.BytesIO(picture.screenshot())).convert("L")
    margin = seen.crop((2, 2, seen.width // 4, seen.height - 2))
    (_, paper), (_, ink) = max(margin.getcolors()), margin.getextrema()
    assert paper == pytest.approx(0x11, abs=1)
    assert ink > 170
