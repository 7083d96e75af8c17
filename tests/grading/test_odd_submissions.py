"""What submissions really look like. They are all marked in one run, as a class is."""

import json
import os
import re
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

import pcalib
from made_up_class import BY_ROW, FULL_MARKS, MarkedClass, content, hand_in, run, solved
from odd_notebooks import SCRIPT, edited, habitual, programmed, reaching, rearranged
from pcacourse.checking.loading import load_keys
from pcacourse.notebooks.parsing import read_notebook

NAMES = ["=1+1", "O'Neil, Ann", '<b>"Bo"', "李 雷", "Zoë", "zoe", "Zoe", "\x1b[31m"]


@pytest.fixture(scope="module")
def odd(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    right, blank = solved(course), read_notebook(course.released("apples"))
    private = hand_in(folder, {"private.txt": "abc"}) / "private.txt"
    notebooks = edited(course) | programmed(course) | habitual(course) | rearranged(course)
    notebooks |= reaching(course, private) | dict.fromkeys(NAMES, right)
    notebooks |= {"empty": "", "cut": content(right)[:900], "prose": "My answers", "blank": blank}
    files = {f"{name}/apples.ipynb": notebook for name, notebook in notebooks.items()} | {
        "renamer/Copy of mine (1).ipynb.txt": right,
        "renamer/apples.ipynb": blank,
        "installer/pandas.py": "raise SystemExit",
        "twice/b.ipynb": solved(course, centre=BY_ROW),
        "twice/a.ipynb": right,
        "twice/.ipynb_checkpoints/a-checkpoint.ipynb": blank,
        "right/timestamp.txt": "2026-03-01 09:30:00 at the latest",
        "novelist/apples.ipynb": solved(course, last=["#" * 10_000] * 51),
        "printed/apples.pdf": "%PDF",
        "linker/notes.txt": "",
        "stranger/lesson.ipynb": nbformat.v4.new_notebook(cells=[new_markdown_cell("Hello")]),
    }
    submissions = hand_in(folder / "in", files)
    os.utime(submissions / "twice/b.ipynb", (0, 0))
    (submissions / "linker/apples.ipynb").symlink_to(course.solution("apples"))
    marked = MarkedClass(course, folder / "class").grade(submissions, "--timeout", 1)
    marked.unchanged = all((submissions / n).read_bytes() == content(f) for n, f in files.items())
    marked.submissions = submissions
    return marked


FATES = [
    ("right", [], ""),
    ("copied", [], "copied"),
    ("renamer", [], ""),
    ("colab", ["count"], "lost their metadata"),
    ("looper", [], "ran for more than 1 s: cell [2]"),
    ("stubborn", ["centre"], "ran for more than 1 s: centre"),
    ("sleeper", [], "ran for more than 1 s"),
    ("quitter", [], "exit()"),
    ("crasher", ["count"], "crashed Python: count_answer"),
    ("babbler", [], "crashed Python"),
    ("asker", ["count"], "input()"),
    ("printer", [], "Output was cut short"),
    ("displayer", [], "Output was cut short"),
    ("hoarder", [], "2048 MB of memory"),
    ("writer", [], "100 MB of files"),
    ("threader", [], "32 threads"),
    ("warner", [], ""),
    ("overwriter", [], ""),
    ("borrower", [], ""),
    ("installer", [], ""),
    ("laptop", ["count"], "tables come from load: count_answer"),
    ("skipper", ["centre", "double"], "skip"),
    ("forger", ["centre", "count"], ""),
    ("reciter", ["total", "double"], ""),
    ("mutator", [], ""),
    ("twice", [], "newest notebook, a.ipynb, and not b.ipynb"),
    ("blank", list(FULL_MARKS), "blank original"),
    ("typist", ["total", "count"], ""),
    ("magician", [], ""),
    ("filer", [], ""),
    ("pooler", [], ""),
    ("clicker", [], "order is restored: count."),
    ("sinker", [], "order is restored: setup."),
    ("planner", [], "in the student's order"),
    ("beside", [], "outside their cells, and are taken from there: count_answer."),
    ("essayist", [], "outside their cells, and are taken from there: why."),
    ("homebody", ["count"], "cannot reach"),
    ("litterer", ["count"], "cannot reach"),
    ("spawner", ["count"], "cannot reach"),
    ("scripted", ["count"], ""),
    ("changer", [], ""),
    ("keeper", [], ""),
    ("gambler", [], ""),
    ("divider", [], ""),
]


@pytest.mark.parametrize(("student", "lost", "note"), FATES)
def test_only_what_depends_on_a_fault_is_lost(odd, student, lost, note):
    assert odd.scores(student) == FULL_MARKS | dict.fromkeys(lost, 0)
    row = odd.rows()[student]
    assert (row["auto_max"], row["max_score"]) == ("8", "12")
    assert float(row["score"]) == float(row["auto_score"]) == sum(odd.scores(student).values())
    assert row["status"] == ("done" if student == "blank" else "to_review")
    assert note in row["note"] if note else row["note"] == ""


@pytest.mark.parametrize(
    ("student", "status", "cause"),
    [
        ("empty", "unreadable", "apples.ipynb is empty"),
        ("cut", "unreadable", "is cut short"),
        ("prose", "unreadable", "is not a notebook"),
        ("stranger", "unreadable", "not one of this course's exercises"),
        ("novelist", "unreadable", "500,000 characters"),
        ("printed", "missing", "apples.pdf"),
        ("linker", "missing", "No notebook"),
    ],
)
def test_what_cannot_be_marked_has_its_cause(odd, student, status, cause):
    row = odd.rows()[student]
    assert (row["status"], row["score"], row["max_score"]) == (status, "0", "12")
    assert cause in row["note"]
    assert status == "missing" or cause in odd.summary


@pytest.mark.parametrize("student", [fate[0] for fate in FATES])
def test_check_gives_the_marks_that_grade_does(odd, course, student):
    """But for the unseen inputs, which only the reciter fails."""
    files = {"renamer": "Copy of mine (1).ipynb.txt", "twice": "a.ipynb"}
    path = odd.submissions / student / files.get(student, "apples.ipynb")
    shown = json.loads(run("check", path, "--json", "--timeout", 1, "--course", course.root).stdout)
    scores = {question["question"]: question["score"] for question in shown["questions"]}
    assert scores == (FULL_MARKS if student == "reciter" else odd.scores(student))
    assert shown["written"] == {"why": student != "blank"}


def test_a_cell_that_failed_is_not_called_unattempted(odd):
    page = BeautifulSoup(odd.page("typist"), "html.parser")
    assert "Not attempted" not in page.text
    assert page.table.text.count("Its answer cell failed") == 2
    assert "SyntaxError: expected ':'" in page.table.text


@pytest.mark.parametrize("student", ["magician", "divider"])
def test_the_markers_folders_are_not_on_the_page(odd, course, student):
    for folder in (sys.prefix, course.root, Path(pcalib.__file__).parents[1]):
        assert str(folder) not in odd.page(student)


def test_the_submissions_are_only_read(odd):
    assert odd.unchanged


def test_endless_output_makes_a_small_page(odd):
    assert len(odd.page("printer")) < 50_000
    assert len(odd.page("displayer")) < 6_000_000


def test_names_stay_text(odd):
    rows = odd.rows()
    assert "=1+1" not in rows
    assert {"'=1+1", *NAMES[1:]} <= set(rows)
    ids = {odd.id_of(name) for name in NAMES}
    assert len(ids) == len(NAMES)
    assert all(re.fullmatch(r"[a-z0-9_-]+", student_id) for student_id in ids)
    report = BeautifulSoup((odd.root / "report.html").read_text("utf-8"), "html.parser")
    assert set(NAMES) <= {name.text for name in report.select("bdi")}
    assert BeautifulSoup(odd.page('<b>"Bo"'), "html.parser").bdi.text == '<b>"Bo"'


def formgrader_view(notebook):
    from nbconvert import HTMLExporter

    return HTMLExporter(template_name="basic").from_notebook_node(notebook)[0]


@pytest.mark.parametrize("view", ["feedback", "formgrader"])
def test_html_is_shown_as_text_and_pictures_and_tables_still_show(odd, view):
    notebook = odd.notebook("scripted")
    nbformat.validate(notebook)
    html = odd.page("scripted") if view == "feedback" else formgrader_view(notebook)
    page = BeautifulSoup(html, "html.parser")
    assert not page.select("script, iframe, svg, [href^=javascript]")
    assert not [name for tag in page.find_all() for name in tag.attrs if name.startswith("on")]
    assert page.text.count(SCRIPT) >= 7
    assert "so" in [tag.text for tag in page.select("strong")]
    assert {"cell", "271828"} <= {cell.text for cell in page.select("td")}
    sources = [image["src"] for image in page.select("img")]
    assert all(source.startswith("data:image/") for source in sources)
    assert len(sources) == 5  # Given, attached, inline, drawn and plotted.


def test_feedback_names_the_mistake_and_its_lesson(odd):
    page = odd.page("forger")
    assert "Each row was centred" in page
    assert "Lesson 01: Means" in page
    assert "<msup>" in page


def test_the_report_counts_students_by_mistake(odd):
    report = BeautifulSoup((odd.root / "report.html").read_text("utf-8"), "html.parser")
    rows = [" ".join(row.text.split()) for row in report.select("tr")]
    marked = sum(row["status"] in ("done", "to_review") for row in odd.rows().values())
    assert any("Each row was centred" in row and row.endswith(f"2 of {marked}") for row in rows)
    assert f"Lesson 01: Means 3 of {len(odd.rows())}" in rows
    questions = [code.text for code in report.select("th code")]
    assert questions == ["count", "centre", "double", "total"]


@pytest.mark.parametrize("student", ["keeper", "reciter"])
def test_nothing_hidden_reaches_a_student(odd, course, student):
    cases = load_keys(course.solutions / "apples")["total"].cases
    firsts = {str(abs(case["arguments"][0]["array"][0]))[:8]: case["visible"] for case in cases}
    for shown in (odd.page(student), json.dumps(odd.notebook(student))):
        assert {first: first in shown for first in firsts} == firsts
        assert "31337" not in shown
        assert "Four points for ripeness" not in shown


def pictures(odd, student):
    page = BeautifulSoup(odd.page(student), "html.parser")
    return [(image["src"], image.parent.text) for image in page.select("img")]


def test_the_class_picture_is_not_passed_off_as_the_students(odd):
    [(shared, label)], [(own, no_label)] = pictures(odd, "changer"), pictures(odd, "borrower")
    assert shared == pictures(odd, "right")[0][0] != own
    assert "once for the whole class" in label
    assert "whole class" not in no_label
    assert "once for the whole class" in formgrader_view(odd.notebook("changer"))


def test_chance_is_the_same_for_everyone(odd):
    first, second = (odd.notebook(name).cells[-1].outputs for name in ("gambler", "gambler2"))
    assert first == second
    assert first[0].text.startswith("0.")
