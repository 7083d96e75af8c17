"""`start`: the learner's folder, the contents page and the server."""

import errno
import json
import socket
import sys
from contextlib import closing, suppress
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from pcacourse.course import installed_course
from pcacourse.files import write_whole
from pcacourse.learner.folder import COPIED, fill, find_workspace, was_opened
from pcacourse.overview import overview
from tools.lab_server import running

pytestmark = pytest.mark.usefixtures("own_home")

PEARS, PLUMS = "exercises/pears/pears.ipynb", "exercises/plums/plums.ipynb"


@pytest.fixture
def folder(course, tmp_path):
    fill(tmp_path / "my wörk", course)
    return tmp_path / "my wörk"


def test_a_new_folder_has_what_students_get_and_jupyter_trusts_it(folder):
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    assert files == {
        COPIED.as_posix(),
        "contents.ipynb",
        "lessons/01_sums.ipynb",
        "lessons/02_means.ipynb",
        PEARS,
        PLUMS,
        "exercises/pears/visible.json",
        "exercises/plums/visible.json",
    }
    with closing(NotebookNotary()) as notary:
        assert notary.check_signature(nbformat.read(folder / "lessons/01_sums.ipynb", 4))


def test_a_lesson_comes_unrun_but_for_its_questions_and_counts_as_unopened(course, tmp_path):
    lesson, own = (root / "lessons/01_sums.ipynb" for root in (course.root, tmp_path / "work"))
    notebook = nbformat.read(lesson, 4)
    shown = nbformat.v4.new_output("execute_result", {"text/plain": "4"}, execution_count=1)
    notebook.cells += [
        nbformat.v4.new_code_cell("2 + 2", metadata=metadata, outputs=[shown], execution_count=1)
        for metadata in ({}, {"jupyter": {"source_hidden": True}})
    ]
    nbformat.write(notebook, lesson)

    fill(tmp_path / "work", course)
    *_, to_run, question = nbformat.read(own, 4).cells
    assert (to_run.outputs, to_run.execution_count) == ([], None)
    assert question.outputs == [shown | {"execution_count": None}]
    assert not was_opened(own, lesson)
    own.write_bytes(lesson.read_bytes())  # as the first release copied it
    assert not was_opened(own, lesson)


def test_starting_again_keeps_work_and_restores_a_deleted_notebook(folder, course, edit):
    work = edit(folder / PEARS, count_answer="count = 3").read_bytes()
    (folder / PLUMS).unlink()
    changes = fill(folder, course)
    assert (changes.added, changes.refreshed, changes.kept) == ([PLUMS], [], [])
    assert (folder / PEARS).read_bytes() == work


def test_an_upgrade_refreshes_only_untouched_notebooks_and_says_which(folder, course, edit):
    work = edit(folder / PEARS, count_answer="count = 3").read_bytes()
    only_run = nbformat.read(folder / PLUMS, 4)
    only_run.cells[1].execution_count = 1
    only_run.cells.append(nbformat.v4.new_code_cell())
    nbformat.write(only_run, folder / PLUMS)
    for name in ("pears", "plums"):
        edit(course.released(name), setup="# improved")
    (course.exercises / "pears/visible.json").write_text("newer")

    changes = fill(folder, course)
    assert (changes.refreshed, changes.kept) == ([PLUMS], [PEARS])
    assert PEARS in str(changes).partition("Left as you saved them")[2]
    assert (folder / PEARS).read_bytes() == work
    assert (folder / PLUMS).read_bytes() == course.released("plums").read_bytes()
    assert (folder / "exercises/pears/visible.json").read_text() == "newer"


@pytest.mark.parametrize("record", ["", "[]", '{"format": 99, "notebooks": {}}'])
def test_without_a_usable_record_nothing_is_overwritten(folder, course, edit, record):
    (folder / COPIED).write_text(record)
    (folder / PEARS).write_text("half a notebook")
    edit(course.released("plums"), setup="# improved")
    assert fill(folder, course).kept == [PEARS, PLUMS]
    assert (folder / PEARS).read_text() == "half a notebook"


def interrupt(monkeypatch, after):
    """Kill `fill` when it has written so many files, its records among them."""
    left = iter(range(after))

    def write(path, content):
        if next(left, None) is None:
            raise KeyboardInterrupt
        write_whole(path, content)

    monkeypatch.setattr("pcacourse.learner.folder.write_whole", write)


@pytest.mark.parametrize("writes", range(10))
def test_starts_that_are_killed_at_any_point_hold_back_no_upgrade(
    course, edit, tmp_path, monkeypatch, writes
):
    folder = tmp_path / "work"
    for version in ("# second", "# third"):
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            interrupt(patch, writes)
            fill(folder, course)
        for name in ("pears", "plums"):
            edit(course.released(name), setup=version)
    assert fill(folder, course).kept == []
    assert all((folder / p).read_bytes() == (course.root / p).read_bytes() for p in (PEARS, PLUMS))


def test_work_done_after_a_killed_start_is_kept(course, edit, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt(patch, 7)
        fill(tmp_path, course)
    work = edit(tmp_path / PEARS, count_answer="count = 3").read_bytes()
    edit(course.released("pears"), setup="# improved")
    assert fill(tmp_path, course).kept == [PEARS]
    assert (tmp_path / PEARS).read_bytes() == work


def make_read_only(monkeypatch, folder):
    """File modes would not stop root, who runs these tests in CI."""

    def write(path, content):
        if path.is_relative_to(folder):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        write_whole(path, content)

    monkeypatch.setattr("pcacourse.learner.folder.write_whole", write)


def test_a_folder_that_is_up_to_date_is_not_written_in(folder, course, monkeypatch):
    make_read_only(monkeypatch, folder)
    assert str(fill(folder, course)) == ""


def test_a_read_only_exercise_holds_back_only_itself(folder, course, edit, monkeypatch):
    for name in ("pears", "plums"):
        edit(course.released(name), setup="# improved")
    with monkeypatch.context() as patch:
        make_read_only(patch, folder / "exercises/pears")
        changes = fill(folder, course)
    assert changes.refreshed == [PLUMS]
    assert f"{PEARS} (Permission denied)" in str(changes)
    assert fill(folder, course).refreshed == [PEARS]


def test_the_folder_is_the_one_we_are_in_or_else_at_home(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder / "lessons")
    assert find_workspace() == folder
    monkeypatch.chdir(tmp_path)
    assert find_workspace() == tmp_path / "home" / "pca-notebooks"


def test_the_contents_page_adds_up_each_path(course):
    page = overview(course)
    assert "**Brief**, 90 minutes. Add." in page
    assert "**Whole**, 180 minutes (about 3 hours)" in page
    assert "| [Lesson 02: Means](lessons/02_means.ipynb) | 30 |  | ✓ |" in page


def test_each_real_path_teaches_its_prerequisites_first():
    paths = installed_course().paths
    held = {entry.name for entry in installed_course().entries()}
    assert len(paths) == 6
    for path in paths:
        names = [entry.name for entry in path.entries]
        for place, entry in enumerate(path.entries):
            assert held & set(entry.prerequisites) <= set(names[:place]), (path.title, entry.name)


def test_each_refusal_is_one_sentence(command, course, tmp_path):
    (tmp_path / "file").touch()
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        refusals = {
            f"Port {port} cannot be used": command("start", tmp_path / "new", "--port", port),
            "Cannot write": command("start", tmp_path / "file" / "below"),
            "is the course itself": command("start", course.root),
        }
    for words, result in refusals.items():
        assert result.exit_code == 1
        assert words in result.stderr
        assert result.stderr.count("\n") == 1


def test_the_server_keeps_its_token_address_and_python_whatever_the_user_set(course, tmp_path):
    settings = tmp_path / "settings"
    (settings / "kernels/python3").mkdir(parents=True)
    (settings / "kernels/python3/kernel.json").write_text(
        json.dumps({"argv": ["another-python"], "display_name": "Other", "language": "python"})
    )
    (settings / "jupyter_server_config.json").write_text(
        json.dumps({"ServerApp": {"ip": "localhost"}, "IdentityProvider": {"token": ""}})
    )
    env = {"JUPYTER_CONFIG_DIR": str(settings), "JUPYTER_DATA_DIR": str(settings)}
    get = build_opener(ProxyHandler({})).open

    with running("start", tmp_path / "work", "--course", course.root, env=env) as address:
        url = urlsplit(address)
        assert (url.hostname, url.path) == ("127.0.0.1", "/lab/tree/contents.ipynb")
        with pytest.raises(HTTPError, match="403"):
            get(f"http://{url.netloc}/api/contents")
        kernels = json.load(get(f"http://{url.netloc}/api/kernelspecs?{url.query}"))
        assert [k["spec"]["argv"][0] for k in kernels["kernelspecs"].values()] == [sys.executable]
        assert "apputils-extension:announcements" in get(address).read().decode()
