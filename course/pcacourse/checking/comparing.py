"""What counts as the same answer, and what can be said of one that is not."""

import itertools
import numbers
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.encoding import Other
from pcacourse.checking.vocabulary import Mistake

COMPLEX_NUMBERS = Mistake(
    "complex_numbers",
    "The answer holds complex numbers. `np.linalg.eig` can return those, because it does not know "
    "that a covariance matrix is symmetric. `np.linalg.eigh` does, and its results are real.",
    "02_svd",
)
TRANSPOSED = Mistake(
    "transposed",
    "The numbers are right, but rows and columns have changed places. Read again which of the two "
    "the question wants where.",
    "02_svd",
)
MIXED_SIGNS = Mistake(
    "mixed_signs",
    "The sizes are right, but the pattern of signs is not. A component may be flipped as a whole; "
    "changing some of its signs and not others, as `abs` does, points it somewhere else.",
    "02_svd",
)
SIGNS_DISAGREE = Mistake(
    "signs_disagree",
    "Each part is right on its own, but a component is flipped in one and not in another. Either "
    "sign will do, as long as everything computed from that component flips with it.",
    "02_svd",
)
LEFT_AS_CATEGORIES = Mistake(
    "numbers_left_as_categories",
    "The values are right, but a column of numbers is still categorical, so `fit` would take it "
    "for labels and leave it out. `.map` keeps a column's type, and `.astype(int)` changes it.",
)
WRONG_ORDER = "These are the right entries, in the wrong order."
ROUNDED_TOO_FAR = "That is near, but rounded too far to be sure of. Keep more digits."
NOT_FINITE = (
    "The answer holds NaN or infinity. Those come from a missing value, a division by zero, or "
    "pandas lining up labels that do not match."
)


class Differs(Exception):
    """An answer is not the expected one. The reason never gives the expected values away."""

    def __init__(self, reason: str | Mistake) -> None:
        self.reason = reason


def compare(
    answer: Any,
    expected: Any,
    signs: str | Mapping[str, str] | None = None,
    tolerance: float = 0.0,
) -> None:
    """Raise `Differs` unless `answer` is `expected` in one of its forms."""
    flips = []
    for name, part in parts(answer, expected).items():
        with _within(name):
            wanted = expected[name] if name else expected
            rule = signs.get(name) if isinstance(signs, Mapping) else signs
            flips.append(_compare_part(part, wanted, rule, tolerance))
    for one, other in itertools.combinations(flips, 2):
        if any(a * b < 0 for a, b in zip(one, other, strict=False)):
            raise Differs(SIGNS_DISAGREE)


def parts(answer: Any, expected: Any) -> dict[str, Any]:
    """The answer's parts by name. An answer in one piece has the one name ""."""
    if not isinstance(expected, dict):
        return {"": answer}
    if isinstance(answer, dict | pd.Series) and set(answer.keys()) == set(expected):
        return {name: answer[name] for name in expected}
    in_order = isinstance(answer, tuple | list) or getattr(answer, "ndim", 0) > 0
    if in_order and not isinstance(answer, pd.DataFrame) and len(answer) == len(expected):
        return dict(zip(expected, answer, strict=True))
    raise Differs(
        f"The answer should have {len(expected)} parts, in this order: {listed(expected)}. "
        f"Yours is {describe(answer)}."
    )


def compare_labels(answer: Any, expected: pd.Series | pd.DataFrame) -> None:
    """Raise `Differs` unless the answer has the expected row labels, in some order."""
    if not isinstance(answer, pd.Series | pd.DataFrame) or set(answer.index) != set(expected.index):
        raise Differs(
            "The numbers are right, but the rows have lost their labels, which the question asks "
            f"for. `pd.{type(expected).__name__}(values, index=...)` puts labels on an array, and "
            "`reset_index` throws them away."
        )


def spelling(name: Any) -> str:
    """A name without the case, spacing and punctuation that people vary."""
    if isinstance(name, float) and name.is_integer():
        name = int(name)
    return re.sub(r"[\s_()/-]+", " ", str(name)).strip().removesuffix(".").casefold()


def listed(names: Iterable[Any], most: int = 6) -> str:
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > most:
        quoted[most - 1 :] = [f"{len(quoted) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))


def describe(value: Any) -> str:
    if isinstance(value, Other):
        return f"a `{value.type_name}` object"
    if isinstance(value, str):
        return "a piece of text"
    if isinstance(value, tuple | list | set | dict):
        return f"a {type(value).__name__} of {len(value)}"
    return "`None`" if value is None else _shape(np.shape(value))


def _shape(shape: tuple[int, ...]) -> str:
    match shape:
        case () | (1,):
            return "a single value"
        case (length,):
            return f"a sequence of {length} values"
        case (rows, columns):
            return f"a table of {rows} × {columns}"
    return f"an array of shape {shape}"


@contextmanager
def _within(part: str) -> Iterator[None]:
    try:
        yield
    except Differs as differs:
        if part and isinstance(differs.reason, str):
            raise Differs(f"Look at `{part}`. {differs.reason}") from None
        raise


def _compare_part(answer: Any, expected: Any, signs: str | None, tolerance: float) -> np.ndarray:
    """Gives the sign that each component was flipped by: 1, -1, or 0 where none can be told."""
    if isinstance(expected, set):
        _compare_sets(answer, expected)
        return np.zeros(0)
    try:
        return _compare_arrays(answer, expected, signs, tolerance)
    except Differs:
        if np.ndim(expected) == 2 and getattr(answer, "shape", ())[::-1] == np.shape(expected):
            try:
                _compare_arrays(answer.T, expected, signs, tolerance)
            except Differs:
                pass
            else:
                raise Differs(TRANSPOSED) from None
        raise


def _names_of(answer: Any) -> Any:
    """`loadings.nlargest(3)` is a fair way to name three variables: the names are its index."""
    is_numeric = isinstance(answer, pd.Series) and answer.dtype.kind == "f"
    return answer.index if is_numeric else answer


def _compare_sets(answer: Any, expected: set[Any]) -> None:
    if isinstance(answer, str) and not any("," in str(name) for name in expected):
        answer = answer.split(",")
    items = answer if isinstance(answer, set) else _as_array(_names_of(answer)).ravel().tolist()
    given, wanted = set(map(spelling, items)), set(map(spelling, expected))
    if given != wanted:
        _refuse_numbers_for_names(items, expected)
        misspelt = _are_names(expected) and _seem_misspelt(given - wanted, wanted - given)
        raise Differs(
            f"You give {len(given)}, and {len(given & wanted)} of those should be there. "
            f"The full answer has {len(wanted)}."
            + (" Names must be spelt as they are in the table." if misspelt else "")
        )


def _seem_misspelt(extra: set[str], lacking: set[str]) -> bool:
    """Another number makes another name, as in `open_1` and `open_2`."""
    given, wanted = ({re.sub(r"\d", "", name) for name in names} for names in (extra, lacking))
    return any(get_close_matches(name, wanted) for name in given - wanted)


def _are_names(items: Iterable[Any]) -> bool:
    return {type(item) for item in items} == {str}


def _refuse_numbers_for_names(given: Iterable[Any], wanted: Iterable[Any]) -> None:
    if _are_names(wanted) and {type(item) for item in given} in ({int}, {float}):
        raise Differs(
            "Names are asked for, not numbers. From a position, `table.columns[position]` gives "
            "the name of a column, and `table.index[position]` that of a row."
        )


def _as_array(value: Any) -> np.ndarray:
    if value is None or isinstance(value, Other | set | dict):
        advice = ""
        if isinstance(value, Other) and value.type_name in {"method", "function"}:
            advice = " A method needs brackets to run: `.mean()`, not `.mean`."
        raise Differs(f"The answer is {describe(value)}, which is not what is asked for.{advice}")
    try:
        array = np.asarray(value)
    except ValueError:
        raise Differs("The answer holds pieces of different sizes, and should not.") from None
    return np.asarray(value, dtype=object) if array.dtype.kind == "U" else array


def align(answer: Any, expected: Any) -> Any:
    """Put labelled rows and columns in the expected order. Unrelated labels go by position."""
    if isinstance(answer, dict) and np.ndim(expected) == 1:
        answer = pd.Series(answer)
    if isinstance(expected, pd.Series):
        if isinstance(answer, pd.DataFrame) and 1 in answer.shape:
            answer = answer.iloc[:, 0] if answer.shape[1] == 1 else answer.iloc[0]
    elif isinstance(expected, pd.DataFrame) and 1 in expected.shape and type(answer) is pd.Series:
        answer = answer.to_frame() if expected.shape[1] == 1 else answer.to_frame().T
    if type(answer) is not type(expected) or not isinstance(answer, pd.Series | pd.DataFrame):
        return answer

    for axis, (given, wanted) in enumerate(zip(answer.axes, expected.axes, strict=True)):
        # Columns that are merely numbered in the right answer have an order, but no names.
        counted = pd.RangeIndex(len(given))
        unlabelled = given.equals(counted) or (axis == 1 and wanted.equals(counted))
        if unlabelled or given.equals(wanted) or not (given.is_unique and wanted.is_unique):
            continue
        absent, extra = set(wanted) - set(given), set(given) - set(wanted)
        if not absent and not extra:
            answer = answer.take(given.get_indexer(wanted), axis=axis)
        elif len(absent) < len(wanted) == len(given) and wanted.inferred_type == "string":
            unasked = listed(sorted(extra, key=str))
            raise Differs(f"Your labels include {unasked}, which the question does not ask for.")
    return answer


def _compare_arrays(answer: Any, expected: Any, signs: str | None, tolerance: float) -> np.ndarray:
    wanted = _as_array(expected)
    is_number = np.ones(wanted.shape, dtype=bool)
    if wanted.dtype == object:
        is_number = np.vectorize(lambda x: isinstance(x, numbers.Number), otypes=[bool])(wanted)
    if not is_number.any() and not isinstance(expected, pd.Series):
        answer = _names_of(answer)
    given = _as_array(align(answer, expected))
    if given.squeeze().shape != wanted.squeeze().shape:
        if given.size and pd.isna(given).all():
            raise Differs(NOT_FINITE)
        raise Differs(f"The answer should be {_shape(wanted.shape)}, not {_shape(given.shape)}.")
    given = given.reshape(wanted.shape)

    same = np.ones(wanted.shape, dtype=bool)
    pairs = zip(given[~is_number], wanted[~is_number], strict=True)
    same[~is_number] = [spelling(a) == spelling(b) for a, b in pairs]
    if not same.all():
        _refuse_numbers_for_names(given.ravel().tolist(), wanted.flat)
        in_some_order = sorted(map(spelling, given.flat)) == sorted(map(spelling, wanted.flat))
        raise Differs(WRONG_ORDER if in_some_order else _where(same, expected))

    is_count = wanted.dtype.kind in "biu"
    given = _real(np.where(is_number, given, 0))
    wanted = _real(np.where(is_number, wanted, 0))
    flips = _flips(given, wanted, signs)
    turned = given * np.where(flips < 0, -1, 1)
    same = (
        abs(turned - wanted) <= tolerance + 1e-9 if is_count else close(turned, wanted, tolerance)
    )
    if same.all():
        if _columns_of(answer, "category") & _columns_of(expected, "number"):
            raise Differs(LEFT_AS_CATEGORIES)
        return flips.ravel()
    if np.isfinite(wanted).all() and not np.isfinite(given).all():
        raise Differs(NOT_FINITE)
    if signs and close(abs(given), abs(wanted), tolerance).all():
        raise Differs(MIXED_SIGNS)
    if not is_count and close(turned, wanted, tolerance, figures=1).all():
        raise Differs(ROUNDED_TOO_FAR)
    if given.ndim in (1, 2) and close(_sorted_rows(given), _sorted_rows(wanted), tolerance).all():
        raise Differs(WRONG_ORDER)
    raise Differs(_where(same, expected))


def _columns_of(table: Any, kind: Any) -> set[Any]:
    return set(table.select_dtypes(kind)) if isinstance(table, pd.DataFrame) else set()


def _sorted_rows(array: np.ndarray) -> np.ndarray:
    return array[np.lexsort(np.atleast_2d(array.T))]


def _real(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind in "biuf":
        return array.astype(float)
    try:
        values = array.astype(complex)
    except (TypeError, ValueError):
        raise Differs("The answer holds something other than numbers, and should not.") from None
    if (abs(values.imag) > 0).any():
        raise Differs(COMPLEX_NUMBERS)
    return values.real


def _flips(given: np.ndarray, wanted: np.ndarray, signs: str | None) -> np.ndarray:
    """Each component's best sign, shaped to multiply the answer."""
    if signs is None:
        return np.zeros(())
    component_axis = 0 if signs == "rows" else 1
    within = tuple(axis for axis in range(given.ndim) if axis != component_axis)
    agreement = np.asarray(np.nansum(given * wanted, axis=within, keepdims=True))
    return np.sign(np.where(abs(agreement) > 1e-12, agreement, 0))


def close(
    given: np.ndarray, wanted: np.ndarray, tolerance: float = 0.0, figures: int = 2
) -> np.ndarray:
    """Equal up to floating-point error, or to a rounding that keeps `figures` of the largest."""
    largest = np.max(abs(wanted), where=np.isfinite(wanted), initial=0.0)
    allowed = tolerance + 1e-7 * largest + 1e-9
    if largest > 0:
        fewest = max(0, figures - 1 - int(np.floor(np.log10(largest))))
        finite = given[np.isfinite(given)]
        slack = 1e-12 * abs(finite)

        def is_rounded(decimals: int) -> bool:
            return bool((abs(finite - finite.round(decimals)) <= slack).all())

        # What is rounded to fewer decimals is rounded to more, so one look settles most answers.
        if is_rounded(fewest + 4):
            allowed += 0.5 * 10.0 ** -next(filter(is_rounded, range(fewest, fewest + 5)))
    return np.isclose(given, wanted, rtol=1e-5, atol=allowed, equal_nan=True)


def _where(same: np.ndarray, expected: Any) -> str:
    if same.size == 1:
        return "That is not the value asked for."
    if not same.any():
        return "The shape is right, but the values are not."
    if same.ndim == 2 and same.all(axis=0).any():
        names = getattr(expected, "columns", np.arange(same.shape[1]))[~same.all(axis=0)]
        counted = "" if isinstance(expected, pd.DataFrame) else ", counting from 0"
        return f"Some columns are right. These are not{counted}: {listed(names)}."
    return f"The shape is right, as are some values: {same.sum()} of the {same.size}."
