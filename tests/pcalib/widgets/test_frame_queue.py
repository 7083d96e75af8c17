import asyncio

import pytest

from pcalib.widgets.engine import frame_queue
from pcalib.widgets.engine.frame_queue import FrameQueue


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(frame_queue, "MOST_SECONDS", 600)
    monkeypatch.setattr(frame_queue, "IN_FLIGHT_SECONDS", 600)


def served(first, then=None, draw=str):
    """The states sent for a request. `then` is another, which comes after the third frame."""
    sent = []

    async def serve():
        def send(state, _frame):
            sent.append(state)
            if then and len(sent) == 3:
                asyncio.get_running_loop().call_soon(queue.request, *then)

        rested = asyncio.Event()
        queue = FrameQueue(draw, send, rested.set)
        queue.request(*first)
        await rested.wait()

    asyncio.run(serve())
    return sent


def test_a_wanted_frame_comes_first_and_ends_the_earlier_guesses():
    assert served((0, range(1, 50)), then=(90, [91, 89])) == [0, 1, 2, 90, 91, 89]


def test_a_frame_that_may_be_on_its_way_is_sent_again_only_if_it_is_wanted(monkeypatch):
    assert served((0, range(1, 50)), then=(1, [2, 0, 3])) == [0, 1, 2, 1, 3]
    monkeypatch.setattr(frame_queue, "IN_FLIGHT_SECONDS", 0)
    assert served((0, range(1, 50)), then=(1, [2, 0, 3])) == [0, 1, 2, 1, 2, 0, 3]


def test_guesses_stop_when_they_are_too_large_or_too_slow(monkeypatch):
    heavy = "x" * (frame_queue.MOST_LETTERS // 2 + 1)
    assert served((None, range(50)), draw=lambda _: heavy) == [0, 1]
    monkeypatch.setattr(frame_queue, "MOST_SECONDS", -1)
    assert served((7, range(50))) == [7]


def test_an_error_is_raised_for_a_wanted_frame_and_not_for_a_guess():
    assert served((1, [0, 2]), draw=lambda n: str(1 / n)) == [1, 2]
    with pytest.raises(ZeroDivisionError):
        served((0, []), draw=lambda n: str(1 / n))
