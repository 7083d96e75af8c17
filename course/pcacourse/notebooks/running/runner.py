"""Run a notebook's steps, as often as it takes, within one allowance of time."""

import json
import socket
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from pcacourse.notebooks.running import allowances
from pcacourse.notebooks.running.allowances import TimeLimits
from pcacourse.notebooks.running.process import Process, Stopped, TimedOut
from pcacourse.notebooks.running.steps import Reply, Step

# From the files beside a notebook and its code, to a new process, the channel to it and its folder.
Start = Callable[
    [Mapping[str, bytes], str], AbstractContextManager[tuple[int, socket.socket, Path]]
]


@dataclass
class Runner:
    start: Start
    files: Mapping[str, bytes]
    time_limits: TimeLimits
    spent: float = 0.0
    time_outs: int = 0
    output_left: int = allowances.NOTEBOOK_OUTPUT

    @property
    def ran_out_of_time(self) -> bool:
        return self.time_outs > 0 or self.spent >= self.time_limits.notebook

    def run(self, steps: Sequence[Step]) -> list[Reply]:
        """A reply for each step. When one is stopped, the others run again without it."""
        replies: dict[int, Reply] = {}
        code = "\n".join(step.source for step in steps)
        while len(replies) < len(steps) and self.spent < self.time_limits.notebook:
            with self.start(self.files, code) as started:
                process = Process(*started)
                self.attempt(process, steps, replies)
                self.spent += process.seconds()
        unreached = Reply(
            stopped=f"was not reached in the {self.time_limits.notebook:g} s that a notebook has"
        )
        return [replies.get(index, unreached) for index in range(len(steps))]

    def attempt(self, process: Process, steps: Sequence[Step], replies: dict[int, Reply]) -> None:
        stopped_tests = {
            steps[i].test: r for i, r in replies.items() if r.stopped and steps[i].test
        }
        for index, step in enumerate(steps):
            earlier = replies.get(index)
            if earlier and earlier.stopped:
                continue
            if step.test in stopped_tests:
                replies[index] = stopped_tests[step.test]
                continue
            if self.spent + process.seconds() > self.time_limits.notebook:
                return
            allowed = self.time_limits.for_next_cell(0 if earlier else self.time_outs)
            try:
                reply = process.run(step, step.shown and not earlier, allowed)
            except Stopped as stop:
                self.time_outs += isinstance(stop, TimedOut)
                replies[index] = Reply(stopped=str(stop))
                return
            replies[index] = earlier or self.within_limit(reply)

    def within_limit(self, reply: Reply) -> Reply:
        size = len(json.dumps(reply.outputs))
        if size <= self.output_left:
            self.output_left -= size
            return reply
        # Errors decide the marks of plain test cells, so one must still show.
        return Reply([{"output_type": "error"}] if reply.failure else [], True, reply.collected)
