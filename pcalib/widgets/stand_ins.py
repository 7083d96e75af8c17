"""Live figures for letting a few variables stand in for a component."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from pcalib._numerics.sweeping import enter_variables
from pcalib.pca import PCA
from pcalib.plots.canvas import name_rows_downwards
from pcalib.plots.style import BLUE, GREY, INK, ORANGE
from pcalib.selection import stepwise, unit_columns
from pcalib.widgets.engine.controls import Choice, Slider, Ticks
from pcalib.widgets.engine.live import LiveFigure, canvas, styled
from pcalib.widgets.engine.shapes import Array, bars, dots, readout, stroke

ROWS_DRAWN = 700
MOST_TRIED = 2000


@styled
def step_by_step(pca: PCA, components: Sequence[str] = ("PC1", "PC2")) -> LiveFigure:
    """Forward selection one step at a time, with what each waiting variable has to offer."""
    names = pca.table.columns
    p = len(names)
    X, Y = unit_columns(pca, components)
    paths = {component: _path(X, y) for component, y in zip(components, Y.T, strict=True)}

    figure, (offers, curve) = canvas(1, 2, size=(8, 4), width_ratios=[5, 4])
    # Long names come out a little wider in a browser than matplotlib measures them.
    figure.set_layout_engine("constrained", w_pad=0.15)
    name_rows_downwards(offers, names)
    offers.set(xlim=(-0.06, 1), xlabel="R² that it would add next")
    waiting, winner = stroke(offers, GREY, 11), stroke(offers, ORANGE, 11)
    entered = dots(offers, BLUE, 7)
    for marks, label in [(entered, "already in"), (winner, "best offer")]:
        marks.set_label(label)
    offers.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0, handlelength=1)
    offer = offers.text(0, 0, "", va="center")
    _frame_r2(curve, p)
    so_far, steps, number = stroke(curve, BLUE), dots(curve, BLUE, 6), readout(curve, 0.35, 0.15)

    def update(m: int, component: str) -> list[Artist]:
        order, r2, gains = paths[component]
        best = order[m]
        waiting.set_data(bars(range(p), gains[m])[::-1])
        winner.set_data(bars(best, gains[m, best])[::-1])
        offer.set(position=(gains[m, best] + 0.015, best), text=f"{gains[m, best]:.3f}")
        entered.set_data(np.full(m, -0.03), order[:m])
        for line in (so_far, steps):
            line.set_data(range(m + 1), r2[: m + 1])
        number.set_text(f"R² so far: {r2[m]:.3f}")
        return [waiting, winner, offer, entered, so_far, steps, number]

    return LiveFigure(
        figure,
        update,
        "Bars show what each variable would add to the R² of a component. As soon as one variable "
        "is in, the bars of those that resemble it collapse. A curve shows the R² rising to 1.",
        m=Slider("Variables in", range(p), 0),
        component=Choice("Component", components),
        end={"m": np.argmax(paths[components[0]][1] > 0.95)},
    )


@styled
def pick_variables(pca: PCA, start: Sequence[str], component: str = "PC1") -> LiveFigure:
    """Tick any variables, and see how their regression compares with stepwise selection's."""
    names = pca.table.columns
    X, Y = unit_columns(pca, [component])
    y = Y[:, 0]
    rival = np.append(0, stepwise(pca, component)["r2"])
    rows = np.random.default_rng(0).permutation(len(pca.table))[:ROWS_DRAWN]
    z = pca.scores[component].to_numpy()
    # X and y have unit length, so their slopes turn standard units into standard units.
    drawn = z.std(ddof=1) * ((pca.table - pca.table.mean()) / pca.table.std()).to_numpy()[rows]

    figure, (cloud, curve) = canvas(1, 2, size=(8, 4.1))
    limits = (1.15 * z[rows].min(), 1.15 * z[rows].max())
    cloud.set(xlim=limits, ylim=limits, aspect="equal")
    cloud.set(xlabel="estimate from your variables", ylabel=f"true score on {component}")
    cloud.plot(limits, limits, color=GREY, lw=1)
    points = dots(cloud, INK, 3, 0.45)
    _frame_r2(curve, len(names))
    curve.plot(rival, "o-", color=BLUE, ms=5, label="stepwise")
    yours, verdict = dots(curve, ORANGE, 9, marker="D"), readout(curve, 0.35, 0.5)
    yours.set_label("yours")
    curve.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)

    def update(ticked: list[str]) -> list[Artist]:
        chosen, m = [names.get_loc(name) for name in ticked], len(ticked)
        slopes = np.linalg.lstsq(X[:, chosen], y)[0]
        r2 = float(y @ X[:, chosen] @ slopes)
        points.set_data(drawn[:, chosen] @ slopes, z[rows])
        yours.set_data([m], [r2])
        lead = round(r2, 3) - round(rival[m], 3)
        result = "You win!" if lead > 0 else "Stepwise wins." if lead < 0 else "A draw."
        verdict.set_text(f"your {m}: {r2:.3f}\nstepwise's {m}: {rival[m]:.3f}\n{result}")
        return [points, yours, verdict]

    return LiveFigure(
        figure,
        update,
        "True scores against their estimates from the ticked variables, and the R² of that choice "
        "beside the R² that stepwise selection reaches with as many variables.",
        ticked=Ticks("Variables", names, start),
        end={"ticked": names[_best_few(X, y, len(start))]},
    )


def _best_few(X: Array, y: Array, m: int) -> list[int]:
    """The m columns with the highest R², leaving out the weakest if the sets are too many."""
    likely = np.argsort(-np.abs(y @ X), kind="stable")
    while comb(len(likely), m) > MOST_TRIED:
        likely = likely[:-1]
    sets = map(list, combinations(sorted(likely), m))
    return max(sets, key=lambda few: y @ X[:, few] @ np.linalg.lstsq(X[:, few], y)[0])


def _path(X: Array, y: Array) -> tuple[list[int], Array, Array]:
    """The order of entry, R² after 0, 1, … steps, and what each variable would add at each."""
    p = X.shape[1]
    order, unexplained = enter_variables(X, y, p)
    left = np.append(1, unexplained)
    tried = [
        [enter_variables(X, y, m + 1, [*order[:m], j])[1][-1] for j in range(p)] for m in range(p)
    ]
    return order, 1 - left, left[:-1, None] - tried


def _frame_r2(axes: Axes, p: int) -> None:
    axes.set(xlim=(-0.4, p + 0.4), ylim=(-0.03, 1.04), xlabel="number of variables", ylabel="R²")
    axes.set_xticks(range(0, p + 1, 2))
    axes.grid(axis="y")
