"""The kinds of slip that are looked for, and the words that are mistaken for one another."""

from typing import NamedTuple


class Trouble(NamedTuple):
    """`rarity` orders the search, likeliest first. `advice` never gives the mend."""

    rarity: float
    advice: str


BRACKETS = Trouble(1, "Check the order in which it is worked out: what do the brackets enclose?")
FUNCTION = Trouble(1, "Check that each function or method in it is the one that you mean.")
AXIS = Trouble(1, "Check which way it works: down the columns, or along the rows?")
COMPARISON = Trouble(1, "Check the comparison or condition: which cases does it pick out?")
OPTION = Trouble(1, "Check the options of the calls in it, and their defaults.")
INDENT = Trouble(1, "Check when it runs: is it inside the right loop or branch?")
UNKEPT = Trouble(1, "It works something out, but what becomes of the result?")
INDEX = Trouble(1.5, "Check which entries it takes. Positions count from 0, and ends are left out.")
ROWS = Trouble(1.5, "Check which are the rows and which the columns.")
OPERATOR = Trouble(2, "Check each arithmetic sign in it against the formula.")
ORDER = Trouble(2, "Check the order of things in it: are two of them the wrong way round?")
SORTING = Trouble(2, "Check the order of the entries: which end comes first?")
POWER = Trouble(2, "Check the squares and square roots: is one missing, or one too many?")
LOG = Trouble(2.5, "Check the scale: which values are logarithms here, and which should be?")
NUMBER = Trouble(2.5, "Check the numbers that are written in it.")
VARIABLE = Trouble(2.5, "Check that each variable or column in it is the one that you mean.")
BY_ONE = Trouble(3, "Check the counting: something in it is out by one.")
SIGN = Trouble(3, "Check what happens to signs: do negative values count as they should?")
EXTRA = Trouble(3, "It has a step too many. Say to yourself what each part is for.")
MISSING = Trouble(3.5, "It seems to lack a step. Compare it with the question, part by part.")
TWO = Trouble(7, "It seems to hold two slips. Compare it with the question, part by part.")

FAMILIES = [
    "std var sem",
    "mean sum median",
    "mean std var",
    "max min sum mean",
    "sum cumsum",
    "argmax argmin",
    "idxmax idxmin",
    "argmax idxmax max",
    "argmin idxmin min",
    "nlargest nsmallest head tail",
    "maximum minimum",
    "sort argsort",
    "sort_values sort_index",
    "cov corr",
    "cov corrcoef",
    "log log1p log10 log2 exp",
    "exp expm1",
    "sqrt square abs",
    "quantile percentile",
    "loc iloc",
    "index columns",
    "any all",
    "isna notna",
    "ones zeros",
    "floor ceil",
    "int round",
    "len sum",
    "degrees radians",
    "arccos arcsin cos",
    "dot outer",
    "cut qcut",
    "eig eigh",
    "hstack vstack column_stack",
    "append extend",
    "scores loadings",
    "variances proportions cumulative",
]
REDUCTIONS = {"mean", "sum", "std", "var", "max", "min", "median", "argmax", "argmin", "any", "all"}
WITH_AXIS = REDUCTIONS | {"idxmax", "idxmin", "cumsum", "norm", "sort", "flip", "quantile"}
WITH_AXIS |= {"percentile", "argsort", "apply", "drop", "concatenate", "concat", "delete"}
# What a call may have been meant to say.
OPTIONS = {
    "std": ["ddof=1", "ddof=0"],
    "var": ["ddof=1", "ddof=0"],
    "cov": ["rowvar=False"],
    "corrcoef": ["rowvar=False"],
    "svd": ["full_matrices=False"],
    "sort_values": ["ascending=False"],
    "sorted": ["reverse=True"],
    "sample": ["replace=True"],
    "fit": ["scale=True", "scale=False"],
    "corr": ["method='spearman'"],
    "sum": ["keepdims=True"],
    "mean": ["keepdims=True"],
    "norm": ["keepdims=True"],
}


def confused_with(word: str) -> list[str]:
    families = [family.split() for family in FAMILIES if word in family.split()]
    return list(dict.fromkeys(other for family in families for other in family if other != word))
