"""A class folder opens whole after an upgrade, under any name, and when the disk fills."""

import errno
import os
import resource
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from made_up_class import MarkedClass, download, hand_in, run, table, worksheet
from pcacourse.course import Course
from pcacourse.grading import releases
from tools.lab_server import COMMAND, private_jupyter

SAM_2, SAM_3 = "Sam Taylor (participant 2)", "Sam Taylor (participant 3)"


def nbgrader_export(root, tmp_path):
    (root / "grades.csv").unlink()
    command = [sys.executable, "-m", "nbgrader", "export"]
    subprocess.run(command, cwd=root, env=os.environ | private_jupyter(tmp_path), check=True)
    return table(root / "grades.csv")


@pytest.fixture
def old(marked):
    """Made by release 0.1.0, with marks and comments by hand, and one Sam split into two rows."""
    with zipfile.ZipFile(Path(__file__).with_name("format_1_class.zip")) as archive:
        archive.extractall(marked.root)
    return marked


def test_stock_export_reads_a_class_of_format_1(old, tmp_path):
    before = table(old.root / "grades.csv")
    assert nbgrader_export(old.root, tmp_path) == before


def test_a_class_of_format_1_migrates_whole(old, tmp_path):
    grades, filled = (table(old.root / name) for name in ("grades.csv", "filled-apples.csv"))
    ann = old.id_of("Ann Lee")
    superseded = next(
        path.read_bytes()
        for path in old.root.glob(f"originals/{ann}/apples/*")
        if b"count = 2" in path.read_bytes()
    )
    old.grade(download(tmp_path, {"Ann Lee_1_assignsubmission_file/a.ipynb": superseded}))
    assert "Marked 0 new" in old.summary
    assert table(old.root / "grades.csv") == grades
    assert [row["Grade"] for row in table(old.root / "filled-apples.csv")] == [
        row["Grade"] for row in filled
    ]
    assert "Ripe, but" in old.page("Ann Lee")
    assert "Good." in old.page(SAM_2)
    assert len(table(old.root / "history.csv")) == 5


def test_the_worksheets_join_what_format_1_split(old, work, tmp_path):
    for name, first in [("apples", 1), ("figs", 11)]:
        people = [("Ann Lee", "ann"), ("Sam Taylor", "sam1"), ("Sam Taylor", "sam2")]
        rows = [(first + n, *person) for n, person in enumerate(people)]
        sheet = hand_in(tmp_path, {"s.csv": worksheet(rows)}) / "s.csv"
        files = {f"Ann Lee_{first}_assignsubmission_file/a.ipynb": work[8, name]}
        old.grade(download(tmp_path, files), "--sheet", sheet)
    assert sorted(old.marks().values()) == [7, 10.5, 11]
    sam = next(name for name, mark in old.marks().items() if mark == 10.5)
    assert old.marks("figs") == {"Ann Lee": 8, sam: 7, SAM_3: "missing"}
    assert "Good." in old.page(sam)


def test_an_upgrade_lowers_no_mark_until_asked(course, marked, work, tmp_path, monkeypatch):
    marked.course = own = Course(shutil.copytree(course.root, tmp_path / "course"))
    source = hand_in(tmp_path / "in", {"ann/a.ipynb": work[8]})
    marked.grade(source)
    monkeypatch.setattr(releases, "version", lambda name: "99")
    releases.this_release.cache_clear()
    try:
        questions = own.solutions / "apples" / "questions.py"
        questions.write_text(questions.read_text().replace("right=3", "right=4"))
        marked.grade(hand_in(source, {"bo/a.ipynb": work[8]}))
        assert marked.marks() == {"ann": 8, "bo": 8}
        assert "--remark" in marked.summary
        assert marked.grade(source, "--remark").marks() == {"ann": 7, "bo": 7}
        assert "ann (apples): 8 → 7, the questions changed." in marked.summary
        assert "--remark" not in marked.grade(source).summary
    finally:
        releases.this_release.cache_clear()


def test_a_class_folder_may_have_any_name(course, work, tmp_path):
    marked = MarkedClass(course, tmp_path / "classes" / "PCA%20 [A]#1?")
    marked.grade(hand_in(tmp_path / "in", {"ann/a.ipynb": work[8]}))
    assert marked.marks() == {"ann": 8}
    assert nbgrader_export(marked.root, tmp_path)[0]["score"] == "8"
    assert list(marked.root.parent.iterdir()) == [marked.root]


def test_a_full_disk_is_one_sentence(marked, work, tmp_path, monkeypatch):
    source, write = hand_in(tmp_path / "in", {"ann/a.ipynb": work[8]}), Path.write_bytes

    def until_full(path, data):
        if "autograded" in path.parts:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", until_full)
        assert "The disk is full" in marked.refusal(source)
    assert marked.grade(source).marks() == {"ann": 8}


def test_a_gradebook_that_cannot_grow_is_one_sentence(marked, work, tmp_path):
    def small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, resource.RLIM_INFINITY))

    source = hand_in(tmp_path / "in", {"ann/a.ipynb": work[8]})
    command = [*COMMAND, *map(str, marked.arguments(source))]
    done = subprocess.run(command, preexec_fn=small_files, capture_output=True, text=True)
    assert "If the disk is full" in done.stderr
    assert "Traceback" not in done.stderr
    assert run(*marked.arguments(source)).exit_code == 0
    assert marked.marks() == {"ann": 8}
