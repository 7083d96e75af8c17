"""What one submission may use."""

from dataclasses import dataclass

MB = 2**20

MEMORY = 2048 * MB
DISK = 100 * MB
THREADS = 32
CELL_TEXT = 20_000  # characters
NOTEBOOK_OUTPUT = 10 * MB


@dataclass(frozen=True)
class TimeLimits:
    """Seconds spent computing or asleep. Waiting for a busy processor is not counted."""

    cell: float
    notebook: float

    def for_next_cell(self, time_outs: int) -> float:
        """A looping function stalls every cell that calls it, so patience runs out."""
        return self.cell if time_outs < 2 else min(self.cell, max(self.cell / 5, 1))
