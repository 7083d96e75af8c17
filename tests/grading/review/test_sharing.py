"""What `merge` takes from a marker's file, and what it refuses."""

import json
import re

import pytest

from made_up_class import hand_in, run, solved


@pytest.fixture
def shared(course, marked, tmp_path):
    """A file from marker A, who gave full marks to both answers."""
    files = {f"{name}/a.ipynb": solved(course, why=f"Says {name}.") for name in ("ann", "bo")}
    marked.source = hand_in(tmp_path / "in", files)
    marked.grade(marked.source)
    assert run("share", marked.root, tmp_path / "parts", "--markers", "A").exit_code == 0
    page = (tmp_path / "parts/marking-A.html").read_text()
    data = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])

    def marks_file(**changes):
        given = {"ticks": [0], "points": None, "comment": "", "at": 5} | changes
        marks = {q["id"]: {a["key"]: given for a in q["answers"]} for q in data["questions"]}
        content = {"class": changes.get("of", data["class"]), "marker": "A", "marks": marks}
        return hand_in(tmp_path, {"A.json": content}) / "A.json"

    return marks_file


def test_a_mark_never_lands_on_an_answer_that_was_replaced(course, marked, shared):
    marked.grade(hand_in(marked.source, {"bo/a.ipynb": solved(course, why="Thinks again.")}))
    assert "since been replaced" in run("merge", marked.root, shared()).output
    assert marked.marks() == {"ann": 12, "bo": 8}


def test_a_marker_may_change_their_mind_but_an_older_file_changes_nothing(marked, shared):
    for at, points, score in [(5, 1, 9), (9, 2.5, 10.5), (5, 1, 10.5), (10, 99, 12)]:
        run("merge", marked.root, shared(at=at, points=points))
        assert marked.marks() == {"ann": score, "bo": score}


def test_the_instructors_own_mark_is_not_overwritten(marked, shared):
    marked.mark_by_hand("ann", "why", 1)
    marked.mark_by_hand("bo", "why", 4, "Mine.")
    assert "for ann: Formgrader 1, A 4" in run("merge", marked.root, shared()).output
    assert [row["status"] for row in marked.rows().values()] == ["to_review", "done"]
    assert "Mine." in marked.page("bo")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"of": "x"}, "another class"),
        ({"points": "NaN"}, "not a marker's"),
        ({"ticks": [7]}, "not a"),
    ],
)
def test_a_file_that_is_not_this_classs_changes_nothing(marked, shared, changes, message):
    assert message in run("merge", marked.root, shared(**changes)).output
    assert marked.grade(marked.source).marks() == {"ann": 8, "bo": 8}


def test_a_change_to_a_finished_mark_is_listed(marked, shared):
    assert "→" not in run("merge", marked.root, shared()).output
    assert "ann (apples): 12 → 9" in run("merge", marked.root, shared(at=9, points=1)).output
