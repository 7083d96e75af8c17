"""Photograph a notebook in JupyterLab from top to bottom, to read it as a learner would."""

import shutil
import tempfile
from pathlib import Path

import click

from tools.lab_page import chromium, dark_theme, open_notebook, run_all
from tools.lab_server import running

HEIGHT = 1900
OVERLAP = 200


@click.command(help=__doc__)
@click.argument("notebook", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--dark", is_flag=True, help="Use the dark theme.")
@click.option("--unrun", is_flag=True, help="Show the stored outputs.")
def main(notebook: Path, folder: Path, dark: bool, unrun: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        course = Path(scratch, "course")
        theme = dark_theme(Path(scratch, "settings")) if dark else None
        with running("start", course, env=theme) as address:
            path = Path("lessons", notebook.name)
            if notebook.parent.name != "lessons":
                path = Path("shown", notebook.parent.name, notebook.name)
                shutil.copytree(notebook.parent, course / path.parent)
            page = browser.new_page(viewport={"width": 1000, "height": HEIGHT})
            page.on("pageerror", lambda error: print("Error in the page:", error))
            open_notebook(page, address, path.as_posix())
            if not unrun:
                run_all(page)
            scroller = page.locator(".jp-WindowedPanel-outer:visible")
            for top in range(0, 100 * HEIGHT, HEIGHT - OVERLAP):
                for _ in range(2):  # Cells change height as they come into view.
                    scroller.evaluate("(element, top) => element.scrollTop = top", top)
                    page.wait_for_timeout(500)
                name = folder / f"{notebook.stem}-{top // (HEIGHT - OVERLAP) + 1:02}.png"
                scroller.screenshot(path=name)
                print(name)
                if scroller.evaluate("e => e.scrollTop + e.clientHeight >= e.scrollHeight - 5"):
                    break


if __name__ == "__main__":
    main()
