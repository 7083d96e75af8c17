"""Build the site, weigh it, and time a movement of each of its figures in Chromium, from the disk.

Usage: python -m tools.benchmarks.static_site [FOLDER]

Given a folder that holds a site, it measures that one and builds nothing. A page's weight is the
sum of all that it asks for before a figure is touched, each file gzipped. A movement is timed from
the input event until the browser has painted the picture, short of putting the pixels on a screen.
"""

import gzip
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Browser

from tools.benchmarks.hand import perform
from tools.lab_page import chromium
from tools.lab_server import COMMAND

SCREEN_FRAME_MS = 1000 / 60


@cache
def compressed(url: str) -> int:
    return len(gzip.compress(Path(url2pathname(urlsplit(url).path)).read_bytes(), 6))


def visit(browser: Browser, path: Path) -> tuple[int, list[float], list[list[float]]]:
    """A page's weight, and for each figure the time of its first touch and of its movements."""
    with browser.new_page(viewport={"width": 1200, "height": 900}, offline=True) as page:
        asked = set()
        page.on("request", lambda request: asked.add(request.url))
        page.goto(path.as_uri())
        page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => 0)")
        weight = sum(compressed(url) for url in asked if not url.startswith("data:"))
        figures = [perform("recorded", each) for each in page.locator(".pcalib-live").all()]
    return weight, [each["first"] for each in figures], [each["times"] for each in figures]


def measure(site: Path) -> None:
    print("| Page | Weight (kB) | First touch (ms) | Movement (ms) |\n|---|--:|--:|--:|")
    weights, touches, figures = [], [], []
    with chromium() as browser:
        for path in sorted(site.rglob("*.html")):
            if "_static" in path.parts:
                continue
            weight, firsts, moves = visit(browser, path)
            weights.append(weight / 1000)
            touches += firsts
            figures += moves
            if moves:
                first = ", ".join(f"{ms:.0f}" for ms in firsts)
                move = ", ".join(f"{median(own):.1f}" for own in moves)
                print(f"| {path.stem} | {weights[-1]:.0f} | {first} | {move} |", flush=True)
    rows = {
        f"Weight of {len(weights)} pages (kB)": weights,
        f"First touch of {len(touches)} figures (ms)": touches,
        "A figure's median movement (ms)": [median(own) for own in figures],
    }
    print("\n| | Least | Median | Greatest |\n|---|--:|--:|--:|")
    for name, values in rows.items():
        print(f"| {name} | {min(values):.1f} | {median(values):.1f} | {max(values):.1f} |")
    every = [ms for own in figures for ms in own]
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    print(
        f"\n{sum(ms <= SCREEN_FRAME_MS for ms in every)} of {len(every)} movements fitted in one "
        f"frame at 60 Hz, and the slowest took {max(every):.0f} ms. "
        f"The site is {size / 1e6:.1f} MB."
    )


def main(folder: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(folder or scratch).resolve()
        if not (site / "index.html").exists():
            began = time.perf_counter()
            subprocess.run([*COMMAND, "site", site], check=True, stdout=subprocess.DEVNULL)
            print(f"Built in {time.perf_counter() - began:.0f} s.\n")
        measure(site)


if __name__ == "__main__":
    main(*sys.argv[1:])
