import numpy as np
import pandas as pd
import pytest

from pcalib import fit
from pcalib.preparing import Prepared, describe_columns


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
    before = table.copy()
    chosen = Prepared(table).without("age", ["7"], [-999])
    ready = chosen.logged(["height", "mass"]).without_gaps("drop")

    kept = before.drop([3, 7])
    expected = {"height": np.log1p(kept["height"]), "mass": np.log(kept["mass"])}
    pd.testing.assert_frame_equal(ready.table, pd.DataFrame(expected).assign(site=kept["site"]))
    assert ready.record == (
        "Left out column 'age'.",
        "Left out row 7.",
        "Took '-999' to mean missing, in 1 of the cells.",
        "Took log(x) of 'mass'.",
        "Took log(x + 1) of 'height'.",
        "Dropped 1 of 19 rows (5.3%) for having a gap.",
    )
    pd.testing.assert_frame_equal(table, before)
    assert chosen.table.loc[4, "height"] == 0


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
