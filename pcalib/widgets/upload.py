"""Take a reader's own file into a notebook."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from os import PathLike
from pathlib import Path
from textwrap import fill
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import pandas as pd
import traitlets
from IPython.core.getipython import get_ipython

from pcalib._stale import forget_when_stale
from pcalib.files.reading import SHEET_ENDINGS, TEXT_ENDINGS, TableWarning
from pcalib.widgets.engine.linked import LinkedWidget, script

# Jupyter's server takes no message over 10 MiB.
MOST_BYTES = 10_000_000
# Tells our copy from a file of the reader's that happens to have the same name.
STAMP = b"The table uploaded to a notebook. It is safe to delete this copy."
# What the steps of the lesson on your own data hand on to each other.
RESULTS = (
    *("source", "table", "arranged", "chosen", "ready", "pca", "rule", "k", "shown", "largest"),
    *("leading", "resampled", "limits", "facts", "report"),
    *("scree", "scores", "loadings", "biplot", "outliers", "intervals"),
)


def expect_any_table() -> None:
    """Set up a notebook for a table that may go wrong at any step.

    A step that fails, or is run again, takes with it the `RESULTS` that were made from its own.
    Errors and warnings show only their messages, and a dollar sign in a table is not mathematics.
    """
    pd.set_option("display.html.use_mathjax", False)
    shell: Any = get_ipython()
    if shell is not None:
        shell.InteractiveTB.set_mode("Minimal")
        forget_when_stale(shell, RESULTS)
        warnings.showwarning = lambda message, *_, **__: print(fill(f"Note: {message}", 90))
        warnings.simplefilter("always", TableWarning)
        # With no font for a script, matplotlib would complain of every letter in every plot.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")


class Upload:
    """An upload button. The file is copied to disk, so that it outlasts a rerun or a restart."""

    def __init__(self, copy: str | PathLike[str] = "uploaded_table.zip") -> None:
        self.copy = Path(copy).absolute()

    def file(self) -> tuple[str, bytes] | None:
        """The name and content of the uploaded file, if there is one."""
        try:
            with ZipFile(self.copy) as archive:
                if archive.comment != STAMP:
                    return None
                (name,) = archive.namelist()
                return name, archive.read(name)
        except (FileNotFoundError, BadZipFile):
            return None

    def keep(self, name: str, content: bytes | memoryview) -> None:
        """Put a file in place of the last upload."""
        packed = BytesIO()
        with ZipFile(packed, "w") as archive:
            archive.comment = STAMP
            archive.writestr(ZipInfo(name), bytes(content))
        self.forget()
        with self.copy.open("xb") as copy:
            copy.write(packed.getvalue())

    def forget(self) -> None:
        """Delete the copy of the upload."""
        if self.file():
            self.copy.unlink()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        # With text in the bundle, a notebook that has not been run has something to show.
        bundle, _metadata = _Button(self)._repr_mimebundle_() or ({}, {})
        return bundle | {"text/plain": "Run this cell, and a button for your file appears here."}


class _Button(LinkedWidget):
    _esm = script(Path(__file__).with_name("upload.js"))

    accept = traitlets.Unicode(",".join(TEXT_ENDINGS + SHEET_ENDINGS)).tag(sync=True)
    most_bytes = traitlets.Int(MOST_BYTES).tag(sync=True)
    status = traitlets.Unicode().tag(sync=True)

    def __init__(self, upload: Upload) -> None:
        super().__init__(status=_status(upload))
        self._upload = upload
        self.on_msg(self._receive)

    def _receive(self, _: Any, message: dict[str, Any], buffers: Sequence[memoryview]) -> None:
        try:
            if "forget" in message:
                self._upload.forget()
            else:
                self._upload.keep(message["name"], buffers[0])
        except OSError as error:
            self.send({"failure": f"Cannot write {self._upload.copy}: {error.strerror}."})
        self.status = _status(self._upload)


def _status(upload: Upload) -> str:
    file = upload.file()
    return f"Uploaded: {file[0]}." if file else "No file has been uploaded."
