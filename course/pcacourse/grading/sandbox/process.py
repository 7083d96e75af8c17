"""Run a notebook's steps in a forked process, and watch that process from outside."""

import contextlib
import json
import select
import socket
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from pcacourse.course import CourseError
from pcacourse.grading.sandbox import allowances
from pcacourse.grading.sandbox.allowances import MB, TimeLimits
from pcacourse.grading.sandbox.launcher import Launcher

TICK = 0.1  # seconds between looks at a busy process
MAX_REPLY = 16 * MB
CRASHED = "crashed Python"


@dataclass(frozen=True)
class Step:
    """A cell to run or, with a `request`, an answer to collect."""

    source: str = ""
    request: Any = None
    test: str = ""  # The name of the test that this step is part of, if any.
    shown: bool = True  # Figures that nobody will see are not drawn.


@dataclass(frozen=True)
class Reply:
    """All but `stopped` comes from the student's process, and may be anything."""

    outputs: list[Any] = field(default_factory=list)
    cut: bool = False
    collected: Any = None
    stopped: str = ""  # Why the step never finished, such as "crashed Python".


class Stopped(Exception):
    """The process crashed, or passed a limit."""


class TimedOut(Stopped):
    pass


class Process:
    """The marker's end of one student's process."""

    def __init__(self, pid: int, channel: socket.socket, scratch: Path) -> None:
        self.process, self.channel, self.scratch = psutil.Process(pid), channel, scratch
        self.asleep = 0.0
        self.next_look = time.monotonic() + TICK
        if channel.recv(3) != b"{}\n":
            raise CourseError("A process for the notebooks could not be started and shut in.")
        channel.setblocking(False)

    def seconds(self) -> float:
        with contextlib.suppress(psutil.Error):  # macOS tells nothing of a process that has ended.
            return self.asleep + sum(self.process.cpu_times()[:2])
        return self.asleep

    def look(self, started: float, allowed: float) -> None:
        self.next_look = time.monotonic() + TICK
        try:
            self.asleep += TICK * (self.process.status() != psutil.STATUS_RUNNING)
            if self.process.num_threads() > allowances.THREADS:
                raise Stopped(f"started more than {allowances.THREADS} threads")
        except psutil.Error as error:
            raise Stopped(CRASHED) from error
        if fills_disk(self.scratch):
            raise Stopped(f"wrote more than {allowances.DISK // MB} MB of files")
        if self.seconds() - started > allowed:
            raise TimedOut(f"ran for more than {allowed:g} s")

    def run(self, step: Step, shown: bool, allowed: float) -> Reply:
        unsent = json.dumps(vars(step) | {"shown": shown}).encode() + b"\n"
        received = bytearray()
        started = self.seconds()
        try:
            while not received.endswith(b"\n"):
                if time.monotonic() > self.next_look:
                    self.look(started, allowed)
                ends = [self.channel]
                readable, writable, _ = select.select(ends, ends if unsent else [], [], TICK)
                if writable:
                    unsent = unsent[self.channel.send(unsent) :]
                if readable:
                    received += (chunk := self.channel.recv(MB))
                    if not chunk or len(received) > MAX_REPLY:
                        raise Stopped(CRASHED)
            reply = json.loads(received)
            return Reply(list(reply["outputs"]), bool(reply["cut"]), reply["collected"])
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise Stopped(CRASHED) from error


def fills_disk(folder: Path) -> bool:
    used = 0
    with contextlib.suppress(FileNotFoundError):  # The notebook is still at work in there.
        for path in folder.rglob("*"):
            used += max(path.lstat().st_size, 2**16)  # Many small files count too.
            if used > allowances.DISK:
                return True
    return False


@dataclass
class Sandbox:
    """Runs one submission, as often as it takes, within one allowance of time."""

    launcher: Launcher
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
            with self.launcher.fork(self.files, code) as forked:
                process = Process(*forked)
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
        return Reply([{"output_type": "error"}] if failed(reply) else [], True, reply.collected)


def failed(reply: Reply) -> bool:
    return any(isinstance(o, dict) and o.get("output_type") == "error" for o in reply.outputs)
