"""Names that move with a figure never lie on one another."""

from itertools import combinations, product

import numpy as np
import pytest
from matplotlib.text import Text

from pcalib import fit, load
from pcalib.widgets import biplots, projection, simple_structure


def tipping():
    named = ["Ready meals", "Fats and oils", "Beef", "Fruit"]
    return biplots.tip_the_plane(fit(load("food_groups"), scale=True), named)


def rescaling():
    gentoo = load("penguins").query("species == 'Gentoo'").dropna()
    return biplots.rescale_a_biplot(
        fit(gentoo, scale=True), ["bill length", "bill depth", "flipper", "mass"]
    )


def turning():
    birds = load("penguins").dropna()
    three = birds[["flipper_length_mm", "bill_length_mm", "bill_depth_mm"]]
    names = ["flipper", "bill length", "bill depth"]
    return projection.turn_a_cloud(three, names, birds["species"], "mm")


@pytest.mark.parametrize(("figure", "step"), [(tipping, 1), (rescaling, 1), (turning, 15)])
def test_no_two_names_collide_at_any_setting(figure, step):
    live = figure()
    for values in product(*(slider.stops[::step] for slider in live.controls.values())):
        moving = live.update(*values)
        boxes = [a.get_window_extent() for a in moving if isinstance(a, Text) and a.get_visible()]
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2)), values


def test_no_turning_axis_can_reach_a_name():
    live = simple_structure.turn_to_simplicity(fit(load("food_groups"), scale=True))
    line = live.update(0)[0]
    circle, reach = line.axes, np.nanmax(np.hypot(*line.get_data()))
    boxes = [n.get_window_extent().transformed(circle.transData.inverted()) for n in circle.texts]
    assert len(boxes) == 8
    assert all(np.linalg.norm(np.clip(0, box.min, box.max)) > reach for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
