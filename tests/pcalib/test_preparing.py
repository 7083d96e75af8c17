import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pcalib import fit, load
from pcalib.preparing import Prepared, describe_columns

R = json.loads((Path(__file__).parents[1] / "reference" / "further.json").read_text())
COUNTS = pd.DataFrame({"oak": [4, 0, 1], "ash": [2, 6, 1], "elm": [2, 3, 8]}, list("abc"))


@pytest.fixture
def table():
    values = np.random.default_rng(0).uniform(1, 9, (20, 3))
    table = pd.DataFrame(values, range(1, 21), ["height", "mass", "age"])
    return table.assign(site=pd.Categorical(["north", "south"] * 10))


def test_columns_that_deserve_a_look_come_first(table):
    odd = table.assign(
        id=range(20),
        flat=0.1,
        coded=[-999, *table["age"][1:]],
        sex=[1, 2] * 10,
        income=[*table["age"][1:], 500],
        rare=[1.5, 2.5, *[np.nan] * 18],
    )
    assert list(describe_columns(odd)["look"].items()) == [
        ("id", "a row number?"),
        ("flat", "constant"),
        ("coded", "a code for missing?"),
        ("sex", "a class?"),
        ("income", "skewed"),
        ("rare", "mostly gaps"),
        ("height", ""),
        ("mass", ""),
        ("age", ""),
    ]


def test_each_step_is_done_and_recorded_and_the_input_is_unchanged(table):
    table.loc[3, "mass"], table.loc[4, "height"] = -999, 0
    table.loc[5, "height"] = 0.5
    before = table.copy()
    chosen = Prepared(table).without("age", ["7"], [-999])
    ready = chosen.logged(["height", "mass"]).without_gaps("drop")

    kept = before.drop([3, 7])
    expected = {"height": np.log(kept["height"] + 0.25), "mass": np.log(kept["mass"])}
    pd.testing.assert_frame_equal(ready.table, pd.DataFrame(expected).assign(site=kept["site"]))
    assert ready.record == (
        "Left out column 'age'.",
        "Left out row 7.",
        "Took '-999' to mean missing, in 1 of the cells.",
        "Took log(x) of 'mass'.",
        "Took log(x + 0.25) of 'height'.",
        "Dropped 1 of 19 rows (5.3%) for having a gap.",
    )
    pd.testing.assert_frame_equal(table, before)
    assert chosen.table.loc[4, "height"] == 0


@pytest.mark.parametrize("unit", [1e-6, 1000])
def test_logs_give_the_same_analysis_in_any_unit(table, unit):
    table.loc[[2, 9], "mass"] = 0
    one, other = (
        fit(Prepared(version).logged(["mass", "age"]).table, scale=False).scores
        for version in (table, table.assign(mass=table["mass"] * unit))
    )
    pd.testing.assert_frame_equal(one, other)


def test_the_constants_of_a_wide_table_do_not_fill_pages():
    wide = pd.DataFrame([np.zeros(80), np.arange(1, 81)])
    (sentence,) = Prepared(wide).logged(wide.columns).record
    assert "half its smallest positive value (up to 40)" in sentence


@pytest.mark.parametrize(("name", "species"), [("dune", 30), ("mites", 35)])
def test_hellinger_matches_vegan_and_leaves_other_columns_alone(name, species):
    table = load(name)
    counts = table.columns[-species:]
    ready = Prepared(table).hellinger(counts)
    found = fit(ready.table[counts], scale=False).proportions[:6]
    np.testing.assert_allclose(found, R[name]["hellinger_proportion"], atol=1e-8, rtol=0)
    pd.testing.assert_frame_equal(
        ready.table.drop(columns=counts), table.drop(columns=counts), check_dtype=False
    )
    assert ready.record[0].startswith(f"Took the Hellinger transform of {counts[0]!r}")


def test_within_groups_matches_r():
    ready = Prepared(load("penguins")).without_gaps("drop").within("species")
    pca, expected = fit(ready.table, scale=True), R["penguins_within"]
    np.testing.assert_allclose(pca.proportions, expected["proportion"], atol=1e-8, rtol=0)
    np.testing.assert_allclose(abs(pca.loadings), np.abs(expected["loadings"]), atol=1e-8, rtol=0)
    assert ready.record[-1] == "Subtracted each group's own means, for the 3 groups of 'species'."


def test_a_column_that_differs_only_between_groups_leaves_no_rounding_to_scale_up(table):
    ready = Prepared(table.assign(rain=[0.1, 0.7] * 10)).within("site")
    assert ready.record[-1] == "Left out column 'rain', which does not vary."


def test_log_ratios_keep_each_ratio_and_forget_the_total():
    ready = Prepared(COUNTS).log_ratios(zero=0.5)
    found = ready.numbers
    np.testing.assert_allclose(np.exp(found["oak"] - found["ash"]), [2, 0.5 / 6, 1])
    np.testing.assert_allclose(found.loc["c"], np.log([0.5, 0.5, 4]))
    assert ready.record == (
        "Put 0.5 for 0, in 1 of the 9 cells.",
        "Took centred log-ratios of 'oak', 'ash', 'elm'.",
    )


def test_an_empty_cell_can_mean_none():
    counts = pd.concat([COUNTS, COUNTS + 1], ignore_index=True)
    ready = Prepared(counts.mask(counts == 0)).without_gaps("zero").without_gaps("zero")
    pd.testing.assert_frame_equal(ready.table, counts.astype(float))
    assert ready.record == ("Took a gap to mean 0, in 1 of the cells.",)


@pytest.mark.parametrize("step", [Prepared.hellinger, Prepared.log_ratios])
@pytest.mark.parametrize(
    ("counts", "message"),
    [
        (COUNTS.replace(6, -6), "'ash' has negative values"),
        (COUNTS.replace(6, np.nan), "Row 'b' has a gap"),
        (COUNTS.mul([1, 1, 0], axis=0), "Row 'c' is empty"),
        (COUNTS[["ash"]], "two columns or more"),
    ],
)
def test_shares_need_amounts_with_a_total(step, counts, message):
    with pytest.raises(ValueError, match=message):
        step(Prepared(counts))


def test_filling_keeps_every_row_that_has_a_measurement(table):
    table.loc[2, "mass"] = np.nan
    table.loc[5, ["height", "mass", "age"]] = np.nan
    ready = Prepared(table).without_gaps("fill")
    assert list(table.index.difference(ready.table.index)) == [5]
    assert ready.numbers.notna().all(axis=None)
    assert ready.record[-1].startswith("Filled 1 of 57 cells")


def test_a_column_that_turns_constant_or_is_empty_is_left_out(table):
    table = table.assign(once=[1, *[0] * 19], empty=np.nan)
    table.loc[1, "age"] = np.nan
    ready = Prepared(table).without_gaps("drop")
    assert list(fit(ready.table, scale=True).loadings.index) == ["height", "mass", "age"]
    assert len(ready.table) == 19


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda p: p.without(["hieght"]), "no column 'hieght'. Did you mean 'height'"),
        (lambda p: p.without(rows=[0]), "no row '0'"),
        (lambda p: p.without(codes=["-999"]), "without quotes"),
        (lambda p: p.logged(["site"]), "no numeric column 'site'"),
        (lambda p: Prepared(p.numbers - 5).logged("age"), "'age' has negative values"),
        (lambda p: Prepared(COUNTS).log_ratios(), "'oak' holds 0.*1 of the 9.*zero=0.5"),
        (lambda p: Prepared(COUNTS).log_ratios(zero=0), "small positive amount"),
        (lambda p: p.without(rows=range(3, 21, 2)).within("site"), "'north'.*one row.*row '1'"),
        (lambda p: Prepared(p.table.shift()).within("site"), "Row '1' has no 'site'"),
        (lambda p: p.within("sight"), "no column 'sight'"),
        (lambda p: p.without_gaps("mean"), "'drop', 'fill'"),
        (lambda p: p.without(["age", "mass"]).without_gaps("drop"), "two or more numeric"),
        (lambda p: Prepared(p.table.head(3)).without_gaps("drop"), "transpose"),
        (
            lambda p: Prepared(p.table.assign(rare=p.table["age"].head(2))).without_gaps("drop"),
            r"Only 2 of 20 rows.*most gaps \('rare'\)",
        ),
    ],
)
def test_a_wrong_choice_is_told_what_to_do(table, step, message):
    with pytest.raises(ValueError, match=message):
        step(Prepared(table))


@pytest.mark.parametrize("kind", [int, np.uint8, np.float32])
@pytest.mark.parametrize("step", ["hellinger", "log_ratios", "logged"])
def test_a_step_does_not_round_to_the_type_of_the_table(kind, step):
    counts = np.array([[4, 2, 2], [1, 6, 3], [1, 1, 8]])
    names = ["oak", "ash", "elm"]
    given, floats = (pd.DataFrame(counts.astype(each), columns=names) for each in (kind, float))
    pd.testing.assert_frame_equal(
        getattr(Prepared(given), step)(names).table, getattr(Prepared(floats), step)(names).table
    )
