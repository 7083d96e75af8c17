"""Nothing is lost."""

import fcntl
import random
import shutil
import subprocess
import time

import nbformat
import pytest

from made_up_class import BY_ROW, FULL_MARKS, MarkedClass, hand_in, run, solved
from pcacourse.authoring.building import build
from pcacourse.course import Course
from pcacourse.grading import batch
from pcacourse.grading.store.gradebook import open_gradebook
from tools.lab_server import COMMAND


@pytest.fixture
def pair(course, marked, tmp_path):
    """Two students, whose written answers have been marked by hand."""
    files = {f"{name}/apples.ipynb": solved(course, centre=BY_ROW) for name in ("ann", "bo")}
    marked.submissions = hand_in(tmp_path / "in", files)
    marked.grade(marked.submissions)
    for name in ("ann", "bo"):
        marked.mark_by_hand(name, "why", 3, "Good, but <short>.")
    return marked


def test_only_what_changed_is_marked_and_marks_by_hand_stay(course, pair):
    pair.grade(pair.submissions)
    assert "Marked 0 new" in pair.summary
    assert (pair.rows()["ann"]["score"], pair.rows()["ann"]["status"]) == ("8", "done")
    assert "Good, but &lt;short&gt;." in pair.page("ann")

    untouched = pair.file("feedback", "bo", suffix=".html").stat().st_mtime_ns
    pair.grade(hand_in(pair.submissions, {"ann/apples.ipynb": solved(course)}))
    assert "Marked 1 new" in pair.summary
    assert (pair.rows()["ann"]["score"], pair.rows()["ann"]["status"]) == ("11", "done")
    assert pair.file("feedback", "bo", suffix=".html").stat().st_mtime_ns == untouched

    pair.mark_by_hand("bo", "centre", 1)
    changes = {
        "ann/apples.ipynb": solved(course, why="No idea."),
        "bo/apples.ipynb": solved(course),
    }
    pair.grade(hand_in(pair.submissions, changes))
    for name, cell, score in [("ann", "why", "11"), ("bo", "centre", "9")]:
        row = pair.rows()[name]
        assert (row["score"], row["status"]) == (score, "to_review")
        assert row["note"] == f"Changed since it was marked by hand: {cell}."
    assert "changed since you marked them: ann (apples), bo (apples)" in pair.summary
    assert len(list(pair.root.glob("originals/ann/apples/*.ipynb"))) == 3

    pair.grade(hand_in(pair.submissions, {"ann/apples.ipynb": ""}))
    assert pair.rows()["ann"]["score"] == "11"
    assert "is empty. The earlier marks stand." in pair.rows()["ann"]["note"]


def test_when_the_questions_change_everyone_is_marked_again(course, pair, tmp_path):
    pair.course = own = Course(shutil.copytree(course.root, tmp_path / "course"))
    solution = nbformat.read(own.solution("apples"), as_version=4)
    cells = {cell.id: cell for cell in solution.cells}
    cells["double"].id = cells["double"].metadata.nbgrader.grade_id = "twice"
    cells["total"].metadata.nbgrader.points = 5
    nbformat.write(solution, own.solution("apples"))
    assert "pca-course build" in pair.refusal(pair.submissions)

    build(own.root, ["apples"])
    pair.mark_by_hand("bo", "double", 0.5)
    shutil.rmtree(pair.submissions / "bo")  # The class has its own copy.
    pair.grade(pair.submissions)
    assert pair.scores("bo") == {"centre": 0, "total": 5, "count": 1, "twice": 2}
    assert [pair.rows()["bo"][c] for c in ("score", "max_score", "status")] == ["11", "15", "done"]
    assert "Good, but" in pair.page("bo")
    assert "gradebook-backup-1.db" in pair.summary
    with open_gradebook(pair.root / "gradebook-backup-1.db") as backup:
        assert backup.find_grade("double", "apples", "apples", "bo").manual_score == 0.5

    questions = own.solutions / "apples" / "questions.py"
    questions.write_text(questions.read_text().replace("right=3", "right=4"))
    assert pair.grade(pair.submissions).scores("ann")["count"] == 0


def test_a_forgotten_course_option_is_noticed(course, pair):
    result = run("grade", pair.submissions, "--out", pair.root)
    assert result.exit_code == 1
    assert f"was marked with the course in {course.root}" in result.output


def test_a_longer_limit_marks_again_only_those_who_reached_it(course, marked, tmp_path):
    slow = solved(course, count="import time; time.sleep(1.5); count = 3")
    submissions = hand_in(tmp_path / "in", {"ann/a.ipynb": slow, "bo/a.ipynb": solved(course)})
    assert marked.grade(submissions, "--timeout", 0.5).scores("ann")["count"] == 0
    assert marked.grade(submissions).scores("ann") == FULL_MARKS
    assert "Marked 1 new" in marked.summary


def test_a_second_run_at_the_same_time_is_refused(course, marked, tmp_path):
    submissions = hand_in(tmp_path / "in", {"ann/apples.ipynb": solved(course)})
    marked.root.mkdir()
    with (marked.root / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "being marked by another" in marked.refusal(submissions)


def test_a_fault_in_one_job_stops_no_other_and_is_tried_again(
    course, marked, tmp_path, monkeypatch
):
    files = {"ann/a.ipynb": solved(course, why="Unlucky"), "bo/a.ipynb": solved(course)}
    submissions, mark = hand_in(tmp_path / "in", files), batch.mark
    with monkeypatch.context() as patch:
        patch.setattr(batch, "mark", lambda job: 1 / 0 if b"Unlucky" in job.notebook else mark(job))
        marked.grade(submissions)
    assert "ann (apples) could not be marked" in marked.summary
    assert "Not marked yet" in marked.rows()["ann"]["note"]
    assert marked.scores("bo") == marked.grade(submissions).scores("ann") == FULL_MARKS


def test_a_given_cell_that_fails_here_costs_nobody_marks(course, tmp_path):
    own = Course(shutil.copytree(course.root, tmp_path / "course"))
    blank = own.released("apples")
    blank.write_text(blank.read_text().replace("import pandas as pd", "import not_installed"))
    submissions = hand_in(tmp_path / "in", {"ann/apples.ipynb": solved(course)})
    message = MarkedClass(own, tmp_path / "class").refusal(submissions)
    assert "given cell setup fails" in message
    assert "not_installed" in message


def test_a_run_that_is_killed_ends_as_an_unbroken_one(course, marked, tmp_path):
    files = {f"s{n}/apples.ipynb": solved(course, count=f"count = {n % 4}") for n in range(12)}
    submissions = hand_in(tmp_path / "in", files)
    chance = random.Random(5)
    command = [*COMMAND, *map(str, marked.arguments(submissions))]
    # While it takes the work in, while it marks, and while it writes the pages.
    for stage in ("originals", "autograded", "feedback"):
        files_before_the_kill = chance.randint(1, 6)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while len(list(marked.root.glob(f"{stage}/*"))) < files_before_the_kill:
                assert process.poll() in (None, 0)
                time.sleep(0.01)
            process.kill()
    marked.grade(submissions)
    unbroken = MarkedClass(course, tmp_path / "unbroken").grade(submissions)

    def outputs(root):
        paths = [root / "grades.csv", root / "report.html", *root.glob("*/s*/apples/[!.]*")]
        return {path.relative_to(root): path.read_bytes() for path in paths}

    assert len(outputs(unbroken.root)) == 2 + 6 * len(files)
    assert outputs(marked.root) == outputs(unbroken.root)
