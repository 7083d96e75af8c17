"""Draws the frames that a browser asks for, one at a time, between the kernel's other work."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

State = dict[str, Any]

# The guesses of one request stop here, so that they fill neither the kernel nor a slow connection.
MOST_SECONDS = 0.2
MOST_LETTERS = 150_000
# For this long a frame may be on its way, and the browser cannot know it.
IN_FLIGHT_SECONDS = 1.0
# Not zero: the kernel's own messages must get their turn between two frames.
GAP_SECONDS = 0.0005
# Another thread sends the wanted frame, and Python would hold it up while it drew a guess.
HEAD_START_SECONDS = 0.005


class FrameQueue:
    """`send` gets each state with its frame, and `rest` is called when a request is finished."""

    def __init__(
        self,
        draw: Callable[[State], str],
        send: Callable[[State, str], None],
        rest: Callable[[], None],
    ) -> None:
        self._draw, self._send, self._rest = draw, send, rest
        self._guesses: deque[State] = deque()
        self._sent: deque[tuple[float, State]] = deque(maxlen=200)
        self._next: asyncio.TimerHandle | None = None
        self._until = 0.0
        self._letters = 0

    def request(self, wanted: State | None, guesses: Sequence[State]) -> None:
        """Draw what is wanted now, and then the guesses in place of any earlier ones."""
        if self._next:
            self._next.cancel()
        if wanted is not None:
            self._deliver(wanted, self._draw(wanted))
        now = time.monotonic()
        in_flight = [state for sent, state in self._sent if now - sent < IN_FLIGHT_SECONDS]
        self._guesses = deque(state for state in guesses if state not in in_flight)
        self._until, self._letters = now + MOST_SECONDS, 0
        self._go_on(GAP_SECONDS if wanted is None else HEAD_START_SECONDS)

    def _go_on(self, seconds: float = GAP_SECONDS) -> None:
        self._next = asyncio.get_running_loop().call_later(seconds, self._guess)

    def _guess(self) -> None:
        if not self._guesses or self._letters > MOST_LETTERS or time.monotonic() > self._until:
            self._rest()
            return
        state = self._guesses.popleft()
        try:
            frame = self._draw(state)
        except Exception:  # Nobody has gone there. Whoever does will get the error.
            self._sent.append((time.monotonic(), state))
        else:
            self._deliver(state, frame)
        self._go_on()

    def _deliver(self, state: State, frame: str) -> None:
        self._send(state, frame)
        self._sent.append((time.monotonic(), state))
        self._letters += len(frame)
