"""Watch a notebook's process from outside, while it runs one step after another."""

import contextlib
import json
import select
import socket
import sys
import time
from pathlib import Path

import psutil

from pcacourse.course import CourseError
from pcacourse.notebooks.running import allowances
from pcacourse.notebooks.running.allowances import MB
from pcacourse.notebooks.running.steps import Reply, Step

TICK = 0.1  # seconds between looks at a busy process
MAX_REPLY = 16 * MB
CRASHED = "crashed Python"
NOT_STARTED = "A process for the notebook could not be started. Try installing the course again."


class Stopped(Exception):
    """The process crashed, or passed a limit."""


class TimedOut(Stopped):
    pass


class Process:
    """The marker's end of one student's process."""

    def __init__(self, pid: int, channel: socket.socket, scratch: Path) -> None:
        self.process, self.channel, self.scratch = psutil.Process(pid), channel, scratch
        self.asleep = self.computed = 0.0
        self.next_look = time.monotonic() + TICK
        if channel.recv(1) != b"\n":
            raise CourseError(NOT_STARTED)
        channel.setblocking(False)
        self.start_up = self.computing()

    def computing(self) -> float:
        with contextlib.suppress(psutil.Error):  # macOS tells nothing of a process that has ended.
            self.computed = sum(self.process.cpu_times()[:2])
        return self.computed

    def seconds(self) -> float:
        return self.asleep + self.computing() - self.start_up

    def look(self, started: float, allowed: float) -> None:
        self.next_look = time.monotonic() + TICK
        try:
            # Only Linux tells a process that waits for a processor from one that sleeps.
            if sys.platform != "linux" or self.process.status() != psutil.STATUS_RUNNING:
                before = self.computed
                self.asleep += max(0, TICK - (self.computing() - before))
            if self.process.num_threads() > allowances.THREADS:
                raise Stopped(f"started more than {allowances.THREADS} threads")
            if self.process.memory_info().rss > allowances.MEMORY:
                raise Stopped(f"needed more than {allowances.MEMORY // MB} MB of memory")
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
