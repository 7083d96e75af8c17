"""A widget whose script can tell when its kernel has gone."""

from pathlib import Path
from typing import Any
from uuid import uuid4

import anywidget
import traitlets


def script(*files: Path) -> str:
    """Some files as one module, which may call the functions of linked.js."""
    parts = (Path(__file__).with_name("linked.js"), *files)
    return "\n".join(part.read_text(encoding="utf-8") for part in parts)


class LinkedWidget(anywidget.AnyWidget):
    """Set `_esm = script(...)` in a subclass, and call `whenAsleep` in the script's `render`."""

    model = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        # The browser must know the id from the first message, so we choose it.
        model = uuid4().hex
        super().__init__(model_id=model, model=model, **traits)
