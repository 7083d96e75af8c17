"""Slips of instructors and students in the course of a term. Every student is made up."""

import pytest

from made_up_class import download, hand_in, run, table, worksheet, zipped

WEEK_1 = [(11, "Ann Lee", "ann"), (12, "Bo Chan", "bo"), (13, "Cy Diaz", "cy")]
WEEK_2 = [(number + 10, name, email) for number, name, email in WEEK_1]
CANVAS = """Student,ID,Section,Apples (501),Figs (502)
Points Possible,,,12,12
"Lee, Ann",101,A,,
"Chan, Bo",102,A,,
"""
POLICY = "[late]\npercent_per_day = 25\n[exercises.apples]\ndue = 2026-03-02T12:00:00\n"


def moodle(people, *notebooks):
    return {
        f"{name}_{number}_assignsubmission_file/a.ipynb": notebook
        for (number, name, _), notebook in zip(people, notebooks, strict=True)
        if notebook
    }


def sheet(folder, text):
    return "--sheet", hand_in(folder, {"sheet.csv": text}) / "sheet.csv"


@pytest.fixture
def begun(marked, work, tmp_path):
    """After the first week, in which Cy handed in nothing."""
    files = moodle(WEEK_1, work[8], work[7], None)
    return marked.grade(download(tmp_path, files), *sheet(tmp_path, worksheet(WEEK_1)))


def test_one_late_student_cannot_change_what_a_moodle_assignment_is_for(begun, work, tmp_path):
    begun.grade(download(tmp_path, moodle(WEEK_1, None, None, work[5, "figs"])))
    assert "Sent only figs, which was not marked: Cy Diaz" in begun.summary
    assert begun.rows("figs") == {}


def test_one_late_student_cannot_change_what_a_column_is_for(marked, work, tmp_path):
    given = *sheet(tmp_path, CANVAS), "--column", "Figs"
    files = {"leeann_101_9001_a.ipynb": work[8, "figs"], "chanbo_102_9002_a.ipynb": work[7, "figs"]}
    marked.grade(download(tmp_path, files), *given)
    marked.grade(download(tmp_path, {"leeann_101_9005_a.ipynb": work[4]}), *given)
    filled = table(marked.root / "filled-sheet.csv")
    assert [row["Figs (502)"] for row in filled] == ["12", "8.00", "7.00"]
    assert marked.rows() == {}


def test_a_stray_given_by_itself_is_late_work_and_not_a_resit(begun, work, tmp_path):
    files = moodle(WEEK_2, work[8, "figs"], work[7, "figs"], work[5])
    folder = hand_in(tmp_path / "week 2", files)
    begun.grade(folder, *sheet(tmp_path, worksheet(WEEK_2)))
    begun.grade(folder / "Cy Diaz_23_assignsubmission_file/a.ipynb")
    filled = table(begun.root / "filled-sheet-apples.csv")
    assert [row["Grade"] for row in filled] == ["8.00", "7.00", "5.00"]


def test_a_folder_of_moodle_downloads_splits_nobody(marked, work, tmp_path):
    folder = tmp_path / "Downloads"
    download(folder, moodle(WEEK_1, work[8], work[7], None), "1.zip")
    download(folder, moodle(WEEK_2, work[8, "figs"], work[7, "figs"], None), "2.zip")
    assert "one at a time" in marked.doubt(folder)


@pytest.mark.parametrize(("meant", "rows"), [("Bo Chan", 3), ("chan@example.org", 4)])
def test_a_changed_email_is_asked_about(begun, work, tmp_path, meant, rows):
    people = [WEEK_2[0], (22, "Bo Chan", "chan"), WEEK_2[2]]
    files = download(tmp_path, moodle(people, work[8, "figs"], work[5, "figs"], None))
    given = files, *sheet(tmp_path, worksheet(people))
    assert "another email or ID" in begun.doubt(*given)
    begun.grade(*given, "--student", f"Bo Chan_22={meant}").grade(*given)
    assert len(begun.rows("figs")) == rows
    assert table(begun.root / "filled-sheet.csv")[1]["Grade"] == "5.00"


def test_a_changed_email_is_listed_if_its_student_sent_nothing(begun, work, tmp_path):
    people = [*WEEK_2[:2], (23, "Cy Diaz", "diaz")]
    files = download(tmp_path, moodle(people, work[8, "figs"], None, None))
    begun.grade(files, *sheet(tmp_path, worksheet(people)))
    assert "New to the class: Cy Diaz (diaz@example.org)" in begun.summary


def test_a_row_pasted_twice_makes_no_students(marked, work, tmp_path):
    files = download(tmp_path, moodle(WEEK_1, work[8], work[7], None))
    message = marked.doubt(files, *sheet(tmp_path, worksheet(WEEK_1 + WEEK_1[:1])))
    assert "more than one row for Ann Lee" in message


def test_a_file_saved_a_second_time_is_the_same_students(marked, work, tmp_path):
    files = {
        ("ann.ipynb", (2026, 3, 1, 9, 0, 0)): work[4],
        ("ann (1).ipynb", (2026, 3, 2, 9, 0, 0)): work[8],
        "team (1).ipynb": work[7],
        "team (2).ipynb": work[5],
    }
    marks = marked.grade(download(tmp_path, files)).marks()
    assert marks == {"ann": 8, "team (1)": 7, "team (2)": 5}


def test_files_of_the_same_time_are_not_called_newer(marked, work, tmp_path):
    files = {"ann/draft.ipynb": work[4], "ann/final.ipynb": work[8], "bo/a.ipynb": work[7]}
    marked.grade(download(tmp_path, files, when=(2026, 3, 1, 9, 0, 0)))
    assert marked.marks() == {"ann": 8, "bo": 7}
    assert "Nothing says which is the newest" in marked.rows()["ann"]["note"]


def test_a_removed_row_stays_away_until_it_is_asked_for(marked, work, tmp_path):
    files = download(tmp_path, {"ann.ipynb": work[8], "sample.ipynb": work[7]})
    run("remove", marked.grade(files).root, "sample")
    assert marked.grade(files).marks() == {"ann": 8}
    assert "Removed before, so not marked: sample" in marked.summary
    assert marked.grade(files, "--student", "sample=sample").marks() == {"ann": 8, "sample": 7}


def test_only_new_work_can_be_late(marked, work, tmp_path):
    def attempts(day, **notebooks):
        named = {
            f"A_{n}_attempt_2026-03-0{day}-10-00-00_a.ipynb": nb for n, nb in notebooks.items()
        }
        return download(tmp_path, named)

    marked.grade(attempts(2, ann=work[8], bo=work[7], cy=work[5]))
    (marked.root / "policy.toml").write_text(POLICY)
    marked.grade(attempts(3, ann=work[8], bo=work[8]))
    assert marked.marks() == {"ann": 8, "bo": 5, "cy": 5}
    marked.grade(hand_in(tmp_path, {"a.ipynb": work[8]}) / "a.ipynb", "--student", "cy")
    assert "gives their days_late: cy (apples)." in marked.summary


def test_a_name_given_on_the_command_line_is_no_id(begun, work, tmp_path):
    begun.grade(hand_in(tmp_path, {"a.ipynb": work[5]}) / "a.ipynb", "--student", "Cy Diaz")
    assert {row["id"] for row in table(begun.root / "totals.csv")} == {""}


def test_one_excused_name_must_be_in_a_list(begun, tmp_path):
    (begun.root / "policy.toml").write_text(POLICY + 'excused = "Bo Chan"')
    assert "should be a list" in begun.refusal(tmp_path / "download.zip")


def test_another_sections_students_are_not_looked_for_in_this_sheet(begun, work, tmp_path):
    people = [(31, "Di Eze", "di")]
    begun.grade(download(tmp_path, moodle(people, work[5])), *sheet(tmp_path, worksheet(people)))
    assert begun.marks() == {"Ann Lee": 8, "Bo Chan": 7, "Cy Diaz": "missing", "Di Eze": 5}
    assert "no one row matches" not in begun.summary


@pytest.mark.parametrize(
    "form",
    [
        "Week {week}_{who}_attempt_2026-03-0{day}-10-00-00_a.ipynb",
        "{who}-{week} - Student {who} - Mar {day}, 2026 900 AM - a.ipynb",
    ],
)
def test_one_late_student_cannot_reopen_last_weeks_mark(marked, work, tmp_path, form):
    def sent(week, day, notebook, *people):
        files = {form.format(week=week, day=day, who=who): notebook for who in people}
        return download(tmp_path, files)

    marked.grade(sent(1, 1, work[8], 1, 2, 3)).grade(sent(2, 2, work[8, "figs"], 1, 2))
    assert list(marked.grade(sent(2, 3, work[4], 3)).marks().values()) == [8, 8, 8]
    assert "Sent only apples" in marked.summary


def test_two_downloads_in_one_folder_stay_two_assignments(marked, work, tmp_path):
    apples = {"leeann_101_9001_a.ipynb": work[8], "chanbo_102_9002_a.ipynb": work[7]}
    figs = {"leeann_101_9003_a.ipynb": work[8, "figs"], "chanbo_102_9004_a.ipynb": work[7, "figs"]}
    folder = hand_in(tmp_path / "Downloads", {"1.zip": zipped(apples), "2.zip": zipped(figs)})
    marked.grade(folder).grade(folder)
    marked.grade(download(tmp_path, figs | {"leeann_101_9005_a.ipynb": work[4]}))
    assert marked.marks() == marked.marks("figs") == {"leeann (101)": 8, "chanbo (102)": 7}


@pytest.mark.parametrize("comments", ["Feedback comments", "Feedback als Kommentar"])
def test_a_column_added_to_a_worksheet_does_not_bring_back_its_comments(
    marked, work, tmp_path, comments
):
    text = worksheet(WEEK_1).replace("Feedback comments", comments).replace("\n", ",Notes\n")
    marked.grade(download(tmp_path, moodle(WEEK_1, work[8], None, None)), *sheet(tmp_path, text))
    assert list(table(marked.root / "filled-sheet.csv")[0])[-1] == "Last modified (grade)"


def test_a_choice_of_exercises_is_one_part_of_the_total_with_no_sheet(marked, work, tmp_path):
    chosen = {"ann": work[8], "bo": work[8], "cy": work[8, "figs"], "di": work[8, "figs"]}
    marked.grade(download(tmp_path, {f"{name}.ipynb": nb for name, nb in chosen.items()}))
    assert {row["total"] for row in table(marked.root / "totals.csv")} == {"66.67"}
