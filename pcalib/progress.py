"""A progress bar that stays out of sight unless the work turns out to be long."""

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

PATIENCE_SECONDS = 3.0

Step = TypeVar("Step")


def progress(steps: Sequence[Step], doing: str) -> Iterator[Step]:
    """Go through the steps, showing a bar for those still left after a few seconds."""
    start = time.monotonic()
    for done, step in enumerate(steps):
        if time.monotonic() - start > PATIENCE_SECONDS:
            from tqdm import tqdm

            # A notebook paints stderr red, as if something had gone wrong.
            yield from tqdm(
                steps[done:], doing, total=len(steps), initial=done, leave=False, file=sys.stdout
            )
            return
        yield step
