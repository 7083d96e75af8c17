"""From what was collected to a verdict. Nothing here runs a student's code or trusts its JSON."""

import json
import warnings
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from pcacourse.checking.calls import called_with, detail_of
from pcacourse.checking.choices import choice_fault
from pcacourse.checking.comparing import (
    MIXED_SIGNS,
    ROUNDED_TOO_FAR,
    Differs,
    compare,
    compare_labels,
    parts,
)
from pcacourse.checking.encoding import MAX_ENTRIES, decode
from pcacourse.checking.forms import AWKWARD, misfit
from pcacourse.checking.keys import Case, Key
from pcacourse.checking.properties import holds
from pcacourse.checking.ready_made import READY_MADE
from pcacourse.checking.relations import relation
from pcacourse.checking.verdicts import Verdict
from pcacourse.checking.vocabulary import Mistake
from pcacourse.checking.withheld import NO_ID, WELL_FORMED, form_fault

IGNORES_INPUT = Mistake(
    "ignores_input",
    "The function gives the same result whatever it is called with. It should work from its own "
    "arguments, not from a variable defined elsewhere in the notebook or from typed-in numbers.",
)
PARTS_SWAPPED = Mistake(
    "parts_swapped",
    "Every part is right, but they are returned in another order than the question asks for.",
)
UNSEEN = (
    "The function works on the examples that `check` uses in your notebook, but not on other "
    "inputs of the same kind. Does it rely on their size, their names or their values?"
)
GUESS = "This answer depends on chance, so its cause can only be guessed. One possibility:"
# What a right answer may still need mending for, by its flag in a result.
TO_MEND = {
    "changed_input": "One thing to mend: your function changes the data it is given, which will "
    "surprise whoever calls it. Work on a copy (`x = x - m` makes one; `x -= m` does not).",
    "unused_generator": "One thing to mend: your function never draws from the generator it is "
    "given. With a seed of its own it repeats one draw for ever, and with none it cannot be rerun.",
}


def judge(key: Key, collected: Any) -> Verdict:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _judge(key, collected)
    except Exception:
        # Whatever a student's process sent must cost that question, and nothing else.
        return Verdict(key.name, "wrong", "The answer is in a form that cannot be read.")


def _judge(key: Key, collected: Any) -> Verdict:
    if collected is None or "missing" in collected:
        name = next((v for v in key.variables if collected == {"missing": v}), key.variables[0])
        lacks = "is not defined" if key.is_function else "has no value"
        message = f"`{name}` {lacks}. Fill in its answer cell, and see that the cell runs."
        return Verdict(key.name, "not_attempted", message)
    if "not_a_function" in collected:
        message = f"`{key.name}` should be a function. Has a later line reused its name?"
        return Verdict(key.name, "wrong", message)

    if key.no_id or "no_id" in collected:
        return Verdict(key.name, "wrong", NO_ID)

    results = list(zip(key.cases, collected["results"], strict=True))
    if key.is_withheld:
        fault = _fault(key, *results[0])
        return Verdict(key.name, "wrong" if fault else "well_formed", str(fault or WELL_FORMED))
    if results[0][1].get("error") == "NotImplementedError":
        message = "Replace the `raise NotImplementedError` line with your code, and run its cell."
        return Verdict(key.name, "not_attempted", message)

    for case, result in results:
        if reason := _fault(key, case, result):
            # A number with too few digits can be near a mistake's answer as well.
            if not str(reason).endswith(ROUNDED_TOO_FAR):
                reason = _named_mistake(key, results) or reason
            detail = detail_of(result) if case["visible"] else ""
            if isinstance(reason, Mistake):
                return _naming(key, reason, detail)
            message = called_with(case) + _related(key, results, reason)
            message = message if case["visible"] else UNSEEN
            return Verdict(key.name, "wrong", message, detail=detail)

    case, result = results[-1]
    if (again := result.get("with_ready_made_spoilt")) and _fault(key, case, again):
        return Verdict(key.name, "mistake", READY_MADE.message, READY_MADE.id)

    unrounded = {name: form for name, form in key.forms.items() if form.get("unrounded")}
    if unrounded and (fault := form_fault(unrounded, _variables(key, result))):
        return Verdict(key.name, "wrong", fault)

    notes = [note for flag, note in TO_MEND.items() if any(r.get(flag) for _, r in results)]
    if unfit := _misfit(key, *results[0]):
        if key.reused and not key.is_function and unfit.id != AWKWARD.id:
            return Verdict(key.name, "mistake", unfit.message, unfit.id)
        notes.append(f"One thing to mend. {unfit.message}")
    return Verdict(key.name, "right", " ".join([key.remark, *notes]).strip())


def _variables(key: Key, result: dict[str, Any]) -> dict[str, Any]:
    answer = decode(result["value"])
    return answer if len(key.variables) > 1 else {key.name: answer}


def _naming(key: Key, mistake: Mistake, detail: str) -> Verdict:
    message = f"{GUESS}\n{mistake.message}" if key.random else mistake.message
    named = Verdict(key.name, "mistake", message, mistake.id, mistake.lesson, detail)
    return replace(named, guessed=key.random)


def _related(key: Key, results: list[tuple[Case, dict[str, Any]]], reason: str) -> str:
    """The reason, with how the value stands to the right one if that is so in every wrong case."""
    wrong = [(case, result) for case, result in results if _fault(key, case, result)]
    if key.options or any(case["must"] or result.get("value") is None for case, result in wrong):
        return reason

    def described(case: Case, result: dict[str, Any], with_figures: bool = False) -> str:
        answer = decode(result["value"])
        rights = decode(_nearest(key, case, answer))
        found = (relation(answer, right, key.signs, with_figures=with_figures) for right in rights)
        return next(filter(None, found), "")

    if not all(described(*one) for one in wrong):
        return reason
    return f"{reason} {described(*wrong[0], key.is_function)}"


def _nearest(key: Key, case: Case, answer: Any) -> list[Any]:
    """The right answers with which it shares most parts: those with its own divisor, say."""
    example = decode(case["right"][0])
    names = example if isinstance(example, dict) and len(case["right"]) > 1 else ()
    shared = [sum(_part_is(key, name, answer, [one]) for name in names) for one in case["right"]]
    return [one for one, count in zip(case["right"], shared, strict=True) if count == max(shared)]


def _misfit(key: Key, case: Case, result: dict[str, Any]) -> Mistake | None:
    if key.options or case["must"]:
        return None
    answer = decode(result["value"])
    # A value's variables are collected as a dict, which is no fault of the student's.
    whole = key.name if len(key.variables) == 1 else ""
    matched = next(r for r in case["right"] if _difference(key, answer, r) is None)
    return misfit(answer, decode(matched), key.reused, whole)


def _fault(key: Key, case: Case, result: dict[str, Any]) -> str | Mistake | None:
    if "error" in result:
        return "It stopped with an error."
    if "too_large" in result:
        return f"The answer is far too large: the limit is {MAX_ENTRIES:,} entries."
    if result["value"] is None:
        return "It returned nothing. Does it end with a `return`?"
    answer = decode(result["value"])
    if key.options:
        return choice_fault(key, case, answer)
    if key.is_withheld:
        return form_fault(key.forms, _variables(key, result))
    if case["must"]:
        return _property_fault(key, case, answer)
    reasons = []
    for right in _nearest(key, case, answer):
        reasons.append(_difference(key, answer, right, labelled="labelled" in case))
        if reasons[-1] is None:
            return None
    return next((reason for reason in reasons if isinstance(reason, Mistake)), reasons[0])


def _difference(
    key: Key, answer: Any, encoded: Any, *, labelled: bool = False
) -> str | Mistake | None:
    expected = decode(encoded)
    try:
        compare(answer, expected, key.signs, key.tolerance)
        if labelled:
            compare_labels(answer, expected)
    except Differs as differs:
        return differs.reason
    return None


def _property_fault(key: Key, case: Case, answer: Any) -> str | Mistake | None:
    example = decode(case["right"][0])
    try:
        for must in case["must"]:
            if not holds(must, answer, example):
                return key.mistake(must["mistake"]) if must["mistake"] else must["message"]
    except Differs as differs:
        return differs.reason
    return None


def _named_mistake(key: Key, results: list[tuple[Case, dict[str, Any]]]) -> Mistake | None:
    """A mistake that explains every result. One that explains only some may be a coincidence."""
    if key.options or any(result.get("value") is None for _, result in results):
        return None
    answers = [(case, decode(result["value"])) for case, result in results]
    for mistake_id in key.mistakes:
        if all(_shows(key, case, answer, mistake_id) for case, answer in answers):
            return key.mistake(mistake_id)
    if all(_is_swapped(key, case, answer) for case, answer in answers):
        return PARTS_SWAPPED
    values = {json.dumps(result["value"]) for _, result in results}
    if len(results) > 1 and len(values) == 1:
        # Two small whole numbers can be equal by chance, and any two failed sums are both NaN.
        by_chance = _is_one_label(answers[0][1]) or "NaN" in values.pop()
        return None if by_chance else IGNORES_INPUT
    return _mistake_in_one_part(key, answers)


def _is_one_label(answer: Any) -> bool:
    """One name or whole number, or that for every row, as a broken classifier gives."""
    is_sequence = isinstance(answer, list) or getattr(answer, "ndim", 0) > 0
    items = list(answer) if is_sequence else [answer]
    return all(isinstance(item, int | str) and item == items[0] for item in items)


def _mistake_in_one_part(key: Key, answers: list[tuple[Case, Any]]) -> Mistake | None:
    """What explains the first wrong part, when the other parts are right or have other slips."""
    example = decode(key.cases[0]["right"][0])
    if not isinstance(example, dict) or key.cases[0]["must"]:
        return None
    for name, part in example.items():
        if all(_part_is(key, name, answer, case["right"]) for case, answer in answers):
            continue
        fitting = [
            key.mistake(mistake_id)
            for mistake_id in key.mistakes
            if all(_part_is(key, name, one, case["wrong"][mistake_id]) for case, one in answers)
        ]
        # One count or one name is too little evidence: it can be a mistake's by chance.
        if len(fitting) == 1 and np.asarray(part).dtype.kind == "f":
            return fitting[0].saying(f"Look at `{name}`. {fitting[0].message}")
        break
    return None


def _part_is(key: Key, name: str, answer: Any, candidates: list[Any]) -> bool:
    signs = key.signs.get(name) if isinstance(key.signs, dict) else key.signs
    for expected in decode(candidates):
        with suppress(Differs):
            if isinstance(expected, dict) and name in expected:
                compare(parts(answer, expected)[name], expected[name], signs, key.tolerance)
                return True
    return False


def _shows(key: Key, case: Case, answer: Any, mistake_id: str) -> bool:
    # Once a component is in the wrong place, its sign is too, so only sizes are compared.
    return not case["must"] and any(
        _difference(_in_proportion(key, case, wrong), answer, wrong) in (None, MIXED_SIGNS)
        for wrong in case["wrong"][mistake_id]
    )


def _in_proportion(key: Key, case: Case, wrong: Any) -> Key:
    """A simulated percentage scatters a hundred times as far as the proportion does."""
    if not key.tolerance or isinstance(right := decode(case["right"][0]), dict):
        return key
    ratio = np.max(np.abs(decode(wrong))) / np.max(np.abs(right))
    return replace(key, tolerance=key.tolerance * ratio) if 1 < ratio < np.inf else key


def _is_swapped(key: Key, case: Case, answer: Any) -> bool:
    in_parts = isinstance(answer, tuple) and isinstance(decode(case["right"][0]), dict)
    orders = permutations(answer) if in_parts and len(answer) <= 4 else ()
    return any(
        _difference(key, order, right) is None for order in orders for right in case["right"]
    )
