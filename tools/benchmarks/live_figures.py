"""Time every control of every live figure in JupyterLab, beside `ipywidgets.interact`.

Usage: python -m tools.benchmarks.live_figures [lessons/01_projection.ipynb ...]

The clock runs in the browser, from the input event until the new picture is in the page: laid out
if it is SVG, decoded if it is a PNG. `interact` calls the same update function on the same figure
and shows it as the inline backend does. It is spared the usual cost of building the figure anew.
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from playwright.sync_api import Page

from tools.lab_page import chromium, open_notebook, run_all
from tools.lab_server import running
from tools.refresh import LESSONS, ROOT, is_live, read

MOVES = 9
REDRAWN = "redrawn(Out[max(Out)])"  # IPython gives up `_` once a lesson has assigned to it.

RIVAL = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
import ipywidgets
from IPython.core.pylabtools import print_figure
from IPython.display import Image, display
from tools.live_ranges import sweep

def redrawn(live):
    def rival(name, states):
        def draw(step):
            live.update(**live.read(live.start | {{name: states[step % len(states)]}}))
            live.figure.set_layout_engine("constrained")
            display(Image(print_figure(live.figure, "png", dpi=100)))
        ipywidgets.interact(draw, step=ipywidgets.IntSlider(0, 0, {MOVES}))
    for name, control in live.controls.items():
        rival(name, sweep(control))
"""

TIMER = """
async function median(watched, ready, move) {
  const times = [];
  for (let step = 1; step <= MOVES; step++) {
    await new Promise((rest) => setTimeout(rest, 60));
    const began = performance.now();
    await new Promise((done) => {
      const observer = new MutationObserver(async () => {
        if (await ready()) { observer.disconnect(); done(); }
      });
      observer.observe(watched, { childList: true, subtree: true });
      move(step);
    });
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}
const press = (element, key) =>
  element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
""".replace("MOVES", str(MOVES))

OURS = f"""async (host) => {{ {TIMER}
  const moving = host.shadowRoot.querySelector(".moving");
  const times = [];
  for (const control of host.shadowRoot.querySelectorAll("[data-control]")) {{
    const inputs = [...control.querySelectorAll("input, select, button")], [first] = inputs;
    const move = (step) => {{
      if (first.tagName === "BUTTON") return press(first, step % 2 ? "ArrowUp" : "ArrowLeft");
      if (first.type === "checkbox") return inputs[step % inputs.length].click();
      if (first.type === "radio") return inputs.find((input) => !input.checked).click();
      if (first.type === "range") {{
        const stops = +first.max + 1;
        first.value = (+first.value + Math.ceil(stops / 10)) % stops;
      }} else first.selectedIndex = (first.selectedIndex + 1) % first.length;
      first.dispatchEvent(new Event("input"));
    }};
    const laidOut = () => moving.firstChild.getBBox();
    times[control.dataset.control] = await median(moving, laidOut, move);
    host.shadowRoot.querySelector(".reset").click();
  }}
  return times;
}}"""

THEIRS = f"""async (box) => {{ {TIMER}
  let old;
  const decoded = async () => {{
    const picture = box.querySelector("img");
    return picture && picture !== old && picture.decode().then(() => true);
  }};
  return median(box, decoded, () => {{
    old = box.querySelector("img");
    press(box.querySelector(".noUi-handle"), "ArrowRight");
  }});
}}"""


def with_rivals(lesson: NotebookNode) -> tuple[NotebookNode, list[str]]:
    """The lesson's code, with the rivals of each live figure after it, and those figures' names."""
    cells, names = [nbformat.v4.new_code_cell(RIVAL)], []
    for cell in lesson.cells:
        if cell.cell_type == "code":
            cells.append(nbformat.v4.new_code_cell(cell.source, metadata=cell.metadata))
            if is_live(cell):
                cells.append(nbformat.v4.new_code_cell(REDRAWN))
                names.append(cell.id)
    return nbformat.v4.new_notebook(cells=cells, metadata=lesson.metadata), names


def measure(
    page: Page, address: str, folder: Path, path: Path
) -> Iterator[tuple[str, float, float]]:
    """For each figure, the two times of the control whose ratio is worst."""
    notebook, names = with_rivals(read(path))
    nbformat.write(notebook, folder / path.name)
    open_notebook(page, address, path.name)
    run_all(page)
    cells = page.locator(".jp-CodeCell")
    places = [place for place, cell in enumerate(notebook.cells) if cell.source == REDRAWN]
    for name, place in zip(names, places, strict=True):
        cells.nth(place - 1).scroll_into_view_if_needed()
        figure = cells.nth(place - 1).locator(".pcalib-live")
        figure.scroll_into_view_if_needed()
        ours, theirs = figure.evaluate(OURS), []
        for number in range(len(ours)):
            box = cells.nth(place).locator(".widget-interact").nth(number)
            box.scroll_into_view_if_needed()
            theirs.append(box.evaluate(THEIRS))
        yield name, *max(zip(ours, theirs, strict=True), key=lambda pair: pair[0] / pair[1])


def main(paths: list[Path]) -> None:
    print("| Lesson | Figure | Live (ms) | `interact` (ms) | Ratio |\n|---|---|--:|--:|--:|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for path in paths:
            with running("start", folder) as address, browser.new_page() as page:
                page.set_viewport_size({"width": 1200, "height": 900})
                for name, ours, theirs in measure(page, address, Path(folder), path):
                    ratios.append(theirs / ours)
                    row = (
                        f"{path.stem[:2]} | {name} | {ours:.0f} | {theirs:.0f} | {ratios[-1]:.1f}×"
                    )
                    print(f"| {row} |", flush=True)
    print(
        f"\n{len(ratios)} figures: least {min(ratios):.1f}×, "
        f"median {statistics.median(ratios):.1f}×, most {max(ratios):.1f}×"
    )


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or LESSONS)
