"""The command's frame, and `build`."""

import shutil
import subprocess
import sys

import pytest

from pcacourse.course import SYLLABUS, CourseError, find_course, installed_course

pytestmark = pytest.mark.usefixtures("own_home")


def test_help_imports_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pcacourse", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "IPython", "nbformat", "traitlets"}


def test_the_course_is_the_one_we_are_in_or_else_the_installed_one(course, tmp_path, monkeypatch):
    monkeypatch.chdir(course.lessons)
    assert find_course() == course
    monkeypatch.chdir(tmp_path)
    assert find_course() == installed_course()
    with pytest.raises(CourseError, match="is not a course"):
        find_course(tmp_path)


@pytest.mark.parametrize("text", ["[[notebook]", '[[notebook]]\nname = "pears"', ""])
def test_a_faulty_syllabus_is_named(command, course, text):
    (course.root / SYLLABUS).write_text(text)
    assert "syllabus.toml cannot be read" in command("build").stderr


def test_build_check_fails_until_a_change_is_built(command, course, edit):
    edit(course.solution("pears"), setup="from pcacourse import check")
    before = course.released("pears").read_bytes()
    stale = command("build", "--check")
    assert (stale.exit_code, course.released("pears").read_bytes()) == (1, before)
    assert "pears.ipynb" in stale.stdout
    assert "plums" not in stale.stdout
    assert command("build", "pears").exit_code == 0
    assert command("build", "--check").exit_code == 0


def test_build_says_what_it_lacks(command, course):
    (course.solutions / "pears/questions.py").write_text("QUESTIONS = [1 / 0]")
    assert "questions.py, line 1" in command("build").stderr
    (course.solutions / "pears").rename(course.solutions / "figs")
    assert "figs is not listed in" in command("build").stderr
    shutil.rmtree(course.solutions)
    assert "no solutions to build from" in command("build").stderr
