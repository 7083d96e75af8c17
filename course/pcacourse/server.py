"""JupyterLab on the loopback address, behind a token, with no use of the network."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyter_server.utils import url_path_join
from tornado.netutil import bind_sockets

from pcacourse.course import STATE, CourseError

LOOPBACK = "127.0.0.1"
LAB = ("jupyterlab", "jupyter_server_terminals")
# No pop-ups, and no plugin that would call the internet or a server extension that is not loaded.
LAB_SETTINGS = Path(__file__).with_name("lab")
# What a hub's servers take too, in course/hub/.
COURSE_OPTIONS = {
    "ServerApp.kernel_spec_manager_class": "pcacourse.kernel.OwnKernel",
    "ServerApp.kernel_websocket_connection_class": "pcacourse.server.PromptConnection",
    "LabApp.app_settings_dir": str(LAB_SETTINGS),
    "LabApp.news_url": None,
    "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "LabApp.extension_manager": "readonly",
}


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends small messages at once (TCP_NODELAY), which doubles a live figure's frame rate."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def serve(
    root: Path,
    page: str,
    *,
    port: int | None,
    browser: bool,
    extensions: Sequence[str] = LAB,
    kind: type[ServerApp] = ServerApp,
) -> None:
    """Serve `root` until interrupted, and print the address of `page`, token included."""
    token = secrets.token_hex(24)
    # As arguments, these outrank whatever the user's own Jupyter configuration says.
    options = {
        "ServerApp.ip": LOOPBACK,
        "ServerApp.port": 8888 if port is None else free_port(port),
        "ServerApp.port_retries": 50 if port is None else 0,
        "IdentityProvider.token": token,
        "ServerApp.root_dir": root.resolve(),
        "ServerApp.default_url": page,
        "ServerApp.open_browser": browser,
        "ServerApp.allow_root": True,
        "ServerApp.log_level": "ERROR",
        "MappingKernelManager.transport_encryption": "auto",
        "LabApp.log_level": "ERROR",
        # A wheel installs our extension where JupyterLab looks, but a checkout does not.
        "LabApp.extra_labextensions_path": LAB_SETTINGS,
        **COURSE_OPTIONS,
        "LabApp.workspaces_dir": root.resolve() / STATE / "workspaces",
    }
    server = kind.instance(jpserver_extensions=dict.fromkeys(extensions, True))
    server.initialize(
        [f"--{name}={value}" for name, value in options.items()], find_extensions=False
    )

    address = f"{url_path_join(server.connection_url, page)}?token={token}"
    message = f"Open this address in a browser:\n\n    {address}\n\nTo stop, press Ctrl+C twice."
    # Queued behind the server's own callback that starts listening.
    server.io_loop.add_callback(print, message, flush=True)
    server.start()


def hub_link(file: Path) -> str | None:
    """Where the user's own server on a JupyterHub shows `file`, or None away from a hub."""
    if not (prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX")):
        return None
    # A terminal is told the server's root. A kernel knows only what the hub asked for.
    named = os.environ.get("JUPYTER_SERVER_ROOT") or os.environ.get("JUPYTERHUB_ROOT_DIR")
    root = (Path(named).expanduser() if named else Path.home()).resolve()
    if not file.is_relative_to(root):
        raise CourseError(
            f"Your hub shows only what is in {root}. Name a folder there: "
            f'pca-course start "{root / file.parent.name}"'
        )
    server = os.environ.get("JUPYTERHUB_PUBLIC_URL") or prefix
    return url_path_join(server, "lab/tree", quote(file.relative_to(root).as_posix()))


def free_port(port: int) -> int:
    """`port` if it can be used, or any free port for 0."""
    try:
        (listener,) = bind_sockets(port, LOOPBACK)
    except OSError as error:
        raise CourseError(
            f"Port {port} cannot be used ({error.strerror}): choose another, or leave out --port."
        ) from error
    with listener:
        return listener.getsockname()[1]
