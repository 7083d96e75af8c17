import numpy as np
import pandas as pd
import pytest

from pcalib import load
from pcalib.first_look import describe_columns, describe_table, not_amounts


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("dune", "counts."),
        ("mites", "counts, apart from 'water', 'density'."),
        ("eurojob", "shares."),
        ("personality", "ratings, apart from 'age'."),
        *((name, "ordinary") for name in ["penguins", "wine", "turtles", "protein", "abilities"]),
    ],
)
def test_the_kind_of_table_is_recognised(name, kind):
    table = load(name)
    for version in (table, table.assign(id=range(len(table)))):
        assert describe_table(version).startswith(f"The numbers seem to be {kind[:-1]}")
    assert describe_table(table).startswith(f"The numbers seem to be {kind}")
    assert not not_amounts(table)


def test_shares_are_found_beside_another_measurement():
    parts = pd.DataFrame(np.random.default_rng(0).dirichlet([2, 3, 4], 20)).round(2)
    assert "shares, apart from 'depth'." in describe_table(parts.assign(depth=np.arange(20) / 3))


def test_a_rating_is_not_mistaken_for_a_class():
    assert "a class?" not in set(
        describe_columns(load("personality").drop(columns="age").clip(1, 5))["look"]
    )


def test_identifiers_and_dates_are_told_from_amounts():
    rng = np.random.default_rng(0)
    unique = rng.choice(900, 30, replace=False)
    table = pd.DataFrame(
        {
            "shuffled": rng.permutation(30) + 101,
            "subject": unique,
            "account": unique + 5_500_000,
            "zip_code": rng.choice([10001, 90210], 30),
            "season": rng.integers(2007, 2010, 30),
            "logged": 1_700_000_000 + 3600 * np.arange(30),
            "number of seeds": unique,
            "acidity": unique,
            "population": unique * 1234 + 5000,
        }
    )
    assert not_amounts(table) == {
        "shuffled": "a row number",
        **dict.fromkeys(["subject", "account", "zip_code"], "an identifier"),
        **dict.fromkeys(["season", "logged"], "a date"),
    }
