"""Call a function of hand.js on an element of a page."""

from pathlib import Path
from typing import Any

from playwright.sync_api import Locator

SCRIPT = Path(__file__).with_name("hand.js").read_text("utf-8")


def perform(action: str, element: Locator) -> Any:
    element.scroll_into_view_if_needed()
    return element.evaluate(f"(element) => {{ {SCRIPT}\nreturn {action}(element); }}")
