import datetime
import zipfile
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from pcalib import fit, load, read_table
from pcalib.files import grids, reading

pytestmark = pytest.mark.filterwarnings("error::pcalib.files.reading.TableWarning")

CLEAN = """\
country,région,income,share,visits
Österreich,Centre,41250.5,0.25,12
Côte d'Ivoire,West,2310.75,-0.5,7
Perú,South,6120.25,,1500
Norway,South,78900.5,0.125,33
"""
EXPECTED = pd.DataFrame(
    {
        "région": pd.Categorical(["Centre", "West", "South", "South"]),
        "income": [41250.5, 2310.75, 6120.25, 78900.5],
        "share": [0.25, -0.5, np.nan, 0.125],
        "visits": [12, 7, 1500, 33],
    },
    pd.Index(["Österreich", "Côte d'Ivoire", "Perú", "Norway"], name="country"),
)
ROWS = [list(EXPECTED.reset_index()), *EXPECTED.reset_index().astype(object).fillna("").to_numpy()]
SEMICOLONS = CLEAN.replace(",", ";")
CONTINENTAL = SEMICOLONS.replace(".", ",")


def read(text, **options):
    return read_table("mine.csv", text.encode(), **options)


def workbook(corner=(0, 0), **sheets):
    file = BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(corner[0] + i, corner[1], row)
    return file.getvalue()


SAVED = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CONTINENTAL,
    "decimal commas and tabs": CONTINENTAL.replace(";", "\t"),
    "everything quoted": '"' + CONTINENTAL.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands commas": CLEAN.replace("41250.5", '"41,250.5"').replace("1500", '"1,500"'),
    "thousands points": CONTINENTAL.replace("41250", "41.250").replace("1500", "1.500"),
    "thousands spaces": CONTINENTAL.replace("41250", "41\u202f250"),
    "currency": CLEAN.replace("2310", "$2310"),
    "typographic minus": CLEAN.replace("-", "−"),
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "declared separator": "sep=;\r\n" + CONTINENTAL,
    "title": "Survey of 2024\n\n" + CLEAN,
    "title with commas": "Income, share, and visits\nExported;2024\n" + CONTINENTAL,
    "padded title": "Survey,,,,\n,,,,\n" + CLEAN,
    "footnote": CLEAN + "\nSource: the survey\n",
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n"),
    "empty columns": "," + CLEAN.replace(",", ",,").replace("\n", ",\n,"),
    "named empty column": CLEAN.replace("\n", ",\n").replace("visits,", "visits,remarks"),
    "spaces": CLEAN.replace(",", " , "),
    "NA": CLEAN.replace(",,", ",NA,"),
    "failed formula": CLEAN.replace(",,", ",#DIV/0!,"),
    "comments": '# a, b, c, d, e\n! "odd\n' + CLEAN.replace("Perú", "# checked\nPerú") + "# end\n",
    "title as wide as the table": "Income, share, visits, by country, 2024 survey\n\n" + CLEAN,
    "spaces and quotes": CLEAN.replace(",,", ",NA,")
    .replace(",", "   ")
    .replace("Côte d'Ivoire", '"Côte d\'Ivoire"'),
    "dashes for units": CLEAN.replace("visits\n", "visits\n,,-,-,-\n"),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_clean_table(form):
    pd.testing.assert_frame_equal(read(SAVED[form]), EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_every_encoding_gives_the_clean_table(encoding, tmp_path):
    path = tmp_path / "mes données.TXT"
    path.write_bytes(CLEAN.replace(",", "\t").encode(encoding))
    pd.testing.assert_frame_equal(read_table(path), EXPECTED)


def test_another_encoding_can_be_named():
    content = "miasto;x;y\nŁódź;1;2\nGdańsk;3;5\n".encode("cp1250")
    assert list(read_table("a.csv", content, encoding="cp1250").index) == ["Łódź", "Gdańsk"]
    for wrong in ["utf-8", "polish"]:
        with pytest.raises(ValueError, match=f"not in the encoding '{wrong}'"):
            read_table("a.csv", content, encoding=wrong)


@pytest.mark.parametrize(
    ("corner", "sheets"),
    [
        ((0, 0), {"data": ROWS}),
        ((3, 2), {"data": [["Survey"], [], *ROWS, [], ["Source: the survey"]]}),
        ((0, 0), {"notes": [["Read me"]], "empty": [], "data": ROWS}),
        ((0, 0), {"text": [line.split(";") for line in CONTINENTAL.splitlines()]}),
    ],
)
def test_an_uploaded_workbook_gives_the_clean_table(corner, sheets):
    upload = memoryview(workbook(corner, **sheets))
    pd.testing.assert_frame_equal(read_table("mine.xlsx", upload), EXPECTED)


def test_two_sheets_of_numbers_need_a_choice():
    content = workbook(old=[["x", "y"], [1, 2]], new=ROWS)
    with pytest.raises(ValueError, match="several sheets: 'old', 'new'"):
        read_table("mine.xlsx", content)
    pd.testing.assert_frame_equal(read_table("mine.xlsx", content, sheet="new"), EXPECTED)


def test_dates_and_booleans_are_labels():
    day = datetime.date(2024, 1, 2)
    content = workbook(data=[["x", "day", "done"], [1.234, day, True], [2.345, day, False]])
    assert read_table("mine.xlsx", content).loc[1].tolist() == [1.234, "2024-01-02", "TRUE"]


@pytest.mark.parametrize("name", ["penguins_raw", "hitters", "gasoline"])
def test_a_course_table_survives_the_trip(name):
    table = load(name)
    found = read(
        table.to_csv(index=name == "hitters"), labels=list(table.select_dtypes("category"))
    )
    pd.testing.assert_frame_equal(found.select_dtypes("number"), table.select_dtypes("number"))


@pytest.mark.parametrize(
    ("text", "index"),
    [
        (",x,y\n0,1.5,2\n1,3,5\n2,4,4\n", [0, 1, 2]),
        ('"","x","y"\n"1",1.5,2\n"2",3,5\n"7",4,4\n', [1, 2, 7]),
        ('"x"\t"y"\n"a"\t1.5\t2\n"b"\t3\t5\n"c"\t4\t4\n', ["a", "b", "c"]),
        ("Unnamed: 0,x,y\n0,1.5,2\n1,3,5\n2,4,4\n", [0, 1, 2]),
        (",x,y\n4,1.5,2\n4,3,5\n9,4,4\n", [1, 2, 3]),
        ("code,x,y\nNA,1.5,2\nNO,3,5\nNZ,4,4\n", ["NA", "NO", "NZ"]),
        ("zip,x,y\n01001,1.5,2\n90210,3,5\n10001,4,4\n", ["01001", "90210", "10001"]),
    ],
)
def test_row_names_and_numbers_are_not_measurements(text, index):
    table = fit(read(text), scale=True).table
    assert table.to_dict("list") == {"x": [1.5, 3, 4], "y": [2, 5, 4]}
    assert list(table.index) == index


@pytest.mark.parametrize("names", [["1990", "2000", "2020"], ["900", "902", "904"]])
def test_years_and_wavelengths_can_name_columns(names):
    assert list(read(f"name,{','.join(names)}\na,1,5,2\nb,4,3,8\n")) == names


def test_an_ambiguous_mark_is_never_guessed():
    text = "x;y\n1,250;3\n2,500;4\n"
    with pytest.raises(ValueError, match=r"'x' holds '1,250' in row 2.*decimal="):
        read(text)
    assert read(text, decimal=",")["x"].tolist() == [1.25, 2.5]
    assert read(text, decimal=".")["x"].tolist() == [1250, 2500]
    assert read(text.replace(";3", ";3,5"))["x"].tolist() == [1.25, 2.5]
    assert read("x,y\n1.250,3\n2.500,4\n")["x"].tolist() == [1.25, 2.5]


def test_a_column_of_mostly_numbers_can_be_kept_as_labels():
    table = read("x,ticket\n1,113\n2,A/5\n3,347\n", labels=["ticket"])
    assert list(table["ticket"].cat.categories) == ["113", "347", "A/5"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Title\n\n" + CLEAN.replace("6120.25", "about 6000"),
            "'income' holds 'about 6000' in row 6",
        ),
        (CLEAN.replace(",7\n", ",7|8\n"), r"'visits' holds '7\|8' in row 3"),
        (CLEAN.replace(",33", ",3-5"), "'visits' holds '3-5' in row 5"),
        (CLEAN.replace(",33", ",3_3"), "'visits' holds '3_3' in row 5"),
        (CLEAN.replace(",0.25", ",25%"), "'share' holds '25%' in row 2"),
        (SEMICOLONS.replace("2310.75", "2310,75"), "'income' holds '2310,75' in row 3"),
        (CLEAN.replace("2310.75", "2,310.75"), "Row 3 holds '7' in column 6, which has no name"),
        (CLEAN.replace("West", '"West'), "quotation mark in row 3"),
        (CLEAN.replace("share", "income"), "More than one column is named 'income'"),
        (CLEAN.partition("\n")[2], "Row 1 holds numbers"),
        (CLEAN + "Total,,128582,,1552\n", "sum up the others: row 6, 'Total'"),
        ("x\n1\n3\n", "commas, semicolons or tabs"),
        ("x,y\na,b\nc,d\n", "No column holds numbers"),
        ("x,y\n", "no table"),
        ("", "no table"),
    ],
)
def test_a_faulty_table_is_told_its_fault(text, message):
    with pytest.raises(ValueError, match=f"Cannot read 'mine.csv'.*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("mine.pdf", b"%PDF", "should end in .csv"),
        ("mine.xlsx", CLEAN.encode(), "not an xlsx workbook"),
        ("mine.csv", workbook(data=ROWS), "not text"),
        ("absent.csv", None, "Cannot open.*absent.csv"),
    ],
    ids=["pdf", "text as xlsx", "xlsx as text", "absent"],
)
def test_the_wrong_kind_of_file_is_refused(name, content, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read_table(tmp_path / name, content)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(reading.MOST_BYTES + 5_000_000)
    with pytest.raises(ValueError, match="105 MB, and the limit is 100 MB"):
        read_table(path)


def test_too_many_cells_are_refused():
    with pytest.raises(ValueError, match="over 10,000,000 cells"):
        read("x,y\n" + "1,2\n" * 2000 + "," * 6000)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    content = workbook(data=ROWS)
    unpacked = sum(part.file_size for part in zipfile.ZipFile(BytesIO(content)).infolist())
    monkeypatch.setattr(grids, "MOST_UNPACKED_BYTES", unpacked - 1)
    with pytest.raises(ValueError, match="It unpacks to"):
        read_table("mine.xlsx", content)
