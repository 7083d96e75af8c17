"""Each undocumented part of another library that the course relies on, by name.

When an upgrade fails one of these, the place to mend is the one file that the test finds.
Formgrader's routes and script are tested in grading/review/test_routes.py, and what our own
scripts use in browser/test_figures.py.
"""

import inspect
import io
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from alembic.script import ScriptDirectory
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler
from matplotlib.backends.backend_svg import RendererSVG
from nbgrader import dbutil
from nbgrader.exchange.default import ExchangeReleaseAssignment

ROOT = Path(__file__).parents[1]
INTERNALS = [
    "rfc3987_syntax",
    "bit_generator.randbits",
    "ALEMBIC_DIR",
    "ensure_root",
    "websocket_handler",
    "default_services",
    "RendererSVG",
    "_handle_comm_msg",
    "comm_live",
    "_JUPYTERLAB",
    "createRenderer",
]


@pytest.mark.parametrize("name", INTERNALS)
def test_it_is_used_in_one_file(name):
    paths = [p for folder in ("pcalib", "course/pcacourse") for p in (ROOT / folder).rglob("*")]
    sources = [path for path in paths if path.suffix in (".py", ".js")]
    assert len([path for path in sources if name in path.read_text("utf-8")]) == 1


def test_jsonschema_does_without_rfc3987_syntax():
    code = (
        "from pcacourse.cli import main; main.callback()\n"
        "import jsonschema, nbformat, sys; nbformat.validate(nbformat.v4.new_notebook())\n"
        "assert 'lark' not in sys.modules, 'the slow parser under rfc3987_syntax was imported'"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_numpy_takes_a_missing_seed_from_bit_generator_randbits(monkeypatch):
    def unseeded():
        monkeypatch.setattr(np.random.bit_generator, "randbits", random.Random(0).getrandbits)
        return np.random.default_rng().random()

    assert unseeded() == unseeded()


def test_nbgraders_alembic_dir_holds_the_gradebooks_migrations():
    assert ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()


def test_nbgrader_opens_its_exchange_in_ensure_root():
    assert "self.ensure_root()" in inspect.getsource(ExchangeReleaseAssignment.start)


def test_a_kernels_connection_has_a_websocket_handler_that_can_set_nodelay():
    assert hasattr(ZMQChannelsWebsocketConnection, "websocket_handler")
    assert hasattr(KernelWebsocketHandler, "set_nodelay")


def test_jupyter_server_lists_its_routes_in_default_services():
    assert {"auth", "kernels"} <= set(ServerApp.default_services)


def test_matplotlibs_renderer_svg_has_a_writer_of_elements():
    page = io.StringIO()
    renderer = RendererSVG(20, 10, page)
    renderer.writer.element("path", d="M0 0")
    renderer.finalize()
    assert renderer.height == 10
    assert '<path d="M0 0"/>' in page.getvalue()


def test_ipywidgets_model_has_handle_comm_msg():
    manager = Path(sys.prefix, "share/jupyter/labextensions/@jupyter-widgets/jupyterlab-manager")
    assert any(b"_handle_comm_msg(" in path.read_bytes() for path in manager.glob("static/*.js"))
