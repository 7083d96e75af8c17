"""Figures for a table of small square pictures: its components, and its rows rebuilt from them."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from pcalib.pca import fit
from pcalib.plots.style import GREY, ORANGE
from pcalib.widgets.engine.controls import Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import dots, readout, tiles

# How far the mean picture is pushed along a component, in standard deviations of its scores.
PUSH = 2


@styled
def components_as_pictures(pixels: pd.DataFrame, shown: int = 6) -> Figure:
    """Each component's loadings as a picture, over the mean picture pushed both ways along it."""
    pca = fit(pixels, scale=False)
    mean, most_ink = pca.center.to_numpy(), pixels.to_numpy().max()
    largest = pca.loadings.iloc[:, :shown].abs().to_numpy().max()
    figure, panels = plt.subplots(3, shown, figsize=(7.4, 3.9), squeeze=False)
    for name, (top, high, low) in zip(pca.loadings, panels.T, strict=False):
        v = pca.loadings[name].to_numpy()
        step = PUSH * np.sqrt(pca.variances[name]) * v
        top.set_title(f"{name} ({pca.proportions[name]:.1%})", loc="center", size=10)
        top.imshow(tiles([[v]], largest))
        top.imshow(tiles([[-v]], largest, ORANGE))
        high.imshow(tiles([[mean + step]], most_ink))
        low.imshow(tiles([[mean - step]], most_ink))
    for axes in panels.flat:
        axes.set(xticks=[], yticks=[], frame_on=False)
    for axes, label in zip(panels[:, 0], ["loadings", "high score", "low score"], strict=True):
        axes.set_ylabel(label)
    return figure


@styled
def rebuild(pixels: pd.DataFrame, shown: int = 10) -> LiveFigure:
    """The first few rows of a table as pictures, and the same rows of its rank-k approximation."""
    pca = fit(pixels, scale=False)
    originals = pixels.head(shown).to_numpy(dtype=float)
    Z, V, mean = pca.scores.to_numpy()[:shown], pca.loadings.to_numpy(), pca.center.to_numpy()
    lost = 100 * np.maximum(1 - np.cumsum([0, *pca.proportions]), 0)

    figure, (above, below, curve) = canvas(3, 1, size=(7.4, 4.4), height_ratios=[4, 4, 8])
    for axes, title in ((above, "The originals"), (below, "Rebuilt from k components")):
        image = axes.imshow(tiles([originals], originals.max()), interpolation="none")
        axes.set_title(title)
        axes.set_axis_off()
    curve.plot(lost, color=GREY)
    curve.set(xlim=(-1, len(lost)), ylim=(-6, 108), xlabel="k", ylabel="variance lost (%)")
    here, numbers = dots(curve, ORANGE, 9), readout(curve, 0.98, 0.9, "right")

    def update(k: int) -> list[Artist]:
        image.set_data(tiles([mean + Z[:, :k] @ V[:, :k].T], originals.max()))
        here.set_data([k], [lost[k]])
        numbers.set_text(f"k = {k} loses {lost[k]:.1f}%")
        return [image, here, numbers]

    return LiveFigure(
        figure,
        update,
        "Small pictures above their copies rebuilt from k components. With few components the "
        "copies are blurs that look alike. They sharpen quickly as the variance lost falls.",
        k=Slider("Components, k", range(len(lost)), 2),
        end={"k": np.argmax(lost < 10)},
    )
