"""A live figure's frames, drawn ahead so that it can move with no Python.

Each control gets a list of stops, and a frame is drawn for every combination of them. Rings to
drag and boxes to tick have too many states, so their stops lie only on the way of **Show me**.
"""

import base64
import gzip
import json
from itertools import count, product
from math import prod
from typing import Any

import numpy as np

from pcalib.widgets.engine.controls import Choice, Control, Handles, Slider, Switch
from pcalib.widgets.engine.live import LiveFigure

MAX_FRAMES = 800
MAX_BYTES = 1_000_000  # of one figure's frames, compressed
GLIDE_STOPS = 25
FEWEST_STOPS = 4  # a slider's two ends, and where the task starts and ends


def every_stop(control: Control, start: Any, end: Any) -> list[Any]:
    if isinstance(control, Slider | Choice):
        return list(range(len(control.spec()["options"])))
    if isinstance(control, Switch):
        return [False, True]
    if start == end:
        return [start]
    if isinstance(control, Handles):
        return [start, *np.linspace(start, end, GLIDE_STOPS)[1:-1].tolist(), end]
    return [start, end]


def thinned(stops: list[Any], most: int, needed: list[Any]) -> list[Any]:
    """Evenly spaced stops, with the last and those that are needed."""
    needed = [*needed, stops[-1]]
    tries = (
        [stop for place, stop in enumerate(stops) if place % stride == 0 or stop in needed]
        for stride in count(1)
    )
    return next(kept for kept in tries if len(kept) <= most)


def choose_stops(live: LiveFigure, most_frames: int) -> dict[str, list[Any]]:
    """The stops of each control. The finest are thinned until the frames are few enough."""
    controls, start, end = live.controls, live.start, live.end
    every = {name: every_stop(each, start[name], end[name]) for name, each in controls.items()}
    gradual = [name for name, each in controls.items() if isinstance(each, Slider | Handles)]
    stops = dict(every)
    while prod(map(len, stops.values())) > most_frames:
        name = max(gradual, key=lambda name: len(stops[name]), default=None)
        if name is None or len(stops[name]) <= FEWEST_STOPS:
            raise ValueError(f"even on its coarsest stops it has over {most_frames} states")
        stops[name] = thinned(every[name], len(stops[name]) - 1, [start[name], end[name]])
    return stops


def packed(frames: list[str]) -> bytes:
    return gzip.compress(json.dumps(frames).encode(), compresslevel=6, mtime=0)


def record(live: LiveFigure) -> dict[str, Any]:
    """A scene for recorded.js, and its frames in the order of `itertools.product`."""
    scene = live.scene()
    frame_bytes = len(packed([scene["first"], live.frame(live.end)])) // 2
    stops = choose_stops(live, min(MAX_FRAMES, MAX_BYTES // frame_bytes))
    states = (dict(zip(stops, each, strict=True)) for each in product(*stops.values()))
    frames = packed([live.frame(state) for state in states])

    # Only Python can turn a drag into a slider's value.
    scene.update(drag=None, start=dict(live.start), end=dict(live.end))
    coarser = False
    for spec in scene["controls"]:
        name = spec["name"]
        spec["stops"] = kept = stops[name]
        if spec["kind"] == "slider":
            coarser |= len(kept) < len(spec["options"])
            spec["options"] = [spec["options"][stop] for stop in kept]
            spec["stops"] = list(range(len(kept)))
            for state in (scene["start"], scene["end"]):
                state[name] = kept.index(state[name])
    scene["note"] = limits(live, coarser)
    return {"scene": scene, "frames": base64.b64encode(frames).decode()}


def limits(live: LiveFigure, coarser: bool) -> str:
    """What the figure does only in JupyterLab, in words for the reader."""
    kinds = {control.spec()["kind"] for control in live.controls.values()}
    wishes = {
        "to drag in the picture": "handles" in kinds or live.drag is not None,
        "to tick the boxes yourself": "ticks" in kinds,
        "for finer steps": coarser,
    }
    missing = ", or ".join(wish for wish, applies in wishes.items() if applies)
    if not missing:
        return ""
    played = any(
        control.spec()["kind"] in ("handles", "ticks") and live.start[name] != live.end[name]
        for name, control in live.controls.items()
    )
    opening = "Here, Show me makes the move for you. " if played else ""
    return f"{opening}{missing.capitalize()}, open the lesson in JupyterLab."
