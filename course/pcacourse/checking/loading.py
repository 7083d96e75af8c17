"""Running an exercise's questions.py, and working out each question's key."""

import ast
import copy
import importlib
import json
import keyword
import sys
import traceback
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from pcacourse.checking.comparing import spelling
from pcacourse.checking.drawing import EXAMPLE_ID
from pcacourse.checking.encoding import decode, encode
from pcacourse.checking.keys import Key, QuestionError
from pcacourse.checking.properties import MEASURES
from pcacourse.checking.vocabulary import (
    Assessed,
    Between,
    Choice,
    Function,
    Mistake,
    Must,
    Question,
    Value,
    alternatives,
)
from pcacourse.checking.withheld import form_of

VISIBLE_CALLS = 2
UNSEEN_CALLS = 4
FIGURES = 9
PACKAGE = "_pcacourse_solutions"


@dataclass(frozen=True)
class Declared:
    """What a questions.py holds. If it is assessed, `keys` are those of the example ID."""

    path: Path
    keys: dict[str, Key]
    assessed: Assessed | None = None

    def keys_for(self, student_id: str) -> dict[str, Key]:
        """Only the values and choices are worked out again: functions are the same for all."""
        if not self.assessed:
            return self.keys
        if not student_id:
            return {name: replace(key, no_id=key.is_personal) for name, key in self.keys.items()}
        with _blaming(self.path):
            questions = self.assessed.questions(self.assessed.draw(student_id))
        own = [question for question in questions if not isinstance(question, Function)]
        return self.keys | _keys_of(self.path, own, self.assessed)

    def results_for(self, student_id: str) -> str:
        if not self.assessed:
            return ""
        with _blaming(self.path):
            return self.assessed.results(self.assessed.draw(student_id))


def load_questions(folder: Path) -> Declared:
    return _declared(folder / "questions.py")


def load_keys(folder: Path) -> dict[str, Key]:
    """The keys of `solutions/NAME/`, with visible and unseen cases. The same on every run."""
    return load_questions(folder).keys


def load_declared(path: Path) -> dict[str, Key]:
    """The keys that a file in a folder of `solutions/` declares."""
    return _declared(path).keys


def _declared(path: Path) -> Declared:
    path = path.parent.resolve() / path.name
    if not path.is_file():
        raise QuestionError(f"{path} does not exist.")
    with _blaming(path):
        questions = getattr(_import(path), "QUESTIONS", None)
        assessed = questions if isinstance(questions, Assessed) else None
        if assessed:
            questions = assessed.questions(assessed.draw(EXAMPLE_ID))
        if not isinstance(questions, list | tuple):
            raise TypeError("this file must set QUESTIONS to a list of questions")
    return Declared(path, _keys_of(path, questions, assessed), assessed)


def _keys_of(
    path: Path, questions: Sequence[Question], assessed: Assessed | None
) -> dict[str, Key]:
    keys: dict[str, Key] = {}
    for question in questions:
        with _blaming(path, getattr(question, "name", repr(question))):
            if question.name in keys:
                raise ValueError("another question has the same name")
            key = make_key(question, assessed.seed if assessed else None)
            keys[question.name] = replace(key, forms=_forms(key)) if assessed else key
    return keys


def _forms(key: Key) -> dict[str, dict[str, Any]]:
    if key.is_function:
        return {}
    right = decode(key.cases[0]["right"][0])
    if key.options:
        return {key.name: {"several": isinstance(right, set)}}
    variables = right if len(key.variables) > 1 else {key.name: right}
    return {name: form_of(value) for name, value in variables.items()}


def _import(path: Path) -> ModuleType:
    """Import the solutions folder afresh as a package, so that `..common` is its own common.py."""
    package = ModuleType(PACKAGE)
    package.__path__ = [str(path.parent.parent)]
    sys.modules[PACKAGE] = package
    importlib.invalidate_caches()
    try:
        return importlib.import_module(f"{PACKAGE}.{path.parent.name}.{path.stem}")
    finally:
        for name in [name for name in sys.modules if name.startswith(PACKAGE)]:
            del sys.modules[name]


@contextmanager
def _blaming(path: Path, question: str | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f"{path}, line {lines[-1]}" if lines else str(path)
        if question:
            place += f', question "{question}"'
        elif lines:
            place += f" ({_statement(path, lines[0])})"
        raise QuestionError(f"{place}: {type(error).__name__}: {error}") from error


def _statement(path: Path, line: int | None) -> str:
    """The question in whose declaration a line lies, or else the line itself."""
    source = path.read_text(encoding="utf-8-sig")
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(ast.Name("Value" | "Function" | "Choice"), [ast.Constant(name), *_]):
                if line in range(node.lineno, (node.end_lineno or 0) + 1):
                    return f'question "{name!s}"'
    return source.splitlines()[(line or 1) - 1].strip()


def make_key(question: Question, secret: int | None = None) -> Key:
    if not question.name.isidentifier() or keyword.iskeyword(question.name):
        raise ValueError("a question's name must be one that a Python variable could have")
    if isinstance(question.hints, str) or not question.hints:
        raise ValueError("hints must be a list of at least one sentence")
    variables = [question.name]
    mistakes: list[Mistake]
    extra: dict[str, Any]

    if isinstance(question, Choice):
        by_option = {
            option: _option_mistake(question, option, why) for option, why in question.wrong.items()
        }
        mistakes = list(by_option.values())
        right = question.right if isinstance(question.right, set) else {question.right}
        if right & by_option.keys():
            raise ValueError("an option is both right and wrong")
        cases = [_case(question.right, {why: option for option, why in by_option.items()})]
        extra = {"options": sorted(map(spelling, [*right, *by_option]))}
    elif isinstance(question, Value | Function):
        mistakes = list(question.mistakes)
        if not all(isinstance(mistake, Mistake) for mistake in mistakes):
            raise TypeError("each key of mistakes must be a Mistake(id, message, lesson)")
        extra = {"signs": question.signs, "tolerance": question.tolerance}
        extra["reused"] = list(question.reused)
        if isinstance(question, Function):
            if not all(
                map(callable, [question.inputs, question.right, *question.mistakes.values()])
            ):
                raise TypeError("inputs, right and each wrong answer must be functions")
            cases = [_call(question, *inputs) for inputs in _inputs(question, secret)]
            extra["from_scratch"] = question.from_scratch
            if question.by_hand is not None:
                extra["by_hand"] = [_call(replace(question, mistakes={}), question.by_hand, True)]
        else:
            cases = [_case(question.right, question.mistakes, question.must)]
            extra["random"] = question.random or bool(question.must)
            first = alternatives(question.right)[0]
            variables = list(first) if isinstance(first, dict) else variables
        _check_parts(decode(cases[0]["right"][0]), question.signs)
        _check_reused(decode(cases[0]["right"][0]), question)
    else:
        raise TypeError("a question is a Value, a Function or a Choice")

    by_id = {m.id: {"message": m.message, "lesson": m.lesson} for m in mistakes}
    if len(by_id) < len(mistakes):
        raise ValueError("two mistakes share an id; give one of them OneOf(...) wrong answers")
    return Key(
        question.name, variables, list(question.hints), question.remark, by_id, cases, **extra
    )


def _check_parts(right: Any, signs: Any) -> None:
    parts = list(right) if isinstance(right, dict) else []
    if len(parts) == 1 or not all(isinstance(part, str) for part in parts):
        raise ValueError("a dict names two or more parts; for labelled values, use a Series")
    if isinstance(right, tuple):
        raise ValueError("give the parts of an answer as a dict, so that each has a name")
    rules = signs.values() if isinstance(signs, dict) else [signs]
    if not set(rules) <= {"columns", "rows", None}:
        raise ValueError('signs must be "columns", "rows", or a dict of those by part')
    if isinstance(signs, dict) and not set(signs) <= set(parts):
        raise ValueError("signs names a part that the right answer does not have")


def _check_reused(right: Any, question: Value | Function) -> None:
    if not set(question.reused) <= {question.name, *(right if isinstance(right, dict) else [])}:
        raise ValueError("reused must list the question's name, or parts of its answer")


def _option_mistake(question: Choice, option: Any, why: str | Mistake) -> Mistake:
    if isinstance(why, Mistake):
        return why
    return Mistake(f"{question.name}_{spelling(option)}", why, question.lesson)


def _inputs(question: Function, secret: int | None) -> Iterator[tuple[Any, bool]]:
    for example in question.examples:
        yield example, True
    for call in range(VISIBLE_CALLS + UNSEEN_CALLS):
        seed, visible = [zlib.crc32(question.name.encode()), call], call < VISIBLE_CALLS
        rng = np.random.default_rng(seed if visible or secret is None else [*seed, secret])
        yield question.inputs(rng), visible


def _call(question: Function, inputs: Any, visible: bool) -> dict[str, Any]:
    # Everything is computed from the stored arguments, which are exactly what a student gets.
    arguments = _stored(list(inputs) if isinstance(inputs, tuple) else [inputs])
    decoded = decode(arguments)
    case = _case(
        question.right(*copy.deepcopy(decoded)),
        {mistake: wrong(*copy.deepcopy(decoded)) for mistake, wrong in question.mistakes.items()},
        question.must(*copy.deepcopy(decoded)) if question.must else (),
    )
    if question.labelled:
        if not isinstance(decode(case["right"][0]), pd.Series | pd.DataFrame):
            raise TypeError("with labelled=True, the right answer is a Series or a DataFrame")
        case["labelled"] = True
    return case | {"visible": visible, "arguments": arguments}


def _case(right: Any, wrong: Mapping[Mistake, Any], musts: Sequence[Must] = ()) -> dict[str, Any]:
    return {
        "visible": True,
        "arguments": None,
        "right": _each_stored(right),
        "wrong": {mistake.id: _each_stored(answer) for mistake, answer in wrong.items()},
        "must": [_property(must, wrong) for must in musts],
    }


def _property(must: Must, wrong: Mapping[Mistake, Any]) -> dict[str, Any]:
    if must.measure not in MEASURES:
        raise ValueError(f'"{must.measure}" is not a measure; these are: {", ".join(MEASURES)}')
    mistake = must.otherwise if isinstance(must.otherwise, Mistake) else None
    if mistake and mistake not in wrong:
        raise ValueError(f'"{mistake.id}" needs an example under mistakes=')
    bounds = must.expected
    if not isinstance(bounds, Between):
        bounds = Between(bounds, bounds)
    return {
        "measure": must.measure,
        "part": must.part,
        "given": _stored(must.given),
        "between": [_stored(bounds.low), _stored(bounds.high)],
        "mistake": mistake.id if mistake else None,
        "message": None if mistake else must.otherwise,
    }


def _each_stored(answer: Any) -> list[Any]:
    return [_stored(one) for one in alternatives(answer)]


def _stored(value: Any) -> Any:
    """Encoded, without the last digits, on which machines disagree."""

    def refuse_others(node: dict[str, Any]) -> dict[str, Any]:
        if "other" in node:
            raise TypeError(f"answers and inputs must be data, not a {node['other']} object")
        return node

    return json.loads(
        json.dumps(encode(value)),
        parse_float=lambda text: float(f"{float(text):.{FIGURES}g}"),
        object_hook=refuse_others,
    )
