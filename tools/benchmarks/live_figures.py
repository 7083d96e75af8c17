"""Time every control of every live figure in JupyterLab, beside `ipywidgets.interact`.

Usage: python -m tools.benchmarks.live_figures [01_projection ...]

The clock runs in the browser, from the input event until the new picture is in the page: laid out
if it is SVG, decoded if it is a PNG. `interact` calls the same update function on the same figure
and shows it as the inline backend does. It is spared the usual cost of building the figure anew.

Each trial gets a fresh showing of the figure, and goes only to states that it has not shown.
hand.js has the trials and their pauses. The slow link adds 80 ms to each round trip.
"""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

import nbformat
from nbformat import NotebookNode
from playwright.sync_api import Locator, Page

from tools.benchmarks.hand import perform
from tools.lab_page import chromium, open_notebook, run_all
from tools.lab_server import running
from tools.refresh import LESSONS, ROOT, is_live, read
from tools.slow_link import SlowLink, slow_link

DELAY = 0.08
TRIALS = [
    ("jump", 0),
    ("steps", 0),
    *((name, DELAY) for name in ("jump", "steps", "hold", "sweep")),
]
REDRAWN = "redrawn(Out[max(Out)])"  # IPython gives up `_` once a lesson has assigned to it.

RIVAL = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
import ipywidgets
from IPython.core.pylabtools import print_figure
from IPython.display import Image, display
from pcalib.widgets.engine.live import _View
from tools.live_ranges import sweep

def redrawn(live):
    def rival(name, states):
        def draw(step):
            live.update(**live.read(live.start | {{name: states[step % len(states)]}}))
            live.figure.set_layout_engine("constrained")
            display(Image(print_figure(live.figure, "png", dpi=100)))
        ipywidgets.interact(draw, step=ipywidgets.IntSlider(0, 0, 9))
    display(*(_View(live) for _ in range({len(TRIALS)})))
    for name, control in live.controls.items():
        rival(name, sweep(control))
"""


@dataclass
class Timing:
    """One figure's milliseconds. `step` and `rival` are of the control whose ratio is worst."""

    step: float
    rival: float
    jump: float
    slow_steps: list[list[float]]
    slow_jump: float
    held: list[bool]
    swept: list[bool]

    @property
    def slow_step(self) -> float:
        return max(map(median, self.slow_steps))


def with_rivals(lesson: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """The lesson's code, with the rivals of each live figure after it, and those figures' names."""
    cells, names = [nbformat.v4.new_code_cell(RIVAL)], []
    for cell in lesson.cells:
        if cell.cell_type == "code":
            cells.append(nbformat.v4.new_code_cell(cell.source, metadata=cell.metadata))
            if is_live(cell):
                cells.append(nbformat.v4.new_code_cell(REDRAWN))
                names.append(cell.id)
    last = max((place for place, cell in enumerate(cells) if cell.source == REDRAWN), default=0)
    return nbformat.v4.new_notebook(cells=cells[: last + 1], metadata=lesson.metadata), names


def time_figure(cell: Locator, link: SlowLink) -> Timing:
    cell.scroll_into_view_if_needed()
    results = []
    for number, (action, delay) in enumerate(TRIALS):
        link.delay = delay
        results.append(perform(action, cell.locator(".pcalib-live").nth(number)))
        link.wait_until_quiet()  # The guesses of one trial must not slow the next.
    link.delay = 0
    jump, steps, slow_jump, slow_steps, held, swept = results
    boxes = cell.locator(".widget-interact")
    pairs = [(median(own), perform("interact", boxes.nth(n))) for n, own in enumerate(steps)]
    step, rival = max(pairs, key=lambda pair: pair[0] / pair[1])
    return Timing(step, rival, jump, slow_steps, slow_jump, held, swept)


def measure(page: Page, link: SlowLink, folder: Path, path: Path) -> Iterator[tuple[str, Timing]]:
    notebook, names = with_rivals(read(path))
    if not names:
        return
    nbformat.write(notebook, folder / path.name)
    open_notebook(page, link.address, path.name)
    run_all(page)
    places = [place for place, cell in enumerate(notebook.cells) if cell.source == REDRAWN]
    for name, place in zip(names, places, strict=True):
        yield name, time_figure(page.locator(".jp-CodeCell").nth(place), link)


def share(shown: Sequence[bool]) -> str:
    return f"{mean(shown):.0%}" if shown else ""


def summarise(timings: Sequence[Timing]) -> None:
    slow_steps = [ms for each in timings for own in each.slow_steps for ms in own]
    rows = {
        "A step (ms)": [each.step for each in timings],
        "`interact` (ms)": [each.rival for each in timings],
        "Ratio for a step": [each.rival / each.step for each in timings],
        "A cold jump (ms)": [each.jump for each in timings],
        "Ratio for a cold jump": [each.rival / each.jump for each in timings],
        "A step, slow link (ms)": [each.slow_step for each in timings],
        "A cold jump, slow link (ms)": [each.slow_jump for each in timings],
    }
    print(f"\n| {len(timings)} figures | Least | Median | Greatest |\n|---|--:|--:|--:|")
    for name, values in rows.items():
        print(f"| {name} | {min(values):.1f} | {median(values):.1f} | {max(values):.1f} |")
    held = share([hit for each in timings for hit in each.held]) or "none"
    swept = share([hit for each in timings for hit in each.swept]) or "none"
    print(
        f"\nOn the slow link, {share([ms < 30 for ms in slow_steps])} of {len(slow_steps)} single "
        f"steps took under 30 ms. Of the moves along a slider of over 50 stops, {held} showed at "
        f"once under a held key. In a sweep, {swept} showed at once their own stop, or one that "
        "they had just passed over."
    )


def main(names: Sequence[str]) -> None:
    paths = [path for path in LESSONS if not names or path.stem in [Path(n).stem for n in names]]
    if not paths:
        sys.exit(f"Name lessons from: {' '.join(path.stem for path in LESSONS)}")
    print(
        "| Lesson | Figure | Step | `interact` | Ratio | Jump | Slow step | Jump | Held | Swept |"
    )
    print("|---|---|" + "--:|" * 8)
    timings = []
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        running("start", folder) as address,
        slow_link(address) as link,
        browser.new_context(viewport={"width": 1200, "height": 900}) as context,
    ):
        for path in paths:
            with context.new_page() as page:
                for name, t in measure(page, link, Path(folder), path):
                    timings.append(t)
                    print(
                        f"| {path.stem[:2]} | {name} | {t.step:.1f} | {t.rival:.0f} "
                        f"| {t.rival / t.step:.0f}× | {t.jump:.0f} | {t.slow_step:.1f} "
                        f"| {t.slow_jump:.0f} | {share(t.held)} | {share(t.swept)} |",
                        flush=True,
                    )
    summarise(timings)


if __name__ == "__main__":
    main(sys.argv[1:])
