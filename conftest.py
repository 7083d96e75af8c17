import os
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pytest

import pcacourse
from pcacourse.course import installed_course
from pcacourse.learner.folder import fill
from tools.lab_server import private_jupyter
from tools.programs import NotInstalled
from tools.refresh import STRICT

plt.switch_backend("agg")
# For the workers and kernels that the tests start. Side by side, BLAS's threads only fight.
os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.fixture(autouse=True)
def close_figures():
    """Leave no figure open after a test or a docstring's example."""
    yield
    plt.close("all")


@pytest.fixture(autouse=True)
def folder_for_examples(request, monkeypatch):
    """An example runs in an empty folder or, if it is for an exercise, in a learner's wine."""
    if not isinstance(request.node, pytest.DoctestItem):
        yield
        return
    folder = request.getfixturevalue("tmp_path")
    if request.node.name.rpartition(".")[2] in pcacourse.__all__:
        for name, value in private_jupyter(folder).items():
            monkeypatch.setenv(name, value)
        fill(folder, installed_course())
        folder /= "exercises/wine"
        monkeypatch.setattr("IPython.display.display", lambda card, **_: print(card["text/plain"]))
    monkeypatch.chdir(folder)
    # A notebook that ran in this process may have changed how numbers are printed.
    with plt.rc_context(), np.printoptions(precision=8, suppress=False):
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """Start nbval's kernels with warnings as errors: pytest's own filters do not reach them."""
    if item.path.suffix != ".ipynb":
        return (yield)
    # nbval keeps no history, without which IPython overlooks the semicolon that silences a cell.
    if item.cell.source.endswith(";"):
        item.cell.source += "\nNone"
    with mock.patch.dict(os.environ, STRICT):
        return (yield)


def pytest_addoption(parser):
    parser.addoption(
        "--need-programs", action="store_true", help="fail, not skip, without Chromium or R"
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Skip a test that lacks Chromium or R, whether it or a fixture went looking."""
    report = yield
    lacking = call.excinfo and call.excinfo.errisinstance(NotInstalled)
    if lacking and not item.config.getoption("--need-programs"):
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, str(call.excinfo.value))
    return report
