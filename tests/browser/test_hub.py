"""A made-up student on a real JupyterHub, set up as docs/hub.md says."""

import csv
import getpass
import os
import re
import runpy
import secrets
import shutil
import stat
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from pcacourse.course import installed_course
from pcacourse.learner.contents import KERNEL
from pcacourse.server import LOOPBACK, free_port
from tools.lab_page import PATIENCE_MS, choose, run_all, wait_until_idle
from tools.programs import find_hub_proxy

expect.set_options(timeout=PATIENCE_MS)

SHIPPED = installed_course().root / "course" / "hub"
FIGURE = "from pcalib.widgets import vectors\nvectors.shadow(x=(3, 2))"
PASSWORD = secrets.token_hex()


def run(module, *arguments, **options):
    return subprocess.run([sys.executable, "-m", module, *map(str, arguments)], **options)


@contextmanager
def hub(folder, packages):
    """Every student is the account that runs the tests, with a home in `folder`."""
    port = free_port(0)
    options = {
        "JupyterHub.bind_url": f"http://{LOOPBACK}:{port}",
        "JupyterHub.hub_bind_url": f"http://{LOOPBACK}:{free_port(0)}",
        "ConfigurableHTTPProxy.api_url": f"http://{LOOPBACK}:{free_port(0)}",
        "JupyterHub.authenticator_class": "dummy",
        "DummyAuthenticator.password": PASSWORD,
        "Authenticator.allowed_users": "ada",
        "JupyterHub.spawner_class": "simple",
        "Spawner.ip": LOOPBACK,
        "Spawner.args": "--allow-root",
        "SimpleLocalProcessSpawner.home_dir_template": folder / "{username}",
    }
    shipped = str(folder / "hub/jupyterhub_config.py")
    (folder / "jupyterhub_config.py").write_text(f"load_subconfig({shipped!r})")
    command = [sys.executable, "-m", "jupyterhub"]
    command += [f"--{name}={value}" for name, value in options.items()]
    command += [f"--Spawner.env_keep={name}" for name in ("PATH", "PYTHONPATH")]
    env = os.environ | {
        "PYTHONPATH": str(packages),
        "NODE_PATH": "/usr/share/nodejs",  # Only Debian's own node looks here unasked.
    }
    log = folder / "hub.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output) as process,
    ):
        try:
            while "JupyterHub is now running" not in log.read_text():
                assert process.poll() is None, log.read_text()
                time.sleep(0.2)
            yield f"http://{LOOPBACK}:{port}"
        finally:
            process.terminate()


def show(page, address, path):
    page.goto(f"{address}/user/ada/doc/tree/{path}")
    page.locator(".jp-Toolbar-kernelName:visible", has_text="Python 3").wait_for()
    wait_until_idle(page)


def test_a_student_logs_in_works_and_hands_in(page, course, command, tmp_path, monkeypatch):
    find_hub_proxy()
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    figure = new_notebook(cells=[new_code_cell(FIGURE)], metadata={"kernelspec": KERNEL})
    nbformat.write(figure, course.lessons / "02_means.ipynb")
    handout, packages, home = tmp_path / "handout", tmp_path / "packages", tmp_path / "ada"
    assert command("handout", handout).exit_code == 0
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    run("pip", "install", "-q", *offline, "--target", packages, handout, check=True)
    exchange = shutil.copytree(SHIPPED, tmp_path / "hub") / "exchange"
    (exchange / "pca").mkdir(parents=True)
    exchange.chmod(0o1777)

    def nbgrader(step):
        env = os.environ | {"JUPYTER_CONFIG_PATH": str(course.root / "course")}
        arguments = [step, "pears", f"--Exchange.root={exchange}"]
        run("nbgrader", *arguments, cwd=course.root, env=env, check=True)

    nbgrader("release_assignment")
    with hub(tmp_path, packages) as address:
        page.set_default_timeout(PATIENCE_MS)
        page.goto(address)
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        expect(page.locator(".jp-Notebook:visible")).to_contain_text("Pears")
        assert "/tree/contents.ipynb" in page.url
        user = f"{address}/user/ada"
        assert page.request.get(f"{user}/formgrader").status == 404
        expect(page.locator("[title*='Create Assignment' i], .validate-button")).to_have_count(0)

        show(page, address, "lessons/02_means.ipynb")
        run_all(page)
        slider = page.locator("fieldset:enabled").get_by_role("slider").first
        slider.wait_for()
        before = page.locator(".moving").text_content()
        slider.press("PageUp")
        expect(page.locator(".moving")).not_to_have_text(before)

        show(page, address, "exercises/pears/pears.ipynb")
        page.locator(".cm-content:visible", has_text="count = ...").fill("count = len(pears)")
        run_all(page)
        checked = page.locator(".jp-CodeCell:visible", has_text='check("count")')
        expect(checked).to_contain_text("Right")
        with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
            page.keyboard.press("Control+s")

        page.get_by_role("menuitem", name="Nbgrader").click()
        expect(page.locator(".lm-Menu-itemLabel:visible")).to_have_text(["Assignment List"])
        page.keyboard.press("Escape")
        choose(page, "Nbgrader", "Assignment List")
        page.get_by_role("button", name="Submit", exact=True).click()
        expect(page.locator("#submitted_assignments_list")).to_contain_text("pears")

    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert not (exchange / "pca/inbound").stat().st_mode & (stat.S_IRGRP | stat.S_IROTH)
    assert not (packages / "pcacourse/solutions").exists()
    for path in (p for place in (home, exchange, packages) for p in place.rglob("*")):
        if path.suffix in (".py", ".ipynb"):
            assert not re.search(b"They are ripe|OFF_BY_ONE = ", path.read_bytes()), path

    nbgrader("collect")
    marked = command("grade", course.root / "course/submitted", "--out", tmp_path / "class")
    assert marked.exit_code == 0, marked.output
    (row,) = csv.DictReader((tmp_path / "class/grades.csv").read_text("utf-8-sig").splitlines())
    # nbgrader names a student by their account. Only `count` and its assertion were answered.
    assert (row["student"], row["auto_score"], row["auto_max"]) == (getpass.getuser(), "3", "6")


def test_no_server_starts_where_the_solutions_are_installed():
    with pytest.raises(SystemExit, match="Install a handout"):
        runpy.run_path(SHIPPED / "jupyter_server_config.py", {"get_config": dict})
