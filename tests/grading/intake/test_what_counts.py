"""A download is for its own exercises, and work is replaced only by later work."""

import random

import pytest

from made_up_class import MarkedClass, download, hand_in, run, snapshot, solved, table, worksheet
from pcacourse.notebooks.parsing import read_notebook

STUDENTS = ["ann", "bo", "cy", "di", "ed"]


def day(number):
    return 2026, 3, number, 9, 0, 0


def named(layout, student, file, week=1, turn=1):
    """As a platform names a file. `turn` counts a student's uploads through the term."""
    number = STUDENTS.index(student) + 1
    return {
        "folders": f"{student}/{file}",
        "sections": f"Section {'AB'[number % 2]}/{student}/{file}",
        "loose": f"{student}_{file}",
        "moodle": f"{student}_{10 * week + number}_assignsubmission_file/{file}",
        "canvas": f"{student}_{100 + number}_{9000 + 10 * turn + number}_{file}",
        "blackboard": f"Week_{week}_{student}_attempt_2026-03-{turn:02}-09-00-00_{file}",
        "brightspace": f"{number}-{week} - {student} - Mar {turn}, 2026 900 AM - {file}",
        "ilias": f"Week/Submissions/X_{student}_{student}_{number}/{file}",
    }[layout]


def by_student(marks):
    found = {next(s for s in STUDENTS if s in name.split()): mark for name, mark in marks.items()}
    assert len(found) == len(marks)
    return found


@pytest.mark.parametrize("layout", ["moodle", "canvas", "folders"])
@pytest.mark.parametrize("old", ["corrected", "blank"])
def test_last_weeks_notebook_is_a_stray(course, marked, work, tmp_path, layout, old):
    marked.grade(download(tmp_path, {named(layout, s, "a.ipynb"): work[5] for s in STUDENTS}))
    stray = work[8] if old == "corrected" else read_notebook(course.released("apples"))
    files = {named(layout, s, "f.ipynb", 2, 2): work[7, "figs"] for s in STUDENTS[1:]}
    files |= {named(layout, s, "old.ipynb", 2, 3): stray for s in ("ann", "bo")}
    rows = [(21 + n, student, student) for n, student in enumerate(STUDENTS)]
    sheet = hand_in(tmp_path, {"s.csv": worksheet(rows)}) / "s.csv"
    marked.grade(download(tmp_path, files), *(["--sheet", sheet] if layout == "moodle" else []))

    assert by_student(marked.marks()) == dict.fromkeys(STUDENTS, 5)
    assert by_student(marked.marks("figs")) == dict.fromkeys(STUDENTS, 7) | {"ann": "missing"}
    assert sum("It is apples" in line["why"] for line in table(marked.root / "files.csv")) == 2
    if old == "corrected":
        assert "Strays of apples, not marked: bo" in marked.summary
        assert "Sent only apples, which was not marked: ann" in marked.summary
    if layout == "moodle":
        assert [row["Grade"] for row in table(marked.root / "filled-s.csv")] == ["", *["7.00"] * 4]


def test_a_late_student_who_sends_two_exercises_is_asked_about(marked, work, tmp_path):
    marked.grade(download(tmp_path, {named("canvas", "ann", "a.ipynb"): work[5]}))
    files = {"ann_101_9100_a.ipynb": work[8], "ann_101_9101_f.ipynb": work[8, "figs"]}
    assert "--exercise" in marked.doubt(download(tmp_path, files))
    marked.grade(download(tmp_path, files), "--exercise", "figs")
    assert (marked.marks(), marked.marks("figs")) == ({"ann (101)": 5}, {"ann (101)": 8})


def test_a_class_may_be_split_between_two_exercises(marked, work, tmp_path):
    done = [("ann", 8), ("bo", 5), ("cy", (7, "figs")), ("di", 4), ("di", (7, "figs"))]
    done += [("ed", 8), ("ed", (5, "figs"))]
    files = {named("moodle", s, f"{n}.ipynb"): work[key] for n, (s, key) in enumerate(done)}
    rows = [(11 + n, student, student) for n, student in enumerate(STUDENTS)]
    sheet = hand_in(tmp_path, {"s.csv": worksheet(rows)}) / "s.csv"
    for _ in range(2):
        marked.grade(download(tmp_path, files), "--sheet", sheet)
        filled = [row["Grade"] for row in table(marked.root / "filled-s.csv")]
        assert filled == ["8.00", "5.00", "7.00", "7.00", "8.00"]
    assert marked.rows()["cy"]["note"] == "Handed in figs."


def test_a_whole_learners_folder_does_not_set_its_blank_exercises(course, marked, work, tmp_path):
    files = {
        "ann/exercises/apples/apples.ipynb": work[8],
        "ann/exercises/figs/figs.ipynb": read_notebook(course.released("figs")),
    }
    marked.grade(hand_in(tmp_path / "in", files))
    assert (marked.marks(), marked.marks("figs")) == ({"ann": 8}, {})


def test_a_blank_or_a_superseded_file_replaces_nothing(course, marked, work, tmp_path):
    blank = read_notebook(course.released("apples"))
    for number, notebook in enumerate([work[4], work[8], work[4], blank], start=1):
        marked.grade(download(tmp_path, {"ann/a.ipynb": notebook}, when=day(number)))
    assert marked.marks() == {"ann": 8}
    assert "blank original. The earlier marks stand." in marked.rows()["ann"]["note"]
    marked.grade(hand_in(tmp_path, {"a.ipynb": work[4]}) / "a.ipynb", "--student", "ann")
    assert "ann (apples): 8 → 4, new work." in marked.summary


def test_a_platforms_own_order_lets_a_student_go_back(marked, work, tmp_path):
    for turn, points in [(1, 4), (2, 8), (3, 4), (2, 8)]:
        marked.grade(download(tmp_path, {named("canvas", "ann", "a.ipynb", 1, turn): work[points]}))
    assert marked.marks() == {"ann (101)": 4}


@pytest.mark.parametrize("seed", range(16))
def test_each_student_ends_with_one_row_and_their_own_latest_mark(course, tmp_path, seed):
    chance = random.Random(seed)
    layouts = ["folders", "sections", "loose", "moodle", "canvas", "blackboard", "brightspace"]
    layout = [*layouts, "ilias"][seed % 8]
    slips = {8: {}, 7: {"count": "count = 2"}, 6: {"total": "total = min"}}
    downloads = []
    for week, exercise, other in [(1, "apples", "figs"), (2, "figs", "apples")]:
        for turn in (10 * week, 10 * week + 5):
            files, sent = {}, {}
            for student in chance.sample(STUDENTS, chance.randint(3, 5)):
                points = chance.choice(list(slips))
                file = chance.choice(["{}.ipynb", "{}_final.ipynb", "hw {}.ipynb.json"])
                notebook = solved(course, exercise, why=f"{student} {turn}", **slips[points])
                files[named(layout, student, file.format(exercise), week, turn)] = notebook
                sent[student, exercise] = turn, points
            if chance.random() < 0.7:
                stray = named(layout, chance.choice(STUDENTS), f"{other}.ipynb", week, turn + 1)
                files[stray] = solved(course, other, centre="centre = None")
            if layout != "loose" and chance.random() < 0.5:
                files[named(layout, student, "notes.pdf", week, turn)] = "%PDF"
            wrapper = chance.choice(["", "submissions/"])
            files = {wrapper + name: file for name, file in files.items()}
            downloads.append((download(tmp_path, files, f"{turn}.zip", day(turn)), sent))

    marked, latest = MarkedClass(course, tmp_path / "class"), {}
    for source, sent in [*chance.sample(downloads, 4), chance.choice(downloads)]:
        before = snapshot(marked.root)
        result = run(*marked.arguments(source))
        if result.exit_code:
            assert "Nothing was changed" in result.output
            assert snapshot(marked.root) == before
        else:
            latest |= {key: max(value, latest.get(key, value)) for key, value in sent.items()}
    assert {exercise for _, exercise in latest} == {"apples", "figs"}
    marks = {
        (student, exercise): mark
        for exercise in ("apples", "figs")
        for student, mark in by_student(marked.marks(exercise)).items()
        if mark != "missing"
    }
    assert marks == {key: points for key, (_, points) in latest.items()}
