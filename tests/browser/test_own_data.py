"""A reader takes a table of their own through the last lesson."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from pcalib.widgets.upload import MOST_BYTES
from tools.lab_page import PATIENCE_MS, choose, open_notebook, run_all, wait_until_idle
from tools.lab_server import running


def show_the_buttons(page):
    for cell in ["expect_any_table", "upload.Upload()"]:
        page.locator(".jp-CodeCell .cm-content", has_text=cell).click()
        page.keyboard.press("Shift+Enter")


def test_an_uploaded_table_is_analysed_to_a_report(page, tmp_path):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(40, 1)) + 0.5 * rng.normal(size=(40, 3))
    table = pd.DataFrame(values, columns=["from $5 to $10", "<b>größe</b>", "=1+1"])
    table.iloc[3, 0] = np.nan
    table.assign(site=["north", "south"] * 20).to_csv(
        tmp_path / "plants.csv", sep=";", decimal=",", index=False
    )
    (tmp_path / "large.csv").write_bytes(bytes(MOST_BYTES + 1))
    lessons = tmp_path / "course" / "lessons"

    # Tall enough to hold the whole lesson, as JupyterLab shows only the cells in view.
    page.set_viewport_size({"width": 900, "height": 14_000})
    with running("start", lessons.parent) as address:
        open_notebook(page, address, "lessons/13_your_own_data.ipynb")
        before = {path.name for path in lessons.glob("[!.]*")}
        show_the_buttons(page)
        box = page.locator(".pcalib-upload")
        box.locator("input").set_input_files(tmp_path / "large.csv")
        expect(box).to_contain_text("too large to upload", timeout=PATIENCE_MS)
        box.locator("input").set_input_files(tmp_path / "plants.csv")
        expect(box).to_contain_text("Uploaded: plants.csv", timeout=PATIENCE_MS)

        run_all(page)

        outputs = page.locator(".jp-OutputArea-output")
        report = outputs.filter(has_text="Conclusion.")
        expect(report).to_contain_text("From plants.csv, we analysed 39 rows", timeout=PATIENCE_MS)
        expect(box).to_contain_text("Uploaded: plants.csv")
        for name in table:
            expect(outputs.locator("thead th").get_by_text(name, exact=True)).to_have_count(1)
            expect(page.locator(".pcalib-live .moving")).to_contain_text(name)
        expect(outputs.locator("mjx-container")).to_have_count(0)
    assert {path.name for path in lessons.glob("[!.]*")} - before == {"uploaded_table.zip"}


def test_the_buttons_sleep_after_a_restart_and_wake(page, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n3,5\n")
    page.set_viewport_size({"width": 900, "height": 3000})
    with running("start", tmp_path / "course") as address:
        open_notebook(page, address, "lessons/13_your_own_data.ipynb")
        show_the_buttons(page)
        box = page.locator(".pcalib-upload")
        upload = box.get_by_role("button", name="Upload a table")
        expect(upload).to_be_enabled(timeout=PATIENCE_MS)

        choose(page, "Kernel", "Restart Kernel…")
        page.get_by_role("button", name="Confirm Kernel Restart").click()
        expect(box).to_contain_text("is asleep", timeout=PATIENCE_MS)
        expect(upload).to_be_disabled()
        expect(box.get_by_role("button", name="Forget")).to_be_disabled()

        wait_until_idle(page)
        box.get_by_role("button", name="Run them now").click()
        expect(upload).to_be_enabled(timeout=PATIENCE_MS)
        with page.expect_file_chooser() as chooser:
            upload.click()
        chooser.value.set_files(tmp_path / "a.csv")
        expect(box).to_contain_text("Uploaded: a.csv")
        page.locator(".jp-CodeCell .cm-content", has_text="OPTIONS =").click()
        page.keyboard.press("Shift+Enter")
        expect(page.get_by_text("Read a.csv: 2 rows")).to_be_visible(timeout=PATIENCE_MS)
