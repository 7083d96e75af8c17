"""Live figures for passing new square images through a few components."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from pcalib.pca import PCA
from pcalib.plots.style import BLUE, GREY, INK, ORANGE
from pcalib.widgets.engine.controls import Slider
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import Array, dots, readout, segments, stroke, tiles

SHOWN = 6
FIRST_NOISE = 4


@styled
def pixels_or_components(pca: PCA, new: pd.DataFrame, goal: float = 2.5) -> LiveFigure:
    """Rebuild new images from the pixels that vary most, and from as many components.

    The task is to bring the error below `goal`.
    """
    X, V = (new - pca.center).to_numpy(), pca.loadings.to_numpy()
    # Keeping a pixel is projecting on its axis, so one formula serves both.
    pixels = np.eye(len(V))[:, np.argsort(-pca.table.var().to_numpy(), kind="stable")]
    errors = np.array([_errors(X, X, basis) for basis in (pixels, V)])
    figure, (sheet, axes) = canvas(1, 2, size=(8, 2.9), width_ratios=[5, 3])
    show = _contact_sheet(sheet, pca, ["original", "from\npixels", "from\nscores"])
    _frame_errors(axes, len(V), 1.3 * errors.max(), "numbers sent")
    marks, notes = [], []
    for curve, colour, dash, height in zip(
        errors, (ORANGE, BLUE), ("--", "-"), (0.98, 0.88), strict=True
    ):
        axes.plot(curve, color=colour, ls=dash)
        marks.append(dots(axes, colour, 8))
        notes.append(readout(axes, 0.85, height, "right"))
        axes.plot([0.88, 1], [height - 0.035] * 2, color=colour, ls=dash, transform=axes.transAxes)

    def update(k: int) -> list[Artist]:
        for name, curve, mark, note in zip(
            ("pixels", "components"), errors, marks, notes, strict=True
        ):
            mark.set_data([k], [curve[k]])
            note.set_text(f"{name} {curve[k]:.2f}")
        rebuilt = [X[:SHOWN] @ basis[:, :k] @ basis[:, :k].T for basis in (pixels, V)]
        return [show([X[:SHOWN], *rebuilt]), *marks, *notes]

    return LiveFigure(
        figure,
        update,
        "Six images, rebuilt from a few of their pixels and from as many scores. Two curves show "
        "the error against the numbers sent. The curve for components falls much faster.",
        k=Slider("Numbers sent", range(len(V) + 1), 3),
        end={"k": np.argmax(errors[1] < goal)},
    )


@styled
def denoise(pca: PCA, new: pd.DataFrame, seed: int = 0) -> LiveFigure:
    """Add noise to new images, rebuild them from k components, and compare with the clean ones."""
    X, V = (new - pca.center).to_numpy(), pca.loadings.to_numpy()
    static = np.random.default_rng(seed).standard_normal(X.shape)
    errors = {sd: _errors(X + sd * static, X, V) for sd in range(9)}
    figure, (sheet, axes) = canvas(1, 2, size=(8, 2.9), width_ratios=[5, 3])
    show = _contact_sheet(sheet, pca, ["clean", "with\nnoise", "from k\nscores"])
    _frame_errors(axes, len(V), 1.15 * max(errors), "components kept, k")
    untreated, curve = stroke(axes, GREY, 1, dash="--"), stroke(axes, BLUE)
    mark, note = dots(axes, INK, 8), readout(axes, 0.04)

    def update(noise: int, k: int) -> list[Artist]:
        noisy, error = X[:SHOWN] + noise * static[:SHOWN], errors[noise]
        untreated.set_data(segments([0, error[-1]], [len(V), error[-1]]))
        curve.set_data(np.arange(len(error)), error)
        mark.set_data([k], [error[k]])
        note.set_text(f"noisy {error[-1]:.2f}, rebuilt {error[k]:.2f}")
        picture = show([X[:SHOWN], noisy, noisy @ V[:, :k] @ V[:, :k].T])
        return [picture, untreated, curve, mark, note]

    return LiveFigure(
        figure,
        update,
        "Six images: clean, with noise, and rebuilt from k components of the noisy ones. The "
        "error against the clean images first falls with k and then rises again.",
        noise=Slider("Noise (SD)", errors, FIRST_NOISE),
        k=Slider("Components kept, k", range(len(V) + 1), len(V)),
        end={"k": errors[FIRST_NOISE].argmin()},
    )


def _errors(X: Array, truth: Array, basis: Array) -> Array:
    """The root mean squared error of X, rebuilt from 0, 1, 2, … columns of a full rotation."""
    kept, dropped = (((X - truth) @ basis) ** 2).sum(axis=0), ((truth @ basis) ** 2).sum(axis=0)
    squares = np.append(0, kept.cumsum()) + np.append(dropped[::-1].cumsum()[::-1], 0)
    return np.sqrt(squares / X.size)


def _frame_errors(axes: Axes, p: int, top: float, xlabel: str) -> None:
    axes.set(xlim=(-2, p + 2), ylim=(-0.03 * top, top), xlabel=xlabel, ylabel="error (ink units)")


def _contact_sheet(
    axes: Axes, pca: PCA, names: Sequence[str]
) -> Callable[[Sequence[Array]], Artist]:
    """One picture with a named strip of images for each block of centred rows that it is given."""
    center, darkest = pca.center.to_numpy(), pca.table.to_numpy().max()
    blank = tiles(np.zeros((len(names), SHOWN, len(center))), darkest)
    image = axes.imshow(blank, interpolation="none", extent=(0, SHOWN, len(names), 0))
    axes.set_yticks(np.arange(len(names)) + 0.5, names)
    axes.tick_params(length=0, labelbottom=False)
    axes.spines[:].set_visible(False)

    def show(blocks: Sequence[Array]) -> Artist:
        image.set_data(tiles(np.array(blocks) + center, darkest))
        return image

    return show
