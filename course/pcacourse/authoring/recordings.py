"""Put recordings in place of a lesson's stills, for the site."""

import base64
import hashlib
import json
import os
import subprocess
import sys
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbformat import NotebookNode

from pcacourse.authoring.recorder import stills
from pcacourse.files import write_whole
from pcalib.widgets.engine.live import PLAYER

FRAMES = "_frames"
LESSONS_AT_ONCE = min(4, os.cpu_count() or 1)
MAX_SECONDS = 300  # for one lesson


def player_script() -> str:
    """In a block, which keeps its names from the page: file:// allows no modules."""
    parts = (*PLAYER, Path(__file__).with_name("recorded.js"))
    return "\n".join(['"use strict"; {', *(part.read_text("utf-8") for part in parts), "}"])


def with_recordings(lesson: Path, root: Path, pages: Path) -> NotebookNode:
    """A notebook under `root` with its live figures recorded, and their frames put in `pages`."""
    notebook = nbformat.read(lesson, as_version=4)
    if not (outputs := stills(notebook)):
        return notebook
    home = "../" * len(lesson.parent.relative_to(root).parts)
    with TemporaryDirectory() as scratch:
        last_words = run_recorder(lesson, Path(scratch))
        for place, output in outputs.items():
            recording, refusal = Path(scratch, f"{place}.json"), Path(scratch, f"{place}.txt")
            if recording.exists():
                html = publish(json.loads(recording.read_bytes()), output, pages, home)
                output.update(data={"text/html": html}, metadata={})
            else:
                why = refusal.read_text("utf-8") if refusal.exists() else last_words
                print(f"{lesson.name}, cell {place + 1}, keeps its still: {why}", file=sys.stderr)
    return notebook


def run_recorder(lesson: Path, folder: Path) -> str:
    """Gives the reason for any figure that it did not reach."""
    try:
        run = subprocess.run(
            [sys.executable, "-m", "pcacourse.authoring.recorder", lesson, folder],
            cwd=lesson.parent,
            env=os.environ | {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"the lesson ran for over {MAX_SECONDS} seconds"
    if run.returncode:
        return run.stderr.strip().rpartition("\n")[2] or "Python stopped"
    return "the cell no longer ends in a live figure"


def publish(recording: dict[str, Any], still: NotebookNode, pages: Path, home: str) -> str:
    """Write a figure's files, and give its HTML. The still is for a browser with no scripts."""
    scene, frames = recording["scene"], recording["frames"]
    # Named by content, so that no browser plays old frames under new controls.
    stem = f"{FRAMES}/{hashlib.sha256((scene['background'] + frames).encode()).hexdigest()[:16]}"
    # A script, because a page on file:// may fetch nothing else.
    write_whole(pages / f"{stem}.js", f'document.currentScript.frames = "{frames}";'.encode())
    write_whole(pages / f"{stem}.png", base64.b64decode(still.data["image/png"]))
    data = json.dumps(scene).replace("<", r"\u003c")
    return (
        f'<div class="recorded" data-frames="{home}{stem}.js">'
        f'<script type="application/json">{data}</script>'
        f'<noscript><img src="{home}{stem}.png" alt="{escape(scene["description"])}"></noscript>'
        "</div>"
    )
