"""Write a folder of web pages over its earlier edition, and harm nothing else in it."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pcacourse.course import require_empty
from pcacourse.files import files_in


@dataclass(frozen=True)
class Publication:
    """Its pages are known by the `mark` on each, and its other files by their `folders`."""

    mark: str
    folders: Sequence[str]

    def require_room(self, folder: Path) -> None:
        if not self.has_page(folder / "index.html"):
            require_empty(folder)

    def has_page(self, path: Path) -> bool:
        page = path.read_bytes() if path.suffix == ".html" and path.is_file() else b""
        return self.mark.encode() in page

    def copy(self, pages: Path, folder: Path) -> None:
        """Delete what only an earlier edition had. Files that its owner put beside it stay."""
        shutil.copytree(pages, folder, dirs_exist_ok=True)
        for path in files_in(folder):
            name = path.relative_to(folder)
            if not (pages / name).exists() and (
                name.parts[0] in self.folders or self.has_page(path)
            ):
                path.unlink()
                with suppress(OSError):  # The folder holds something else too.
                    path.parent.rmdir()
