"""Drive JupyterLab in headless Chromium, as a learner would."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from tools.programs import find_chromium

PATIENCE_MS = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
        try:
            yield browser
        finally:
            browser.close()


def dark_theme(folder: Path) -> dict[str, str]:
    """Variables that start JupyterLab in its dark theme."""
    settings = folder / "@jupyterlab" / "apputils-extension" / "themes.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"theme": "JupyterLab Dark"}))
    return {"JUPYTERLAB_SETTINGS_DIR": str(folder)}


def open_notebook(page: Page, address: str, path: str) -> None:
    """Show one notebook alone, and wait for its kernel."""
    server = urlsplit(address)
    page.set_default_timeout(PATIENCE_MS)
    page.goto(f"http://{server.netloc}/doc/tree/{path}?{server.query}")
    # The indicator also says "idle" before there is a kernel.
    page.locator(".jp-Toolbar-kernelName:visible", has_text="Python 3").wait_for()
    wait_until_idle(page)


def wait_until_idle(page: Page) -> None:
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]:visible").wait_for()
    waiting = page.locator(".jp-InputPrompt", has_text="*")
    expect(waiting).to_have_count(0, timeout=PATIENCE_MS)


def choose(page: Page, menu: str, item: str) -> None:
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def run_all(page: Page) -> None:
    choose(page, "Run", "Run All Cells")
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=busy]:visible").wait_for()
    wait_until_idle(page)


def drag(page: Page, element: Locator, start: Sequence[float], end: Sequence[float]) -> None:
    """Drag between two places in an element, given as fractions of its width and height."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    assert box
    (x0, y0), (x1, y1) = (
        (box["x"] + across * box["width"], box["y"] + down * box["height"])
        for across, down in (start, end)
    )
    page.mouse.move(x0, y0)
    page.mouse.down()
    page.mouse.move(x1, y1, steps=25)
    page.mouse.up()


def accessibility_faults(page: Page, selector: str | None = None) -> list[str]:
    """What axe finds wrong with a page, or with the parts of it that a selector picks."""
    return [
        f"{fault['id']}: {node['html'][:120]}"
        for fault in Axe().run(page, selector).response["violations"]
        for node in fault["nodes"]
    ]
