"""Tables as instruments, surveys and other programs write them. The files are made up."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pcalib import read_table, write_table
from pcalib.files.reading import TableWarning
from pcalib.preparing import Prepared

pytestmark = pytest.mark.filterwarnings("error::pcalib.files.reading.TableWarning")

TABLES = Path(__file__).with_name("tables")
BODY = "a,12.1,51\nb,14,47\nc,11.2,60\nd,15.3,42\ne,13.7,55\n"


def read(text, **options):
    return read_table("mine.txt", text.encode(), **options)


def with_column(cells):
    rows = [f'{line},"{cell}"' for line, cell in zip(BODY.split(), cells, strict=True)]
    return "\n".join(["plot,x,y,z", *rows])


@pytest.mark.parametrize(
    ("name", "first", "values"),
    [
        ("r_write_table.txt", "r0", {"a": 38.2, "b": 52.6, "c": 35.3}),
        ("r_write_table_tabs.txt", "r0", {"a": 115.9, "b": 98.9, "c": 96.7}),
        ("aligned.dat", "Land0", {"RedMeat": 151.5, "Eggs": 27.2, "Milk": 86.2}),
        ("comment_lines.txt", "p0", {"GSM1": 34.6, "GSM2": 183.1, "GSM3": 84.8}),
    ],
)
def test_other_programs_tables_are_read_without_a_word(name, first, values):
    table = read_table(TABLES / name)
    assert (len(table), table.index[0], table.iloc[0].to_dict()) == (8, first, values)


@pytest.mark.parametrize(
    ("name", "shape", "first", "said"),
    [
        ("survey_export.csv", (9, 3), [3, 3, 3], "Set aside row [23]"),
        ("class_row.txt", (8, 4), [204.7, 98.8, 79.8, 32], "Set aside row 2.*'diet'"),
        ("units_in_cells.csv", (8, 3), [155.8, 18, 51.4], "unit 'm' off the cells of 'depth'"),
        ("one_name_missing.csv", (8, 3), [119.1, 171.8, 128.9], "Row '4' has no name"),
    ],
)
def test_a_change_is_announced_and_opens_the_record(name, shape, first, said):
    with pytest.warns(TableWarning, match=said):
        table = read_table(TABLES / name)
    assert (table.shape, table.iloc[0].tolist()) == (shape, first)
    assert table.index[0][-1] == "0"
    assert re.search(said, Prepared(table).record[0])


def test_a_row_of_classes_becomes_a_label_on_transposing():
    with pytest.warns(TableWarning):
        turned = Prepared(read_table(TABLES / "class_row.txt")).without("S1").transposed()
    assert turned.table["diet"].to_dict() == {"S2": "whole", "S3": "milled", "S4": "milled"}
    assert turned.numbers.loc["S3", "taxon1"] == 60.5
    assert turned.record[-1].startswith("Transposed the table")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("# x y\n1.5 2\n3 5\n", ["x", "y"]),
        ("# From a biom file\n#OTU ID\tx\ty\na\t1.5\t2\nb\t3\t5\n", ["x", "y"]),
        ("# by me, today, at home\nname,1990,2000\na,1.5,2\nb,3,5\n", ["1990", "2000"]),
        ("#,x,y\n#1,1.5,2\n#2,3,5\n", ["x", "y"]),
        ("name x y\na 1,5 2,0\nb 3,0 5,0\n", ["x", "y"]),
        ("  x  y \n 1.5  2 \n   3  5 \n", ["x", "y"]),
        ("site name,leaf size,y\nSite A,1.5,2\nSite B,3,5\n", ["leaf size", "y"]),
    ],
)
def test_hashes_and_spaces_are_taken_for_what_they_are(text, columns):
    table = read(text)
    assert (list(table), table.to_numpy().tolist()) == (columns, [[1.5, 2], [3, 5]])


@pytest.mark.parametrize("row", ["New York 1 2", "Rome 1"])
def test_cells_parted_by_spaces_never_slide_sideways(row):
    with pytest.raises(ValueError, match=r"Row 3 has \d cells, and the header has 3"):
        read(f"city x y\nOslo 3 4\n{row}\nBern 5 7\nLima 2 2\n")


@pytest.mark.parametrize("name", ["below_limit_once.csv", "below_limit_mostly.csv"])
def test_a_detection_limit_needs_a_choice(name):
    message = r"'lead' holds '<0.01'.*detection limit.*below_limit=0.5.*labels=\['lead'\]"
    with pytest.raises(ValueError, match=message):
        read_table(TABLES / name)
    with pytest.warns(TableWarning, match="0.5 times the detection limit for 'lead'"):
        lead = read_table(TABLES / name, below_limit=0.5)["lead"]
    assert lead["s2"] == 0.005
    assert lead["s9"] in (44.6, 104.2)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["n.d.", "ND", "<LOD", "3.1", "2"], "'n.d.' in row 2, which is a detection limit"),
        ([">200", ">200", ">200", "3.1", "2"], "too high to measure"),
        (["1.5 m", "20 cm", "3 m", "4 m", "2 m"], "'20 cm' in row 3.*different units"),
        (["5kg", "300g", "2kg", "4kg", "1kg"], "'300g' in row 3.*different units"),
        (["$5", "$7", "€2", "$4", "$1"], "'€2' in row 4.*different units"),
        (["1.5 m", "20", "3 m", "4 m", "2 m"], "'20' in row 3, but only some"),
    ],
)
def test_a_column_of_measurements_is_never_passed_over(cells, message):
    with pytest.raises(ValueError, match=f"Column 'z' holds .*{message}"):
        read(with_column(cells))


def test_a_first_row_that_is_all_limits_is_no_heading():
    with pytest.raises(ValueError, match="detection limit"):
        read("plot,x,y\nz,<0.1,n.d.\n" + BODY)


@pytest.mark.parametrize("form", ["{} mg/L", "{}kg", "{:.3f}mM", "{} °C", "{}\u00a0µm"])
def test_a_shared_unit_is_taken_off(form):
    with pytest.warns(TableWarning, match="Took the unit"):
        table = read(with_column([form.format(x) for x in [1.5, 20, -3, 0.125]] + [""]))
    np.testing.assert_array_equal(table["z"], [1.5, 20, -3, 0.125, np.nan])


@pytest.mark.parametrize("form", ["{} ± 0.2", "USD {}", "({})", "{}*", "about {}.5", "{}:30"])
def test_labels_that_may_be_measurements_are_announced(form):
    text = with_column([form.format(x) for x in [1, 20, 3, 4, 4]])
    with pytest.warns(TableWarning, match=r"'z' will not be analysed.*labels=\['z'\]"):
        read(text)
    assert read(text, labels=["z"])["z"].iloc[0] == form.format(1)


@pytest.mark.parametrize(
    ("name", "first", "kind"),
    [("PatientID", 17, "an identifier"), ("z", 20240301, "a date"), ("z", 45352, "a date")],
)
def test_a_number_that_measures_nothing_is_pointed_out(name, first, kind):
    text = with_column(first + np.array([0, 14, 3, 9, 20])).replace("z", name)
    with pytest.warns(TableWarning, match=f"'{name}' looks like {kind}"):
        table = read(text)
    assert f"Still in: '{name}', which looks like {kind}." in repr(Prepared(table))


def test_advice_keeps_the_labels_that_were_already_asked_for():
    with pytest.raises(ValueError, match=r"labels=\['y', 'z'\]"):
        read(with_column([1, 2, 3, 4, "A/5"]), labels=["y"])


def test_statistics_under_the_table_are_named():
    with pytest.raises(ValueError, match="row 8, 'Mean'; row 9, 'SD'"):
        read_table(TABLES / "mean_and_sd.csv")
    assert len(read_table(TABLES / "mean_and_sd.csv", summaries="keep")) == 8


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ("Total,66.3,255\n" + BODY, "'Total'"),
        (BODY + "Total (all),66.3,255\n", r"'Total \(all\)'"),
        (BODY + "\nTotal,66.3,255\nCount,5,5\n", "'Total'.*'Count'"),
        (BODY + "Min,11.2,42\nMax,15.3,60\nStd. Dev.,1.6,7\n", "'Min'.*'Max'.*'Std. Dev.'"),
        (BODY.replace("c,", "Subtotal,26.1,98\nc,"), "'Subtotal'"),
        (BODY + "Mittelwert,13.3,51\n", "'Mittelwert'"),
        (BODY.replace("c,", "Mean,13,49\nc,") + "Mean,13.4,52\n", "'Mean'.*'Mean'"),
        (BODY + "Gesamt,66.3,255\n", "'Gesamt'"),
    ],
)
def test_a_row_that_sums_up_the_others_is_never_analysed(rows, named):
    with pytest.raises(ValueError, match=f"{named}.*summaries='drop'"):
        read("plot,x,y\n" + rows)
    with pytest.warns(TableWarning, match=named):
        table = read("plot,x,y\n" + rows, summaries="drop")
    pd.testing.assert_frame_equal(table, read("plot,x,y\n" + BODY))


@pytest.mark.parametrize("rows", ["Max,3,9", "SD,3,9", "Total protein,3,9", "Average,3,9\n" * 2])
def test_a_row_that_only_sounds_like_a_summary_is_data(rows):
    assert read(f"plot,x,y\n{BODY}{rows}")["y"].iloc[-1] == 9


def test_na_is_a_label_only_among_codes():
    assert list(read_table(TABLES / "region_na.csv")["region"][:3]) == ["NA", "EU", "APAC"]
    for one, other in [("male", "female"), ("MALE", "FEMALE"), ("M", "F"), ("YES", "NO")]:
        assert read(with_column([one, other, "NA", one, other]))["z"].isna().sum() == 1


def test_a_workbook_is_read_by_the_same_rules(tmp_path):
    rows = {"unit": ["cm", "g"], "a": [1.5, "2 kg"], "b": [3, "5 kg"], "Mean": [2.25, "3.5 kg"]}
    write_table(pd.DataFrame(rows, ["x", "y"]).T, tmp_path / "a.xlsx")
    with pytest.warns(TableWarning) as said:
        table = read_table(tmp_path / "a.xlsx", summaries="drop")
    assert (table.to_numpy().tolist(), len(said)) == ([[1.5, 2], [3, 5]], 3)
