"""The questions of the penguins exercise, in the order in which the notebook asks them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Between, Choice, Function, Mistake, Must, OneOf, Value
from pcalib import load

from .. import common
from ..common import centre, decompose, either_divisor, shares, standardise

SHORT_NAMES = {
    "Culmen Length (mm)": "bill_length_mm",
    "Culmen Depth (mm)": "bill_depth_mm",
    "Flipper Length (mm)": "flipper_length_mm",
    "Body Mass (g)": "body_mass_g",
}
MEASURES = list(SHORT_NAMES.values())
ERRORS = np.array([1, 0.5, 3, 150])
ANALYSES = {
    "scaled": (False, True),
    "unscaled": (False, False),
    "logged, scaled": (True, True),
    "logged, unscaled": (True, False),
}
SPECIES = ["Adelie", "Chinstrap", "Emperor", "Gentoo", "King", "Macaroni"]

LONG_NAMES = Mistake(
    "labels_not_tidied",
    "The right birds are here, but `species` still holds the whole text. Keep its first word.",
)
SPECIES_LOST = Mistake(
    "held_out_rows_unlike",
    "Look at the table: which species would be left to make the card from? It cannot name one "
    "that it has never met, and the team will meet all three.",
    "07_new_data",
)
NOT_SHUFFLED = Mistake(
    "split_not_random",
    "The held-out rows are a block from one end of the table. Files are often sorted, as this one "
    "is by species, so the rows must be drawn at random.",
    "07_new_data",
)
SHARES_SWAPPED = Mistake(
    "split_shares_swapped",
    "Most of the rows are held out. `share` is the part that goes into `test`, and `test` comes "
    "second in the pair.",
    "07_new_data",
)
ROWS_SHARED = common.LEAKAGE.saying(
    "Some birds appear twice. A bird that helped to make the card cannot also test it, so draw "
    "once, without replacement, and give `train` exactly the rows that are left."
)
LOADINGS_FOR_WEIGHTS = common.LOADINGS_FOR_WEIGHTS.saying(
    "These are the loadings, which apply to standardised values. The card takes values in "
    "their own units, so the division by each standard deviation must go into the coefficients.",
    "03_scaling",
)
UNSORTED = Mistake(
    "classes_not_sorted",
    "The species are in alphabetical order, as `groupby` leaves them. Sort them by their mean "
    "score, or the card will fail whenever PC1 points the other way.",
)
POOLED_MEAN = Mistake(
    "cut_at_pooled_mean",
    "Each cut is the mean of two species' birds taken together, which leans towards the commoner "
    "species. Find each species' mean first, and then go halfway.",
)
BACKWARDS = Mistake(
    "classes_reversed",
    "The names run the wrong way along the line. The first name in `order` belongs to the lowest "
    "scores, so count the cuts that lie below a score, not those above it.",
)
POSITIONS_FOR_NAMES = Mistake(
    "positions_for_names",
    "These are positions in the list of species. Use them to look up the names.",
)
OFF_BY_ONE_CLASS = Mistake(
    common.OFF_BY_ONE.id,
    "Each bird has the name of the species next door. A score with no cut below it belongs at "
    "position 0 of `order`, so there is nothing to take away.",
)
ERROR_RATE = Mistake(
    "errors_for_accuracy",
    "That is worse than calling every bird an Adelie. Did you count the mistakes? Or were the "
    "guesses compared with the wrong birds, or made from scores without the constant?",
)
OUT_OF_RANGE = common.PERCENT.saying(
    "That is a percentage, or a count of birds. The question asks for a proportion, from 0 to 1."
)
CARD_FROM_ALL = common.LEAKAGE.saying(
    "This is the formula of all 342 birds, so those in `test` helped to make it and cannot test "
    "it. Give `pc1_formula` only the birds in `train`."
)
HALF_GAPS = Mistake(
    "half_gap_for_midpoint",
    "These are half the distances between neighbouring means. A cut is a place on the line, so "
    "each of them has to be measured from somewhere.",
)
ERRORS_SHARED = Mistake(
    "one_error_for_a_row",
    "Each bird had one draw, which was shared by all its measurements. Errors that rise and fall "
    "together would add to PC1. Each value needs its own draw.",
    "09_trust",
)
DIAGONAL = Mistake(
    "diagonal_for_mistakes",
    "Those two have the largest counts, but on the diagonal, where the card is right. The "
    "mistakes are the counts off the diagonal.",
)
FARTHEST = Mistake(
    "farthest_for_nearest",
    "Each bird was given to the species whose mean is farthest away. You want the least distance.",
)
K_IGNORED = common.ALL_COMPONENTS.saying(
    "The distances use every component, or the measurements themselves, whatever `k` is. Keep "
    "only the first `k` columns of scores.",
    "07_new_data",
)
ONE_SHIFT = Mistake(
    "one_error_for_all",
    "Every bird was moved by the same amount, or not at all, and centring would undo that. Each "
    "value needs its own draw: pass `size=table.shape`.",
    "09_trust",
)
WRONG_SIZE_OF_ERROR = Mistake(
    "noise_of_wrong_size",
    "The errors do not have the standard deviations in `errors`. Those are in each column's own "
    "units. Draw with `rng.normal`, not `rng.random`, and give it a standard deviation, not a "
    "variance.",
    "09_trust",
)
LOG_FORGOTTEN = common.NOT_LOGGED.saying(
    "The logged analyses did no differently from the others. Take the logarithm of both the "
    "training and the held-out measurements, before they go into `nearest_species`."
)


def tidied(rows: pd.DataFrame) -> pd.DataFrame:
    table = rows[list(SHORT_NAMES)].set_axis(MEASURES, axis=1)
    table.insert(0, "species", [name.split()[0] for name in rows["Species"]])
    return table


def clean(rows: pd.DataFrame) -> pd.DataFrame:
    return tidied(rows).dropna()


def dropped_needlessly(rows: pd.DataFrame) -> OneOf:
    table, gaps = clean(rows), rows.isna()
    watched = [gaps, *(gaps.filter(regex=names) for names in ("Sex", "Delta", "Sex|Delta"))]
    return OneOf(*(table[~columns.any(axis=1)[table.index]] for columns in watched))


raw = load("penguins_raw")
birds = clean(raw)
measured, species = birds[MEASURES], birds["species"]
complete = raw.dropna()
plain = raw.loc[birds.index].drop(complete.index)


def field_records(rng: np.random.Generator) -> pd.DataFrame:
    """A few rows of the file, with gaps in columns that matter and in columns that do not."""
    rows = pd.concat([complete.sample(2, random_state=rng), plain.sample(6, random_state=rng)])
    rows.loc[rows.index[2], list(SHORT_NAMES)] = np.nan
    rows.loc[rows.index[3], rng.choice(list(SHORT_NAMES))] = np.nan
    rows.loc[rows.index[4], "Sex"] = np.nan
    labels = rows.select_dtypes("category")
    trimmed = {name: column.cat.remove_unused_categories() for name, column in labels.items()}
    return rows.assign(**trimmed).sort_index()


def flock_and_share(rng: np.random.Generator, share: float = 0) -> tuple[Any, ...]:
    flock = birds.sample(int(rng.integers(40, 50)), random_state=rng).sort_index()
    return flock, share or rng.choice([0.25, 0.3, 0.4]), rng


def cut_in_two(rows: pd.DataFrame, share: float) -> dict[str, pd.DataFrame]:
    held_out = round(share * len(rows))
    return {"train": rows.iloc[held_out:], "test": rows.iloc[:held_out]}


def split(rows: pd.DataFrame, share: float, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    return cut_in_two(rows.sample(frac=1, random_state=rng), share)


def fair_split(rows: pd.DataFrame, share: float, rng: np.random.Generator) -> list[Must]:
    n, held_out = len(rows), share * len(rows)
    ends = [rows.head(int(held_out) + 1), rows.tail(int(held_out) + 1)]
    return [
        Must("share_from", 1, "Both parts should hold whole rows of the table.", given=rows),
        Must("rows", Between(0, n), ROWS_SHARED),
        Must("rows", n, "Each row of the table belongs in exactly one of the two parts."),
        Must("distinct_rows", n, ROWS_SHARED),
        Must("rows", Between(0, n / 2), SHARES_SWAPPED, part="test"),
        # Drawing each of three species in turn rounds three times.
        Must(
            "rows",
            Between(held_out - 3, held_out + 3),
            "`test` should hold `share` of the rows, whatever `share` is. Fix its size first: "
            "tossing a coin for each row leaves that to chance.",
            part="test",
        ),
        *(Must("share_from", Between(0, 0.95), NOT_SHUFFLED, part="test", given=e) for e in ends),
    ]


def formula(table: pd.DataFrame, weights: Any) -> dict[str, Any]:
    return {"weights": pd.Series(weights, table.columns), "constant": -table.mean() @ weights}


def pc1(table: pd.DataFrame) -> np.ndarray:
    return decompose(standardise(table))[1][:, 0]


def pc1_formula(table: pd.DataFrame, ddof: int = 1) -> dict[str, Any]:
    return formula(table, pc1(table) / table.std(ddof=ddof))


def wrong_constant(table: pd.DataFrame, ddof: int) -> OneOf:
    right = pc1_formula(table, ddof)
    constants = [-right["constant"], 0.0, -table.mean() @ pc1(table)]
    return OneOf(*(right | {"constant": constant} for constant in constants))


def loadings_as_weights(table: pd.DataFrame) -> OneOf:
    wrong = formula(table, pc1(table))
    constants = [wrong["constant"], 0.0, pc1_formula(table)["constant"]]
    return OneOf(*(wrong | {"constant": constant} for constant in constants))


def scores_and_species(rng: np.random.Generator, kinds: int = 0) -> tuple[pd.Series, pd.Series]:
    """Species of unequal numbers, whose order along the line is not the alphabet's."""
    names = sorted(rng.choice(SPECIES, kinds or rng.integers(3, 5), replace=False).tolist())
    places = np.roll(np.arange(len(names)), rng.integers(1, len(names)))
    codes = rng.permutation(np.repeat(np.arange(len(names)), np.arange(len(names)) + 3))
    scores = 3 * places[codes] - 4 + rng.normal(0, 0.7, len(codes))
    index = range(1, len(codes) + 1)
    return pd.Series(scores.round(2), index), pd.Series(np.array(names)[codes], index)


def halfway(centres: pd.Series) -> dict[str, Any]:
    return {"order": list(centres.index), "cuts": centres.rolling(2).mean().to_numpy()[1:]}


def cut_points(scores: pd.Series, names: pd.Series) -> dict[str, Any]:
    return halfway(scores.groupby(names).mean().sort_values())


def pooled_cuts(scores: pd.Series, names: pd.Series) -> dict[str, Any]:
    order = cut_points(scores, names)["order"]
    pairs = [order[j : j + 2] for j in range(len(order) - 1)]
    return {"order": order, "cuts": [scores[names.isin(pair)].mean() for pair in pairs]}


def slipped_cuts(slip: Callable[[pd.Series], Any]) -> Callable[..., dict[str, Any]]:
    """The right order, with cuts that `slip` works out from the sorted means."""
    return lambda scores, names: (
        cut_points(scores, names) | {"cuts": slip(scores.groupby(names).mean().sort_values())}
    )


def scores_and_card(rng: np.random.Generator, kinds: int = 0) -> tuple[Any, ...]:
    scores, names = scores_and_species(rng, kinds)
    card = cut_points(scores, names)
    # A third decimal keeps every score off the cuts.
    return scores, card["order"], (card["cuts"].round(2) + 0.005).tolist()


def named(order: Any, positions: Any) -> list[str]:
    return np.asarray(order)[positions].tolist()


def nearest(
    old: Any,
    names: Any,
    new: Any,
    k: int | None,
    scale: bool,
    *,
    fitted: Any = None,
    own_centre: bool = False,
    scoring: Callable[[np.ndarray], np.ndarray] | None = None,
    pick: Callable[..., Any] = np.argmin,
) -> list[str]:
    """The nearest species' mean. The keywords are ways of getting it wrong."""
    old, new, names = np.asarray(old), np.asarray(new), np.asarray(names, dtype=str)
    fitted = old if fitted is None else np.asarray(fitted)

    def placed(rows: np.ndarray, by: np.ndarray) -> np.ndarray:
        return (rows - by.mean(axis=0)) / (by.std(axis=0, ddof=1) if scale else 1)

    V = decompose(placed(fitted, fitted))[1][:, :k]
    known = placed(old, fitted) @ V
    scores = scoring(V) if scoring else placed(new, new if own_centre else fitted) @ V
    order = np.unique(names)
    distances = [((scores - known[names == n].mean(axis=0)) ** 2).sum(axis=1) for n in order]
    return named(order, pick(distances, axis=0))


WRONGLY_NEAREST: dict[Mistake, Callable[..., list[str]]] = {
    common.OWN_CENTRE: partial(nearest, own_centre=True),
    common.REFITTED: lambda old, names, new, k, scale: nearest(
        old, names, new, k, scale, fitted=np.vstack([old, new])
    ),
    common.NO_SCALING.saying(
        "The columns were never standardised, although `scale` was `True`. Pass it on to the fit."
    ): lambda old, names, new, k, scale: nearest(old, names, new, k, False),
    common.NEEDLESS_SCALING.saying(
        "The columns were standardised even when `scale` was `False`. Pass it on to the fit."
    ): lambda old, names, new, k, scale: nearest(old, names, new, k, True),
    K_IGNORED: lambda old, names, new, k, scale: nearest(old, names, new, None, scale),
    FARTHEST: partial(nearest, pick=np.argmax),
}


def on_own_components(old: Any, names: Any, new: Any, k: int, scale: bool) -> OneOf:
    X = (standardise(new) if scale else centre(new)).to_numpy()
    turned = common.every_sign(X @ decompose(X)[1][:, :k])
    placings = [partial(lambda Z, V: Z, Z) for Z in turned]
    return OneOf(*(nearest(old, names, new, k, scale, scoring=placing) for placing in placings))


def old_and_new(rng: np.random.Generator, k: int, scale: bool) -> tuple[Any, ...]:
    """A few known birds and a catch without Gentoos, on which each mistake shows if it can."""
    values, names = measured.to_numpy(), species.to_numpy(dtype=str)
    kinds = [np.flatnonzero(names == name) for name in np.unique(names)]
    while True:
        # In no order, since the species' order in a table need not be that of their means.
        old = rng.permutation([bird for kind in kinds for bird in rng.permutation(kind)[:4]])
        new = rng.choice(np.setdiff1d(np.concatenate(kinds[:2]), old), 20, replace=False)
        arguments = values[old], names[old], values[new], k, scale
        right = nearest(*arguments)
        harmless = sum(wrong(*arguments) == right for wrong in WRONGLY_NEAREST.values())
        # Of always scaling and never scaling, one is right here. Unscaled, mass decides all.
        if harmless == 1 or not scale:
            return measured.iloc[old], species.iloc[old], measured.iloc[new], k, scale


def by_card(made_from: pd.DataFrame, rows: pd.DataFrame) -> list[str]:
    """Cutting PC1 halfway between the means gives each bird to the nearest mean."""
    return nearest(made_from[MEASURES], made_from["species"], rows[MEASURES], 1, True)


def train_and_test(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """So few birds to learn from that any help from the held-out ones changes the card."""
    while True:
        train = birds.groupby("species").sample(3, random_state=rng)
        test = birds.drop(train.index).groupby("species").sample(9, random_state=rng)
        sources = (train, test, pd.concat([train, test]))
        if len({tuple(by_card(source, test)) for source in sources}) == len(sources):
            return train, test


def flock_and_errors(rng: np.random.Generator) -> tuple[Any, ...]:
    columns = MEASURES[rng.integers(2) :: 2]
    errors = pd.Series([rng.uniform(0.2, 0.4), rng.uniform(3, 9)], columns).round(1)
    return measured[columns].sample(150, random_state=rng), errors, rng


def remeasure(table: pd.DataFrame, errors: Any, rng: np.random.Generator) -> pd.DataFrame:
    return (table + rng.normal(0, errors, table.shape)).round(2)


def plausible_errors(table: pd.DataFrame, errors: pd.Series, rng: Any) -> list[Must]:
    """The bounds are over five standard errors wide, so chance does not fail a right answer."""
    means, spread = table.mean(), Between(0.7 * errors, 1.3 * errors)
    return [
        Must("rows", len(table), "The result should have a row for each row of the table."),
        Must(
            "mean",
            Between(means / 2, 2 * means),
            "These are far from the measurements. Add the errors to the table, and return the sum.",
        ),
        Must("sd_of_change", Between(1e-6, 1e6), ONE_SHIFT, given=table),
        Must("sd_of_change", spread, WRONG_SIZE_OF_ERROR, given=table),
        Must("correlation_of_changes", Between(-0.5, 0.5), ERRORS_SHARED, given=table),
        Must(
            "mean",
            Between(means - 0.6 * errors, means + 0.6 * errors),
            "The columns' means have moved. The errors should have mean 0.",
        ),
    ]


def shake(runs: int = 60) -> pd.Series:
    rng = np.random.default_rng(0)
    values, names = measured.to_numpy(), species.to_numpy(dtype=str)
    hits = np.zeros(len(ANALYSES))
    for _ in range(runs):
        noisy = values + rng.normal(0, ERRORS, values.shape)
        test, train = np.split(rng.permutation(len(values)), [round(0.3 * len(values))])
        for j, (log, scale) in enumerate(ANALYSES.values()):
            table = np.log(noisy) if log else noisy
            hits[j] += np.mean(
                nearest(table[train], names[train], table[test], 1, scale) == names[test]
            )
    return pd.Series(hits / runs, list(ANALYSES))


def in_sample(scale: bool = True, factor: float = 1) -> dict[str, Any]:
    guesses = [nearest(measured, species, measured, k, scale) for k in (1, 2, 3)]
    return {
        "pc1_share": factor * shares(standardise(measured) if scale else centre(measured))[0],
        "by_k": [factor * (species == guess).mean() for guess in guesses],
    }


card = pc1_formula(measured)
typical_accuracy = in_sample()["by_k"][0]
mistaken = species[species != nearest(measured, species, measured, 1, True)]
shaken = shake()

QUESTIONS = [
    Function(
        "clean",
        inputs=field_records,
        right=clean,
        reused=["clean"],
        mistakes={
            common.DROPPED_NEEDLESSLY: dropped_needlessly,
            common.GAPS_KEPT.saying(
                "A bird that lacks a measurement is still here, and a single NaN would spread to "
                "every loading. Keep only the birds that have all four."
            ): lambda rows: OneOf(tidied(rows), tidied(rows).dropna(subset=MEASURES, how="all")),
            LONG_NAMES: lambda rows: clean(rows).assign(species=rows["Species"].astype(str)),
        },
        hints=[
            "Build the five columns first, and drop rows last. Why in that order?",
            "`raw.rename(columns=SHORT_NAMES)` renames, and `.dropna(subset=MEASURES)` looks for "
            "gaps in those columns only.",
            '`raw["Species"].str.split()` cuts each text into words. `.str[0]` takes the first.',
        ],
    ),
    Value(
        "counts",
        right={"n_birds": len(birds), "n_hurried": len(complete)},
        mistakes={
            common.DROPPED_NEEDLESSLY: OneOf(
                *(
                    {"n_birds": len(rows), "n_hurried": len(complete)}
                    for rows in dropped_needlessly(raw).answers
                )
            ),
            common.GAPS_KEPT: {"n_birds": len(raw), "n_hurried": len(complete)},
        },
        remark="Nine birds in ten are gone, and those that are left all have a comment. Read some.",
        hints=[
            "`len` gives a table's number of rows.",
            "Without `subset`, `dropna` drops a row for a gap in any of the 17 columns.",
        ],
    ),
    Choice(
        "which_birds",
        right="c",
        wrong={
            "a": SPECIES_LOST,
            "b": NOT_SHUFFLED,
            "d": common.LEAKAGE.saying(
                "The held-out birds would then have helped to set the means and the standard "
                "deviations. Both parts should share one scale, but it must be the fitted birds'."
            ),
        },
        lesson="07_new_data",
        remark="Held-out birds should stand to the fitted ones as next summer's birds will.",
        hints=[
            "For each option, ask which birds would be left, and what the card could learn there.",
            "Means and standard deviations are fitted too, just as loadings are.",
        ],
    ),
    Function(
        "split",
        inputs=flock_and_share,
        examples=[flock_and_share(np.random.default_rng(0), share=0.15)],
        right=split,
        must=fair_split,
        mistakes={
            ROWS_SHARED: lambda rows, share, rng: cut_in_two(
                rows.sample(frac=1, replace=True, random_state=rng), share
            ),
            SHARES_SWAPPED: lambda rows, share, rng: split(rows, 1 - share, rng),
            NOT_SHUFFLED: lambda rows, share, rng: cut_in_two(rows, share),
        },
        hints=[
            "Shuffle the rows once, and cut the shuffled table in two.",
            "`rng.permutation(len(table))` gives the positions in a random order, for `iloc`.",
        ],
    ),
    Function(
        "pc1_formula",
        inputs=common.made_up_table,
        right=either_divisor(pc1_formula),
        signs="columns",
        by_hand=common.FOUR_ROWS,
        mistakes={
            LOADINGS_FOR_WEIGHTS: loadings_as_weights,
            common.SCALE_UPSIDE_DOWN: lambda table: formula(table, pc1(table) * table.std()),
            common.WRONG_CONSTANT.saying(
                "`weights` is right, but the constant is not. A row that is average in every "
                "column must score 0: put the means into your formula and see what is left over."
            ): either_divisor(wrong_constant),
            common.NO_SCALING: lambda table: OneOf(
                formula(table, decompose(centre(table))[1][:, 0]),
                formula(table, decompose(centre(table))[1][:, 0] / table.std()),
            ),
            common.VT_FOR_V: lambda table: formula(
                table, decompose(standardise(table))[1][0] / table.std()
            ),
        },
        hints=[
            'Start from the loadings, `fit(table, scale=True).loadings["PC1"]`. What do they get '
            "multiplied by, when a score is worked out?",
            "One column adds loading × (value − mean) / SD to the score. Multiply that out, into a "
            "part that depends on the value and a part that does not.",
            "The constant is the sum of the parts that do not depend on the values.",
        ],
    ),
    Value(
        "card",
        right=pc1_formula(measured.sample(frac=0.7, random_state=0)),
        # In 20,000 random splits, none of the five numbers strayed by more than 14%.
        must=[
            Must("rows", len(MEASURES), "There should be four coefficients.", part="weights"),
            Must("size", Between(0, 0.35), LOADINGS_FOR_WEIGHTS, part="weights"),
            *(
                Must(
                    "size",
                    Between(0.8 * abs(value), 1.2 * abs(value)),
                    f"No random 70% of the birds gives this value of `{part}`. Pass `pc1_formula` "
                    "the columns `MEASURES` of `train`, in their own units.",
                    part=part,
                )
                for part, value in card.items()
            ),
            *(
                Must(
                    "sd_of_change",
                    Between(1e-7, 1),
                    CARD_FROM_ALL,
                    part="weights",
                    given=sign * pc1_formula(measured, ddof)["weights"].to_frame(),
                )
                for sign in (1, -1)
                for ddof in (0, 1)
            ),
        ],
        mistakes={LOADINGS_FOR_WEIGHTS: formula(measured, pc1(measured)), CARD_FROM_ALL: card},
        remark="Another draw would give a slightly different formula, and either sign is right.",
        hints=[
            "`split` returns a pair: `train, test = split(birds, 0.3, rng)`.",
            "`train[MEASURES]` leaves out the species, which PCA must not see.",
        ],
    ),
    Function(
        "cut_points",
        inputs=scores_and_species,
        examples=[scores_and_species(np.random.default_rng(0), kinds) for kinds in (2, 4)],
        right=cut_points,
        by_hand=(pd.Series([4.0, 6.0, 0.0, 2.0, 9.0]), pd.Series(list("aabbc"))),
        mistakes={
            UNSORTED: lambda scores, names: OneOf(
                halfway(scores.groupby(names).mean()),
                cut_points(scores, names) | {"order": sorted(set(names))},
            ),
            common.MEDIANS: lambda scores, names: halfway(
                scores.groupby(names).median().sort_values()
            ),
            POOLED_MEAN: pooled_cuts,
            common.LINED_UP: slipped_cuts(lambda means: (means[:-1] + means[1:]) / 2),
            HALF_GAPS: slipped_cuts(lambda means: np.diff(means) / 2),
        },
        hints=[
            "`scores.groupby(species).mean()` gives each species' mean. In what order?",
            "For a sorted array `m`, the neighbours of `m[:-1]` are `m[1:]`. Use `.to_numpy()` "
            "first, or pandas will line the two up by name.",
        ],
    ),
    Function(
        "classify",
        inputs=scores_and_card,
        examples=[scores_and_card(np.random.default_rng(0), kinds) for kinds in (2, 4)],
        right=lambda scores, order, cuts: pd.Series(
            named(order, np.searchsorted(cuts, scores)), scores.index
        ),
        by_hand=(pd.Series([8.0, 1.0, 4.0]), ["b", "a", "c"], [3.0, 7.0]),
        mistakes={
            BACKWARDS: lambda scores, order, cuts: named(
                order[::-1], np.searchsorted(cuts, scores)
            ),
            OFF_BY_ONE_CLASS: lambda scores, order, cuts: named(
                order, np.searchsorted(cuts, scores) - 1
            ),
            POSITIONS_FOR_NAMES: lambda scores, order, cuts: np.searchsorted(cuts, scores),
        },
        hints=[
            "How many cuts lie below a score that should get the first name? The second?",
            "That count is a position in `order`. `np.searchsorted(cuts, scores)` gives them all.",
        ],
    ),
    Function(
        "card_guesses",
        inputs=train_and_test,
        right=lambda train, test: pd.Series(by_card(train, test), test.index),
        mistakes={
            common.LEAKAGE.saying(
                "The held-out birds helped to make the card that names them. The formula and the "
                "cut points must both come from `train` alone."
            ): lambda train, test: OneOf(
                by_card(test, test), by_card(pd.concat([train, test]), test)
            ),
            common.TRAINING_ROWS.saying(
                "These are the card's answers for the birds that made it. It has to be tried on "
                "the birds in `test`."
            ): lambda train, test: by_card(train, train),
        },
        hints=[
            "You have written every step: `pc1_formula`, `cut_points` and `classify`.",
            "Any table of birds is scored by `table[MEASURES] @ weights + constant`. Only the last "
            "step should mention `test`.",
        ],
    ),
    Value(
        "accuracy",
        right=typical_accuracy,
        # In 20,000 random splits, the accuracy ran from 0.76 to 0.97.
        must=[
            Must("rows", 1, "The accuracy is a single number: the mean of the hits and misses."),
            Must("value", Between(0, 1), OUT_OF_RANGE),
            Must("value", Between(0.45, 1), ERROR_RATE),
            Must(
                "value",
                Between(0.72, 0.985),
                "The luck of the draw does not reach that far. Are the formula and the cuts both "
                "from `train`, and are the guesses compared with the species in `test`?",
            ),
        ],
        mistakes={OUT_OF_RANGE: 100 * typical_accuracy, ERROR_RATE: 1 - typical_accuracy},
        remark="That is within the range that random draws of held-out birds give.",
        hints=[
            "`card_guesses(train, test)` has the card's answer for each held-out bird.",
            'Comparing the guesses with `test["species"]` gives `True` and `False`. Their mean is '
            "the proportion that are right.",
        ],
    ),
    Value(
        "muddled",
        right=set(mistaken.value_counts().index[:2]),
        mistakes={DIAGONAL: set(species.value_counts().index[:2])},
        hints=[
            'Try `pd.crosstab(test["species"], np.array(guesses))`.',
            "The diagonal counts the birds that the card got right. Where are the others?",
        ],
    ),
    Function(
        "nearest_species",
        inputs=lambda rng: old_and_new(rng, int(rng.integers(1, 3)), rng.random() < 0.7),
        examples=[
            old_and_new(np.random.default_rng(1), 1, False),
            old_and_new(np.random.default_rng(2), 3, True),
        ],
        right=lambda old, names, new, k, scale: pd.Series(
            nearest(old, names, new, k, scale), new.index
        ),
        mistakes={
            **WRONGLY_NEAREST,
            Mistake(
                "new_rows_own_fit",
                "The new rows were given a PCA of their own, so their scores are on another map "
                "from the species' means. Fit once, to `old`, and use that fit's `transform`.",
                "07_new_data",
            ): on_own_components,
            common.NEW_ROWS_UNPREPARED: lambda old, names, new, k, scale: nearest(
                old, names, new, k, scale, scoring=lambda V: new.to_numpy() @ V
            ),
        },
        hints=[
            "`pca = fit(old, scale=scale, n_components=k)` has the old rows' `scores`, and its "
            "`transform` scores the new ones.",
            "`pca.scores.groupby(species).mean()` has one row for each species.",
            "For each species' mean, `np.linalg.norm(scores - mean, axis=1)` is every new bird's "
            "distance from it. `argmin` finds the least, and the means' index has the names.",
        ],
    ),
    Function(
        "remeasure",
        inputs=flock_and_errors,
        right=remeasure,
        must=plausible_errors,
        mistakes={
            ONE_SHIFT: lambda table, errors, rng: table + rng.normal(0, errors).round(1),
            WRONG_SIZE_OF_ERROR: lambda table, errors, rng: remeasure(table, errors**2, rng),
            ERRORS_SHARED: lambda table, errors, rng: (
                table + np.outer(rng.normal(size=len(table)), errors).round(2)
            ),
        },
        hints=[
            "You need a table of random errors with the same shape as `table`.",
            "`rng.normal(0, errors, size=...)` gives each column its own standard deviation.",
        ],
    ),
    Value(
        "shaken",
        right=shaken,
        tolerance=0.045,
        random=True,
        mistakes={
            common.PERCENT: 100 * shaken,
            LOG_FORGOTTEN: shaken.to_numpy()[[0, 1, 0, 1]],
            common.NEEDLESS_SCALING.saying(
                "All four analyses were standardised. Pass each one's own `scale`."
            ): shaken.to_numpy()[[0, 0, 2, 2]],
        },
        remark="One judgement call matters far more than the luck of the birds or the ruler.",
        hints=[
            "Write one trial as a function that returns four accuracies, and call it 30 times.",
            "`birds.assign(**remeasure(birds[MEASURES], ERRORS, rng))` is `birds` with new "
            "measurements, ready for `split`.",
            "Loop over `ANALYSES.items()`. A list of dicts makes a DataFrame, which has `.mean()`.",
        ],
    ),
    Value(
        "all_birds",
        right=in_sample(),
        mistakes={
            common.PERCENT: OneOf(
                in_sample(factor=100),
                in_sample() | {"by_k": in_sample(factor=100)["by_k"]},
                in_sample(factor=100) | {"by_k": in_sample()["by_k"]},
            ),
            common.NO_SCALING: OneOf(
                in_sample(scale=False), in_sample(scale=False) | {"by_k": in_sample()["by_k"]}
            ),
            common.VARIANCES_FOR_SHARES: in_sample()
            | {"pc1_share": common.variances(standardise(measured))[0]},
        },
        remark="The second component adds nothing, and the third a great deal.",
        hints=[
            "A fitted PCA has `proportions`.",
            'Pass `birds[MEASURES]` as both `old` and `new`, and compare with `birds["species"]`.',
        ],
    ),
    Choice(
        "why_third",
        right="a",
        wrong={
            "b": "The scores of two components of one PCA are always uncorrelated. PC2 does say "
            "something new. What about?",
            "c": "Errors of measurement would not sort the birds by sex. Look at the right-hand "
            "picture: PC2 is real, but is it about species?",
            "d": "The second component did not raise it, so that cannot be a law. Try `k=3` on "
            "your held-out birds, and see whether the gain is real.",
        },
        lesson="05_loadings",
        remark="PCA ranks directions by their variance, not by their use to you.",
        hints=[
            "In each picture, along which axis do the two colours come apart?",
            "Compare the signs of the two bill loadings in PC2, and then in PC3.",
        ],
    ),
]
