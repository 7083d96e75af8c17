import csv
import zipfile

import pandas as pd
import pytest

from pcalib import fit, load, read_table, write_table
from pcalib.files.writing import safe_cell

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", " =1+1"]


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_is_made_text(text):
    assert safe_cell(text) == "'" + text


@pytest.mark.parametrize("value", ["Italy", "a=b", "", -2.5, -3, None])
def test_anything_else_is_left_alone(value):
    assert safe_cell(value) == value


@pytest.fixture
def table():
    columns = {"=kind": pd.Categorical(["{=1+1}", "=2+2"]), "x": [-1.5, None], "y": [1, 2]}
    return pd.DataFrame(columns, pd.Index(["=1+1", "https://example.org"], name="@name"))


def test_no_label_in_a_csv_is_a_formula(table, tmp_path):
    before = table.copy(deep=True)
    write_table(table, tmp_path / "out.csv")
    assert list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())) == [
        ["'@name", "'=kind", "x", "y"],
        ["'=1+1", "{=1+1}", "-1.5", "1"],
        ["https://example.org", "'=2+2", "", "2"],
    ]
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.filterwarnings("ignore:Column '=kind'")
def test_no_label_in_a_workbook_is_a_formula_or_a_link(table, tmp_path):
    write_table(table, tmp_path / "out.xlsx")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml")
    assert b"</f>" not in sheet
    assert b"hyperlink" not in sheet
    pd.testing.assert_frame_equal(read_table(tmp_path / "out.xlsx"), table)


@pytest.mark.parametrize("name", ["scores.csv", "scores.xlsx"])
def test_scores_come_back_as_they_were_written(name, tmp_path):
    scores = fit(load("food_groups"), scale=True).scores
    write_table(scores, tmp_path / name)
    pd.testing.assert_frame_equal(read_table(tmp_path / name), scores, rtol=1e-14)


def test_both_levels_of_an_index_are_made_safe(tmp_path):
    index = pd.MultiIndex.from_tuples([("=a", "=b")], names=["variable", "component"])
    write_table(pd.Series([1], index, name="estimate"), tmp_path / "out.csv")
    assert "'=a,'=b,1" in (tmp_path / "out.csv").read_text("utf-8-sig")


def test_a_table_that_cannot_be_saved_spoils_nothing(table, tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_text("earlier work")
    with pytest.raises(ValueError, match="too large"):
        write_table(pd.DataFrame([[0.0] * 20_000]), path)
    assert path.read_text() == "earlier work"
    with pytest.raises(ValueError, match=r"end the name with \.csv or \.xlsx"):
        write_table(table, tmp_path / "out.json")
    with pytest.raises(ValueError, match="Check that the folder exists"):
        write_table(table, tmp_path / "absent" / "out.csv")
