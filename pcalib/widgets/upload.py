"""Take a reader's own file into a notebook."""

from collections.abc import Sequence
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import anywidget
import pandas as pd
import traitlets
from IPython.core.getipython import get_ipython

from pcalib.files.reading import SHEET_ENDINGS, TEXT_ENDINGS

# Jupyter's server takes no message over 10 MiB.
MOST_BYTES = 10_000_000
# Tells our copy from a file of the reader's that happens to have the same name.
STAMP = b"The table uploaded to a notebook. It is safe to delete this copy."


def expect_any_table() -> None:
    """Show errors without their tracebacks, and dollar signs in tables as dollar signs."""
    pd.set_option("display.html.use_mathjax", False)
    shell: Any = get_ipython()
    if shell is not None:
        shell.InteractiveTB.set_mode("Minimal")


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


class _Button(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("upload.js").read_text(encoding="utf-8")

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
