import pandas as pd
import pytest

from pcalib import load

# name: rows, measurements, index, label columns
TABLES = {
    "abilities": (301, 9, "row", ["school", "grade"]),
    "digits": (1797, 64, "row", ["digit"]),
    "dune": (20, 30, "row", ["management", "moisture"]),
    "eurojob": (26, 9, "country", []),
    "food_groups": (25, 8, "food_group", []),
    "gasoline": (60, 402, "row", []),
    "hitters": (322, 17, "player", ["league", "division", "new_league"]),
    "mites": (70, 37, "row", ["shrubs", "topography"]),
    "nci60": (64, 6830, "row", ["cancer_type"]),
    "penguins": (344, 4, "row", ["species", "island", "sex", "year"]),
    "personality": (2800, 26, "row", []),
    "protein": (25, 9, "country", []),
    "schools": (6194, 12, "row", ["level", "county", "district"]),
    "turtles": (48, 3, "row", ["sex"]),
    "usda_fndds": (3985, 28, "description", ["category"]),
    "usda_sr28": (8789, 57, "description", ["ndb_number", "category"]),
    "wine": (178, 13, "row", ["cultivar"]),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_holds_measurements_and_labels(name):
    rows, measurements, index, labels = TABLES[name]
    table = load(name)
    assert table.shape == (rows, measurements + len(labels))
    assert table.select_dtypes("number").shape[1] == measurements
    assert list(table.select_dtypes("category")) == labels
    assert table.index.name == index
    assert table.index.is_unique


def test_rows_are_numbered_from_one_as_in_r():
    assert load("wine")["flavanoids"].idxmax() == 122
    assert load("turtles").loc[34].tolist() == ["female", 133, 105, 41]


def test_identifiers_keep_their_leading_zeros():
    assert load("usda_sr28").loc["Butter, salted", "ndb_number"] == "01001"


def test_a_code_with_a_gap_stays_a_whole_number():
    grade = load("abilities")["grade"]
    assert [str(code) for code in grade.cat.categories] == ["7", "8"]
    assert grade.isna().sum() == 1


def test_the_raw_penguins_keep_their_gaps():
    assert len(load("penguins_raw").dropna()) == 34


def test_food_groups_average_the_foods_that_report_each_nutrient():
    foods = load("usda_sr28")
    zinc = foods.loc[foods["category"] == "Sweets", "zinc"]
    assert zinc.isna().any()
    assert load("food_groups").loc["Sweets", "zinc"] == pytest.approx(zinc.mean(), abs=0.005)


def test_changing_a_table_does_not_change_the_next_copy():
    changed = load("protein")
    original = changed.copy()
    changed.iloc[:] = 0
    pd.testing.assert_frame_equal(load("protein"), original)


@pytest.mark.parametrize("name", ["wines", "wine.csv", "../datasets/wine", "README"])
def test_an_unknown_name_is_told_the_known_ones(name):
    with pytest.raises(ValueError, match=r"no table called.*eurojob, food_groups.*wine"):
        load(name)
