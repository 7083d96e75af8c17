"""Lateness, excusals, weights and resits; the totals; and what goes back to the platform."""

import zipfile
from datetime import datetime, timedelta

import pytest

from made_up_class import download, hand_in, table, worksheet

LATE = "[late]\npercent_per_day = 10\n"
DUE = "[exercises.apples]\ndue = 2026-03-01T09:00:00Z\n"


def set_policy(marked, text):
    (marked.root / "policy.toml").write_text(text)


@pytest.fixture
def stamped(marked, work, tmp_path):
    """As nbgrader collects them: on time, a second late, and two days and an hour late."""
    times = {"ann": "01 09:00:00", "bo": "01 09:00:01", "cy": "03 10:00:00"}
    files = {f"{name}/apples/apples.ipynb": work[8] for name in times}
    files |= {f"{n}/apples/timestamp.txt": f"2026-03-{t}.000000 UTC" for n, t in times.items()}
    source = hand_in(tmp_path / "submitted", files)
    marked.grade(source)
    return source


def test_nothing_is_taken_off_until_the_policy_says_so(marked, stamped):
    assert "# percent_per_day" in (marked.root / "policy.toml").read_text()
    set_policy(marked, DUE)
    assert marked.grade(stamped).marks() == {"ann": 8, "bo": 8, "cy": 8}
    assert marked.rows()["cy"]["note"] == "Counted as 3 days late."

    set_policy(marked, LATE + DUE)
    assert marked.grade(stamped).marks() == {"ann": 8, "bo": 6.8, "cy": 4.4}
    assert [marked.rows()["cy"][column] for column in ("raw_score", "taken_off")] == ["8", "3.6"]
    assert "cy (apples): 8 → 4.4, the policy" in marked.summary

    extended = 'extensions = { cy = 2026-03-03T10:30:00+01:00, "Nobody" = 2026-03-09 }'
    set_policy(marked, LATE + DUE + extended)
    assert marked.grade(stamped).marks()["cy"] == 6.8
    assert "names Nobody, who is not one student" in marked.summary

    set_policy(marked, LATE + "platform_deducts = true\n" + DUE)
    assert marked.grade(stamped).marks() == {"ann": 8, "bo": 8, "cy": 8}


def test_a_due_date_and_an_extension_in_nbgrader_count(marked, stamped):
    with marked.gradebook() as book:
        book.find_assignment("apples").duedate = datetime(2026, 3, 1, 9)
        book.find_submission("apples", "bo").extension = timedelta(hours=1)
    set_policy(marked, LATE + "most_percent = 25")
    assert marked.grade(stamped).marks() == {"ann": 8, "bo": 8, "cy": 5}


def test_moodle_is_believed_only_as_far_as_it_is_exact(marked, work, tmp_path):
    statuses = {"Ann": "45 secs late", "Bo": "1 day 2 hours late", "Cy": "3 days late", "Di": ""}
    rows = [(number, name, name.lower()) for number, name in enumerate(statuses, 1)]
    lines = worksheet(rows).splitlines()
    for number, status in enumerate(statuses.values(), 1):
        lines[number] = lines[number].replace("Submitted", f"Submitted - {status}")
    sheet = hand_in(tmp_path, {"s.csv": "\n".join(lines)}) / "s.csv"
    files = {f"{name}_{n}_assignsubmission_file/a.ipynb": work[8] for n, name, _ in rows}
    source = download(tmp_path, files, when=(2026, 3, 4, 9, 5, 0))
    set_policy(marked.grade(source, "--sheet", sheet), LATE)
    assert marked.grade(source).marks() == {"Ann": 6.8, "Bo": 5.6, "Cy": 8, "Di": 8}
    assert "days_late: Cy (apples)." in marked.summary
    # The file's own time, three days and five minutes on, settles it.
    set_policy(marked, LATE + DUE.replace("Z", ""))
    assert marked.grade(source).marks() == {"Ann": 6.8, "Bo": 5.6, "Cy": 3.2, "Di": 8}
    assert table(marked.root / "filled-s.csv")[2]["Grade"] == "3.20"


def test_a_correction_to_late_work_is_not_taken_for_punctual(marked, work, tmp_path):
    late = worksheet([(1, "Ann", "ann")]).replace("Submitted", "Submitted - 1 day 2 hours late")
    sheet = hand_in(tmp_path, {"s.csv": late}) / "s.csv"
    source = download(tmp_path, {"Ann_1_assignsubmission_file/a.ipynb": work[4]})
    set_policy(marked.grade(source, "--sheet", sheet), LATE)
    emailed = hand_in(tmp_path / "mail", {"a.ipynb": work[8]}) / "a.ipynb"
    assert marked.grade(emailed, "--student", "Ann").marks() == {"Ann": 8}
    assert "days_late: Ann (apples)." in marked.summary


def test_canvas_may_deduct_for_itself(marked, work, tmp_path):
    source = download(tmp_path, {"ann_LATE_101_900_a.ipynb": work[8]})
    said = '[exercises.apples]\ndays_late = { "101" = 2 }'
    set_policy(marked.grade(source), LATE + said)
    assert marked.grade(source).marks() == {"ann (101)": 8}
    assert "platform_deducts = false" in marked.summary
    set_policy(marked, LATE + "platform_deducts = false\n" + said)
    assert marked.grade(source).marks() == {"ann (101)": 5.6}


def test_totals_follow_weights_excusals_and_resits(marked, work, tmp_path):
    def sit(exercise, first, points):
        rows = [(first + n, name, name.lower()) for n, name in enumerate(points)]
        files = {
            f"{name}_{n}_assignsubmission_file/a.ipynb": work[points[name], exercise]
            for n, name, _ in rows
            if points[name]
        }
        sheet = hand_in(tmp_path, {"s.csv": worksheet(rows)}) / "s.csv"
        return marked.grade(download(tmp_path, files), "--sheet", sheet)

    sit("apples", 1, {"Ann": 4, "Bo": 8, "Cy": 7})
    sit("figs", 11, {"Ann": 8, "Bo": None, "Cy": None})
    policy = "[resits]\ncap_percent = 50\n[exercises.apples]\nweight = 3\n"
    policy += '[exercises.apples-2]\nresit_of = "apples"\n[exercises.figs]\nexcused = ["Bo"]'
    set_policy(marked, policy)
    sit("apples", 21, {"Ann": 8, "Cy": 4})
    totals = [list(row.values())[:6] for row in table(marked.root / "totals.csv")]
    assert totals == [
        ["Ann", "", "ann@example.org", "50", "66.67", "54.17"],
        ["Bo", "", "bo@example.org", "66.67", "excused", "66.67"],
        ["Cy", "", "cy@example.org", "58.33", "0", "43.75"],
    ]
    assert marked.rows("figs")["Bo"]["status"] == "excused"
    ann = table(marked.root / "questions/apples.csv")[0]
    assert [ann[name] for name in ("centre", "total", "why")] == ["0", "2", ""]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("[late]\npercent_a_day = 5", "late: percent_a_day is not one of"),
        ('[exercises.apples]\ndue = "Friday"', "exercises: apples: due: 'Friday' should be a time"),
        ("[exercises.aples]\nweight = 2", "aples, which is no exercise"),
        ("[late", "line 1"),
    ],
)
def test_a_fault_in_the_policy_is_named(marked, stamped, policy, message):
    set_policy(marked, policy + "\n")
    assert message in marked.refusal(stamped)


def test_solutions_reach_the_feedback_only_after_every_deadline(marked, stamped):
    policy = DUE + "explanations = true\n"
    set_policy(marked, policy + "extensions = { bo = 2999-01-01 }")
    assert "worked solution" not in marked.grade(stamped).page("ann")
    set_policy(marked, policy)
    assert "worked solution" in marked.grade(stamped).page("ann")
    assert "Four points for ripeness" not in marked.page("ann")


def test_solutions_wait_for_a_resit_too(marked, stamped):
    policy = DUE + 'explanations = true\n[exercises.figs]\nresit_of = "apples"\n'
    for due in ("", "due = 2999-01-01"):
        set_policy(marked, policy + due)
        assert "worked solution" not in marked.grade(stamped).page("ann")
        assert "once figs's due date has passed" in marked.summary
    set_policy(marked, policy + "due = 2026-04-01")
    assert "worked solution" in marked.grade(stamped).page("ann")


def test_a_resit_with_its_own_name_is_owed_by_nobody(marked, stamped, work, tmp_path):
    resit = hand_in(tmp_path / "resit", {"cy/figs.ipynb": work[4, "figs"]})
    assert "Most of the class has no work for figs" in marked.grade(resit).summary
    set_policy(marked, '[exercises.figs]\nresit_of = "apples"')
    assert "Most of the class" not in marked.grade(resit).summary
    assert list(marked.rows("figs")) == ["cy"]
    assert [row["total"] for row in table(marked.root / "totals.csv")] == ["66.67"] * 3


@pytest.mark.parametrize(
    ("sent", "returned"),
    [
        ("Ann O_Neil_7_assignsubmission_file/a.ipynb", "Ann O Neil_7_assignsubmission_file_"),
        ("oneilann_LATE_101_9001_a.ipynb", "oneilann_101_9001_"),
    ],
)
def test_feedback_goes_back_in_one_zip_once_it_is_whole(marked, work, tmp_path, sent, returned):
    source, path = download(tmp_path, {sent: work[5]}), marked.root / "return/apples-feedback.zip"
    (student,) = marked.grade(source).marks()
    assert not path.exists()
    marked.mark_by_hand(student, "why", 3, "Good.")
    assert "after the grade sheet" in marked.grade(source).summary
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == [f"{returned}apples-feedback.html"]
        assert archive.read(archive.namelist()[0]).decode() == marked.page(student)
