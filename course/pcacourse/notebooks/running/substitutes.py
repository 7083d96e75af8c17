"""What stands in for things that a marked notebook cannot have, so that asking costs no marks."""

import concurrent.futures
import mimetypes
import multiprocessing
import multiprocessing.context
import multiprocessing.pool
import os
import random
import sys
import threading
from typing import Any

import numpy as np

# Pools take their size from this. The marker's own count could pass the limit on threads.
CORES = 2
LOCKS = ("Lock", "RLock", "Semaphore", "BoundedSemaphore", "Event")
# Magics that start programs, or wait for a person. One that the shell lacks is skipped too.
SKIPPED_MAGICS = "pip conda mamba micromamba uv edit debug pdb load_ext reload_ext unload_ext"
SKIPPED_CELL_MAGICS = "script bash sh perl ruby python python2 python3 pypy cmd debug"
# These choose how figures and errors look, and marking has its own way.
IGNORED_MAGICS = "matplotlib config gui xmode"


def skip_command(*args: Any, **kwargs: Any) -> None:
    print("(This command is skipped while a notebook is being marked.)")


def ignore(*args: Any, **kwargs: Any) -> None:
    pass


class ThreadsForProcesses(concurrent.futures.ThreadPoolExecutor):
    def __init__(
        self,
        max_workers: int | None = None,
        mp_context: Any = None,
        initializer: Any = None,
        initargs: tuple[Any, ...] = (),
        **others: Any,
    ) -> None:
        super().__init__(max_workers, initializer=initializer, initargs=initargs)


def thread_pool(
    processes: int | None = None,
    initializer: Any = None,
    initargs: tuple[Any, ...] = (),
    maxtasksperchild: int | None = None,
) -> multiprocessing.pool.ThreadPool:
    return multiprocessing.pool.ThreadPool(processes, initializer, initargs)


def substitute() -> None:
    """Call this once, before a notebook's first cell."""
    context, course = multiprocessing.context.BaseContext, sys.modules["pcacourse"]
    substitutes = [
        # There is one process, so a pool is of threads, and its locks need no shared memory.
        (multiprocessing, "Pool", thread_pool),
        (context, "Pool", staticmethod(thread_pool)),
        *((context, lock, staticmethod(getattr(threading, lock))) for lock in LOCKS),
        *((multiprocessing, lock, getattr(threading, lock)) for lock in LOCKS),
        (concurrent.futures, "ProcessPoolExecutor", ThreadsForProcesses),
        (os, "cpu_count", lambda: CORES),
        (os, "process_cpu_count", lambda: CORES),
        (os, "system", lambda command: skip_command() or 0),  # type: ignore[func-returns-value]
        (sys, "breakpointhook", skip_command),
        (course, "solution", skip_command),
        (course, "progress", skip_command),
        # Writers of spreadsheets would read the system's list of file types.
        (mimetypes, "knownfiles", []),
    ]
    for owner, name, stand_in in substitutes:
        setattr(owner, name, stand_in)


def fix_chance() -> None:
    """A notebook that forgot its seed still earns the same marks on every run."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]
