"""States that take each control of a live figure across its range."""

import itertools
from typing import Any

import numpy as np

from pcalib.widgets.engine.controls import Control
from pcalib.widgets.engine.live import LiveFigure

STOPS = 13


def sweep(control: Control) -> list[Any]:
    """States from one extreme of a control to the other."""
    spec = control.spec()
    if spec["kind"] == "switch":
        return [False, True]
    if spec["kind"] == "handles":
        corners = [list(corner) for corner in itertools.product(spec["x"], spec["y"])]
        one_moved = [[corner, *control.start[1:]] for corner in corners]
        return one_moved + [[corner] * len(control.start) for corner in corners]
    count = len(spec["options"])
    if spec["kind"] == "ticks":
        return [list(range(ticked)) for ticked in range(count + 1)]
    if spec["kind"] == "slider":
        return np.unique(np.linspace(0, count - 1, STOPS).round()).astype(int).tolist()
    return list(range(count))


def live_states(live: LiveFigure) -> dict[str, list[dict[str, Any]]]:
    """For each control, its sweep with the others as they start, and then at their extremes."""
    sweeps = {name: sweep(control) for name, control in live.controls.items()}
    ends = [{name: states[end] for name, states in sweeps.items()} for end in (0, -1)]
    return {
        name: [live.start | {name: state} for state in states]
        + [others | {name: states[end]} for others in ends for end in (0, -1)]
        for name, states in sweeps.items()
    }
