import numpy as np
import pandas as pd
import pytest

from pcalib import fit
from pcalib.widgets.explorer import MOST_COLOURINGS, MOST_ROWS, explore
from tools.live_ranges import live_states


def noise(n, p):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(n, p))).add_prefix("v")


def test_a_long_table_is_thinned_but_its_outlier_can_be_found():
    table = noise(100_000, 3)
    table.loc[54_321] = 90
    live = explore(fit(table, scale=False))
    state = live.start | {"ring": [[6, 0]]}
    artists = live.update(**live.read(state))
    assert sum(len(marks.get_xdata()) for marks in artists[:5]) == MOST_ROWS
    assert "row 54321" in live.frame(state)


def test_a_wide_table_offers_a_short_menu_with_the_leading_variable():
    pca = fit(noise(12, 3000), scale=True)
    options = explore(pca).controls["colour"].options
    assert len(options) == MOST_COLOURINGS
    assert pca.correlations.iloc[:, :5].abs().max(axis=1).idxmax() in options


@pytest.mark.parametrize("rank", [1, 2])
def test_names_stay_text_in_every_state(rank):
    table = noise(20, 2).set_axis(["$a_{$", "<b>x</b>"], axis="columns")
    if rank == 1:
        table["<b>x</b>"] = 2 * table["$a_{$"]
    table["kind"] = pd.Categorical(["$x^$", "<i>", None, "<i>"] * 5)
    live = explore(fit(table.rename(index="${}^$".format), scale=True))
    for states in live_states(live).values():
        for state in states:
            assert "&lt;b&gt;x&lt;/b&gt;" in live.frame(state)
    for text in ["$a_{$", "$x^$", "&lt;i&gt;", "missing"]:
        assert text in live.frame(live.start)
