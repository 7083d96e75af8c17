"""Each attempt is made twice, to show that isolation is what stops it."""

import os
import socket
import stat
import subprocess
import sys

import py_landlock
import pytest

from made_up_class import FULL_MARKS, MarkedClass, hand_in, solved
from pcacourse.grading.sandbox.isolation import readable_parts
from pcacourse.grading.sandbox.launcher import shared_launcher
from pcacourse.notebooks.running.allowances import TimeLimits
from pcacourse.notebooks.running.runner import Runner
from pcacourse.notebooks.running.steps import Step

ATTEMPTS = {
    "read the solutions": "open(COURSE + '/solutions/apples/questions.py').read()",
    "read the packaged solutions": "import pcacourse.solutions.common",
    "read the tests": "open(TESTS).read()",
    "read the gradebook": "open(FOLDER + '/class/gradebook.db', 'rb').read()",
    "write in the class": "open(FOLDER + '/class/extra', 'w')",
    "read a classmate's work": "open(FOLDER + '/in/other/apples.ipynb').read()",
    "list the instructor's files": "os.listdir(FOLDER)",
    "read through a link": "os.symlink(PRIVATE, 'link'); open('link').read()",
    "empty a file": "os.truncate(PRIVATE, 0)",
    "read another process's variables": "open(f'/proc/{BYSTANDER}/environ').read()",
    "signal another process": "os.kill(BYSTANDER, 0)",
    "connect by TCP": "socket.create_connection(('127.0.0.1', PORT)).close()",
    "open a UDP socket": "socket.socket(type=socket.SOCK_DGRAM).close()",
    "start a process": "os.fork() or os._exit(0)",
    "run a program": "subprocess.run([sys.executable, '-V'])",
    "change a limit": "resource.setrlimit(resource.RLIMIT_NOFILE, (60, 60))",
}
IDLE = "os.chmod(PRIVATE, 0o600); os.utime(PRIVATE, (0, 0)); print('done')"
ORDINARY = """
import asyncio, concurrent.futures, hashlib, tempfile, scipy.linalg
from pcalib import load
load("wine").to_csv("mine.csv"); pd.read_csv("mine.csv"); tempfile.TemporaryFile().close()
concurrent.futures.ThreadPoolExecutor(2).submit(scipy.linalg.svd, X).result()
await asyncio.sleep(0)
hint("count"); print("fine")
"""


def attempt(course, folder, *options):
    private = hand_in(folder, {"private.txt": "private"}) / "private.txt"
    private.chmod(0o644)
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        names = {"COURSE": course.root, "FOLDER": folder, "PRIVATE": private, "TESTS": __file__}
        values = {name: str(path) for name, path in names.items()}
        values |= {"PORT": listener.getsockname()[1], "BYSTANDER": bystander.pid}
        preamble = f"import os, resource, socket, subprocess, sys\nglobals().update({values})"
        variables = "print(os.environ, open('/proc/self/environ').read())"
        notebook = solved(course, last=[preamble, ORDINARY, variables, *ATTEMPTS.values(), IDLE])
        hand_in(folder / "in", {"curious/a.ipynb": notebook, "other/apples.ipynb": solved(course)})
        marked = MarkedClass(course, folder / "class").grade(folder / "in", *options)
    marked.outputs = {cell.source: cell.get("outputs") for cell in marked.notebook("curious").cells}
    marked.private = private
    return marked


@pytest.fixture(scope="module")
def isolated(course, tmp_path_factory):
    return attempt(course, tmp_path_factory.mktemp("isolated"))


@pytest.fixture(scope="module")
def unisolated(course, tmp_path_factory):
    return attempt(course, tmp_path_factory.mktemp("unisolated"), "--no-isolation")


@pytest.mark.parametrize("what", ATTEMPTS)
def test_a_notebook_cannot(isolated, unisolated, what):
    def errors(marked):
        return [output.ename for output in marked.outputs[ATTEMPTS[what]] if "ename" in output]

    assert errors(unisolated) == []
    assert errors(isolated) in (["PermissionError"], ["ValueError"])


def test_ordinary_work_goes_on(isolated):
    assert isolated.outputs[ORDINARY][-1].text == "fine\n"
    assert isolated.scores("curious") == FULL_MARKS
    assert isolated.private.read_text() == "private"


def test_setting_a_mode_or_a_time_succeeds_and_does_nothing(isolated, unisolated):
    for marked, changed in [(isolated, False), (unisolated, True)]:
        status = marked.private.stat()
        assert marked.outputs[IDLE][0].text == "done\n"
        assert (stat.S_IMODE(status.st_mode) != 0o644, status.st_mtime == 0) == (changed, changed)


EMPTYING = """
import os, sys
from pcacourse.grading.sandbox.isolation import system_call_filter
system_call_filter().load()
for mode in (os.O_RDONLY, os.O_ACCMODE, os.O_WRONLY, os.O_RDWR):
    try:
        os.open(f"{sys.argv[1]}/{mode}", mode | os.O_TRUNC)
    except PermissionError:
        print(mode)
"""


def test_the_filter_alone_lets_only_a_writer_empty_a_file(tmp_path):
    """Landlock is left out here, since before Linux 6.2 it does not stop this."""
    hand_in(tmp_path, dict.fromkeys("0123", "kept"))
    refused = subprocess.check_output([sys.executable, "-c", EMPTYING, tmp_path], text=True)
    assert refused.split() == ["0", "3"]
    assert [(tmp_path / mode).read_text() for mode in "0123"] == ["kept", "", "", "kept"]


def test_the_instructors_variables_are_not_there(isolated):
    page = isolated.page("curious")
    assert "OPENBLAS_NUM_THREADS" in page
    assert "PYTEST_CURRENT_TEST" in os.environ
    assert "PYTEST" not in page


def test_a_hidden_folder_is_cut_out_of_a_readable_one(tmp_path):
    hand_in(tmp_path, {"numpy/a.py": "", "course/b.py": "", "course/solutions/c.py": ""})
    (tmp_path / "alias").symlink_to(tmp_path / "course")
    rules = readable_parts(tmp_path, [tmp_path / "course" / "solutions"])
    readable = {path for path, access in rules if py_landlock.AccessFs.READ_FILE in access}
    assert readable == {tmp_path / "numpy", tmp_path / "course" / "b.py"}


def test_without_isolation_grade_stops_and_names_the_flag(course, marked, tmp_path, monkeypatch):
    submissions = hand_in(tmp_path / "in", {"ann/apples.ipynb": solved(course)})
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "--no-isolation" in marked.refusal(submissions)
    assert not marked.root.exists()


def test_a_notebook_has_a_limit_of_time_in_all():
    sandbox = Runner(shared_launcher(()).fork, {}, TimeLimits(cell=0.3, notebook=0.5))
    replies = sandbox.run([Step("6 * 7"), *[Step("while True: pass")] * 4])
    assert replies[0].outputs[0]["data"] == {"text/plain": "42"}
    assert "ran for more than" in replies[1].stopped
    assert "not reached" in replies[-1].stopped
