"""A live figure's frames, drawn ahead so that it can move with no Python.

Each control gets a list of stops, and a frame is drawn for every combination of them. Rings to
drag have too many states, so their stops lie only on the way of **Show me**. Of a list of boxes,
only so many can be ticked at once.
"""

import base64
import gzip
import json
from collections.abc import Iterator
from itertools import chain, combinations, count, product
from math import comb, prod
from typing import Any

import numpy as np

from pcalib.widgets.engine.controls import Choice, Control, Handles, Slider, Switch, Ticks
from pcalib.widgets.engine.live import LiveFigure

# The limits of one figure, which bound the time to draw it, to load it and to unpack it.
MAX_FRAMES = 4200
MAX_BYTES = 1_100_000  # compressed
MAX_LETTERS = 10_000_000
SAMPLE = 12
GLIDE_STOPS = 25
FEWEST_STOPS = 4  # a slider's two ends, and where the task starts and ends


def every_stop(control: Control, start: Any, end: Any) -> list[Any]:
    if isinstance(control, Slider | Choice):
        return list(range(len(control.spec()["options"])))
    if isinstance(control, Switch):
        return [False, True]
    if isinstance(control, Ticks):
        return tickings(len(control.options), start, end)
    if start == end:
        return [start]
    return [start, *np.linspace(start, end, GLIDE_STOPS)[1:-1].tolist(), end]


def tickings(boxes: int, start: list[int], end: list[int]) -> list[list[int]]:
    """Every set of boxes, smallest first, as far as could be recorded. Order is not recorded."""
    own = {tuple(sorted(ticked)): ticked for ticked in (end, start)}
    sets: list[tuple[int, ...]] = []
    for size in range(boxes + 1):
        if len(sets) + comb(boxes, size) > MAX_FRAMES:
            break
        sets += combinations(range(boxes), size)
    return [own.get(each, list(each)) for each in sets] if set(own) <= set(sets) else [start, end]


def thinned(stops: list[Any], most: int, needed: list[Any]) -> list[Any]:
    """Evenly spaced stops, with the last and those that are needed."""
    needed = [*needed, stops[-1]]
    tries = (
        [stop for place, stop in enumerate(stops) if place % stride == 0 or stop in needed]
        for stride in count(1)
    )
    return next(kept for kept in tries if len(kept) <= most)


def coarser(control: Control, stops: list[Any], start: Any, end: Any) -> list[Any] | None:
    """The next fewer stops that still let the reader do the task, if there are any."""
    if isinstance(control, Ticks) and len(stops[-1]) > max(len(start), len(end)):
        return [ticked for ticked in stops if len(ticked) < len(stops[-1])]
    if isinstance(control, Slider | Handles) and len(stops) > FEWEST_STOPS:
        return thinned(every_stop(control, start, end), len(stops) - 1, [start, end])
    return None


def choose_stops(live: LiveFigure, most_frames: int) -> dict[str, list[Any]]:
    """The stops of each control. The finest are thinned until the frames are few enough."""
    controls, start, end = live.controls, live.start, live.end
    stops = {name: every_stop(each, start[name], end[name]) for name, each in controls.items()}
    while prod(map(len, stops.values())) > most_frames:
        finest = sorted(stops, key=lambda name: -len(stops[name]))
        fewer = ((n, coarser(controls[n], stops[n], start[n], end[n])) for n in finest)
        # As a last resort, boxes only play Show me.
        played = (
            (n, [start[n], end[n]])
            for n in finest
            if isinstance(controls[n], Ticks) and len(stops[n]) > 2
        )
        name, kept = next((pair for pair in chain(fewer, played) if pair[1]), ("", None))
        if kept is None:
            raise ValueError(f"even on its coarsest stops it has over {most_frames} states")
        stops[name] = kept
    return stops


def states_of(stops: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(stops, each, strict=True)) for each in product(*stops.values()))


def packed(frames: list[str]) -> bytes:
    return gzip.compress(json.dumps(frames).encode(), compresslevel=6, mtime=0)


def frames_that_fit(live: LiveFigure) -> int:
    """Judged by a run of frames from the middle, since neighbours compress well together."""
    states = list(states_of(choose_stops(live, MAX_FRAMES)))
    sample = [live.frame(state) for state in states[len(states) // 2 :][:SAMPLE]]
    share = max(len(packed(sample)) / MAX_BYTES, sum(map(len, sample)) / MAX_LETTERS)
    return min(MAX_FRAMES, int(len(sample) / share))


def record(live: LiveFigure) -> dict[str, Any]:
    """A scene for recorded.js, and its frames in the order of `itertools.product`."""
    stops = choose_stops(live, frames_that_fit(live))
    frames = packed([live.frame(state) for state in states_of(stops)])

    # Only Python can turn a drag into a slider's value.
    scene = live.scene()
    scene.update(drag=None, start=dict(live.start), end=dict(live.end))
    for spec in scene["controls"]:
        name = spec["name"]
        spec["stops"] = kept = stops[name]
        if spec["kind"] == "ticks":
            is_free = all([box] in kept for box in range(len(spec["options"]))) and [] in kept
            spec["most"] = len(kept[-1]) if is_free else 0
        if spec["kind"] == "slider":
            spec["thinned"] = len(kept) < len(spec["options"])
            spec["options"] = [spec["options"][stop] for stop in kept]
            spec["stops"] = list(range(len(kept)))
            for state in (scene["start"], scene["end"]):
                state[name] = kept.index(state[name])
    scene["note"] = limits(scene, dragged=live.drag is not None)
    return {"scene": scene, "frames": base64.b64encode(frames).decode()}


def limits(scene: dict[str, Any], *, dragged: bool) -> str:
    """What the figure does only in JupyterLab, in words for the reader."""
    specs = scene["controls"]
    rings = [spec for spec in specs if spec["kind"] == "handles"]
    locked = [spec for spec in specs if spec.get("most") == 0]
    few = [spec["most"] for spec in specs if 0 < spec.get("most", 0) < len(spec.get("options", ""))]
    wishes = {
        "to drag in the picture": rings or dragged,
        "to tick the boxes yourself": locked,
        "to tick more": few,
        "for finer steps": any(spec.get("thinned") for spec in specs),
    }
    missing = ", or ".join(wish for wish, applies in wishes.items() if applies)
    if not missing:
        return ""
    played = any(scene["start"][s["name"]] != scene["end"][s["name"]] for s in rings + locked)
    opening = "Here, Show me makes the move for you. " if played else ""
    if few:
        opening += f"With {min(few)} ticked, untick one to try another. "
    return f"{opening}{missing.capitalize()}, open the lesson in JupyterLab."
