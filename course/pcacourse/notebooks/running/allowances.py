"""What one submission may use."""

from dataclasses import dataclass

MB = 2**20

MEMORY = 2048 * MB
DISK = 100 * MB
THREADS = 32
CELL_TEXT = 20_000  # characters
NOTEBOOK_OUTPUT = 10 * MB
# Showing a notebook takes parsers, which can be made to run for hours. So longer text is shown
# as it is, and there is a limit to the rest. All are in characters.
LONGEST_PARSED = 20_000
LONGEST_TABLE = 100_000
MAX_SOURCE = 500_000


@dataclass(frozen=True)
class TimeLimits:
    """Seconds spent computing or asleep. Waiting for a busy processor is not counted."""

    cell: float
    notebook: float

    @classmethod
    def of(cls, cell: float) -> "TimeLimits":
        return cls(cell, notebook=60 + 3 * cell)

    def for_next_cell(self, time_outs: int) -> float:
        """A looping function stalls every cell that calls it, so patience runs out."""
        return self.cell if time_outs < 2 else min(self.cell, max(self.cell / 5, 1))
