"""The figures of the primer and of lesson 02 show the arithmetic that they claim to."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.text import Text

from pcalib import fit, load
from pcalib.widgets import low_rank, matrices, products


def words(live, **values):
    return [artist.get_text() for artist in live.update(**values) if isinstance(artist, Text)]


def test_a_product_is_filled_in_row_by_row_with_its_working():
    live = products.entry_by_entry([[3, 1], [-1, 2]], [[2, -1, 0], [1, 4, 5]])
    *entries, which, working = words(live, entry=5)
    assert entries == ["7", "1", "5", "0", "9", ""]
    assert which == "row 2 of X with column 2 of A"
    assert working == "(−1) × (−1)  +  2 × 4  =  9"


def test_the_readout_of_two_rows_gives_their_lengths_dot_product_and_area():
    shown = words(matrices.drag_the_rows(np.eye(2)), rows=np.array([[0.6, 0.8], [1.5, 0]]))[-1]
    for part in ("length 1.0", "length 1.5", "dot product  0.9", "tile  1.2"):
        assert part in shown


def test_a_picture_of_a_component_has_one_colour_for_each_sign():
    pixels = load("digits").drop(columns="digit")
    figure = low_rank.components_as_pictures(pixels, shown=2)
    blue, orange = (image.get_array()[1:-1, 1:-1, 3] for image in figure.axes[1].images)
    plt.close(figure)
    drawn = (blue - orange).ravel()
    assert np.allclose(drawn / np.linalg.norm(drawn), fit(pixels, scale=False).loadings["PC2"])
