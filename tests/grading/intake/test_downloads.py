"""Folders, platforms' zips and their grade sheets."""

import zipfile
from io import BytesIO

import pytest

from made_up_class import BY_ROW, MarkedClass, content, hand_in, solved
from pcacourse.course import CourseError
from pcacourse.grading.intake import archives
from pcacourse.grading.intake.uploads import read_uploads
from pcacourse.grading.reports.sheets import Entry, Sheet
from pcacourse.notebooks.parsing import read_notebook

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Weighing apples (88),Current Score
    Points Possible,,,,,5.00,12.00,(read only)
"O'Neil, Ann",101,s1,aoneil,A,4.00,{},80
=1+1,102,s2,formula,A,,{},
"Nobody, Zoë",103,s3,zoe,A,1.00,EX,20
"""
MOODLE = (
    'ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Bewertung kann geändert'
    ' werden","Zuletzt geändert (Bewertung)","Feedback als Kommentar"\r\n'
    'Teilnehmer/in31,"Zoë Ann",a@example.org,Abgegeben,{},"24,00",Ja,-,"a\r\nb, ""quoted"""\r\n'
    'Teilnehmer/in32,"Zoë Ann",b@example.org,Abgegeben,{},"24,00",Ja,-,\r\n'
)
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 12 Score] |1"'
    '\t"Week 3: apples [Total Pts: 12 Score] |77"\r\n'
    '"O\'Neil"\t"Ann"\t"ann_o"\t""\t""\t"{}"\r\n'
)


def zipped(files):
    with zipfile.ZipFile(data := BytesIO(), "w") as archive:
        for name, file in files.items():
            archive.writestr(name, content(file))
    return data.getvalue()


def download(folder, files, name="download.zip"):
    return hand_in(folder, {name: zipped(files)}) / name


def test_canvas(course, marked, tmp_path):
    right, wrong = solved(course), solved(course, centre=BY_ROW)
    old = {"oneilann_101_9_apples.ipynb": wrong}
    files = old | {
        "oneilann_LATE_101_10_apples-1.ipynb": right,
        "11_102_11_my_2_3_work.zip": zipped({"work/apples.ipynb": wrong}),
        "dropped_104_12_apples.ipynb": right,
    }
    sheet = hand_in(tmp_path, {"marks.csv": CANVAS.format("", "")}) / "marks.csv"
    marked.grade(download(tmp_path, files), "--sheet", sheet)

    filled = marked.root / "filled-marks.csv"
    assert filled.read_bytes() == CANVAS.format("8.00", "5.00").encode()
    assert sheet.read_bytes() == CANVAS.format("", "").encode()
    assert "late" in marked.rows()["oneilann (101)"]["note"]
    assert "no one row matches dropped (104)" in marked.summary
    assert "no mark: Nobody, Zoë (103)" in marked.summary
    assert "do not upload it yet" in marked.summary

    marked.mark_by_hand("oneilann (101)", "why", 3.5)
    marked.grade(download(tmp_path, old, "last week.zip"))
    assert filled.read_bytes() == CANVAS.format("11.50", "5.00").encode()


def test_moodle_keeps_namesakes_apart_and_follows_a_name_through_the_term(course, marked, tmp_path):
    files = {
        "Zoë Ann_31_assignsubmission_file_/apples.ipynb": solved(course),
        "Zoe\u0308 Ann_32_assignsubmission_file_apples.ipynb": solved(course, count="count = 2"),
        "Bo_33_assignsubmission_file/apples.ipynb": solved(course),
    }
    sheet = hand_in(tmp_path, {"m.csv": MOODLE.format("", "").encode("utf-8-sig")}) / "m.csv"
    marked.grade(download(tmp_path, files), "--sheet", sheet)
    expected = MOODLE.format('"16,00"', '"14,00"').encode("utf-8-sig")
    assert (marked.root / "filled-m.csv").read_bytes() == expected
    assert "out of 12 were scaled to 24" in marked.summary

    marked.grade(
        download(tmp_path, {"Bo_77_assignsubmission_file/a.ipynb": solved(course, "figs")})
    )
    assert {name: row["status"] for name, row in marked.rows("figs").items()} == {
        "Bo": "to_review",
        "Zoë Ann (participant 31)": "missing",
        "Zoë Ann (participant 32)": "missing",
    }
    assert marked.rows()["Bo"]["auto_score"] == "8"


def test_blackboard(course, marked, tmp_path):
    files = {}
    for day, notebook in [(2, solved(course, count="count = 2")), (1, solved(course))]:
        stem = f"Week_3_ann_o_attempt_2026-03-0{day}-09-30-00"
        files[f"{stem}.txt"] = "Name: Ann O'Neil (ann_o)\nAssignment: Week 3\n"
        files[f"{stem}_my_apples.ipynb"] = notebook
    sheet = hand_in(tmp_path, {"gc.xls": BLACKBOARD.format("").encode("utf-16")}) / "gc.xls"
    marked.grade(download(tmp_path, files), "--sheet", sheet)
    assert list(marked.rows()) == ["Ann O'Neil (ann_o)"]
    assert (marked.root / "filled-gc.xls").read_bytes() == BLACKBOARD.format("7.00").encode(
        "utf-16"
    )


def test_a_whole_learners_folder_does_not_set_its_blank_exercises(course, marked, tmp_path):
    files = {
        "ann/exercises/apples/apples.ipynb": solved(course),
        "ann/exercises/figs/figs.ipynb": read_notebook(course.released("figs")),
    }
    marked.grade(hand_in(tmp_path / "in", files))
    assert (list(marked.rows()), list(marked.rows("figs"))) == (["ann"], [])


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["submitted/ann/apples/apples.ipynb"], ["ann"]),
        (["week 3/ann/a.ipynb", "week 3/bo/b.ipynb", "__MACOSX/week 3/._a.ipynb"], ["ann", "bo"]),
        (["ann/apples/apples.ipynb", "ann/figs/figs.ipynb"], ["ann"]),
        (["ann/apples_2026_03_final.ipynb"], ["ann"]),
        (["ann\\a.ipynb", "bo.ipynb", "notes.txt"], ["ann", "bo"]),
        (["all/ann_1_2_a.ipynb", "all/bo_3_4_a.ipynb"], ["ann (1)", "bo (3)"]),
    ],
)
def test_students_are_found_however_the_folder_was_zipped(tmp_path, names, students):
    uploads = read_uploads(download(tmp_path, dict.fromkeys(names, "")), ["apples", "figs"])
    assert [sender.name for sender in uploads] == students


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (zipped({}), "nothing to mark"),
        (zipped({"ann/essay.pdf": ""}), "nothing to mark"),
        (zipped({"ann/a.ipynb": "", "../a.ipynb": ""}), "path outside itself"),
        (zipped({"ann\\..\\..\\a.ipynb": ""}), "path outside itself"),
        (zipped({"/ann/a.ipynb": ""}), "path outside itself"),
        (zipped({"C:/ann/a.ipynb": ""}), "path outside itself"),
        (zipped({"ann/a.ipynb": "x" * 2000}), "too large"),
        (zipped({"ann/a.ipynb": ""})[:-30], "nor a whole zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "zip",
)
def test_a_refused_download_leaves_nothing_behind(marked, tmp_path, monkeypatch, file, message):
    monkeypatch.setattr(archives, "MAX_UNPACKED", 1000)
    assert message in marked.refusal(hand_in(tmp_path, {"in.zip": file}) / "in.zip")
    assert not marked.root.exists()


def test_a_class_is_kept_apart_from_other_files(course, tmp_path):
    submissions = hand_in(tmp_path / "in", {"ann/apples.ipynb": solved(course)})
    assert "apart" in MarkedClass(course, submissions / "class").refusal(submissions)
    thesis = hand_in(tmp_path / "thesis", {"grades.csv": "mine"})
    assert "holds other files" in MarkedClass(course, thesis).refusal(submissions)
    later = hand_in(tmp_path / "later", {"class.json": '{"format": 2}'})
    assert "Upgrade pca-course" in MarkedClass(course, later).refusal(submissions)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_sheet_comes_back_as_it_was_saved(encoding, delimiter, ending):
    def saved(mark):
        text = CANVAS.replace(",", delimiter).format(mark, "").rstrip().replace("\n", ending)
        return text.encode(encoding)

    sheet = Sheet("marks.csv", saved(""))
    (heading,) = sheet.plan({"apples": "Weighing apples"}, None)
    sheet.fill(heading, [Entry("folder", "aoneil", "aoneil", 6, 12)])
    assert sheet.to_bytes() == saved("6.00")


def test_a_name_in_doubt_is_listed_and_not_guessed():
    sheet = Sheet("m.csv", MOODLE.format("", "").encode())
    entries = [Entry("folder", name, name, 6, 12) for name in ("Zoë Ann", "zoe")]
    assert any("matches Zoë Ann; zoe" in remark for remark in sheet.fill("Bewertung", entries))
    assert sheet.to_bytes() == MOODLE.format("", "").encode()


def test_a_column_in_doubt_is_asked_for():
    sheet = Sheet("marks.csv", CANVAS.format("", "").encode())
    with pytest.raises(CourseError, match=r"--column.*Essay \(7\)"):
        sheet.plan({"figs": "Weighing figs"}, None)
    assert sheet.plan({"figs": "Weighing figs"}, "Essay") == {"Essay (7)": ["figs"]}


@pytest.mark.parametrize("data", [b"", b"name,mark\nann,\n", zipped({"xl/a.xml": ""})], ids=len)
def test_another_kind_of_sheet_is_refused(data):
    with pytest.raises(CourseError, match="Download"):
        Sheet("marks.csv", data)
