import asyncio
import base64
import re
import threading

import numpy as np
import pytest

from pcalib.plots.style import INK
from pcalib.widgets import quick_question
from pcalib.widgets.engine.controls import Choice, Drag, Slider, Ticks
from pcalib.widgets.engine.live import LiveFigure, _View, canvas
from pcalib.widgets.engine.shapes import dots, readout
from pcalib.widgets.engine.svg import to_svg


def one_dot(calls=None):
    figure, (axes,) = canvas(size=(4, 2))
    axes.set(xlim=(0, 10), ylim=(0, 1), xlabel="still")
    dot, words = dots(axes, INK), readout(axes)

    def update(x):
        if calls is not None:
            calls.append((x, threading.current_thread()))
        dot.set_data([x, np.nan, 99], [0.5, 0.5, 0.5])
        words.set_text(f"<b>at {x}</b>")
        return [dot, words]

    drag = Drag(axes, lambda _began, now, _values: {"x": now[0]})
    return LiveFigure(figure, update, "A dot.", drag, x=Slider("x", [0, 2, 5, 10], 2), end={"x": 9})


def test_a_frame_puts_a_dot_where_matplotlib_would_and_leaves_out_the_unseen():
    live = one_dot()
    (found,) = re.findall(r'd="M(\d+) (\d+)h0"', live.frame({"x": 2}))
    x, y = live.figure.axes[0].transData.transform((5, 0.5))
    assert [int(tenths) / 10 for tenths in found] == pytest.approx([x, 144 - y], abs=0.06)


def test_the_background_holds_what_is_still_and_a_frame_what_moves():
    live = one_dot()
    frame = live.frame(live.start)
    assert "still" in live.background and "still" not in frame
    assert "&lt;b&gt;at 2" in frame and "at 2" not in live.background
    assert "currentColor" in frame and INK not in frame


def test_a_band_without_an_edge_is_drawn():
    figure, (axes,) = canvas()
    axes.set(xlim=(0, 3), ylim=(0, 3))
    band = axes.fill_between([0, 1], [1, 2], lw=0, color="#123456")
    assert re.search(r"<use[^>]*fill: #123456", to_svg(figure, [band]))


def test_a_drag_moves_a_slider_to_its_nearest_stop():
    assert one_dot().steer({"from": [0, 0], "to": [8, 0], "state": {"x": 0}}) == {"x": 3}


def test_the_stored_picture_shows_the_end_of_the_task():
    live = one_dot()
    assert live.end == {"x": 3}

    async def show():
        return live._repr_mimebundle_()[0]

    stored = base64.b64decode(asyncio.run(show())["image/png"])
    assert stored == live.still(live.end) != live.still(live.start)


def watched(live):
    """A view, and the list of what it sends to the browser."""
    view, sent = _View(live), []
    view.send = sent.append
    return view, sent


def test_requests_from_another_thread_are_drawn_on_the_main_one_and_only_the_newest():
    calls = []

    async def slide():
        view, sent = watched(one_dot(calls))
        calls.clear()
        requests = [{"wanted": {"x": x}, "guesses": []} for x in (0, 2, 3)]
        hand = threading.Thread(target=lambda: [setattr(view, "request", r) for r in requests])
        hand.start()
        hand.join()
        await asyncio.sleep(0)
        return sent

    (frame,) = asyncio.run(slide())
    assert frame["state"] == {"x": 3} and "at 10" in frame["svg"]
    assert calls == [(10, threading.current_thread())]


def test_after_its_guesses_a_figure_stands_where_the_reader_has_it():
    calls = []

    async def guess():
        view, sent = watched(one_dot(calls))
        calls.clear()
        view.state, view.request = {"x": 2}, {"wanted": None, "guesses": [{"x": 3}]}
        while {} not in sent:
            await asyncio.sleep(0.001)

    asyncio.run(guess())
    assert [x for x, _ in calls] == [10, 5]


def test_controls_give_values_and_not_positions():
    assert Choice("c", ["a", "b"], "b").read(1) == "b"
    assert Ticks("t", "abc").read([2, 0]) == ["c", "a"]


def test_a_quick_question_marks_one_option_right_and_keeps_text_as_text():
    page = quick_question("<i>?", {"yes": "`a<b`", "no": "So."}, right="B")._repr_html_()
    assert "&lt;i&gt;" in page and "<code>a&lt;b</code>" in page
    assert re.findall("[✓✗]", page) == ["✗", "✓"]
    with pytest.raises(ValueError, match="options A, B"):
        quick_question("?", {"yes": "", "no": ""}, right="C")
