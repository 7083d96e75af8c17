"""Take the README's pictures of a verdict and of the marking page. The students are made up.

Usage: python -m tools.readme_pictures
"""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from pcacourse.course import Course, installed_course
from pcacourse.files import write_whole
from pcacourse.grading.demo import filled_in, model_answers, saved
from pcacourse.learner.folder import fill
from pcacourse.notebooks.parsing import read_notebook
from tools.lab_page import chromium, open_notebook, run_all
from tools.lab_server import COMMAND, running

DOCS = Path(__file__).parents[1] / "docs"
NOTEBOOK = "exercises/wine/wine.ipynb"
REPORT = (
    "On PC1 and PC2 the bottle is nowhere near cultivar 1, and just inside cultivar 3, so I would "
    "say 3. Leaving out the odd wine hardly mattered: PC1 has 36.8% without it and 36.2% with it."
)


def worked(course: Course) -> bytes:
    """Right, but for one slip and a report that misses one line of its rubric."""
    answers = model_answers(course, "wine") | {"conclusion": REPORT}
    answers["components_answer"] = answers["components_answer"].replace("Vt.T", "Vt")
    return saved(filled_in(read_notebook(course.released("wine")), answers))


def verdict(browser: Browser, course: Course, folder: Path) -> None:
    fill(folder, course)
    write_whole(folder / NOTEBOOK, worked(course))
    with running("start", folder) as address:
        page = browser.new_page(viewport={"width": 900, "height": 6000}, device_scale_factor=1.5)
        open_notebook(page, address, NOTEBOOK)
        run_all(page)
        page.locator(".jp-WindowedPanel-outer:visible").evaluate("panel => panel.scrollTop = 0")
        page.wait_for_timeout(1000)  # Cells change height as they come into view.
        first, last = (
            page.locator(".jp-CodeCell", has_text=text).first.bounding_box()
            for text in ("def components(", 'check("components")')
        )
        assert first and last
        first["height"] = last["y"] + last["height"] - first["y"]
        page.screenshot(path=DOCS / "verdict.png", clip=first)


def marking(browser: Browser, course: Course, folder: Path) -> None:
    for number in range(20):
        write_whole(folder / "in" / f"Student {number}" / "wine.ipynb", worked(course))
    grade = [*COMMAND, "grade", str(folder / "in"), "--out", str(folder / "class")]
    subprocess.run(grade, check=True, capture_output=True)
    with running("review", folder / "class") as address:
        page = browser.new_page(viewport={"width": 1200, "height": 600}, device_scale_factor=1.5)
        page.goto(address)
        page.locator("select").first.select_option(index=1)
        page.locator("#answer", has_text="nowhere near").click()
        for key in "13":
            page.keyboard.press(key)
        page.screenshot(path=DOCS / "marking.png")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chromium() as shown_in:
        verdict(shown_in, installed_course(), Path(scratch, "learner"))
        marking(shown_in, installed_course(), Path(scratch))
