"""What is sent to a notebook's process, and what comes back."""

from dataclasses import dataclass, field
from typing import Any

from pcacourse.notebooks.parsing import mapping, text


@dataclass(frozen=True)
class Step:
    """A cell to run, or else a `collector` to call with the `request` and the notebook's names."""

    source: str = ""
    collector: str = ""  # as "module:function"
    request: Any = None
    test: str = ""  # The name of the test that this step is part of, if any.
    shown: bool = True  # Figures that nobody will see are not drawn.


@dataclass(frozen=True)
class Failure:
    name: str
    message: str
    trace: str


@dataclass(frozen=True)
class Reply:
    """All but `stopped` comes from the student's process, and may be anything."""

    outputs: list[Any] = field(default_factory=list)
    cut: bool = False
    collected: Any = None
    stopped: str = ""  # Why the step never finished, such as "crashed Python".

    @property
    def failure(self) -> Failure | None:
        for output in map(mapping, reversed(self.outputs)):
            if output.get("output_type") == "error":
                lines = output.get("traceback")
                trace = "\n".join(map(text, lines)) if isinstance(lines, list) else ""
                return Failure(text(output.get("ename")), text(output.get("evalue")), trace)
        return None
