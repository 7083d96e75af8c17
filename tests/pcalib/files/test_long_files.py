"""A long file, which pandas parses, gives just what it would if read cell by cell."""

import numpy as np
import pandas as pd
import pytest

from pcalib import read_table
from pcalib.files import long_files
from pcalib.files.grids import TextFile

pytestmark = pytest.mark.filterwarnings("ignore::pcalib.files.reading.TableWarning")

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "name": [f"plänt {i}" for i in range(1500)],
        "x": rng.normal(size=1500),
        "count": rng.integers(0, 50, 1500),
        "site": rng.choice(["NA", "EU", ""], 1500),
        "y": np.where(rng.random(1500) < 0.1, np.nan, rng.uniform(1, 9, 1500).round(2)),
    }
)
CLEAN = TABLE.to_csv(index=False, lineterminator="\n")


def with_line(line):
    return CLEAN.replace("plänt 900,", f"{line}\nplänt 900,")


QUICK = {
    "clean": CLEAN,
    "row numbers": TABLE.to_csv(),
    "decimal commas": TABLE.to_csv(index=False, sep=";", decimal=",", na_rep="NA"),
    "three decimals": TABLE.assign(x=TABLE["y"], z=2.0, w=3.0).to_csv(float_format="%.3f"),
    "title and units": '# ü\n"Two\nlines"\n\n' + CLEAN.replace("y\n", "y\n,cm,,,g\n", 1),
    "spaces": CLEAN.replace(",", ", "),
    "short header": TABLE.drop(columns="site").to_csv(sep="\t").lstrip(),
    "total": CLEAN + "Total,1,2,,3\n",
    "a named row of gaps": with_line("lost,NA,NA,,NA"),
    "a short row": with_line("short,1,2"),
    "a comment": with_line("# checked"),
}
SLOW = {
    "a word": with_line("odd,1,many,EU,2"),
    "infinity": with_line("odd,inf,1,EU,2"),
    "a long row": with_line("odd,1,1,EU,2,3"),
    "stray quotes": with_line('"odd,1,1,EU,2\n"odder,1,1,EU,2'),
    "a row of gaps": with_line(",NA,NA,,NA"),
    "a footnote": CLEAN + "\nSource: us\n",
    "a late mark": "a;b\n" + "1;2\n" * 15000 + "1.250;3\n",
}


def outcome(text):
    try:
        return read_table("a.csv", text.encode())
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("form", QUICK | SLOW)
def test_both_ways_of_reading_agree(form, monkeypatch):
    text = (QUICK | SLOW)[form]
    by_pandas = long_files.read_quickly(TextFile(text.encode(), None), None, []) is not None
    assert by_pandas == (form in QUICK)
    found = outcome(text)
    monkeypatch.setattr(long_files, "FEWEST_CHARACTERS", len(text) + 1)
    expected = outcome(text)
    if isinstance(expected, str):
        assert found == expected
    else:
        pd.testing.assert_frame_equal(found, expected, rtol=1e-14)


def test_a_long_table_has_its_values_and_can_be_changed():
    table = outcome(CLEAN)
    np.testing.assert_allclose(table[["x", "count", "y"]], TABLE[["x", "count", "y"]], rtol=1e-14)
    table.loc["plänt 3", "x"] = 7
    assert table["x"].iloc[3] == 7


def test_the_limit_on_cells_holds():
    with pytest.raises(ValueError, match="over 10,000,000 cells"):
        read_table("a.csv", b"a,b,c,d,e\n" + b"1,2,3,4,5\n" * 2_000_001)
