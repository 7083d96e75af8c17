"""The one kernel that the course runs on."""

from jupyter_client.kernelspec import KernelSpecManager
from traitlets import default


class OwnKernel(KernelSpecManager):
    """Offers only this Python: a `python3` kernel registered elsewhere may lack the course."""

    @default("kernel_dirs")
    def _no_registered_kernels(self) -> list[str]:
        return []
