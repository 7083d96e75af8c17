"""Work through a large table in blocks, which spares a second copy and can use every core."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

CELLS = 2**19
THINNEST = 2048
# With fewer blocks than this, starting threads costs more than they save.
FEW = 8

Result = TypeVar("Result")


def blocks(length: int, width: int) -> list[slice]:
    """Cut a table's length into pieces that are small, but not too thin to multiply quickly."""
    step = max(CELLS // width, THINNEST)
    return [slice(start, start + step) for start in range(0, length, step)]


def map_blocks(work: Callable[[slice], Result], length: int, width: int) -> Iterator[Result]:
    """Give the result of the work on each block, in order.

    A block to each thread beats BLAS's own threads, which share a thin product badly and leave
    the centring to one core. We use as many threads as BLAS has been allowed.
    """
    pieces = blocks(length, width)
    threads = 1 if len(pieces) < FEW else max((b["num_threads"] for b in _blas().info()), default=1)
    if threads == 1:
        yield from map(work, pieces)
        return
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        yield from pool.map(work, pieces)


def one_blas_thread() -> AbstractContextManager[Any]:
    """Keep BLAS's threads asleep. Once woken, they spin for a while and hold up ours."""
    return _blas().limit(limits=1)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
