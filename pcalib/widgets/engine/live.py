"""A matplotlib figure that follows the reader's hand.

A live figure is drawn once, as any figure is. Its update function takes a value for each control,
moves some artists and returns them. The browser gets the still background once, and after that
only the artists that moved.

>>> from pcalib.widgets.engine.controls import Slider
>>> figure, (axes,) = canvas()
>>> (line,) = axes.plot([0, 1], [0, 0])
>>> def update(slope):
...     line.set_ydata([0, slope])
...     return [line]
>>> slope = Slider("Slope", [0, 0.5, 1], start=0)
>>> live = LiveFigure(figure, update, "A line to tilt.", slope=slope, end={"slope": 1})
>>> live.frame(live.start) == live.frame(live.end)
False
"""

import asyncio
import base64
import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import traitlets
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from pcalib.plots.style import STYLE
from pcalib.widgets.engine.controls import Control, Drag
from pcalib.widgets.engine.frame_queue import FrameQueue
from pcalib.widgets.engine.linked import LinkedWidget, script
from pcalib.widgets.engine.svg import POINTS_PER_INCH, to_svg

PIXELS_PER_INCH = 96
STILL_DPI = 132
LETTERS_PER_INCH = 14
PLAYER = [Path(__file__).with_name(name) for name in ("controls.js", "guesses.js", "player.js")]
_UNSIGNED = {"Software": None}

# Decorates a function that draws a live figure.
styled = rc_context(STYLE)


def canvas(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] = (8.0, 3.8), **grid: Any
) -> tuple[Figure, list[Axes]]:
    """A figure of `size` inches and a flat list of its axes. `grid` goes to `Figure.subplots`."""
    figure = Figure(figsize=size, dpi=POINTS_PER_INCH, layout="constrained")
    FigureCanvasAgg(figure)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **grid).flat)


class LiveFigure:
    """A figure, its update function, a description for those who cannot see it, and its controls.

    `update` must return the same artists on every call. They are painted over the rest, in order.
    `end` gives the values at which the reader's task is done, for the controls that have to move.
    """

    @styled
    def __init__(
        self,
        figure: Figure,
        update: Callable[..., Sequence[Artist]],
        description: str,
        drag: Drag | None = None,
        /,
        *,
        end: Mapping[str, Any] | None = None,
        **controls: Control,
    ) -> None:
        self.figure = figure
        self.update = update
        self.description = description
        self.drag = drag
        self.controls = controls
        self.start = {name: control.start for name, control in controls.items()}
        self.end = self.moved(self.start, end or {})

        moving = update(**self.read(self.start))
        figure.draw_without_rendering()
        # The background is sent only once, so from here on the axes must stay where they are.
        figure.set_layout_engine("none")
        shown = [artist.get_visible() for artist in moving]
        for artist in moving:
            artist.set_visible(False)
        self.background = to_svg(figure, [figure])
        for artist, visible in zip(moving, shown, strict=True):
            artist.set_visible(visible)

    def read(self, state: dict[str, Any]) -> dict[str, Any]:
        """The update function's arguments, given the browser's state for each control."""
        return {name: control.read(state[name]) for name, control in self.controls.items()}

    def moved(self, state: dict[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
        """A state with some of the controls set to new values."""
        return state | {name: self.controls[name].state_of(v) for name, v in values.items()}

    def frame(self, state: dict[str, Any]) -> str:
        """The moving artists, as SVG."""
        return to_svg(self.figure, self.update(**self.read(state)))

    def steer(self, pointer: dict[str, Any]) -> dict[str, Any]:
        """The state that a drag has led to."""
        assert self.drag is not None
        began, now, state = np.array(pointer["from"]), np.array(pointer["to"]), pointer["state"]
        return self.moved(state, self.drag.steer(began, now, self.read(state)))

    @styled
    def still(self, state: dict[str, Any]) -> bytes:
        """The whole figure as a PNG, over a caption that stands in for the controls."""
        self.update(**self.read(state))
        width, height = self.figure.get_size_inches()
        settings = [control.caption(state[name]) for name, control in self.controls.items()]
        lines = textwrap.wrap("  ·  ".join(filter(None, settings)), int(LETTERS_PER_INCH * width))
        caption = self.figure.text(
            0.5, -0.01, "\n".join(lines), ha="center", va="top", size=9, parse_math=False
        )
        page = Bbox([[0, -0.24 * len(lines)], [width, height]])
        png = io.BytesIO()
        self.figure.savefig(png, format="png", dpi=STILL_DPI, bbox_inches=page, metadata=_UNSIGNED)
        caption.remove()
        return png.getvalue()

    def scene(self) -> dict[str, Any]:
        """All that player.js needs, but for the frames after the first."""
        drag = None
        if self.drag:
            sliders = self.drag.steer(np.zeros(2), np.ones(2), self.read(self.start))
            drag = self.drag.spec() | {"slider": next(iter(sliders))}
        return {
            "background": self.background,
            "controls": [{"name": name, **each.spec()} for name, each in self.controls.items()],
            "description": self.description,
            "drag": drag,
            "first": self.frame(self.start),
            "start": self.start,
            "end": self.end,
            "style": Path(__file__).with_name("live.css").read_text(encoding="utf-8"),
            "width": round(self.figure.get_figwidth() * PIXELS_PER_INCH),
        }

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # Where no widget can be shown, a reader gets the result. A learner who comes back to the
        # notebook may not have done the task, so the course's extension shows them the start.
        start, end = (base64.b64encode(self.still(at)).decode() for at in (self.start, self.end))
        view = _View(self)
        bundle, _metadata = view._repr_mimebundle_() or ({}, {})
        bundle |= {"image/png": end, "text/plain": f"Live figure: {self.description}"}
        picture = {"width": view.scene["width"], "alt": self.description}
        return bundle, {"image/png": picture, "pcalib": {"start": start}}


class _View(LinkedWidget):
    """One showing of a live figure. `state` follows the controls, and setting it moves them."""

    _esm = script(*PLAYER, Path(__file__).with_name("live.js"))

    scene = traitlets.Dict().tag(sync=True)
    state = traitlets.Dict().tag(sync=True, echo_update=False)
    request = traitlets.Dict().tag(sync=True, echo_update=False)
    pointer = traitlets.Dict().tag(sync=True, echo_update=False)

    def __init__(self, live: LiveFigure) -> None:
        super().__init__(scene=live.scene(), state=live.start)
        self._live = live
        self._frames = FrameQueue(live.frame, self._send_frame, self._rest)
        self._waiting: dict[str, Any] = {}
        self._loop = asyncio.get_event_loop()
        self.observe(lambda change: self._note(change.name, change.new), ["request", "pointer"])
        self.on_msg(lambda _view, guesses, _buffers: self._note("guesses", guesses))

    def _note(self, kind: str, message: Any) -> None:
        # Some JupyterLab versions call from another thread, and matplotlib is not thread-safe.
        self._waiting[kind] = message
        self._loop.call_soon_threadsafe(self._answer, kind)

    def _answer(self, kind: str) -> None:
        """Only the newest message of each kind is answered."""
        if (message := self._waiting.pop(kind, None)) is None:
            return
        if kind == "request":
            self._frames.request(message["wanted"], message["guesses"])
        elif kind == "guesses":
            self._frames.request(None, message)
        else:
            state = self._live.steer(message)
            self.send({"state": state, "svg": self._live.frame(state), "steered": True})

    def _send_frame(self, state: dict[str, Any], svg: str) -> None:
        self.send({"state": state, "svg": svg})

    def _rest(self) -> None:
        # The artists go back from the last guess to where the reader has them.
        self._live.update(**self._live.read(self.state))
        self.send({})
