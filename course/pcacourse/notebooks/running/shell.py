"""An IPython shell with no kernel, which keeps what each cell shows."""

import base64
import io
import json
import linecache
import re
import sys
import traceback
import warnings
from typing import Any, NoReturn

import matplotlib
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from matplotlib.figure import Figure
from traitlets.config import Config

from pcacourse.notebooks.running import allowances, substitutes
from pcacourse.notebooks.running.substitutes import ignore, skip_command

PICTURE_DPI = 80
PICTURE_PIXELS = 1600  # along the longer side


class Outputs:
    """What one step shows, in the notebook format and within the limits."""

    def __init__(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.text_left = allowances.CELL_TEXT
        self.bytes_left = allowances.NOTEBOOK_OUTPUT // 2
        self.cut = False

    def write(self, stream: str, text: str) -> None:
        kept = text[: self.text_left]
        self.text_left -= len(kept)
        self.cut |= len(kept) < len(text)
        if self.items and self.items[-1].get("name") == stream:
            self.items[-1]["text"] += kept
        elif kept:
            self.items.append({"output_type": "stream", "name": stream, "text": kept})

    def show(self, kind: str, bundle: dict[str, Any]) -> None:
        data = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for mime, value in bundle.items()
            if isinstance(value, str | bytes)
        }
        if "text/plain" in data:
            data["text/plain"] = data["text/plain"][: allowances.CELL_TEXT]
        self.bytes_left -= len(json.dumps(data)) + 1000
        if self.bytes_left < 0:
            self.cut = True
        else:
            self.items.append({"output_type": kind, "data": data})


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self.shell, self.name = shell, name

    def write(self, text: str) -> int:
        self.shell.outputs.write(self.name, text)
        return len(text)


class Keyboard(io.TextIOBase):
    def readline(self, size: int = -1) -> NoReturn:  # type: ignore[override]
        raise EOFError("input() gets no reply while a notebook is being marked")


class Results(DisplayHook):
    def quiet(self) -> bool:
        return bool(self.semicolon_at_end_of_expression(Shell.instance().source.rstrip() + "\n"))

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.instance().outputs.show("execute_result", format_dict)

    def log_output(self, format_dict: dict[str, Any]) -> None:
        pass


class Displays(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        Shell.instance().outputs.show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        Shell.instance().outputs.items.clear()


class Shell(InteractiveShell):
    outputs = Outputs()
    draws = True
    source = ""

    def run(self, source: str) -> None:
        """With no history, for which IPython would format each error at length."""
        self.source = source
        self.run_cell(source)

    def system(self, cmd: str) -> None:
        skip_command()

    def getoutput(self, *args: Any, **kwargs: Any) -> SList:
        skip_command()
        return SList()

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        try:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        except UsageError:  # It is a kernel's or an extension's, such as %autosave.
            return skip_command()

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        try:
            return super().run_cell_magic(magic_name, line, cell)
        except UsageError:  # What stands under it may still be Python.
            return self.run(cell)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """Only the student's own lines: plainer than IPython's, and a hundred times as fast."""
        _, error, trace = exc_tuple or sys.exc_info()
        lines = [
            f"line {number}: {linecache.getline(frame.f_code.co_filename, number).strip()}"
            for frame, number in traceback.walk_tb(trace)
            if frame.f_globals is self.user_ns
        ]
        summary = "".join(traceback.format_exception_only(error)).rstrip()
        summary = re.sub(r'^ *File "<ipython-input-.*?>", ', "", summary)
        message = summary.splitlines()[-1] if isinstance(error, SyntaxError) else summary
        self.outputs.items.append(
            {
                "output_type": "error",
                "ename": type(error).__name__,
                "evalue": message[:1000],
                "traceback": [line[:1000] for line in (*dict.fromkeys(lines[-8:]), summary)],
            }
        )

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def show_usage_error(self, exc: BaseException) -> None:
        self.showtraceback()

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        pass


def picture(figure: Figure) -> bytes | None:
    if not Shell.instance().draws:
        return None
    png = io.BytesIO()
    dpi = min(PICTURE_DPI, PICTURE_PIXELS / max(figure.get_size_inches()))
    # Cropping draws the figure twice, and one with a layout engine already fits its frame.
    crop = None if figure.get_layout_engine() else "tight"
    figure.savefig(png, format="png", dpi=dpi, bbox_inches=crop)
    return png.getvalue()


def start_shell() -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(config=config, displayhook_class=Results, display_pub_class=Displays)
    shell.enable_matplotlib("inline")
    line, cell = shell.magics_manager.magics["line"], shell.magics_manager.magics["cell"]
    line |= dict.fromkeys(substitutes.SKIPPED_MAGICS.split(), skip_command)
    line |= dict.fromkeys(substitutes.IGNORED_MAGICS.split(), ignore)
    cell |= dict.fromkeys(substitutes.SKIPPED_CELL_MAGICS.split(), skip_command)
    matplotlib.use = ignore  # Another backend would want a screen.
    # Every figure is drawn our way, whatever format a notebook asks for.
    assert shell.display_formatter
    shell.display_formatter.ipython_display_formatter.for_type(Figure, show_figure)
    warnings.filterwarnings("ignore", "To exit: use")
    return shell


def show_figure(figure: Figure) -> None:
    if png := picture(figure):
        description = figure.get_label() or "A figure"
        Shell.instance().outputs.show("display_data", {"image/png": png, "text/plain": description})
