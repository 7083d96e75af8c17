"""What code may do while it is tried: run for a moment, and touch no file."""

import ast
import ctypes
import os
import random
import re
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

THREAD = "pca-course trial"
FILE_NAMES = re.compile(
    r"open|input|exec|eval|globals|get_ipython|__import__|os|sys|shutil|subprocess|pathlib|Path"
    r"|logging|pickle|load|loadtxt|load_\w+|read_\w+|\w*save\w*|write\w*|dump|fromfile|tofile|genfromtxt|memmap"
    r"|to_(csv|excel|json|parquet|feather|pickle|hdf|sql|html|latex|markdown|stata|clipboard)"
)
FILE_EVENTS = ("open", "os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "tempfile.")


class Abandoned(BaseException):
    """Ends a trial. It is not an `Exception`, so that the code on trial does not catch it."""


class Deadline:
    def __init__(self, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.seconds, self.clock, self.end = seconds, clock, clock() + seconds

    @property
    def passed(self) -> bool:
        return self.clock() >= self.end

    def share(self, share: float) -> "Deadline":
        """A deadline for one part of the work, which comes no later than this one."""
        return Deadline(min(share * self.seconds, self.end - self.clock()), self.clock)

    def run(self, work: Callable[[], Any]) -> Any:
        """What `work` returns, or else what it raises. Raises `Abandoned` when time is up.

        A thread can be left behind on any system, even in the middle of a long call to LAPACK.
        """
        if self.passed:
            raise Abandoned
        _watch_files()
        ended: list[Any] = []

        def attempt() -> None:
            try:
                ended.append(work())
            except BaseException as error:
                ended.append(error)

        thread = threading.Thread(target=attempt, name=THREAD, daemon=True)
        thread.start()
        try:
            while thread.is_alive() and not self.passed:
                thread.join(0.01)
        finally:
            if not ended:
                _interrupt(thread)
        if not ended or isinstance(ended[0], Abandoned):
            raise Abandoned
        return ended[0]


def _interrupt(thread: threading.Thread) -> None:
    """Raise `Abandoned` in a thread, at its next step of Python."""
    identity = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(identity, ctypes.py_object(Abandoned))
    thread.join(0.05)


@lru_cache(maxsize=1000)
def is_safe_to_try(source: str) -> bool:
    """It names no file, and has no handler that would keep it from being stopped."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Name(name) | ast.Attribute(attr=name) if FILE_NAMES.fullmatch(name):
                return False
            case ast.ExceptHandler(None | ast.Name("BaseException")):
                return False
    return True


@cache
def _watch_files() -> None:
    """Stop a trial that reaches a file by way of an imported function. Imports may go on."""

    def hook(event: str, _: Any) -> None:
        if event.startswith(FILE_EVENTS) and threading.current_thread().name == THREAD:
            callers = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(None)]
            if not any(caller.startswith("<frozen importlib") for caller in callers):
                raise Abandoned

    sys.addaudithook(hook)


@contextmanager
def chance_kept() -> Iterator[None]:
    """Leave the global generators where the learner left them."""
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002


@contextmanager
def lapack_silenced() -> Iterator[None]:
    """LAPACK complains of a NaN straight to the process's output, which Jupyter shows."""
    kept = os.dup(1)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        with suppress(OSError, AttributeError):
            ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
        os.dup2(kept, 1)
        os.close(kept)
