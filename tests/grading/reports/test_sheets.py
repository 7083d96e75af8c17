"""A filled sheet changes the marks that it is for, and nothing else on the platform."""

import pytest

from made_up_class import download, hand_in, table, worksheet, zipped

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (7),Weighing apples (88),Score
,,,,,,Manual Posting,,
    Points Possible,,,,,,5.00,12.00,(read only)
"O'Neil, Ann",101,s1,aoneil,A,Keen,4.00,,80
=1+1,102,s2,formula,A,,,,
"Nobody, Zoë",103,s3,zoe,A,,1.00,,20
"Ill, Bo",105,s5,bo,A,,1.00,EX,20
"Student, Test",106,,f00d,A,,,,
"""
CANVAS_FILLED = """Student,ID,SIS User ID,SIS Login ID,Section,Weighing apples (88)
,,,,,
    Points Possible,,,,,12.00
"O'Neil, Ann",101,s1,aoneil,A,{}
=1+1,102,s2,formula,A,{}
"Nobody, Zoë",103,s3,zoe,A,
"Ill, Bo",105,s5,bo,A,EX
"Student, Test",106,,f00d,A,
"""
MOODLE = (
    'ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Bewertung kann geändert'
    ' werden","Zuletzt geändert (Bewertung)"{}\r\n'
    'Teilnehmer/in31,"Zoë Ann",a@example.org,Abgegeben,{},"24,00",Ja,-{}\r\n'
    'Teilnehmer/in32,"Zoë Ann",b@example.org,Abgegeben - 2 Tage zu spät,{},"24,00",Ja,-{}\r\n'
)
MOODLE_BLANK = MOODLE.format(',"Feedback als Kommentar"', "", ',"a\r\nb, ""quoted"""', "", ",")


@pytest.fixture
def given(tmp_path):
    return lambda text, name="s.csv": ("--sheet", hand_in(tmp_path, {name: text}) / name)


def test_canvas(marked, work, given, tmp_path):
    old = {"oneilann_101_9_apples.ipynb": work[5]}
    files = old | {
        "oneilann_LATE_101_10_apples-1.ipynb": work[8],
        "11_102_11_my_2_3_work.zip": zipped({"work/apples.ipynb": work[5]}),
        "dropped_104_12_apples.ipynb": work[8],
        "illbo_105_13_apples.ipynb": work[4],
    }
    marked.grade(download(tmp_path, files), *given(CANVAS))
    filled = marked.root / "filled-s.csv"
    assert filled.read_bytes() == CANVAS_FILLED.format("8.00", "5.00").encode()
    assert (tmp_path / "s.csv").read_bytes() == CANVAS.encode()
    assert "late" in marked.rows()["oneilann (101)"]["note"]
    assert marked.marks()["Nobody, Zoë (103)"] == "missing"
    assert len(marked.marks()) == 5
    for remark in ("matches dropped (104)", "no mark: Nobody, Zoë", "excused: Ill", "not upload"):
        assert remark in marked.summary

    marked.mark_by_hand("oneilann (101)", "why", 3.5)
    marked.grade(download(tmp_path, old, "last week.zip"))
    assert filled.read_bytes() == CANVAS_FILLED.format("11.50", "5.00").encode()


def test_a_student_with_one_name_is_not_the_row_of_points(marked, work, given, tmp_path):
    sheet = "LastName,FirstName,ID,Section,apples (8)\n    Points Possible,,,,120.00\n"
    sheet += "Lee,Ann,101,A,\nMononym,,102,A,40.00\n"
    files = {"leeann_101_9_a.ipynb": work[8], "mononym_102_10_a.ipynb": work[5]}
    marked.grade(download(tmp_path, files), *given(sheet))
    filled = [row["apples (8)"] for row in table(marked.root / "filled-s.csv")]
    assert filled == ["120.00", "80.00", "50.00"]


def test_a_resit_in_another_column_leaves_the_first_alone(marked, work, given, tmp_path):
    sheet = "Student,ID,Section,apples (8),apples resit (9)\nAnn,101,A,,\n"
    first = download(tmp_path, {"ann_101_9_a.ipynb": work[4]}, "first.zip")
    assert "--column" in marked.refusal(first, *given(sheet))
    assert not marked.root.exists()
    marked.grade(first, *given(sheet), "--column", "apples")
    resit = download(tmp_path, {"ann_101_20_a.ipynb": work[7]})
    marked.grade(resit, *given(sheet), "--column", "apples resit").grade(first)
    assert table(marked.root / "filled-s.csv")[0]["apples resit (9)"] == "7.00"
    assert table(marked.root / "filled-s-apples.csv")[0]["apples (8)"] == "4.00"
    assert marked.marks() == {"ann (101)": 7}


def test_moodle_in_another_language(marked, work, given, tmp_path):
    files = {
        "Zoë Ann_31_assignsubmission_file_/apples.ipynb": work[8],
        "Zoe\u0308 Ann_32_assignsubmission_file_apples.ipynb": work[7],
    }
    marked.grade(download(tmp_path, files), *given(MOODLE_BLANK.encode("utf-8-sig")))
    expected = MOODLE.format("", '"16,00"', "", '"14,00"', "").encode("utf-8-sig")
    assert (marked.root / "filled-s.csv").read_bytes() == expected
    assert "out of 12 were scaled to 24" in marked.summary
    assert marked.rows()["Zoë Ann (b@example.org)"]["note"] == "Moodle says: 2 Tage zu spät."


def test_moodles_maximum_may_be_whole_but_not_a_scale(marked, work, given, tmp_path):
    source = download(tmp_path, {"Ann_1_assignsubmission_file/a.ipynb": work[8]})
    scale = worksheet([(1, "Ann", "ann")], "Fail\nPass\nMerit").replace("Maximum Grade", "Skala")
    assert "grade's type to Point" in marked.refusal(source, *given(scale))
    marked.grade(source, *given(worksheet([(1, "Ann", "ann")], "100")))
    assert table(marked.root / "filled-s.csv")[0]["Grade"] == "66.67"


def test_blackboard(marked, work, given, tmp_path):
    files = {}
    for day, notebook in [(2, work[7]), (1, work[8])]:
        stem = f"Week_3_ann_o_attempt_2026-03-0{day}-09-30-00"
        files[f"{stem}.txt"] = "Name: Ann O'Neil (ann_o)\nAssignment: Week 3\n"
        files[f"{stem}_my_apples.ipynb"] = notebook
    sheet = (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"{}'
        '\t"apples [week 4] [Total Pts: 24 Score] |77"\r\n"O\'Neil"\t"Ann"\t"ann_o"\t""{}\t"{}"\r\n'
    )
    blank = sheet.format('\t"Essay [Total Pts: 12 Score] |1"', '\t"3.00"', "").encode("utf-16")
    marked.grade(download(tmp_path, files), *given(blank, "gc.xls"))
    assert marked.marks() == {"Ann O'Neil (ann_o)": 7}
    filled = sheet.format("", "", "14.00").encode("utf-16")
    assert (marked.root / "filled-gc.xls").read_bytes() == filled


def test_an_earlier_sheet_of_the_same_name_is_kept_up_to_date(marked, work, given, tmp_path):
    for number, exercise in [(1, "apples"), (2, "figs"), (2, "figs")]:
        files = {f"Ann_{number}_assignsubmission_file/a.ipynb": work[8, exercise]}
        marked.grade(download(tmp_path, files), *given(worksheet([(number, "Ann", "ann")])))
        if number == 2:
            marked.mark_by_hand("Ann", "why", 3)
    filled = {path.name: table(path)[0]["Grade"] for path in marked.root.glob("filled-*")}
    assert filled == {"filled-s.csv": "8.00", "filled-s-apples.csv": "11.00"}


def test_a_sheet_comes_back_as_it_was_saved(marked, work, given, tmp_path):
    source = hand_in(tmp_path / "in", {"aoneil/a.ipynb": work[8]})
    forms = [("utf-8", ",", "\r\n"), ("utf-8-sig", ";", "\n"), ("utf-16", "\t", "\r\n")]
    for encoding, delimiter, ending in [*forms, ("cp1252", ";", "\r\n")]:
        blank, filled = (
            text.replace(",", delimiter).rstrip().replace("\n", ending).encode(encoding)
            for text in (CANVAS, CANVAS_FILLED.format("8.00", ""))
        )
        marked.grade(source, *given(blank))
        assert (marked.root / "filled-s.csv").read_bytes() == filled


def test_a_name_that_fits_two_rows_is_not_guessed(marked, work, given, tmp_path):
    source = hand_in(tmp_path / "in", {"Zoë Ann/a.ipynb": work[8]})
    assert "fits 2 rows" in marked.doubt(source, *given(MOODLE_BLANK))
    marked.grade(source, *given(MOODLE_BLANK), "--student", "Zoë Ann=b@example.org")
    assert [row["Bewertung"] for row in table(marked.root / "filled-s.csv")] == ["", "16,00"]


@pytest.mark.parametrize("data", [b"", b"name,mark\nann,\n", zipped({"xl/a.xml": ""})], ids=len)
def test_another_kind_of_sheet_is_refused(marked, work, given, tmp_path, data):
    source = hand_in(tmp_path / "in", {"ann/a.ipynb": work[8]})
    assert "Download" in marked.refusal(source, *given(data))
