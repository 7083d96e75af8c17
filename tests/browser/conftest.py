import pytest

from tools.lab_page import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1200, "height": 900}) as context:
        yield context.new_page()
