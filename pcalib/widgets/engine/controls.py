"""What a reader can move in a live figure.

Each control describes itself to the browser (`spec`), and turns the browser's state for it into
the value that the figure's update function receives (`read`). `state_of` goes the other way, and
`caption` says in words how the control stands, for a still picture.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray


class Control(Protocol):
    start: Any

    def spec(self) -> dict[str, Any]: ...

    def read(self, state: Any) -> Any: ...

    def state_of(self, value: Any) -> Any: ...

    def caption(self, state: Any) -> str: ...


class Slider:
    """A slider that stops at the given numbers, evenly spaced or not. `form` shows the number."""

    def __init__(
        self, label: str, stops: Iterable[float], start: float, form: str = "{:g}"
    ) -> None:
        self.label = label
        self.stops = np.asarray(list(stops))
        self.form = form
        self.start = self.state_of(start)

    def state_of(self, value: float) -> int:
        """The position of the stop that is closest to a value."""
        return int(np.abs(self.stops - value).argmin())

    def spec(self) -> dict[str, Any]:
        options = [self.form.format(stop).replace("-", "−") for stop in self.stops.tolist()]
        return {"kind": "slider", "label": self.label, "options": options}

    def read(self, state: int) -> Any:
        return self.stops[state].item()

    def caption(self, state: int) -> str:
        return f"{self.label}: {self.spec()['options'][state]}"


class Choice:
    """One of several options: buttons for a few, a menu for more."""

    def __init__(self, label: str, options: Iterable[Any], start: Any = None) -> None:
        self.label = label
        self.options = list(options)
        self.start = 0 if start is None else self.state_of(start)

    def spec(self) -> dict[str, Any]:
        options = [str(option) for option in self.options]
        kind = "buttons" if len(options) <= 5 else "menu"
        return {"kind": kind, "label": self.label, "options": options}

    def read(self, state: int) -> Any:
        return self.options[state]

    def state_of(self, value: Any) -> int:
        return self.options.index(value)

    def caption(self, state: int) -> str:
        return f"{self.label}: {self.options[state]}"


class Ticks:
    """Any number of several options. The value lists them in the order of ticking."""

    def __init__(self, label: str, options: Iterable[Any], start: Iterable[Any] = ()) -> None:
        self.label = label
        self.options = list(options)
        self.start = self.state_of(start)

    def spec(self) -> dict[str, Any]:
        options = [str(option) for option in self.options]
        return {"kind": "ticks", "label": self.label, "options": options}

    def read(self, state: list[int]) -> list[Any]:
        return [self.options[position] for position in state]

    def state_of(self, value: Iterable[Any]) -> list[int]:
        return [self.options.index(option) for option in value]

    def caption(self, state: list[int]) -> str:
        return f"{self.label}: {', '.join(map(str, self.read(state))) or 'none'}"


@dataclass
class Switch:
    """On or off."""

    label: str
    start: bool = False

    def spec(self) -> dict[str, Any]:
        return {"kind": "switch", "label": self.label}

    def read(self, state: bool) -> bool:
        return state

    def state_of(self, value: bool) -> bool:
        return bool(value)

    def caption(self, state: bool) -> str:
        return f"{self.label}: {'on' if state else 'off'}"


class Handles:
    """Points to drag, or to move with the arrow keys, within a pair of linear axes.

    The value is an array with a row of data coordinates for each name.
    """

    def __init__(self, axes: Axes, start: ArrayLike, names: Sequence[str]) -> None:
        self.axes = axes
        self.names = list(names)
        self.start = self.state_of(start)

    def spec(self) -> dict[str, Any]:
        return {"kind": "handles", "names": self.names, **_frame_of(self.axes)}

    def read(self, state: list[list[float]]) -> NDArray[np.float64]:
        return np.array(state, dtype=float)

    def state_of(self, value: ArrayLike) -> list[list[float]]:
        return np.reshape(value, (len(self.names), 2)).astype(float).tolist()

    def caption(self, state: list[list[float]]) -> str:
        return ""  # the picture itself shows where they are


@dataclass
class Drag:
    """Lets a drag anywhere in the axes move sliders, which are then its keyboard equivalent.

    `steer` gets where the drag began and where it is now, in data coordinates, and the controls'
    values when it began. It returns new values for some sliders, by name.
    """

    axes: Axes
    steer: Callable[[NDArray[np.float64], NDArray[np.float64], dict[str, Any]], Mapping[str, float]]

    def spec(self) -> dict[str, Any]:
        return _frame_of(self.axes)


def _frame_of(axes: Axes) -> dict[str, Any]:
    """Where the axes lie, as fractions of the figure, and the data limits that they span."""
    return {
        "box": axes.get_position().bounds,
        "x": [float(limit) for limit in axes.get_xlim()],
        "y": [float(limit) for limit in axes.get_ylim()],
    }
