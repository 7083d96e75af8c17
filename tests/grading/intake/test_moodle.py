"""Downloads from a real Moodle. Wine stands for the small course's apples, and turtles for figs."""

import shutil
import zipfile
from pathlib import Path

import pytest

from made_up_class import download, hand_in, run, table, worksheet

REAL = Path(__file__).with_name("moodle")
GOOD, WEAK = 8, 5
NAMES = {
    "zoe": "Zoé Lefèvre-Müller",
    "siobhan": "Siobhán O'Brien",
    "xiaoyu": "小雨 林",
    "sam1": "Sam Taylor (sam1@example.com)",
    "sam2": "Sam Taylor (sam2@example.com)",
    "inigo": "Íñigo de la Peña",
    "priya": "Priya Raman",
    "noah": "Noah Quill",
}
# For each assignment, each student's participant number and points, in the order of NAMES.
RIGHT = {
    "a": {4: GOOD, 6: GOOD, 5: GOOD, 3: GOOD, 8: WEAK, 1: WEAK, 7: GOOD, 2: None},
    "b": {11: WEAK, 14: GOOD, 9: WEAK, 12: None, 16: GOOD, 10: GOOD, 15: WEAK, 13: None},
    "c": {22: GOOD, 21: GOOD, 20: WEAK, 18: GOOD, 24: WEAK, 19: None, 17: GOOD, 23: None},
    "d": {28: GOOD, 27: WEAK, 29: GOOD, 31: WEAK, 32: GOOD, 30: GOOD, 26: WEAK, 25: None},
    "e": {35: GOOD, 36: WEAK, 34: GOOD, 39: None, 37: WEAK, 33: None, 38: None, 40: None},
}


@pytest.fixture
def real(work, tmp_path):
    def with_notebooks(name):
        files = {}
        with zipfile.ZipFile(REAL / f"{name}.zip") as archive:
            for member in archive.infolist():
                file = archive.read(member)
                if file.startswith(b"NOTEBOOK"):
                    exercise = "apples" if b"wine" in file else "figs"
                    file = work[GOOD if b"good" in file else WEAK, exercise]
                files[member.filename, member.date_time] = file
        return download(tmp_path, files, f"{name}.zip")

    return with_notebooks


def cells(path):
    return {int(row["Identifier"].split()[1]): row["Grade"] for row in table(path)}


def right_cells(assignment):
    most = 20 if assignment == "b" else 100
    return {n: f"{p * most / 12:.2f}" if p else "" for n, p in RIGHT[assignment].items()}


def right_marks(assignment):
    points = RIGHT[assignment].values()
    return {name: p or "missing" for name, p in zip(NAMES.values(), points, strict=True)}


@pytest.mark.parametrize("layout", ["folders", "flat"])
@pytest.mark.parametrize("assignment", RIGHT)
def test_each_assignment_by_itself(marked, real, assignment, layout):
    sheet = REAL / f"{assignment}-worksheet.csv"
    marked.grade(real(f"{assignment}-{layout}"), "--sheet", sheet)
    assert cells(marked.root / f"filled-{sheet.name}") == right_cells(assignment)
    expected = right_marks(assignment)
    if assignment == "d":
        expected = {f"Participant {n}": p or "missing" for n, p in RIGHT["d"].items()}
    assert marked.marks("figs" if assignment == "b" else "apples") == expected


@pytest.mark.parametrize("order", ["abcde", "dceba"])
def test_a_whole_term_in_one_class(marked, real, tmp_path, order):
    """Every week's worksheet has the same name, and four assignments set the same exercise."""
    for assignment in order:
        sheet = shutil.copy(REAL / f"{assignment}-worksheet.csv", tmp_path / "sheet.csv")
        marked.grade(real(f"{assignment}-folders"), "--sheet", sheet)
        assert cells(marked.root / "filled-sheet.csv") == right_cells(assignment)
    marked.grade(real("d-revealed-folders"), "--sheet", REAL / "d-revealed-worksheet.csv")
    marked.grade(real("a-early-flat"))

    sheets = [cells(path) for path in marked.root.glob("filled-sheet*.csv")]
    assert sorted(sheets, key=min) == [right_cells(assignment) for assignment in "abcde"]
    assert marked.marks("figs") == right_marks("b")
    assert marked.marks() == right_marks("d")  # The latest work.


def test_a_resubmission_counts_whichever_download_comes_last(marked, real):
    marked.grade(real("a-early-folders"), "--sheet", REAL / "a-early-worksheet.csv")
    assert marked.marks()[NAMES["siobhan"]] == WEAK
    assert marked.marks()[NAMES["priya"]] == "missing"
    marked.grade(real("a-flat"), "--sheet", REAL / "a-worksheet.csv")
    assert "Siobhán O'Brien (apples): 5 → 8, new work." in marked.summary
    marked.grade(real("a-early-flat"))
    assert "later work, whose marks stand: Siobhán O'Brien" in marked.summary
    assert marked.marks() == right_marks("a")
    for name in ("a-early", "a"):
        assert cells(marked.root / f"filled-{name}-worksheet.csv") == right_cells("a")
    history = [h for h in table(marked.root / "history.csv") if h["student"] == NAMES["siobhan"]]
    assert [(h["from"], h["to"], h["why"]) for h in history] == [
        ("", "5", "marked"),
        ("5", "8", "new work"),
    ]


def test_an_earlier_download_that_comes_second_undoes_nothing(marked, real):
    marked.grade(real("a-folders"), "--sheet", REAL / "a-worksheet.csv")
    assert marked.grade(real("a-early-folders")).marks() == right_marks("a")


def test_late_work_and_drafts_get_a_note(marked, real):
    marked.grade(real("e-folders"), "--sheet", REAL / "e-worksheet.csv").grade(real("e-flat"))
    notes = {name: row["note"] for name, row in marked.rows().items() if row["note"]}
    assert notes == {
        NAMES["siobhan"]: "Only a draft: it was never submitted.",
        NAMES["xiaoyu"]: "Handed in 1 day 2 hours late.",
        NAMES["sam2"]: "Handed in 45 secs late.",
    }


def test_anonymous_marks_and_comments_follow_the_student_once_revealed(marked, real):
    marked.grade(real("b-folders"), "--sheet", REAL / "b-idnumber-worksheet.csv")
    marked.grade(real("d-flat"), "--sheet", REAL / "d-worksheet.csv")
    marked.mark_by_hand("Participant 31", "why", 3, "Well put.")
    marked.grade(real("d-revealed-folders"), "--sheet", REAL / "d-revealed-worksheet.csv")
    assert marked.marks() == right_marks("d") | {NAMES["sam1"]: WEAK + 3}
    assert marked.marks("figs") == right_marks("b")
    assert "Well put." in marked.page(NAMES["sam1"])
    assert "Marked 0 new" in marked.summary


def test_a_group_is_marked_by_hand_once(marked, real):
    marked.grade(real("c-folders"), "--sheet", REAL / "c-worksheet.csv")
    marked.mark_by_hand(NAMES["zoe"], "why", 4, "Good teamwork.")
    marked.mark_by_hand(NAMES["sam1"], "count", 0)
    marked.mark_by_hand(NAMES["zoe"], "count", 1)
    marked.grade(real("c-flat"), "--sheet", REAL / "c-worksheet.csv")
    red = [marked.marks()[NAMES[who]] for who in ("zoe", "sam1", "priya")]
    assert red == [12, 11, GOOD]
    assert marked.rows()[NAMES["siobhan"]]["status"] == "done"
    assert "Good teamwork." in marked.page(NAMES["siobhan"])


def test_groups_need_their_own_worksheet(marked, real):
    assert "Default group is a group" in marked.doubt(real("c-folders"))
    assert not marked.root.exists()
    # The groups' numbers, 1 and 2, are participants in this other assignment.
    marked.doubt(real("c-folders"), "--sheet", REAL / "a-worksheet.csv")
    marked.doubt(real("a-folders"), "--sheet", REAL / "c-worksheet.csv")
    assert "same assignment" in marked.doubt(real("a-flat"), "--sheet", REAL / "e-worksheet.csv")


def test_a_group_taken_for_a_student_hands_its_marks_to_its_members(marked, work, tmp_path):
    red = download(tmp_path, {"Team Red_1_assignsubmission_file/a.ipynb": work[8]})
    marked.grade(red).mark_by_hand("Team Red", "why", 2)
    marked.grade(red, "--sheet", REAL / "c-worksheet.csv")
    members = {NAMES[who]: 10 for who in ("zoe", "siobhan", "sam1")}
    assert marked.marks() == dict.fromkeys(NAMES.values(), "missing") | members
    assert "Team Red is a group" in marked.doubt(red)


def test_namesakes_with_no_worksheet_stop_it_until_someone_says_who(marked, real):
    marked.grade(real("a-folders"))
    message = marked.doubt(real("b-folders"))
    assert "Sam Taylor_16" in message
    assert "Sam Taylor (participant 3), Sam Taylor (participant 8)" in message
    marked.doubt(real("b-folders"), "--sheet", REAL / "b-worksheet.csv")
    marked.grade(real("b-folders"), "--student", "Sam Taylor_16=Sam Taylor (participant 8)")
    assert marked.marks("figs")["Sam Taylor (participant 8)"] == GOOD
    marked.grade(real("a-folders"), "--sheet", REAL / "a-worksheet.csv")
    marked.grade(real("b-folders"), "--sheet", REAL / "b-worksheet.csv")
    assert len(marked.marks()) == 8
    assert cells(marked.root / "filled-b-worksheet.csv") == right_cells("b")


def test_a_resit_has_its_own_sheet_and_the_same_row(marked, work, tmp_path):
    def sit(name, rows, points):
        files = {f"{who}_{n}_assignsubmission_file/a.ipynb": work[points] for n, who, _ in rows}
        sheet = hand_in(tmp_path, {f"{name}.csv": worksheet(rows)}) / f"{name}.csv"
        marked.grade(download(tmp_path, files, f"{name}.zip"), "--sheet", sheet)

    sit("first", [(1, "Ann Lee", "ann"), (2, "Bo Li", "bo")], 4)
    sit("resit", [(9, "Ann Lee-Ng", "ann")], 7)
    assert marked.marks() == {"Ann Lee": 7, "Bo Li": 4}
    assert "Ann Lee (apples-2): 4 → 7" in marked.summary
    assert "Earlier: 4 in apples." in marked.rows()["Ann Lee"]["note"]
    assert cells(marked.root / "filled-first.csv") == {1: "4.00", 2: "4.00"}
    assert cells(marked.root / "filled-resit.csv") == {9: "7.00"}


def test_a_lone_new_number_for_the_same_exercise_is_a_doubt(marked, work, tmp_path):
    marked.grade(download(tmp_path, {"Sam Taylor_3_assignsubmission_file/a.ipynb": work[8]}))
    marked.doubt(download(tmp_path, {"Sam Taylor_8_assignsubmission_file/a.ipynb": work[4]}))


def test_the_upload_leaves_comments_alone_and_warns_of_a_correction(marked, real):
    sheet = REAL / "a-worksheet.csv"
    marked.grade(real("a-folders"), "--sheet", sheet)
    assert "Allow updating" not in marked.summary
    marked.mark_by_hand(NAMES["zoe"], "why", 2)
    assert "Allow updating" in marked.grade(real("a-folders"), "--sheet", sheet).summary

    commented = REAL / "a-commented-worksheet.csv"
    assert "Allow updating" in marked.grade(real("a-folders"), "--sheet", commented).summary
    before, after = table(commented), table(marked.root / f"filled-{commented.name}")
    for row in (*before, *after):
        del row["Grade"]
    assert after == [{k: v for k, v in row.items() if k != "Feedback comments"} for row in before]


def test_join_and_remove_mend_a_class(marked, work, tmp_path):
    files = {"ann/a.ipynb": work[8], "A. Lee/f.ipynb": work[7, "figs"], "me/a.ipynb": work[4]}
    source = hand_in(tmp_path / "in", files)
    marked.grade(source, "--exercise", "apples", "--exercise", "figs")
    marked.mark_by_hand("ann", "why", 3, "Kept.")
    assert "is not in the class" in run("join", marked.root, "ann", "nobody").output
    assert run("join", marked.root, "A. Lee", "ann").exit_code == 0
    assert run("remove", marked.root, "me").exit_code == 0
    assert (marked.marks(), marked.marks("figs")) == ({"A. Lee": 11}, {"A. Lee": 7})
    assert "Kept." in marked.page("A. Lee")
    assert [h["why"] for h in table(marked.root / "history.csv")][-2:] == [
        "joined to A. Lee",
        "removed",
    ]
    with marked.gradebook() as book:
        assert [student.last_name for student in book.students] == ["A. Lee"]

    shutil.rmtree(source / "me")
    marked.grade(source)
    assert (marked.marks(), marked.marks("figs")) == ({"A. Lee": 11}, {"A. Lee": 7})
    assert run("remove", marked.root, "A. Lee", "--exercise", "figs").exit_code == 0
    assert (marked.marks(), marked.marks("figs")) == ({"A. Lee": 11}, {})
