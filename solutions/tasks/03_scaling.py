"""The tasks of lesson 03, in the order in which it sets them."""

import numpy as np
import pandas as pd

from pcacourse.checking.vocabulary import Mistake, OneOf, Value
from pcalib import load

from .. import common

birds = load("penguins").query("year != 2009").select_dtypes("number").dropna()
foods = load("usda_fndds")
copper = foods["copper"]
least = copper[copper > 0].min()
minerals = foods[["sodium", "potassium", "calcium", "phosphorus", "magnesium", "choline"]]
logs = np.log1p(minerals)
v = common.decompose(common.standardise(logs))[1][:, 0]
food = pd.Series([15, 450, 120, 300, 90, 40], minerals.columns)
logged = np.log1p(food)

UNIT_UPSIDE_DOWN = Mistake(
    "unit_upside_down",
    "The flipper was multiplied by 10. A centimetre is the larger unit, so the numbers must get "
    "smaller.",
)
WRONG_FACTOR = Mistake(
    "wrong_unit_factor", "The flipper was divided by too much. A centimetre is 10 millimetres."
)
FLIPPER_UNCHANGED = Mistake(
    "flipper_unchanged",
    "That is the example's share, with the flipper still in millimetres. Convert it before the "
    "line that fits.",
)
STILL_IN_GRAMS = Mistake(
    "mass_still_in_grams", "The mass is back in grams. Keep the kilograms, and convert both."
)
SCALED = common.NEEDLESS_SCALING.saying(
    "The columns were standardised, which undoes any change of unit. Keep `scale=False`."
)
PERCENT = common.PERCENT.saying(common.PERCENT.message, "01_projection")
ONE_ADDED = Mistake(
    "one_added_to_small_values",
    "1 was added before the logarithm, as `np.log1p` always does. Beside these values 1 is large, "
    "so add only c, and use `np.log`.",
)
LOG_OF_ZERO = Mistake(
    "log_of_zero",
    "A zero met the logarithm, and spoilt the result. Add c first, and find it from the smallest "
    "positive value: the smallest of all is 0.",
)
NOT_HALVED = Mistake(
    "shift_not_halved", "The whole of the smallest positive value was added. The rule adds half."
)
ZEROS_DROPPED = Mistake(
    "zeros_dropped",
    "The foods with no copper were left out. Use `positive` only to find c, and then log every "
    "food in `copper`.",
)
NOT_LOGGED = common.NOT_LOGGED.saying(
    "The food's raw milligrams went into a fit that was made from logs. A new row needs the same "
    "transform first, and `transform` does not do that for you."
)
ONE_LEFT_OUT = Mistake(
    "another_logarithm",
    "The food got log(x), but the fitted table got log(x + 1). The transform must be the same.",
)
RAW_CENTRE = Mistake(
    "centre_of_raw_table",
    "The means and standard deviations are those of the raw minerals. The table that was fitted "
    "is their logs.",
)
OWN_CENTRE = common.OWN_CENTRE.saying(
    "The food's six values were standardised among themselves, which compares its sodium with its "
    "calcium. Compare each with that mineral in the fitted table."
)


def pc1_share(table: pd.DataFrame) -> float:
    variances = common.decompose(common.centre(table))[0]
    return variances[0] / variances.sum()


def in_units(flipper: float, mass: float = 1000) -> float:
    """PC1's share, when the units are so many millimetres and grams."""
    return pc1_share(birds / [1, 1, flipper, mass])


def against(row: pd.Series, table: pd.DataFrame = logs) -> pd.Series:
    return (row - table.mean()) / table.std()


QUESTIONS = [
    Value(
        "new_units_share",
        right=in_units(10),
        tolerance=0.0006,
        mistakes={
            UNIT_UPSIDE_DOWN: in_units(0.1),
            WRONG_FACTOR: OneOf(in_units(100), in_units(1000)),
            FLIPPER_UNCHANGED: in_units(1),
            STILL_IN_GRAMS: in_units(10, mass=1),
            SCALED: pc1_share(common.standardise(birds)),
            PERCENT: 100 * in_units(10),
        },
        hints=[
            "Add a line like the one for the mass, before the fit. There are 10 mm in a cm.",
            "Divide `flipper_length_mm` by 10. The share is `trial.proportions['PC1']`.",
        ],
        remark="Now bill length leads, and still no bird has changed.",
    ),
    Value(
        "copper_skew",
        right=np.log(copper + least / 2).skew(),
        tolerance=0.005,
        mistakes={
            ONE_ADDED: OneOf(np.log1p(copper).skew(), np.log1p(copper + least / 2).skew()),
            LOG_OF_ZERO: np.nan,
            NOT_HALVED: np.log(copper + least).skew(),
            ZEROS_DROPPED: OneOf(*(np.log(copper[copper > 0] + c).skew() for c in (0, least / 2))),
        },
        hints=[
            "Copper has zeros, so it needs log(x + c). What is c?",
            "c is half of `positive.min()`. Add it to `copper`, take `np.log`, and then `.skew()`.",
        ],
        remark="You would get the same with copper in grams, or in any other unit.",
    ),
    Value(
        "food_score",
        right=against(logged) @ v,
        tolerance=0.005,
        mistakes={
            NOT_LOGGED: OneOf(against(food) @ v, against(food, minerals) @ v, food @ v),
            ONE_LEFT_OUT: against(np.log(food)) @ v,
            RAW_CENTRE: against(logged, minerals) @ v,
            common.NEW_ROWS_UNPREPARED: OneOf(logged @ v, (logged - logs.mean()) @ v),
            OWN_CENTRE: OneOf(*(common.standardise(logged, ddof) @ v for ddof in (0, 1))),
            common.COLUMN_ORDER: OneOf(
                against(logged).sort_index().to_numpy() @ v,
                against(logged.sort_index().set_axis(food.index)) @ v,
            ),
        },
        hints=[
            "List what was done to `minerals` on its way to a score. The food needs the same.",
            "Take log(x + 1). Then use the means and standard deviations of the logged minerals, "
            "and PC1's loadings, with the columns in the same order.",
        ],
        remark="It is above zero: this food is richer than average in most of the six.",
    ),
]
