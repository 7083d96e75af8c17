"""Who sent what, from the names in a download."""

import pytest

from made_up_class import MarkedClass, download, hand_in, table, zipped
from pcacourse.grading.intake import archives
from pcacourse.grading.intake.findings import look_inside
from pcacourse.grading.intake.platforms import owners
from pcacourse.grading.intake.uploads import Clues, Doubt
from pcacourse.grading.store.people import Directory, Person
from pcacourse.notebooks.repair import released_notebooks

GRADESCOPE = """---
submission_11:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
    :email: ann@example.org
  :created_at: 2026-03-02 09:15:00.000000000 Z
submission_12:
  :submitters:
  - :name: Bo Li
    :email: bo@example.org
  - :name: Cy Oh
    :email: cy@example.org
  :created_at: 2026-03-02 10:15:00.000000000 Z
"""


@pytest.fixture(scope="module")
def senders(course, work, tmp_path_factory):
    released, seen = released_notebooks(course), {}

    def found(names, known=()):
        files = {name: work[8, "figs" if "figs" in name else "apples"] for name in names}
        files |= {name: zipped({"work/a.ipynb": work[8]}) for name in names if name[-4:] == ".zip"}
        files |= {name: GRADESCOPE for name in names if name.endswith((".yml", ".xls", ".html"))}
        listed = archives.list_files(download(tmp_path_factory.mktemp("layout"), files))
        people = Directory({n: Person.known_by(who, name=who) for n, who in enumerate(known)})
        clues = Clues(list(released), people)
        uploads = owners(look_inside(listed, released, seen), clues, ["download"], None).uploads
        return sorted({upload.label: upload.sender.name for upload in uploads}.values())

    return found


@pytest.mark.parametrize(
    "names",
    [
        "ann/a.ipynb bo/a.ipynb",
        "ann\\a.ipynb bo.ipynb notes.html",
        "submitted/ann/apples/apples.ipynb submitted/bo/figs/figs.ipynb",
        "week_3/ann/a.ipynb week_3/bo/b.ipynb __MACOSX/week_3/._a.ipynb",
        "Autumn/ann/apples.ipynb Autumn/bo/figs.ipynb",
        "late/ann/apples.ipynb late/bo/apples.ipynb",
        "late/ann.ipynb late/bo.ipynb",
        "stragglers/ann.ipynb stragglers/bo.ipynb",
        "ann/apples.ipynb late/bo/apples.ipynb late/ann/apples.ipynb",
        "Section_A/ann/apples.ipynb Section_B/bo/apples.ipynb",
        "apples/ann/apples.ipynb figs/ann/figs.ipynb figs/bo/figs.ipynb",
        "ann/exercises/apples/apples.ipynb ann/exercises/figs/figs.ipynb bo/apples.ipynb",
        "ann/old/apples.ipynb ann/final/apples.ipynb bo/ann_and_me.ipynb",
        "ann/ann_v1.ipynb ann/ann_better.ipynb bo/bo_one.ipynb bo/bo_two.ipynb",
        "ann/apples_2026_11_final.ipynb bo/apples_2026_11_final.ipynb",
        "ann/mine_101_202_a.ipynb bo/ours_303_404_a.ipynb",
        "ann.zip bo.ipynb.json",
        "ann_apples.ipynb ann_figs_final.ipynb apples-bo.ipynb",
    ],
)
def test_plain_folders_however_they_were_zipped(senders, names):
    assert senders(names.split()) == ["ann", "bo"]


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["late/ann/apples.ipynb"], ["ann"]),
        (["late/ann.ipynb"], ["ann"]),
        (["ann/apples.ipynb", "draft/apples.ipynb", "draft/z.ipynb"], ["ann", "draft"]),
        (["ann/apples_2026_03_final.ipynb"], ["ann"]),
        (["1001/a.ipynb", "hw1234/mine.ipynb"], ["1001", "hw1234"]),
        (
            ["Mon/ann/a.ipynb", "Mon/bo/a.ipynb", "Tue/cy/a.ipynb", "Tue/di.ipynb", "Wed/ed.zip"],
            ["ann", "bo", "cy", "di", "ed"],
        ),
        (
            ["all/pca_lab_group_1/ann.ipynb", "all/pca_lab_group_1/bo.ipynb"],
            ["ann", "bo"],
        ),
        (
            ["smith_2024_001_apples.ipynb", "lee_2024_003_apples.ipynb"],
            ["lee_2024_003", "smith_2024_001"],
        ),
        (
            ["smith_2024_101_apples.ipynb", "lee_2024_103_apples.ipynb"],
            ["lee_2024_103", "smith_2024_101"],
        ),
        (["all/ann_1_2_a.ipynb", "all/bo_3_4_a.ipynb"], ["ann (1)", "bo (3)"]),
        (
            ["red_1_501_9001_a.ipynb", "blue_1_LATE_502_9002_2026_a.ipynb", "cy_503_9003_2_a.zip"],
            ["blue_1 (502)", "cy (503)", "red_1 (501)"],
        ),
        (
            ["anon_Xy3Q_901_a.ipynb", "LATE_anon_12345_902_a.ipynb"],
            ["Anonymous 12345", "Anonymous Xy3Q"],
        ),
        (
            [
                "Week_3_ann_o_attempt_2026-03-01-09-30-00_a.ipynb",
                "Week_3_bo_attempt_2026-03-01-09-31-00_a.ipynb",
            ],
            ["ann_o", "bo"],
        ),
        (
            [
                "41-77 - Ann Lee - Mar 2, 2026 915 AM - a - b.ipynb",
                "41-77 - Ann Lee - Mar 3, 2026 1105 PM - a.ipynb",
                "42-77 - Bo Li-Oh - 2 mars 2026 0915/a.ipynb",
                "index.html",
            ],
            ["Ann Lee (41)", "Bo Li-Oh (42)"],
        ),
        (
            [
                "W/Abgaben/Lee_Ann_alee_61/a.ipynb",
                "W/Abgaben/Li_Bo_bli_62/a.zip",
                "W/w.xls",
            ],
            ["Ann Lee (alee)", "Bo Li (bli)"],
        ),
        (
            ["e/submission_11/a.ipynb", "e/submission_12/a.ipynb", "e/submission_metadata.yml"],
            ["Ann Lee", "Bo Li", "Cy Oh"],
        ),
        (
            ["A/Ann_1_assignsubmission_file/bo_7_8_a.ipynb", "B/Bo_2_assignsubmission_file_a.zip"],
            ["Ann", "Bo"],
        ),
    ],
)
def test_every_student_is_found_once(senders, names, students):
    assert senders(names) == students


@pytest.mark.parametrize(
    "names",
    [
        "Mon/ann/a.ipynb Mon/bo/a.ipynb cy/a.ipynb di/a.ipynb",
        "Mon/ann.ipynb Mon/bo.ipynb Tue/cy.ipynb",
        "Autumn/ann/apples.ipynb",
        "section_1/sam/apples.ipynb section_2/sam/apples.ipynb",
    ],
)
def test_a_layout_that_could_be_read_in_two_ways_is_not_guessed(senders, names):
    with pytest.raises(Doubt):
        senders(names.split())


def test_known_names_settle_a_layout(senders):
    assert senders(["Autumn/ann/apples.ipynb"], known=["ann"]) == ["ann"]
    assert senders(["Mon/ann.ipynb", "Tue/bo.ipynb"], known=["ann", "bo"]) == ["ann", "bo"]
    assert senders(["cy/ann.ipynb", "ann/a.ipynb"], known=["ann", "cy"]) == ["ann", "cy"]


def test_one_late_notebook_by_itself(marked, work, tmp_path):
    sheet = "Student,ID,SIS Login ID,Section,apples (8)\n" + "".join(
        f'"{name}",{number},user{number},A,\n'
        for number, name in enumerate(["Lee, Ann", "Li, Bo", "Oh, Cy", "Ng, Di", "Wu, Ed"], 101)
    )
    sheet = hand_in(tmp_path, {"s.csv": sheet}) / "s.csv"
    marked.grade(download(tmp_path, {"leeann_101_9001_a.ipynb": work[4]}), "--sheet", sheet)
    files = {
        "Ann Lee.ipynb": work[8],
        "libo_LATE_102_9002_a.ipynb": work[7],
        "user103/apples.ipynb": work[5],
        "Di Ng.zip": zipped({"apples.ipynb": work[4]}),
        "apples.ipynb": work[7],
    }
    for name in list(files)[:-1]:
        marked.grade(hand_in(tmp_path / "mail", files) / name)
    assert "--student NAME" in marked.doubt(tmp_path / "mail/apples.ipynb")
    marked.grade(tmp_path / "mail/apples.ipynb", "--student", "105")
    filled = [row["apples (8)"] for row in table(marked.root / "filled-s.csv")]
    assert filled == ["8.00", "7.00", "5.00", "4.00", "7.00"]
    assert len(marked.marks()) == 5


def test_an_anonymous_canvas_download_is_joined_once_revealed(marked, work, tmp_path):
    marked.grade(download(tmp_path, {"ann_101_70_f.ipynb": work[7, "figs"]}))
    marked.grade(download(tmp_path, {"anon_Xy_91_a.ipynb": work[8], "anon_Zq_92_a.ipynb": work[5]}))
    marked.mark_by_hand("Anonymous Xy", "why", 2)
    marked.grade(download(tmp_path, {"ann_101_91_a.ipynb": work[8], "bo_102_92_a.ipynb": work[5]}))
    assert marked.marks() == {"ann (101)": 10, "bo (102)": 5}


def test_one_number_under_two_names_is_a_doubt(marked, work, tmp_path):
    marked.grade(download(tmp_path, {"smith_2024_101_apples.ipynb": work[8]}))
    assert "another name" in marked.doubt(download(tmp_path, {"lee_2024_103_a.ipynb": work[4]}))


def test_every_file_is_accounted_for(marked, work, tmp_path):
    files = {
        "Ann_1_assignsubmission_file/a.ipynb": work[8],
        "Ann_1_assignsubmission_file/data.csv": "1,2",
        "Bo_2_assignsubmission_file/work.zip": b"PK, but cut short",
        "Cy_3_assignsubmission_file/a.ipynb": work[5],
        "dropped here.ipynb": work[4],
    }
    marked.grade(download(tmp_path, files))
    outcomes = {line["file"]: line["outcome"] for line in table(marked.root / "files.csv")}
    expected = ["marked", "set aside", "not understood", "marked", "not understood"]
    assert outcomes == dict(zip(files, expected, strict=True))
    assert marked.marks() == {"Ann": 8, "Bo": "unreadable", "Cy": 5}
    assert "nothing says whose: dropped here.ipynb" in marked.summary


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (zipped({}), "nothing to mark"),
        (zipped({"ann/essay.pdf": ""}), "nothing to mark"),
        (zipped({"ann/a.ipynb": ""}), "nothing to mark"),
        (zipped({"ann/a.ipynb": "", "../a.ipynb": ""}), "path outside itself"),
        (zipped({"ann\\..\\..\\a.ipynb": ""}), "path outside itself"),
        (zipped({"/ann/a.ipynb": ""}), "path outside itself"),
        (zipped({"C:/ann/a.ipynb": ""}), "path outside itself"),
        (zipped({"ann/a.ipynb": "x" * 2000}), "too large"),
        (zipped({"ann/a.ipynb": ""})[:-30], "not a whole zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "zip",
)
def test_a_refused_download_leaves_nothing_behind(marked, tmp_path, monkeypatch, file, message):
    monkeypatch.setattr(archives, "MAX_UNPACKED", 1000)
    assert message in marked.refusal(hand_in(tmp_path, {"in.zip": file}) / "in.zip")
    assert not marked.root.exists()


def test_a_class_is_kept_apart_from_other_files(course, work, tmp_path):
    submissions = hand_in(tmp_path / "in", {"ann/apples.ipynb": work[8]})
    assert "apart" in MarkedClass(course, submissions / "class").refusal(submissions)
    thesis = hand_in(tmp_path / "thesis", {"grades.csv": "mine"})
    assert "holds" in MarkedClass(course, thesis).refusal(submissions)
    later = hand_in(tmp_path / "later", {"class.json": '{"format": 99}'})
    assert "Upgrade pca-course" in MarkedClass(course, later).refusal(submissions)
