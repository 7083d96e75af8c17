"""The one kernel that the course runs on."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import Empty
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from traitlets import default

from pcacourse.course import CourseError

START_SECONDS = 120


class OwnKernel(KernelSpecManager):
    """Offers only this Python: a `python3` kernel registered elsewhere may lack the course."""

    @default("kernel_dirs")
    def _no_registered_kernels(self) -> list[str]:
        return []


class KernelLost(Exception):
    """The kernel can run nothing more. The message says what the last code did."""


@dataclass(frozen=True)
class Kernel:
    manager: KernelManager
    client: BlockingKernelClient

    def run(self, code: str, seconds: float, **expressions: str) -> dict[str, Any]:
        """The kernel's reply to `code`, with the values of `expressions`."""
        self.client.execute(
            code, user_expressions=expressions, allow_stdin=False, stop_on_error=False
        )
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            try:
                reply = self.client.get_shell_msg(timeout=0.1)["content"]
            except Empty:
                if self.manager.is_alive():
                    continue
                raise KernelLost("crashed Python") from None
            if any(payload["source"] == "ask_exit" for payload in reply.get("payload", [])):
                raise KernelLost("called exit()")
            return reply
        raise KernelLost(f"was still running after {seconds:g} seconds")


@contextmanager
def fresh_kernel(folder: Path) -> Iterator[Kernel]:
    """A kernel whose output nobody listens to, so that endless printing costs no memory here."""
    manager = KernelManager(kernel_spec_manager=OwnKernel())
    manager.start_kernel(
        cwd=str(folder),
        extra_arguments=["--HistoryManager.enabled=False"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    kernel = Kernel(manager, manager.blocking_client())
    try:
        kernel.client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        try:
            kernel.run("", START_SECONDS)
        except KernelLost as error:
            raise CourseError("Python's kernel did not start: reinstall the course.") from error
        yield kernel
    finally:
        kernel.client.stop_channels()
        manager.shutdown_kernel(now=True)
