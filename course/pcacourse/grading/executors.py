"""Where jobs run: on this machine, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from importlib.metadata import version
from itertools import islice
from typing import Any, TypeVar

from pcacourse.course import CourseError

Label = TypeVar("Label")


@contextmanager
def this_machine(jobs: int) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many jobs it runs at once. Each thread watches a forked process."""
    executor = ThreadPoolExecutor(jobs)
    try:
        yield executor, jobs
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError as error:
        raise CourseError(
            '--scheduler needs Dask: in a clone of the course, run `pip install ".[cluster]"`.'
        ) from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address}.") from error
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise CourseError(f"The scheduler at {address} has no workers.")
        ours = version("pca-course")
        for worker, theirs in client.run(version, "pca-course", on_error="return").items():
            if theirs != ours:
                raise CourseError(f"Install pca-course {ours} on the worker at {worker}.")
        yield client.get_executor(pure=False), threads


def as_finished(
    executor: Executor, work: Callable[[Any], Any], jobs: Iterable[tuple[Label, Any]], ahead: int
) -> Iterator[tuple[Label, Future]]:
    """Only `ahead` jobs are handed out at a time, so memory does not grow with the class."""
    waiting = iter(jobs)
    running: dict[Future, Label] = {}
    while True:
        for label, job in islice(waiting, ahead - len(running)):
            running[executor.submit(work, job)] = label
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future
